//! One module for each command. Each has an `Args`, whose documentation is the command's help, and a
//! `run(Args) -> anyhow::Result<Answer>`.

mod targets;

use crate::Answer;

#[derive(clap::Subcommand)]
pub enum Command {
    Targets(targets::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<Answer> {
        match self {
            Command::Targets(args) => targets::run(args),
        }
    }
}
