//! OpenTitan's test files and dumps, and firmware for its tree.
//!
//! This crate is internal to Rutile: its interface may change in any release.

pub mod case;
pub mod export;
pub mod standalone;
