//! The request of `rutile export`.

use anyhow::{Result, ensure};
use rutile_schemes::Params;
use rutile_targets::Settings;

use super::{File, TARGET, ensure_stock_machine, export};

/// What to export.
pub struct Request {
    /// The parameter sets, in any order.
    pub params: Vec<&'static Params>,
    /// The target's name.
    pub target: String,
    /// The firmware and its symbols.
    pub settings: Settings,
}

impl Request {
    /// Makes the files, and writes none.
    pub fn run(&self) -> Result<Vec<File>> {
        ensure_stock_machine(&self.settings)?;
        let name = rutile_targets::open(&self.target, &self.settings)?.name();
        ensure!(
            name == TARGET,
            "OpenTitan's tools build only for {TARGET}, not for {name}"
        );
        let mut sets = self.params.clone();
        ensure!(!sets.is_empty(), "name a parameter set");
        sets.sort();
        sets.dedup();
        Ok(export(&sets, &self.settings)?)
    }
}
