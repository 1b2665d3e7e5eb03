//! OpenTitan's test files and dumps, firmware for its tree, and secure boot on a SoC like it.
//!
//! This crate is internal to Rutile: its interface may change in any release.

pub mod boot;
pub mod case;
pub mod export;
pub mod standalone;
