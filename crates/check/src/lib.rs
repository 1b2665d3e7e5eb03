//! Questions about a program or a target, each as a request and its result: vector files, the flow of
//! secrets, random programs for lockstep, a profile and a plain run.
//!
//! Work is spread over the current `rayon` pool, and no result depends on its size.
//!
//! This crate is internal to Rutile: its interface may change in any release.

pub mod acvp;
pub mod audit;
pub mod profile;
pub mod random;
pub mod run;
pub mod secret_flow;
pub mod subject;
