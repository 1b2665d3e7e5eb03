//! The compiled code on the Cortex-M3, by the method of `firmware/mcu/cortex-m3/runner/leaks.h`.

use std::process::Command;

use rutile_schemes::{ML_DSA_44, ML_DSA_65, Message, Params, dsa};
use rutile_targets::mcu::Mcu;
use rutile_targets::mcu::chips::CORTEX_M3;
use rutile_targets::mcu::protocol::Request;
use rutile_targets::runner::Runner;
use rutile_targets::{Error, Job};

use super::{M3_BUILDS, built, m3};

fn watch(mcu: &Mcu, program: &str) -> Runner {
    Runner::start(mcu.command(program).unwrap().arg("--leaks")).unwrap()
}

/// Jobs whose secrets all differ. Only `tr` is shared, so that mu is.
fn pairs(params: &'static Params) -> [[Job; 2]; 2] {
    let seeds = [[1; 32], [2; 32]];
    let [first, mut second] = seeds.map(|seed| dsa::keygen(params, &seed).private_key);
    second[64..128].copy_from_slice(&first[64..128]);
    let message = Message::Formatted(b"\0\0message".to_vec());
    // Three attempts take in rejections as well as the way to a signature.
    let takes_three =
        |rnd: &[u8; 32]| dsa::sign(params, &first, &message, rnd).unwrap().attempts == 3;
    let rnd = (0..).map(|byte| [byte; 32]).find(takes_three).unwrap();
    [
        seeds.map(|seed| Job::keygen(params, &seed)),
        [
            Job::sign(params, &first, &message, &rnd),
            Job::sign(params, &second, &message, &[255; 32]),
        ],
    ]
}

fn compare_runs(name: &'static str, pairs: &[[Job; 2]]) {
    let Some(mcu) = built(m3(name), "job.elf") else {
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
    let pairs = [ML_DSA_44, ML_DSA_65].map(pairs);
    for name in M3_BUILDS {
        compare_runs(name, pairs.as_flattened());
    }
}

/// A debug build has deeper frames, and keeps every variable in them.
#[test]
fn an_unoptimised_build_wipes_its_stack_too() {
    compare_runs("cortex-m3-o0", &pairs(ML_DSA_44));
}

/// This covers the paths that no run takes, too.
#[test]
fn secret_operations_link_no_variable_time_instruction_or_helper() {
    for name in M3_BUILDS {
        for (op, is_public) in [("keygen", false), ("sign", false), ("verify", true)] {
            let program = format!("size/rutile_mldsa_{op}.elf");
            let Some(mcu) = built(m3(name), &program) else {
                continue;
            };
            let mut objdump = Command::new("arm-none-eabi-objdump");
            let listing = objdump
                .arg("-d")
                .arg(mcu.file(&program).unwrap())
                .output()
                .unwrap();
            let listing = String::from_utf8(listing.stdout).unwrap();
            assert!(listing.contains("<rutile_keccak_permute>:"));
            let is_found = |word: &&str| listing.contains(word);
            let slow = [
                "\tsmull", "\tumull", "\tsmlal", "\tumlal", "\tsdiv", "\tudiv",
            ];
            let may_be_slow = is_public && !name.contains("portable");
            assert_eq!(slow.iter().any(is_found), may_be_slow, "{name} {op}");
            assert_eq!(
                ["<__", "<mem"].into_iter().find(is_found),
                None,
                "{name} {op}"
            );
        }
    }
}

#[test]
fn each_kind_of_leak_is_caught() {
    const PROGRAM: &str = "own-leaky.elf";
    let Some(mcu) = built(CORTEX_M3, PROGRAM) else {
        return;
    };
    let compare = |kind: usize| -> Result<(), Error> {
        let mut runner = watch(&mcu, PROGRAM);
        Mcu::call(&mut runner, &[kind as u8, 0])?;
        Mcu::call(&mut runner, &[kind as u8, 1]).map(drop)
    };
    assert_eq!(compare(0), Ok(()));
    let reports = [
        "the next instruction",
        "the next instruction",
        "an address",
        "depends on its operands",
        "depends on its operands",
        "left on the stack",
    ];
    for (index, expected) in reports.into_iter().enumerate() {
        let report = compare(index + 1).unwrap_err().to_string();
        assert!(report.contains(expected), "{report}");
    }
}
