//! One module for each command. Each has an `Args`, whose documentation is the command's help, and a
//! `run(Args) -> anyhow::Result<Answer>`.

mod acvp;
mod asm;
mod bench;
mod boot;
mod check;
mod completions;
mod debug;
mod disasm;
mod export;
mod isa;
mod keygen;
mod lockstep;
mod merge;
mod mu;
mod profile;
mod pubkey;
mod report;
mod run;
mod sign;
mod synth;
mod targets;
mod test;
mod verify;

use crate::Answer;

#[derive(clap::Subcommand)]
pub enum Command {
    Keygen(keygen::Args),
    Pubkey(pubkey::Args),
    Sign(sign::Args),
    Verify(verify::Args),
    Mu(mu::Args),
    Boot(boot::Args),
    Acvp(acvp::Args),
    Bench(bench::Args),
    Merge(merge::Args),
    Report(report::Args),
    Asm(asm::Args),
    Disasm(disasm::Args),
    Isa(isa::Args),
    Run(run::Args),
    Test(test::Args),
    Profile(profile::Args),
    Export(export::Args),
    Debug(debug::Args),
    Check(check::Args),
    Lockstep(lockstep::Args),
    Synth(synth::Args),
    Targets(targets::Args),
    Completions(completions::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<Answer> {
        match self {
            Command::Keygen(args) => keygen::run(args),
            Command::Pubkey(args) => pubkey::run(args),
            Command::Sign(args) => sign::run(args),
            Command::Verify(args) => verify::run(args),
            Command::Mu(args) => mu::run(args),
            Command::Boot(args) => boot::run(args),
            Command::Acvp(args) => acvp::run(args),
            Command::Bench(args) => bench::run(args),
            Command::Merge(args) => merge::run(args),
            Command::Report(args) => report::run(args),
            Command::Asm(args) => asm::run(args),
            Command::Isa(args) => isa::run(args),
            Command::Disasm(args) => disasm::run(args),
            Command::Run(args) => run::run(args),
            Command::Test(args) => test::run(args),
            Command::Debug(args) => debug::run(args),
            Command::Check(args) => check::run(args),
            Command::Profile(args) => profile::run(args),
            Command::Export(args) => export::run(args),
            Command::Lockstep(args) => lockstep::run(args),
            Command::Synth(args) => synth::run(args),
            Command::Targets(args) => targets::run(args),
            Command::Completions(args) => completions::run(args),
        }
    }
}
