//! A debugger that steps forwards and backwards. A [`Session`] takes one command at a time, as text.

mod expression;
mod points;
mod print;
mod session;
mod show;
mod watcher;

pub use self::session::{Session, help};
pub use self::show::EmbeddedSource;
