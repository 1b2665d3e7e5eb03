//! Campaigns on a stand-in target, and the C library on its chips.

mod campaign;
mod database;
mod mcu;
