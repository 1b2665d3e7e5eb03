//! Finds the public test vectors, which are kept outside the repository. For tests only.

use std::io::Write;
use std::path::{Path, PathBuf};

/// The files of known answers for whole operations.
pub const SCHEME_FILES: [&str; 13] = [
    "acvp/keyGen.json",
    "acvp/sigGen.json",
    "acvp/sigVer.json",
    "acvp/sigGen-rejections.json",
    "edge/keyGen.json",
    "edge/sigGen.json",
    "edge/sigVer.json",
    "dilithium-r3/dilithium2.json",
    "dilithium-r3/dilithium3.json",
    "dilithium-r3/dilithium5.json",
    "saber/lightsaber.json",
    "saber/saber.json",
    "saber/firesaber.json",
];

/// The path of a file or folder under `$RUTILE_VECTORS`, by default `../shared/vectors` from the
/// repository's root. When it is absent, says so on standard error and returns `None`.
pub fn find(name: &str) -> Option<PathBuf> {
    let default = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/vectors");
    let path = std::env::var_os("RUTILE_VECTORS")
        .map_or_else(default, PathBuf::from)
        .join(name);
    if path.exists() {
        return Some(path);
    }
    // The test harness would swallow `eprintln!` in a passing test.
    let _ = writeln!(
        std::io::stderr(),
        "note: {} is absent, so its cases are not run",
        path.display()
    );
    None
}
