//! Finds the public test vectors, which are kept outside the repository. For tests only.

use std::io::Write;
use std::path::{Path, PathBuf};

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
