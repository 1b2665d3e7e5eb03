//! A cycle-exact simulator of OTBN and its variants.
//!
//! An [`Image`] is a program predecoded for one machine; threads share it. A [`Simulator`] holds
//! the state of one run. Profilers, tracers and checkers are [`Observer`]s.
//!
//! ```
//! use rutile_isa::{Machine, Program};
//! use rutile_sim::{Config, Image, Simulator, Stop};
//!
//! let imem = vec![0x02a0_0113, 0x0000_0073]; // li x2, 42; ecall
//! let image = Image::new(&Machine::otbn(), Program { imem, ..Program::default() })?;
//! let mut simulator = Simulator::new(image, Config::default());
//! assert_eq!(simulator.run(1_000), Stop::Ecall);
//! assert_eq!((simulator.gpr(2), simulator.cycles()), (42, 15));
//! # Ok::<(), rutile_sim::LoadError>(())
//! ```
//!
//! This crate is internal to Rutile: its interface may change in any release.

mod check;
mod config;
mod dmem;
mod effects;
mod entropy;
mod execute;
mod fault;
mod flags;
mod history;
mod image;
mod kmac;
mod lanes;
mod location;
mod mai;
mod names;
mod observer;
mod pair;
mod place;
mod pq;
mod profile;
mod random;
mod report;
mod run;
mod secrets;
mod simulator;
mod special;
mod sprint;
mod stacks;
mod symbol_index;
mod trace;
mod unwritten;
mod variants;
mod wide;

pub use config::{Config, Randomness, Wfi};
pub use dmem::{Dmem, MemoryError};
pub use effects::{Accesses, Effects, Reach, Source, Steering};
pub use entropy::Entropy;
pub use fault::{Cause, ErrBits, Fault, Stop};
pub use history::History;
pub use image::{Image, LoadError};
pub use location::{Internal, Location};
pub use names::{Meaning, distinct_name};
pub use observer::{Observer, Retired};
pub use place::{Extent, Place, PlaceError};
pub use profile::{Profile, Share, View};
pub use report::printable;
pub use secrets::{AllPaths, Assumption, Gap, Leak, Residue, Secret, SecretFlow, Trail, Uses};
pub use simulator::Simulator;
pub use stacks::Loop;
pub use trace::Trace;
pub use unwritten::{UnwrittenRead, UnwrittenReads};
pub use wide::Wide;
