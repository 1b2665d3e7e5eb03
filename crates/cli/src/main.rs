//! The `rutile` executable.

use std::process::ExitCode;

fn main() -> ExitCode {
    ExitCode::from(rutile::main(std::env::args_os()))
}
