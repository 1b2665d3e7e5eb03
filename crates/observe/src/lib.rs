//! Analyses of a program on the simulator: its profile, trace and history, reads of undefined registers,
//! the flow of its secrets, and the ranges of its lanes. None of them knows a scheme.
//!
//! This crate is internal to Rutile: its interface may change in any release.

mod history;
pub mod intervals;
mod profile;
mod secrets;
mod trace;
mod unwritten;

pub use history::History;
pub use profile::{Profile, Share, View};
pub use secrets::{AllPaths, Assumption, Gap, Leak, Residue, Secret, SecretFlow, Trail, Uses};
pub use trace::Trace;
pub use unwritten::{UnwrittenRead, UnwrittenReads};
