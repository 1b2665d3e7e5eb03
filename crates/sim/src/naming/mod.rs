//! From the names that users type to places in the machine, and back.

pub(crate) mod names;
pub(crate) mod place;
pub(crate) mod report;
pub(crate) mod symbol_index;
