//! The compiled code on the Cortex-M3 and on Ibex, by the method of each runner's `leaks.h`.

use std::process::Command;

use rutile_schemes::{ML_DSA_44, ML_DSA_65, Message, Params, mldsa};
use rutile_targets::mcu::Mcu;
use rutile_targets::mcu::chips::{CORTEX_M3, Chip, IBEX};
use rutile_targets::mcu::protocol::Request;
use rutile_targets::runner::Runner;
use rutile_targets::{Error, Job};

use super::{M3_BUILDS, M3_CLANG_BUILDS, built, m3, passes};

fn watch(mcu: &Mcu, program: &str) -> Runner {
    Runner::start(mcu.command(program).unwrap().arg("--leaks")).unwrap()
}

/// Jobs whose secrets all differ. Only `tr` is shared, so that mu is.
fn pairs(params: &'static Params, attempts: u32) -> [[Job; 2]; 2] {
    let seeds = [[1; 32], [2; 32]];
    let [first, mut second] = seeds.map(|seed| mldsa::keygen(params, &seed).private_key);
    second[64..128].copy_from_slice(&first[64..128]);
    let message = Message::Formatted(b"\0\0message".to_vec());
    // Several attempts take in rejections as well as the way to a signature.
    let fits =
        |rnd: &[u8; 32]| mldsa::sign(params, &first, &message, rnd).unwrap().attempts == attempts;
    let rnd = (0..).map(|byte| [byte; 32]).find(fits).unwrap();
    [
        seeds.map(|seed| Job::keygen(params, &seed)),
        [
            Job::sign(params, &first, &message, &rnd),
            Job::sign(params, &second, &message, &[255; 32]),
        ],
    ]
}

/// The runner fails if the two runs of a pair differ in anything but their data.
fn compare_runs(chip: Chip, pairs: &[[Job; 2]]) {
    let (name, Some(mcu)) = (chip.name, built(chip, "job.elf")) else {
        return;
    };
    let mut runner = watch(&mcu, "job.elf");
    for pair in pairs {
        let [first, second] = pair.each_ref().map(|job| {
            let request = Request::new(job, usize::MAX);
            let done = Mcu::call(&mut runner, &request.bytes).and_then(|it| it.done(job, &request));
            done.unwrap_or_else(|error| panic!("{name} {} {}: {error}", job.params(), job.op()))
        });
        assert_eq!(first.output, pair[0].reference().unwrap(), "{name}");
        assert_ne!(first.output, second.output, "{name}");
        assert_eq!(first.cost, second.cost, "{name}");
    }
}

/// Between them, the two sets have each eta, gamma1 and gamma2, and so reach all the code.
#[test]
fn secrets_steer_nothing_and_leave_the_stack() {
    let pairs = [ML_DSA_44, ML_DSA_65].map(|params| pairs(params, 3));
    for name in M3_BUILDS.into_iter().chain(M3_CLANG_BUILDS) {
        compare_runs(m3(name), pairs.as_flattened());
    }
}

#[test]
fn nor_do_they_in_checking_a_key_or_deriving_its_public_half() {
    const PROGRAM: &str = "secret_calls.elf";
    let requests = [[1; 32], [2; 32]]
        .map(|seed| [&seed[..], &mldsa::keygen(ML_DSA_44, &seed).private_key].concat());
    for name in M3_BUILDS.into_iter().chain(M3_CLANG_BUILDS) {
        let Some(mcu) = built(m3(name), PROGRAM) else {
            continue;
        };
        let mut runner = watch(&mcu, PROGRAM);
        for request in &requests {
            let reply = Mcu::call(&mut runner, request).map(|it| it.reply.to_vec());
            assert_eq!(reply, Ok(b"ok".to_vec()), "{name}");
        }
    }
}

#[test]
fn nothing_of_a_message_stays_on_the_stack() {
    let builds = M3_BUILDS.into_iter().chain(M3_CLANG_BUILDS);
    for name in builds.chain(["cortex-m3-o0", "cortex-m3-portable-o0"]) {
        passes(m3(name), "residue", &[]);
    }
}

/// A debug build has deeper frames, and keeps every variable in them.
#[test]
fn an_unoptimised_build_wipes_its_stack_too() {
    compare_runs(m3("cortex-m3-o0"), &pairs(ML_DSA_44, 3));
}

#[test]
fn secrets_steer_nothing_on_ibex() {
    compare_runs(IBEX, &pairs(ML_DSA_44, 2));
}

#[test]
#[ignore = "takes half a minute: make vectors-ibex"]
fn nor_do_those_of_the_other_eta_and_gammas_on_ibex() {
    compare_runs(IBEX, &pairs(ML_DSA_65, 3));
}

fn disassembly(objdump: &str, chip: Chip, program: &str) -> Option<String> {
    let file = built(chip, program)?.file(program).unwrap();
    let listing = Command::new(objdump).arg("-d").arg(file).output().unwrap();
    Some(String::from_utf8(listing.stdout).unwrap())
}

fn found<const N: usize>(listing: &str, words: [&'static str; N]) -> Vec<&'static str> {
    Vec::from_iter(words.into_iter().filter(|word| listing.contains(word)))
}

/// How the names of the compiler's runtime helpers start.
const HELPERS: [&str; 2] = ["<__", "<mem"];
const NOTHING: [&str; 0] = [];

/// This covers the paths that no run takes, too.
#[test]
fn secret_operations_link_no_variable_time_instruction_or_helper() {
    for name in M3_BUILDS {
        for (op, is_public) in [("keygen", false), ("sign", false), ("verify", true)] {
            let program = format!("size/rutile_mldsa_{op}.elf");
            let Some(listing) = disassembly("arm-none-eabi-objdump", m3(name), &program) else {
                continue;
            };
            assert!(listing.contains("<rutile_keccak_permute>:"));
            let slow = [
                "\tsmull", "\tumull", "\tsmlal", "\tumlal", "\tsdiv", "\tudiv",
            ];
            let may_be_slow = is_public && !name.contains("portable");
            let is_slow = !found(&listing, slow).is_empty();
            assert_eq!(is_slow, may_be_slow, "{name} {op}");
            assert_eq!(found(&listing, HELPERS), NOTHING, "{name} {op}");
        }
    }
}

/// Ibex multiplies in constant time, but ends a division by zero early.
#[test]
fn secret_operations_link_no_division_or_helper_on_ibex() {
    let suspects = |program: &str| {
        let listing = disassembly("riscv64-unknown-elf-objdump", IBEX, program)?;
        assert!(listing.contains("<rutile_declassify>:"), "{program}");
        let definitions = listing.lines().filter(|line| line.ends_with(">:"));
        let helpers = found(&definitions.collect::<String>(), HELPERS);
        Some([found(&listing, ["\tdiv", "\trem"]), helpers].concat())
    };
    for op in ["keygen", "sign"] {
        if let Some(suspects) = suspects(&format!("size/rutile_mldsa_{op}.elf")) {
            assert_eq!(suspects, NOTHING, "{op}");
        }
    }
    if let Some(suspects) = suspects("leaky.elf") {
        assert_eq!(suspects, ["\tdiv", "\trem", "<__"]);
    }
}

/// A request to a leaky program is a kind of leak and a secret. The first kind leaks nothing.
fn assert_caught(chip: Chip, program: &str, reports: &[&str]) {
    let Some(mcu) = built(chip, program) else {
        return;
    };
    let compare = |kind: usize| -> Result<(), Error> {
        let mut runner = watch(&mcu, program);
        Mcu::call(&mut runner, &[kind as u8, 0])?;
        Mcu::call(&mut runner, &[kind as u8, 1]).map(drop)
    };
    assert_eq!(compare(0), Ok(()));
    for (index, expected) in reports.iter().enumerate() {
        let report = compare(index + 1).unwrap_err().to_string();
        assert!(report.contains(expected), "{report}");
    }
}

#[test]
fn each_kind_of_leak_is_caught() {
    let reports = [
        "the next instruction",
        "the next instruction",
        "an address",
        "depends on its operands",
        "depends on its operands",
        "left on the stack",
    ];
    assert_caught(CORTEX_M3, "own-leaky.elf", &reports);
}

#[test]
fn each_kind_of_leak_is_caught_on_ibex() {
    let reports = [
        "the next instruction, or when it starts, at leak+",
        "the next instruction, or when it starts, at leak+",
        "an address, at leak+",
        "an address, at leak+",
        "how much is declassified",
        "left on the stack",
    ];
    assert_caught(IBEX, "leaky.elf", &reports);
}
