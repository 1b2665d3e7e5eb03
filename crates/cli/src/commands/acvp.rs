//! `rutile acvp`

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use rutile_check::acvp::{Plan, Request};
use rutile_targets::Target;

use crate::Answer;
use crate::destination::{Destination, Guard};
use crate::options::{Jobs, TargetOptions};
use crate::output::Terminal;

/// Run ACVP or Wycheproof test vectors, or answer an ACVP prompt
#[derive(clap::Args)]
pub struct Args {
    /// Files with expected answers, or one prompt without them
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The expectedResults.json that goes with the prompt
    #[arg(long, value_name = "FILE")]
    expected: Option<PathBuf>,
    /// Where to write the response to the prompt [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Run only the first N cases of each group, as suits a slow target
    #[arg(long, value_name = "N")]
    sample: Option<NonZeroUsize>,
    /// Go on when the target can run no case of a file
    #[arg(long)]
    allow_skipped: bool,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    target: TargetOptions,
}

pub fn run(args: Args) -> Result<Answer> {
    let request = Request {
        files: args.files,
        expected: args.expected,
        sample: args.sample,
        allow_skipped: args.allow_skipped,
    };
    let target = args.target.open()?;
    let mut guard =
        Guard::of_inputs(request.inputs()).with_target(target.name(), &args.target.settings())?;
    let out = guard.claim(args.out.as_deref().unwrap_or(Path::new("-")))?;
    let plan = request.plan()?;
    if plan.has_prompt() {
        return args.jobs.install(|| respond(&plan, &*target, out));
    }
    ensure!(
        args.out.is_none(),
        "--out is for the response to a prompt, but the answers are given"
    );
    let grade = || plan.grade(&*target, &Terminal, |file| Ok(say!("{file}")?));
    let total = args.jobs.install(grade)?;
    for caveat in total.caveats(&*target) {
        say!("{caveat}")?;
    }
    say!("{total}")?;
    Ok((total.failed == 0).into())
}

fn respond(plan: &Plan, target: &dyn Target, out: Destination) -> Result<Answer> {
    let (file, response) = plan.respond(target, &Terminal)?;
    let Some(response) = response else {
        file.failures.iter().for_each(|failure| note!("{failure}"));
        note!("No response was written.");
        return Ok(Answer::No);
    };
    out.write(format!("{response:#}\n").as_bytes())?;
    for caveat in file.counts.caveats(target) {
        note!("{caveat}");
    }
    note!("{} answered", file.counts.passed);
    Ok(Answer::Yes)
}
