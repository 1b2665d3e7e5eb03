//! OpenTitan's own formats: its test files, its simulator's dumps, and firmware for its tree.
//!
//! This crate is internal to Rutile: its interface may change in any release.

pub mod boot;
pub mod case;
pub mod export;
pub mod standalone;
