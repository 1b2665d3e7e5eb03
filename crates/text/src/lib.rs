//! Text on its way in and out: decoding, hex, names, counts and tables.
//!
//! This crate is internal to Rutile: its interface may change in any release.

mod bytes;
mod counts;
mod names;
mod table;

pub use bytes::{base64, decode, hex_digits, parse_base64, parse_hex};
pub use counts::{counted, grouped, rounded};
pub use names::{UnknownName, find_by_name, printable, same_name};
pub use table::Table;
