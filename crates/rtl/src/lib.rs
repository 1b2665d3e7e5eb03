//! What is done with the RTL beyond running firmware: random programs in lockstep, and synthesis.
//!
//! This crate is internal to Rutile: its interface may change in any release.

pub mod random;
