//! The files that a user's copy of the firmware is built from. They are inputs, whatever their names.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use rutile_asm::{FileSystem, Loader};
use rutile_targets::Settings;
use rutile_targets::otbn::{Otbn, catalog};

pub(super) struct Firmware {
    otbn: Otbn,
    folder: PathBuf,
    defines: Vec<(String, i64)>,
    files: OnceCell<Vec<PathBuf>>,
}

impl Firmware {
    pub fn of(target: &str, settings: &Settings) -> Option<Self> {
        Some(Firmware {
            folder: settings.firmware.as_ref()?.canonicalize().ok()?,
            otbn: Otbn::named(target, settings).ok()?,
            defines: settings.defines.clone(),
            files: OnceCell::new(),
        })
    }

    /// Its files, if `path` leads to a file in its folder. Finding them takes an assembly of every image.
    pub fn files_near(&self, path: &Path) -> &[PathBuf] {
        if !path
            .canonicalize()
            .is_ok_and(|it| it.starts_with(&self.folder))
        {
            return &[];
        }
        self.files.get_or_init(|| {
            let (build, machine, read) = (self.otbn.build(), self.otbn.machine(), Read::default());
            for recipe in &build.recipes {
                // The command itself reports an image that it needs and that does not assemble.
                let _ = build.assemble(recipe, machine, &read, &self.folder, &self.defines);
            }
            let sources = read.0.into_inner().into_iter();
            sources.chain([self.folder.join(catalog::FILE)]).collect()
        })
    }
}

/// Remembers the files that the assembler has read.
#[derive(Default)]
struct Read(RefCell<BTreeSet<PathBuf>>);

impl Loader for Read {
    fn load(&self, path: &Path) -> io::Result<Vec<u8>> {
        let bytes = FileSystem.load(path)?;
        self.0.borrow_mut().insert(path.into());
        Ok(bytes)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        FileSystem.identity(path)
    }
}
