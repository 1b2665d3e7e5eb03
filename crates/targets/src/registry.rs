//! Every target, by name.

use std::path::PathBuf;

use crate::otbn::Otbn;
use crate::{Error, Target};

/// The target of a command that names none.
pub const DEFAULT_TARGET: &str = "otbn";

/// How a target departs from its stock form.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Settings {
    /// A folder like `firmware/otbn`, to be assembled in place of the built-in firmware.
    pub firmware: Option<PathBuf>,
    /// Further symbols for the firmware's assembly.
    pub defines: Vec<(String, i64)>,
    /// A seed for random KMAC delays and for junk in the registers at the start, as on real hardware.
    pub kmac_jitter: Option<u64>,
}

/// Every target, the default first.
pub fn all(settings: &Settings) -> Vec<Box<dyn Target>> {
    let mut targets: Vec<Box<dyn Target>> = Vec::new();
    targets.extend(Otbn::all(settings).map(|otbn| Box::new(otbn) as _));
    targets
}

/// The target with this name, in any letter case, if its tools are at hand.
pub fn open(name: &str, settings: &Settings) -> Result<Box<dyn Target>, Error> {
    let mut targets = all(settings);
    let is_meant = |target: &dyn Target| target.name().eq_ignore_ascii_case(name);
    let Some(index) = targets.iter().position(|target| is_meant(&**target)) else {
        let names: Vec<&str> = targets.iter().map(|target| target.name()).collect();
        return Err(Error::Input(rutile_schemes::Error::UnknownName {
            kind: "target",
            name: name.to_owned(),
            choices: names.join(", "),
        }));
    };
    targets[index].check_tools()?;
    Ok(targets.swap_remove(index))
}
