//! `rutile check` on kernel benches.

use std::fs;

use rutile_targets::otbn::firmware::SOURCES;

use crate::support::Folder;

#[test]
fn no_kernel_lets_its_operands_steer_anything() {
    let folder = Folder::new();
    for options in [
        "otbn-v1",
        "otbn-simd",
        "otbn-simd-lite",
        "otbn-star --kernel intt --params kyber",
        "otbn-base --kernel ntt-barrett",
    ] {
        let ran = folder.run(&format!("check --target {options}"));
        assert_eq!(ran.status, Some(0), "{ran:?}");
    }
    assert_eq!(
        folder.run("check --target otbn-v1 --params kyber").status,
        Some(2)
    );
}

#[test]
fn a_kernel_that_branches_on_an_operand_is_caught() {
    let folder = Folder::new();
    for (path, text) in SOURCES {
        fs::create_dir_all(folder.path(path).parent().unwrap()).unwrap();
        let start = ".func pointwise, arithmetic\n";
        folder.write(
            path,
            text.replace(start, &format!("{start}lw x2, 0(arg1); beqz x2, 1f; 1:\n")),
        );
    }
    let ran = folder.run("check --target otbn-simd --firmware firmware/otbn");
    assert!(
        ran.status == Some(1) && ran.stdout.contains("poly_b"),
        "{ran:?}"
    );
}
