//! Testing the RTL with random programs.
//!
//! This crate is internal to Rutile: its interface may change in any release.

pub mod random;
