//! `sign` and `verify`.

use rutile_schemes::hash::h;

use crate::keys::signer;

#[test]
fn a_signature_binds_its_message_context_and_prehash() {
    let folder = signer();
    folder.write("other", "boot stage 3");
    let forms = [
        "message",
        "other",
        "--context rom message",
        "--prehash sha2-512 message",
        "--prehash SHAKE-256 message",
    ];
    for signed in forms {
        let signing = folder
            .run(&format!("sign --key key --out sig {signed}"))
            .yes();
        assert!(signing.stdout.is_empty() && signing.stderr.contains("cycles"));
        for checked in forms {
            let ran = folder.run(&format!("verify --key pub --sig sig {checked}"));
            match signed == checked {
                true => assert_eq!(ran.yes().stdout, "valid\n"),
                false => assert_eq!(ran.no().stdout, "invalid\n"),
            }
        }
    }
}

#[test]
fn signing_is_hedged_unless_told_otherwise() {
    let folder = signer();
    let sign = |options: &str| {
        folder
            .run(&format!("sign --key key --out sig {options} message"))
            .yes();
        folder.read("sig")
    };
    assert_ne!(sign(""), sign(""));
    assert_eq!(sign("--deterministic"), sign("--deterministic"));
}

#[test]
fn a_file_a_pipe_and_mu_give_the_same_signature_at_any_length() {
    let folder = signer();
    folder.run("pubkey --key key --format raw --out raw").yes();
    let tr = h(&[&folder.read("raw")], 64);
    for (length, host_hashes) in [(0, false), (1024, false), (5000, true), (300_000, true)] {
        let message = h(&[b"message"], length);
        folder.write("message", &message);
        let mu = hex::encode(h(&[&tr, b"\0\x03rom", &message], 64));
        let sign = |rest: &str| {
            folder
                .run_with_input(&format!("sign --key key --deterministic {rest}"), &message)
                .yes()
        };
        let note = sign("--out file --context rom message").stderr;
        assert_eq!(note.contains("the host hashed"), host_hashes, "{length}");
        sign("--out pipe --context-hex 726f6d -");
        sign(&format!("--out mu --mu {mu}"));
        assert!(
            ["pipe", "mu"]
                .iter()
                .all(|it| folder.read(it) == folder.read("file")),
            "{length}"
        );
        folder
            .run(&format!("verify --key pub --sig file --mu {mu}"))
            .yes();
        folder
            .run("verify --key pub --sig mu --context rom message")
            .yes();
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_long_message_takes_little_memory() {
    use std::io::Write;

    let folder = signer();
    let mut child = folder
        .command("sign --key key --out sig -")
        .spawn()
        .unwrap();
    let mut input = child.stdin.take().unwrap();
    let mebibyte = vec![0; 1 << 20];
    (0..64).for_each(|_| input.write_all(&mebibyte).unwrap());
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    drop(input);
    assert!(child.wait().unwrap().success());
    let peak = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:"))
        .unwrap();
    let kibibytes: u32 = peak.trim_end_matches("kB").trim().parse().unwrap();
    assert!(kibibytes < 32 << 10, "{peak}");
}

#[test]
fn a_signature_of_the_wrong_length_is_invalid() {
    let folder = signer();
    folder.run("sign --key key --out sig message").yes();
    let signature = folder.read("sig");
    for wrong in [&[], &signature[..2419], &[&signature[..], &[0]].concat()] {
        folder.write("sig", wrong);
        let ran = folder.run("verify --key pub --sig sig message").no();
        assert!(ran.stderr.contains("2420 bytes"), "{ran:?}");
    }
}

#[test]
fn unusable_input_is_refused_with_its_cause() {
    let folder = signer();
    let sign = |rest: &str| folder.run(&format!("sign --key key {rest}"));
    let context = "c".repeat(255);
    sign(&format!("--out sig --context {context} message")).yes();
    let before = folder.read("sig");
    sign(&format!("--out sig --context {context}c message")).refused("255");
    sign("--out sig absent").refused("cannot read absent");
    sign("--out sig .").refused("cannot read .");
    sign("--out sig --prehash md5 message").refused("SHA2-256");
    sign("--out sig --mu 00").refused("64 are needed");
    sign("--out sig --target z80 message").refused("otbn");
    sign("--out sig --defsym MAX_ATEMPTS=1 message").refused("no symbol `MAX_ATEMPTS`");
    folder.write("w.vcd", "$version");
    sign("--out sig --engine rtl --wave w.vcd w.vcd").refused("would overwrite");
    sign("--out message message").refused("would overwrite");
    assert_eq!(folder.read("sig"), before);

    let verify = |rest: &str| folder.run(&format!("verify --key pub {rest}"));
    verify(&format!("--sig sig --context {context}c message")).refused("255");
    verify("--sig absent message").refused("cannot read absent");
    verify("--sig - -").refused("only one input");
}

#[test]
fn signing_that_gives_up_writes_nothing() {
    let folder = signer();
    let ran = folder
        .run("sign --key key --out sig --defsym MAX_ATTEMPTS=0 message")
        .no();
    assert!(ran.stderr.contains("gave up") && !folder.path("sig").exists());
}
