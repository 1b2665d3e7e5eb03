//! `rutile check`

mod findings;
mod firmware;
mod guess;
mod kernels;
mod program;

use anyhow::Result;

use crate::Answer;
use crate::options::Jobs;
use crate::subject::Subject;

/// Find branches, loop counts, jumps, addresses and register indices that depend on a secret
#[derive(clap::Args)]
pub struct Args {
    /// A secret: a symbol, SYMBOL:BYTES, a register, or `dmem`. The sideloaded key, RND and URND are secret too
    #[arg(long, value_name = "SYMBOL:BYTES", num_args = 1.., requires = "files")]
    secret: Vec<String>,
    /// Make all of DMEM, the GPRs, the WDRs, the flags, MOD and ACC secret
    #[arg(long, requires = "files", conflicts_with = "secret")]
    all_secret: bool,
    /// A place that is public after all: a part of a secret, `rnd` or `urnd`
    #[arg(long, value_name = "SYMBOL:BYTES", num_args = 1.., requires = "files")]
    public: Vec<String>,
    /// Also require that no secret is left in DMEM at the end
    #[arg(long, requires = "files")]
    wiped: bool,
    /// With --wiped, a place that may hold a secret at the end
    #[arg(long, value_name = "SYMBOL:BYTES", num_args = 1.., requires = "wiped")]
    keep: Vec<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    subject: Subject,
}

pub fn run(args: Args) -> Result<Answer> {
    let findings = match args.subject.program()? {
        Some(loaded) => program::check(loaded, &args)?,
        None => firmware::check(&args.subject, &args.jobs)?,
    };
    if args.json {
        say!("{:#}", findings.json())?;
    } else {
        say!("{findings}")?;
    }
    Ok(findings.is_clean().into())
}
