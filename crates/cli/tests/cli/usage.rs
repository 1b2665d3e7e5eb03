//! Help and completions.

use std::process::Command;

use crate::support::Folder;

#[test]
fn a_wrong_command_line_is_unusable_input() {
    let folder = Folder::new();
    assert!(folder.run("--help").yes().stdout.contains("Exit status"));
    folder.run("").refused("Usage");
    folder.run("sing").refused("sign");
}

#[cfg(unix)]
#[test]
fn bash_completes_a_commands_options() {
    let folder = Folder::new();
    folder.write("script", folder.run("completions bash").yes().stdout);
    let ask = "source ./script; COMP_WORDS=(rutile sign --det); COMP_CWORD=2
               _rutile rutile --det sign; echo $COMPREPLY";
    let mut bash = Command::new("bash");
    let output = bash.args(["-c", ask]).current_dir(folder.path("")).output();
    assert_eq!(output.unwrap().stdout, b"--deterministic\n");
}

#[test]
fn a_slip_in_an_output_name_loses_neither_a_key_nor_a_source() {
    let folder = Folder::new();
    folder.write("m", "a message");
    for (name, format) in [("a", "pem"), ("b", "der"), ("c", "raw")] {
        folder
            .run(&format!(
                "keygen --params ML-DSA-44 --out {name} --format {format}"
            ))
            .yes();
    }
    for name in ["b", "c"] {
        folder
            .run(&format!("sign --key a --out {name} m"))
            .refused("holds a private key");
    }
    folder.write("p.s", "ecall");
    folder.write("q.s", "nop");
    folder.run("asm p.s -o q.s").refused("is a source");
    assert_eq!(folder.text("q.s"), "nop");
    folder
        .run("sign --key a --out sig --defsym MAX_ATEMPTS=1 m")
        .refused("no symbol `MAX_ATEMPTS`");
}

#[test]
fn a_changed_machine_is_not_ranked_against_the_stock_ones_peers() {
    let bench = |options| {
        Folder::new()
            .run(&format!(
                "bench -n 1 --params ML-DSA-87 --ops verify --json {options}"
            ))
            .json()
    };
    assert!(bench("").to_string().contains("OpenTitan"));
    assert!(
        !bench("--latency bn.mulvm=1")
            .to_string()
            .contains("OpenTitan")
    );
}
