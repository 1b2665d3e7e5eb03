//! Reading within a limit, and writing without ever leaving half a file.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use rutile_schemes::keys::PrivateKey;
use rutile_schemes::{Params, text};
use tempfile::NamedTempFile;

use crate::output::Stdout;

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

/// Refuses to write a file that the command also uses for something else.
pub fn ensure_distinct<'a>(
    output: &Path,
    others: impl IntoIterator<Item = &'a Path>,
) -> Result<()> {
    for other in others {
        let clash = !is_stream(output) && !is_standard(other) && resolve(output) == resolve(other);
        ensure!(
            !clash,
            "writing {} would overwrite {}",
            output.display(),
            other.display()
        );
    }
    Ok(())
}

/// Refuses to replace a private key, which a slip in `--out` would lose for good.
pub fn ensure_no_key(output: &Path) -> Result<()> {
    let old = if !is_stream(output) && output.is_file() {
        read_start(output, 1 << 16).unwrap_or_default()
    } else {
        Vec::new()
    };
    let old = zeroize::Zeroizing::new(old);
    let is_key = text::decode(&old).contains("PRIVATE KEY-----")
        || PrivateKey::parse(&old, &Params::ALL).is_ok();
    ensure!(
        !is_key,
        "{} holds a private key, which this would overwrite",
        output.display()
    );
    Ok(())
}

/// Refuses to replace an assembly source with something that is not one.
pub fn ensure_no_source(output: &Path) -> Result<()> {
    let is_source = output.is_file()
        && output
            .extension()
            .is_some_and(|it| it.eq_ignore_ascii_case("s"));
    ensure!(
        !is_source,
        "{} is a source, which this would overwrite",
        output.display()
    );
    Ok(())
}

/// Refuses to read standard input for two purposes.
pub fn ensure_one_stdin<'a>(inputs: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    let readers = inputs.into_iter().filter(|path| is_standard(path));
    ensure!(readers.count() <= 1, "only one input can be `-`");
    Ok(())
}

/// Where a path leads through its links, whether or not its file exists.
fn resolve(path: &Path) -> PathBuf {
    let in_folder = || Some(folder_of(path).canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize()
        .ok()
        .or_else(in_folder)
        .unwrap_or_else(|| path.to_owned())
}

fn folder_of(path: &Path) -> &Path {
    let parent = path
        .parent()
        .filter(|parent| !parent.as_os_str().is_empty());
    parent.unwrap_or(Path::new("."))
}

/// Whether a path is standard output, a pipe or a device, which must be written in place.
fn is_stream(path: &Path) -> bool {
    is_standard(path) || fs::metadata(path).is_ok_and(|it| !it.is_file() && !it.is_dir())
}

/// Who may read a new file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// Whoever the umask allows.
    Public,
    /// Its owner alone, from the first byte on.
    Private,
}

/// What becomes of a file that is in the way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Existing {
    Keep,
    Replace,
}

impl Existing {
    pub fn replace_if(force: bool) -> Self {
        if force {
            Existing::Replace
        } else {
            Existing::Keep
        }
    }
}

/// A file that is written but not yet in place. Dropping it leaves no trace, so a command with several
/// outputs stages them all before it commits any.
pub struct Staged<'a> {
    path: &'a Path,
    contents: &'a [u8],
    existing: Existing,
    /// `None` for a stream.
    temporary: Option<NamedTempFile>,
}

impl<'a> Staged<'a> {
    pub fn new(
        path: &'a Path,
        contents: &'a [u8],
        access: Access,
        existing: Existing,
    ) -> Result<Self> {
        let mut temporary = None;
        if !is_stream(path) {
            if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
                bail!("cannot write {}: it names a folder", path.display());
            }
            if existing == Existing::Keep && path.symlink_metadata().is_ok() {
                return Err(write_error(path, ErrorKind::AlreadyExists.into()));
            }
            let written = write_beside(&resolve(path), contents, access);
            temporary = Some(written.map_err(|error| write_error(path, error))?);
        }
        Ok(Staged {
            path,
            contents,
            existing,
            temporary,
        })
    }

    pub fn commit(self) -> Result<()> {
        let Staged { path, contents, .. } = self;
        let result = match (self.temporary, self.existing) {
            (Some(file), Existing::Replace) => {
                file.persist(resolve(path)).map(drop).map_err(Into::into)
            }
            (Some(file), Existing::Keep) => {
                file.persist_noclobber(path).map(drop).map_err(Into::into)
            }
            (None, _) if is_standard(path) => {
                Stdout.write_all(contents).and_then(|()| Stdout.flush())
            }
            (None, _) => fs::write(path, contents),
        };
        result.map_err(|error| write_error(path, error))
    }
}

/// Writes a public file in one step, in place of any that is there.
pub fn write(path: &Path, contents: &[u8]) -> Result<()> {
    ensure_no_key(path)?;
    Staged::new(path, contents, Access::Public, Existing::Replace)?.commit()
}

/// Writes into the file itself, for a caller that already holds it open.
pub fn write_in_place(path: &Path, contents: &[u8]) -> Result<()> {
    match is_standard(path) {
        true => write(path, contents),
        false => fs::write(path, contents).map_err(|error| write_error(path, error)),
    }
}

fn write_beside(path: &Path, contents: &[u8], access: Access) -> io::Result<NamedTempFile> {
    let create = |temporary: &Path| {
        let mut options = File::options();
        #[cfg(unix)]
        if access == Access::Private {
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        }
        options.write(true).create_new(true).open(temporary)
    };
    let mut file = tempfile::Builder::new()
        .prefix(".rutile-")
        .make_in(folder_of(path), create)?;
    file.as_file_mut().write_all(contents)?;
    file.as_file().sync_all()?;
    Ok(file)
}

fn write_error(path: &Path, error: io::Error) -> anyhow::Error {
    match error.kind() {
        ErrorKind::AlreadyExists => anyhow!("{} exists; --force replaces it", path.display()),
        _ => anyhow!("cannot write {}: {error}", path.display()),
    }
}
