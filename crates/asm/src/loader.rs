//! Where source files come from.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use crate::limits;

/// A supplier of source files. Any `Fn(&Path) -> io::Result<Vec<u8>>` is one.
pub trait Loader {
    /// The contents of a file. [`io::ErrorKind::NotFound`] makes `.include` try the next directory.
    fn load(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// A name that is the same for all paths to one file, for `.once`.
    fn identity(&self, path: &Path) -> PathBuf {
        normalize(path)
    }
}

impl<F: Fn(&Path) -> io::Result<Vec<u8>>> Loader for F {
    fn load(&self, path: &Path) -> io::Result<Vec<u8>> {
        self(path)
    }
}

/// Reads real files.
#[derive(Clone, Copy, Debug)]
pub struct FileSystem;

impl Loader for FileSystem {
    fn load(&self, path: &Path) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let enough_to_refuse = limits::FILE_BYTES as u64 + 1;
        File::open(path)?
            .take(enough_to_refuse)
            .read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        path.canonicalize().unwrap_or_else(|_| normalize(path))
    }
}

/// Removes `.` and `name/..` from a path.
pub(crate) fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => {
                normal.pop();
            }
            _ => normal.push(component),
        }
    }
    normal
}
