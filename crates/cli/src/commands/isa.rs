//! `rutile isa`

use anyhow::Result;
use rutile_asm::machine_named;
use rutile_isa::Machine;

use crate::Answer;

/// Print the instruction reference: syntax, cycles, effects and encodings
#[derive(clap::Args)]
pub struct Args {
    /// Only this machine, in full [default: every machine, by its differences]
    #[arg(long, value_name = "NAME", value_parser = machine_named)]
    target: Option<Machine>,
}

pub fn run(args: Args) -> Result<Answer> {
    let text = args
        .target
        .map_or_else(Machine::reference_of_all, |machine| machine.reference());
    say!("{}", text.trim_end())?;
    Ok(Answer::Yes)
}
