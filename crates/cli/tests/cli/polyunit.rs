//! `rutile run --target polyunit`

use rutile_targets::polyunit::Build;

use crate::support::Folder;

#[test]
fn the_example_cubes_its_binomial() {
    if rutile_testkit::tool(Build::default().runner()).is_none() {
        return;
    }
    let folder = Folder::new();
    let run = |options| folder.run(&format!("run --target polyunit product.txt {options}"));
    folder.write(
        "product.txt",
        include_str!("../../../../examples/polyunit/product.txt"),
    );
    run("").refused("binomial.txt");
    folder.write(
        "binomial.txt",
        include_str!("../../../../examples/polyunit/binomial.txt"),
    );

    let mut cube = vec![0; 256];
    (cube[0], cube[100], cube[200], cube[44]) = (1, 3, 3, -1);
    let result = run("--json").yes().json();
    assert_eq!(result["outputs"]["p1"], serde_json::json!(cube));
    assert_eq!(result["cycles"], 2 * 522 + 2 * 138);
    run("--defsym BUTTERFLIES=3").refused("BUTTERFLIES=2 or 4");
    run("--trace").refused("only --json and --defsym");
    assert_eq!(run("").yes().stderr, "");
    for option in [
        "--set x2=1",
        "--dmem 8K",
        "--kmac-jitter 1",
        "--max-cycles 9",
    ] {
        run(option).refused("takes only --json and --defsym");
    }
}
