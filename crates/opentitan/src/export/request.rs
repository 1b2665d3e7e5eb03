//! The request of `rutile export`.

use anyhow::{Result, bail, ensure};
use rutile_schemes::Params;
use rutile_targets::Settings;

use super::{File, MACHINE, ensure_stock_machine, export};

/// What to export.
pub struct Request {
    /// The parameter sets, in any order.
    pub params: Vec<&'static Params>,
    /// The name of a build for OpenTitan's machine.
    pub target: String,
    /// The firmware and its symbols.
    pub settings: Settings,
}

impl Request {
    /// Makes the files, and writes none.
    pub fn run(&self) -> Result<Vec<File>> {
        ensure_stock_machine(&self.settings)?;
        let target = rutile_targets::open(&self.target, &self.settings)?;
        let machine = target.otbn().map_or(target.name(), |it| it.machine().name);
        let Some(otbn) = target.otbn().filter(|_| machine == MACHINE) else {
            bail!("OpenTitan's tools build only for {MACHINE}, not for {machine}");
        };
        let mut sets = self.params.clone();
        ensure!(!sets.is_empty(), "name a parameter set");
        sets.sort();
        sets.dedup();
        Ok(export(otbn, &sets, &self.settings)?)
    }
}
