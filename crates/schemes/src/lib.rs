//! Parameter sets, key formats and plain reference models of ML-DSA and Saber.
//!
//! This crate is internal to Rutile: its interface may change in any release.

pub mod dsa;
mod error;
pub mod hash;
pub mod keys;
pub mod message;
mod params;
mod prehash;
mod rings;
pub mod saber;
pub mod spelling;

pub use error::Error;
pub use message::Message;
pub use params::{
    DILITHIUM2, DILITHIUM3, DILITHIUM5, ML_DSA_44, ML_DSA_65, ML_DSA_87, ParamSet, Params, Revision,
};
pub use prehash::PreHash;
pub use rings::Ring;
