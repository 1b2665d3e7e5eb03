//! Text on its way in and out: decoding, hex, names, counts, tables and charts.
//!
//! This crate is internal to Rutile: its interface may change in any release.

mod bytes;
pub mod canvas;
mod counts;
pub mod files;
mod listener;
mod names;
mod table;

pub use bytes::{base64, decode, decode_secret, hex_digits, is_text, parse_base64, parse_hex};
pub use counts::{counted, grouped, rounded};
pub use listener::{Listener, Note, Progress};
pub use names::{UnknownName, find_by_name, printable, same_name};
pub use table::Table;
