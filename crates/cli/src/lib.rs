//! The `rutile` command, as a library so that the Python package can offer it too.
//!
//! This crate is internal to Rutile: its interface may change in any release.

#[macro_use]
mod output;
mod commands;
mod destination;
mod files;
mod options;
pub mod otbnsim;
mod overrides;
mod program;
mod progress;
mod setup;
mod signing;
mod subject;
mod test_input;

use std::ffi::OsString;

use clap::Parser;
use rutile_bench::table;
use rutile_sim::printable;

use crate::commands::Command;

/// ML-DSA for roots of trust and other small hardware.
#[derive(Parser)]
#[command(
    name = "rutile",
    version,
    after_help = "Exit status: 0 success, 1 the answer is no, 2 unusable input or usage."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

/// How a command ends when its input was usable. Unusable input is an `Err`, and exit status 2.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Answer {
    /// Success.
    Yes = 0,
    /// An invalid signature, a failed vector, a fault in the program or a leak.
    No = 1,
}

impl From<bool> for Answer {
    fn from(yes: bool) -> Self {
        if yes { Answer::Yes } else { Answer::No }
    }
}

const UNUSABLE: u8 = 2;

/// Unusable input whose cause is on standard error already.
#[derive(Debug, thiserror::Error)]
#[error("see the messages above")]
struct Reported;

/// Runs a command line, which starts with the program's name, and returns the exit status.
pub fn main(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    execute(arguments, |cli: Cli| cli.command.run())
}

fn execute<Arguments: Parser>(
    arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>,
    run: impl FnOnce(Arguments) -> anyhow::Result<Answer>,
) -> u8 {
    let cli = match Arguments::try_parse_from(arguments) {
        Ok(cli) => cli,
        Err(usage) => {
            let _ = usage.print();
            return if usage.use_stderr() { UNUSABLE } else { 0 };
        }
    };
    match run(cli) {
        Ok(answer) => answer as u8,
        Err(error) if error.is::<Reported>() => UNUSABLE,
        Err(error) => {
            // The diagnostics of firmware that does not assemble come with their own heading.
            let text = format!("{error:#}");
            let text = Vec::from_iter(text.replace('\t', " ").lines().map(printable)).join("\n");
            note!("error: {}", text.strip_prefix("error: ").unwrap_or(&text));
            if is_failure(&error) {
                Answer::No as u8
            } else {
                UNUSABLE
            }
        }
    }
}

/// Whether an error means that a target ran and failed, which is a "no".
fn is_failure(error: &anyhow::Error) -> bool {
    matches!(
        error.downcast_ref(),
        Some(rutile_bench::Error::Failed { .. })
    ) || error
        .downcast_ref()
        .is_some_and(rutile_targets::Error::is_failure)
}
