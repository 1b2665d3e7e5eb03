//! The one way to write a file: never over something precious, and never by halves.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};
use rutile_bench::database::Database;
use rutile_schemes::keys::{PrivateKey, starts_as_pem};
use rutile_schemes::{Params, text};
use tempfile::NamedTempFile;
use zeroize::Zeroizing;

use crate::files::{is_standard, read_start};
use crate::output::Stdout;

/// What a file holds. A precious kind gives way only to its like, so a slip in `--out` loses nothing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Its owner alone may read it, from the first byte on.
    PrivateKey,
    Source,
    Results,
    Ordinary,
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

/// Hands out a command's destinations, apart from its inputs and from each other.
#[derive(Default)]
pub struct Guard {
    in_use: Vec<PathBuf>,
}

impl Guard {
    pub fn of_inputs(inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let in_use = inputs.into_iter().map(|it| it.as_ref().into()).collect();
        Guard { in_use }
    }

    /// The destination of an ordinary file, which replaces any other.
    pub fn claim(&mut self, path: &Path) -> Result<Destination> {
        self.claim_as(path, Kind::Ordinary, Existing::Replace)
    }

    pub fn claim_as(&mut self, path: &Path, kind: Kind, existing: Existing) -> Result<Destination> {
        let destination = Destination {
            path: path.into(),
            kind,
            existing,
        };
        if !is_stream(path) {
            let place = resolve(path);
            let is_same = |other: &&PathBuf| !is_standard(other) && resolve(other) == place;
            if let Some(other) = self.in_use.iter().find(is_same) {
                bail!(
                    "writing {} would overwrite {}",
                    path.display(),
                    other.display()
                );
            }
            destination.ensure_free()?;
            self.in_use.push(path.into());
        }
        Ok(destination)
    }
}

/// A file or stream that may be written. Claiming it changes nothing, so that can precede long work.
pub struct Destination {
    path: PathBuf,
    kind: Kind,
    existing: Existing,
}

impl Destination {
    pub fn write(self, contents: &[u8]) -> Result<()> {
        write_together(vec![(self, contents)])
    }

    /// Writes into the file itself, for a caller that already holds it open.
    pub fn write_in_place(self, contents: &[u8]) -> Result<()> {
        self.commit(None, contents)
    }

    fn ensure_free(&self) -> Result<()> {
        let (path, name) = (&self.path, self.path.display());
        let is_folder = path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator);
        ensure!(!is_folder, "cannot write {name}: it names a folder");
        fs::metadata(folder_of(path)).map_err(|error| self.error(error))?;
        let precious = match kind_at(path) {
            kind if kind == self.kind => None,
            Kind::PrivateKey => Some("holds a private key"),
            Kind::Source => Some("is a source"),
            Kind::Results => Some("holds results"),
            Kind::Ordinary => None,
        };
        if let Some(what) = precious {
            bail!("{name} {what}, which this would overwrite");
        }
        if self.existing == Existing::Keep && path.symlink_metadata().is_ok() {
            return Err(self.error(ErrorKind::AlreadyExists.into()));
        }
        Ok(())
    }

    /// The contents in a file beside it, which vanishes unless it is committed. A stream needs none.
    fn stage(&self, contents: &[u8]) -> io::Result<Option<NamedTempFile>> {
        if is_stream(&self.path) {
            return Ok(None);
        }
        let create = |temporary: &Path| {
            let mut options = File::options();
            #[cfg(unix)]
            if self.kind == Kind::PrivateKey {
                std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
            }
            options.write(true).create_new(true).open(temporary)
        };
        let mut file = tempfile::Builder::new()
            .prefix(".rutile-")
            .make_in(folder_of(&resolve(&self.path)), create)?;
        file.as_file_mut().write_all(contents)?;
        file.as_file().sync_all()?;
        Ok(Some(file))
    }

    fn commit(self, staged: Option<NamedTempFile>, contents: &[u8]) -> Result<()> {
        let path = &self.path;
        let result = match (staged, self.existing) {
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
        result.map_err(|error| self.error(error))
    }

    fn error(&self, error: io::Error) -> anyhow::Error {
        let name = self.path.display();
        match error.kind() {
            ErrorKind::AlreadyExists => anyhow!("{name} exists; --force replaces it"),
            _ => anyhow!("cannot write {name}: {error}"),
        }
    }
}

/// Writes several files, and puts none in place before all are complete.
pub fn write_together(files: Vec<(Destination, impl AsRef<[u8]>)>) -> Result<()> {
    let mut staged = Vec::new();
    for (destination, contents) in &files {
        let file = destination.stage(contents.as_ref());
        staged.push(file.map_err(|error| destination.error(error))?);
    }
    for ((destination, contents), file) in files.into_iter().zip(staged) {
        destination.commit(file, contents.as_ref())?;
    }
    Ok(())
}

fn kind_at(path: &Path) -> Kind {
    let start = Zeroizing::new(read_start(path, 1 << 16).unwrap_or_default());
    let text = text::decode(&start);
    let may_be_source = !text.is_empty() && !text.contains('\0') && !starts_as_pem(&text);
    if text.contains("PRIVATE KEY-----") || PrivateKey::parse(&start, &Params::ALL).is_ok() {
        Kind::PrivateKey
    } else if may_be_source && is_named_as_source(path) {
        Kind::Source
    } else if Database::is_at(path) {
        Kind::Results
    } else {
        Kind::Ordinary
    }
}

/// Whether a path ends in `.s`.
pub fn is_named_as_source(path: &Path) -> bool {
    path.extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("s"))
}

/// Where a path leads through its links, whether or not its file exists.
fn resolve(path: &Path) -> PathBuf {
    let in_folder = || Some(folder_of(path).canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize()
        .ok()
        .or_else(in_folder)
        .unwrap_or_else(|| path.to_owned())
}

pub fn folder_of(path: &Path) -> &Path {
    let parent = path
        .parent()
        .filter(|parent| !parent.as_os_str().is_empty());
    parent.unwrap_or(Path::new("."))
}

/// Whether a path is standard output, a pipe or a device, which must be written in place.
fn is_stream(path: &Path) -> bool {
    is_standard(path) || fs::metadata(path).is_ok_and(|it| !it.is_file() && !it.is_dir())
}
