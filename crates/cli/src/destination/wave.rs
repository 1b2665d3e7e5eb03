//! A waveform is written by the RTL's runner as the run goes on, so the earlier one is copied first.

use std::fs::{self, File};
use std::io::{self, Seek};
use std::path::Path;
use std::time::SystemTime;

use anyhow::{Context, Result};

use super::folder_of;

/// A copy of the waveform that a command may replace. It has no name, so none is ever left behind.
pub struct EarlierWave<'a> {
    path: &'a Path,
    copy: File,
    modified: SystemTime,
}

impl<'a> EarlierWave<'a> {
    pub fn at(path: &'a Path) -> Result<Option<Self>> {
        let keep = || -> io::Result<Self> {
            let (mut old, mut copy) = (File::open(path)?, tempfile::tempfile_in(folder_of(path))?);
            io::copy(&mut old, &mut copy)?;
            let modified = old.metadata()?.modified()?;
            Ok(EarlierWave {
                path,
                copy,
                modified,
            })
        };
        let kept = path.is_file().then(keep).transpose();
        kept.with_context(|| format!("cannot write {}", path.display()))
    }

    /// Puts it back, if it was written over.
    pub fn restore(mut self) -> Result<()> {
        let mut restore = || -> io::Result<()> {
            if fs::metadata(self.path)?.modified()? != self.modified {
                let mut file = File::create(self.path)?;
                self.copy.rewind()?;
                io::copy(&mut self.copy, &mut file)?;
                file.set_modified(self.modified)?;
            }
            Ok(())
        };
        restore().with_context(|| format!("cannot restore {}", self.path.display()))
    }
}
