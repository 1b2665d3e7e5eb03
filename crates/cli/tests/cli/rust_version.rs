//! The Rust version that the README names must build the locked dependencies.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

fn parts(version: &str) -> [u32; 3] {
    let mut parts = version.split('.').map(|part| part.parse().unwrap());
    [(); 3].map(|()| parts.next().unwrap_or(0))
}

#[test]
fn the_stated_rust_version_is_enough_for_every_locked_package() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let stated = parts(env!("CARGO_PKG_RUST_VERSION"));

    let readme = std::fs::read_to_string(root.join("README.md")).unwrap();
    let words: Vec<&str> = readme.split_whitespace().collect();
    let is_version = |pair: &&[&str]| pair[0].ends_with("Rust") && pair[1].starts_with("1.");
    let named = words.windows(2).filter(is_version);
    let mut named: Vec<_> = named
        .map(|pair| parts(pair[1].trim_end_matches(|c: char| !c.is_ascii_digit())))
        .collect();
    named.dedup();
    assert_eq!(named, [stated], "the README and Cargo.toml");

    // Not `--offline`: a build has fetched only the packages of its own platform.
    let output = Command::new(env!("CARGO"))
        .args(["metadata", "--locked", "--format-version=1"])
        .current_dir(root)
        .output()
        .unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{errors}");
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let packages = metadata["packages"].as_array().unwrap();
    assert!(packages.iter().any(|it| it["source"].is_string()));
    for package in packages {
        let needed = package["rust_version"].as_str().unwrap_or("1");
        let name = &package["name"];
        assert!(parts(needed) <= stated, "{name} needs Rust {needed}");
    }
}
