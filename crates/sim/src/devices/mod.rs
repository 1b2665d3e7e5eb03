//! What surrounds the core: the KMAC block, the masking accelerator and the random streams.

pub(crate) mod entropy;
pub mod kmac;
pub mod mai;
pub(crate) mod random;
