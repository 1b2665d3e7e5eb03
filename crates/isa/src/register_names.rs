//! The names that `.reg` gave to registers, and where each holds.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

/// One `.reg` directive.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RegisterName {
    /// The name.
    pub name: String,
    /// Whether the register is a wide one.
    pub wide: bool,
    /// The register's number.
    pub number: u8,
    /// The scopes in which the name holds, unless a later entry takes it.
    pub scopes: Range<u32>,
}

/// The register names of a program. A scope is a stretch of source in which no name changes, and
/// scopes are numbered in the order of assembly.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RegisterNames {
    /// The names, in the order in which they were given.
    pub names: Vec<RegisterName>,
    /// The scope of each IMEM word; empty if there are no names.
    pub scopes: Vec<u32>,
}

impl RegisterNames {
    /// The names in scope at the instruction at a byte address, in alphabetical order.
    pub fn at(&self, address: u32) -> Vec<&RegisterName> {
        let latest: BTreeMap<_, _> = self.given(address).map(|it| (&it.name, it)).collect();
        latest.into_values().collect()
    }

    /// What `name` means at the instruction at a byte address.
    pub fn find(&self, name: &str, address: u32) -> Option<&RegisterName> {
        self.given(address).rfind(|it| it.name == name)
    }

    fn given(&self, address: u32) -> impl DoubleEndedIterator<Item = &RegisterName> {
        let scope = self.scopes.get(address as usize / 4);
        self.names
            .iter()
            .filter(move |it| scope.is_some_and(|scope| it.scopes.contains(scope)))
    }
}
