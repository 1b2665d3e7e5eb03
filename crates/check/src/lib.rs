//! Checks of a target: vector files, the audit of its secret flow, and random programs for lockstep.
//!
//! Work is spread over the current `rayon` pool, and no result depends on its size.
//!
//! This crate is internal to Rutile: its interface may change in any release.

pub mod acvp;
pub mod audit;
pub mod random;
