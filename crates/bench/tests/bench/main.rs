//! Vector runs and campaigns, on a stand-in target and on the firmware.

mod acvp;
mod campaign;
mod database;
mod mcu;
mod model;
mod registry;
mod wycheproof;
