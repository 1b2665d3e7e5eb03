//! Test files, dumps, the exported firmware and its C driver.

mod cases;
mod driver;
mod export;
mod fuzz;
mod hardware;
mod standalone;
mod support;
