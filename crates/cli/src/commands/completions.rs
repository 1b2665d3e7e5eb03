//! `rutile completions`

use std::io::Write;

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use crate::output::Stdout;
use crate::{Answer, Cli};

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = "For bash, add this to ~/.bashrc:  source <(rutile completions bash)")]
pub struct Args {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub fn run(args: Args) -> Result<Answer> {
    // The generator panics if it cannot write, so it gets a buffer.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "rutile", &mut script);
    Stdout.write_all(&script)?;
    Ok(Answer::Yes)
}
