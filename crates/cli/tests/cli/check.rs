//! `rutile check`

use std::fs;

use rutile_targets::otbn::firmware::{ROOT, SOURCES};

use crate::run::program;
use crate::support::{Folder, assert_in_order};

/// A folder whose `copy` is the firmware with one text replaced.
fn changed_firmware(old: &str, new: &str) -> Folder {
    let folder = Folder::new();
    for (name, text) in SOURCES {
        let path = folder.path(&name.replace(ROOT, "copy"));
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text.replace(old, new)).unwrap();
    }
    folder
}

#[test]
fn the_example_leaks_by_its_address() {
    let folder = program(include_str!("../../../../examples/otbn/lookup.s"));
    let ran = folder.run("check p.s --secret key:4").no();
    assert_in_order(
        &ran.stdout,
        &["an address depends on `key:4`", "p.s:5", "1 leak"],
    );
}

#[test]
fn check_explains_a_leak_and_lists_declassifications() {
    let source = "lw x2, key(x0); andi x3, x2, 1; HERE; bnez x3, 1f; sw x2, copy(x0); 1: ecall; .bss; .buffer key, 4; .buffer copy, 4, 4";
    let folder = program(&source.replace("HERE", ""));
    let ran = folder.run("check p.s --secret key:4").no();
    assert_in_order(
        &ran.stdout,
        &[
            "a branch depends on `key:4` through x3",
            "p.s:4",
            "p.s:1",
            "p.s:2",
            "1 leak",
        ],
    );
    let json = folder.run("check p.s --secret key --json").no().json();
    assert_eq!(json["images"][0]["leaks"][0]["kind"], "branch");
    folder
        .run("check p.s --secret nothing")
        .refused("neither a 32-bit number nor a symbol");
    assert!(
        folder
            .run("check p.s --secret x9")
            .no()
            .stdout
            .contains("the run is incomplete")
    );

    let folder = program(&source.replace("HERE", ".declassify parity, x3"));
    let ran = folder.run("check p.s --secret key --set key=01").yes();
    assert_in_order(
        &ran.stdout,
        &["parity", "p.s:3", "not reached: 1 instruction", "0 leaks"],
    );
    let ran = folder.run("check p.s --secret key --wiped --keep key").no();
    assert!(
        ran.stdout
            .contains("4 bytes at 0x0004 <copy> still depend on `key`")
    );
}

#[test]
fn check_catches_each_kind_of_mistake_in_a_copy_of_the_firmware() {
    let check = |op: &str, (old, new): (&str, &str)| {
        changed_firmware(old, new)
            .run(&format!(
                "check --firmware copy --target otbn --params ML-DSA-44 --op {op}"
            ))
            .no()
            .stdout
    };
    assert!(check("keygen", (".declassify sampler", "#")).contains("depends on the seed"));
    assert!(
        check("keygen", (".declassify sampler", ".declassify whim"))
            .contains("`whim` is not a reason")
    );
    assert!(check("keygen", ("clear   seed,", "#")).contains("<seed> still depend on the seed"));
    assert!(check("sign", ("clear   rnd,", "#")).contains("<rnd> still depend on rnd"));
}

#[test]
fn no_kernel_lets_its_operands_steer_anything() {
    let check = |target| Folder::new().run(&format!("check --target {target}"));
    for target in [
        "otbn-v1",
        "otbn-simd",
        "otbn-simd-lite",
        "otbn-star --kernel intt --params kyber",
        "otbn-base --kernel ntt-barrett",
    ] {
        check(target).yes();
    }
    check("otbn-v1 --params kyber").refused("no such kernel");
}

#[test]
fn a_kernel_that_branches_on_an_operand_is_caught() {
    let start = ".func pointwise, arithmetic\n";
    let folder = changed_firmware(start, &format!("{start}lw x2, 0(arg1); beqz x2, 1f; 1:\n"));
    let ran = folder.run("check --target otbn-simd --firmware copy").no();
    assert!(ran.stdout.contains("poly_b"), "{ran:?}");
}

#[test]
fn the_audit_of_otbn_pq_misses_only_a_challenges_second_block() {
    let line = "check --target otbn-pq --params ML-DSA-44 --json";
    let json = Folder::new().run(line).yes().json();
    let gaps = json["images"][0]["unreached"].as_array().unwrap();
    let starts = gaps.iter().map(|gap| gap["start"].as_str().unwrap());
    let functions = starts.map(|start| start.split(['<', '+']).nth(1).unwrap());
    assert_eq!(Vec::from_iter(functions), ["hash_squeeze", "place_terms"]);
}
