//! Reading files within a limit.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};

/// Whether a path is `-`, which stands for standard input or output.
pub fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

/// Opens a file, or standard input.
pub fn open(path: &Path) -> io::Result<Box<dyn Read>> {
    Ok(if is_standard(path) {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path)?)
    })
}

/// The first `limit` bytes of a file.
pub fn read_start(path: &Path, limit: usize) -> Result<Vec<u8>> {
    // Room for any key, so that growing leaves no copy of one behind.
    let mut bytes = Vec::with_capacity(limit.min(1 << 16));
    open(path)
        .and_then(|file| file.take(limit as u64).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {}", path.display()))?;
    Ok(bytes)
}

/// A whole file of at most `mebibytes`.
pub fn read(path: &Path, mebibytes: usize) -> Result<Vec<u8>> {
    let limit = mebibytes << 20;
    let too_long = || {
        format!(
            "{} is longer than the limit of {mebibytes} MiB",
            path.display()
        )
    };
    let known_length = fs::metadata(path).map_or(0, |metadata| metadata.len());
    ensure!(known_length <= limit as u64, too_long());
    let bytes = read_start(path, limit + 1)?;
    ensure!(bytes.len() <= limit, too_long());
    Ok(bytes)
}

/// Refuses to read standard input for two purposes.
pub fn ensure_one_stdin<'a>(inputs: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    let names = ["-", "/dev/stdin", "/dev/fd/0"].map(Path::new);
    let readers = inputs.into_iter().filter(|path| names.contains(path));
    ensure!(readers.count() <= 1, "only one input can be `-`");
    Ok(())
}
