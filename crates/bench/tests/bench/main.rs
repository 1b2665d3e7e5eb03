//! Campaigns on a stand-in target, and every check that each real target must pass.

mod campaign;
mod database;
mod mcu;
mod registry;
