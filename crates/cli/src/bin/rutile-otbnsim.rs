//! The `rutile-otbnsim` executable.

use std::process::ExitCode;

fn main() -> ExitCode {
    ExitCode::from(rutile::otbnsim::main(std::env::args_os()))
}
