//! `rutile disasm`

use anyhow::Result;

use crate::Answer;
use crate::program::ProgramOptions;

/// Print a program as assembly, with addresses, encodings and source lines
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    program: ProgramOptions,
}

pub fn run(args: Args) -> Result<Answer> {
    let loaded = args
        .program
        .build
        .load_without_timings(&args.program.files)?;
    let listing = loaded.machine.disassemble(&loaded.program);
    say!("{}", listing.trim_end())?;
    Ok(Answer::Yes)
}
