//! The KMAC block: a sponge, and one module for each port through which software reaches it.

mod latency;
mod polled;
mod sponge;

pub(crate) use polled::PolledKmac;
