//! The `rutile` executable, as its users meet it.

mod acvp;
mod bench;
mod keys;
mod signing;
mod support;
mod usage;
