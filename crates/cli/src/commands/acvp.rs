//! `rutile acvp`

use std::fmt;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use rutile_bench::acvp::{Outcome, VectorSet};
use rutile_targets::Target;

use crate::destination::{Destination, Guard};
use crate::options::{Jobs, TargetOptions};
use crate::progress::Progress;
use crate::{Answer, files};

const FILE_MEBIBYTES: usize = 256;

/// Run test vectors, or answer an ACVP prompt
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
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    target: TargetOptions,
}

pub fn run(args: Args) -> Result<Answer> {
    let inputs = || {
        args.files
            .iter()
            .chain(&args.expected)
            .map(PathBuf::as_path)
    };
    files::ensure_one_stdin(inputs())?;
    let out = Guard::of_inputs(inputs()).claim(args.out.as_deref().unwrap_or(Path::new("-")))?;
    ensure!(
        args.expected.is_none() || args.files.len() == 1,
        "--expected goes with one prompt"
    );
    let target = args.target.open()?;
    let read = |path: &PathBuf| files::read(path, FILE_MEBIBYTES);
    let expected = args.expected.as_ref().map(read).transpose()?;
    let mut sets = Vec::new();
    for path in &args.files {
        let set = VectorSet::parse(&read(path)?, expected.as_deref());
        let mut set = set.with_context(|| format!("cannot use {}", path.display()))?;
        if let Some(count) = args.sample {
            ensure!(
                !set.is_prompt(),
                "a response needs every case, not a --sample"
            );
            set.sample(count.get());
        }
        sets.push((&**path, set));
    }

    let prompt = sets.iter().find(|(_, set)| set.is_prompt());
    args.jobs.install(|| match (prompt, &args.out) {
        (None, None) => grade(&*target, &sets),
        (None, Some(_)) => {
            bail!("--out is for the response to a prompt, but the answers are given")
        }
        (Some((path, _)), _) if sets.len() > 1 => {
            bail!(
                "{} is a prompt without answers; run it alone",
                path.display()
            )
        }
        (Some((path, set)), _) => respond(&*target, path, set, out),
    })
}

fn grade(target: &dyn Target, sets: &[(&Path, VectorSet)]) -> Result<Answer> {
    let mut total = Counts::default();
    for (path, set) in sets {
        let outcomes = run_set(target, path, set)?;
        for failure in failures(path, set, &outcomes) {
            say!("{failure}")?;
        }
        say!("{}: {}", path.display(), Counts::default().and(&outcomes))?;
        total = total.and(&outcomes);
    }
    if total.host_hashed > 0 {
        say!("{}", total.hashing(target))?;
    }
    if total.skipped > 0 {
        say!(
            "Cases were skipped because {} offers {}.",
            target.name(),
            target.describe_offers()
        )?;
    }
    say!("{total}")?;
    ensure!(
        total.passed + total.failed > 0,
        "{} can run none of these cases",
        target.name()
    );
    Ok((total.failed == 0).into())
}

fn respond(target: &dyn Target, path: &Path, set: &VectorSet, out: Destination) -> Result<Answer> {
    let outcomes = run_set(target, path, set)?;
    let counts = Counts::default().and(&outcomes);
    if counts.skipped > 0 {
        return Err(target
            .not_offered(format!("{} of the cases", counts.skipped))
            .into());
    }
    let Some(response) = set.response(&outcomes) else {
        failures(path, set, &outcomes).for_each(|failure| note!("{failure}"));
        note!("No response was written.");
        return Ok(Answer::No);
    };
    out.write(format!("{response:#}\n").as_bytes())?;
    if counts.host_hashed > 0 {
        note!("{}", counts.hashing(target));
    }
    note!("{} answered", counts.passed);
    Ok(Answer::Yes)
}

fn run_set(target: &dyn Target, path: &Path, set: &VectorSet) -> Result<Vec<Outcome>> {
    let progress = Progress::new(&path.display().to_string(), set.cases.len() as u64);
    Ok(set.run(target, |count| progress.advance(count))?)
}

fn failures(path: &Path, set: &VectorSet, outcomes: &[Outcome]) -> impl Iterator<Item = String> {
    set.cases
        .iter()
        .zip(outcomes)
        .filter_map(move |(case, outcome)| match outcome {
            Outcome::Failed(why) => {
                Some(format!("FAILED {}, {}: {why}", path.display(), case.label))
            }
            _ => None,
        })
}

#[derive(Default)]
struct Counts {
    passed: usize,
    failed: usize,
    skipped: usize,
    host_hashed: usize,
}

impl Counts {
    fn and(mut self, outcomes: &[Outcome]) -> Self {
        for outcome in outcomes {
            match outcome {
                Outcome::Passed { host_hashed, .. } => {
                    self.passed += 1;
                    self.host_hashed += usize::from(*host_hashed);
                }
                Outcome::Failed(_) => self.failed += 1,
                Outcome::Skipped => self.skipped += 1,
            }
        }
        self
    }

    fn hashing(&self, target: &dyn Target) -> String {
        let (count, name) = (self.host_hashed, target.name());
        format!(
            "The host computed mu in {count} of the cases, whose messages are too long for {name}."
        )
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} passed, {} failed", self.passed, self.failed)?;
        match self.skipped {
            0 => Ok(()),
            skipped => write!(f, ", {skipped} skipped"),
        }
    }
}
