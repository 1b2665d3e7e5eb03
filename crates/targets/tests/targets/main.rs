//! The driver, and whole operations on the firmware of every OTBN machine.

mod driver;
mod firmware;
mod polyunit;
mod runner;
