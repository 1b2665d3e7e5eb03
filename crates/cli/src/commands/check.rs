//! `rutile check`

use anyhow::Result;
use rutile_check::secret_flow::{Request, Secrecy};

use crate::Answer;
use crate::options::Jobs;
use crate::output::Terminal;
use crate::subject::SubjectOptions;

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
    subject: SubjectOptions,
}

pub fn run(args: Args) -> Result<Answer> {
    let request = Request {
        subject: args.subject.into(),
        secrecy: Secrecy {
            secret: args.secret,
            all_secret: args.all_secret,
            public: args.public,
            wiped: args.wiped,
            keep: args.keep,
        },
        jobs: args.jobs.jobs,
    };
    let findings = request.run(&Terminal)?;
    if args.json {
        say!("{}", serde_json::to_string_pretty(&findings)?)?;
    } else {
        say!("{findings}")?;
    }
    Ok(findings.is_clean().into())
}
