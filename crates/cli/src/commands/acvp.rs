//! `rutile acvp`

use std::fmt;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use rutile_check::acvp::{Outcome, VectorSet};
use rutile_targets::{Target, Work};
use rutile_text::printable;

use crate::destination::{Destination, Guard};
use crate::options::{Jobs, TargetOptions};
use crate::progress::Progress;
use crate::{Answer, files};

const FILE_MEBIBYTES: usize = 256;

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
    let inputs = || {
        args.files
            .iter()
            .chain(&args.expected)
            .map(PathBuf::as_path)
    };
    files::ensure_one_stdin(inputs())?;
    ensure!(
        args.expected.is_none() || args.files.len() == 1,
        "--expected goes with one prompt"
    );
    let target = args.target.open()?;
    let mut guard =
        Guard::of_inputs(inputs()).with_target(target.name(), &args.target.settings())?;
    let out = guard.claim(args.out.as_deref().unwrap_or(Path::new("-")))?;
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
        ensure!(
            !(args.allow_skipped && set.is_prompt()),
            "a response needs every case, so --allow-skipped does not apply"
        );
        sets.push((&**path, set));
    }

    let prompt = sets.iter().find(|(_, set)| set.is_prompt());
    args.jobs.install(|| match (prompt, &args.out) {
        (None, None) => grade(&*target, &sets, args.allow_skipped),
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

fn grade(target: &dyn Target, sets: &[(&Path, VectorSet)], allow_skipped: bool) -> Result<Answer> {
    let offers = target.offers();
    let work = sets.iter().flat_map(|(_, set)| work_of(target, set));
    let work: Vec<Work> = work.collect();
    let (name, offered) = (target.name(), target.describe_offers());
    ensure!(
        !work.is_empty(),
        "{name} can run none of these cases; it offers {offered}"
    );
    for (path, set) in sets.iter().filter(|_| !allow_skipped) {
        if let Some(skipped) = set.first_skipped_set(&offers, &path.display().to_string()) {
            bail!(
                "{name} can run no case of {skipped}, as it offers {offered}; --allow-skipped runs the rest"
            );
        }
    }
    target.ensure_settings_matter(&work)?;

    let mut total = Counts::default();
    for (path, set) in sets {
        let outcomes = run_set(target, path, set)?;
        for failure in failures(path, set, &outcomes) {
            say!("{failure}")?;
        }
        say!("{}: {}", name_of(path), Counts::default().and(&outcomes))?;
        total = total.and(&outcomes);
    }
    for caveat in total.caveats(target) {
        say!("{caveat}")?;
    }
    say!("{total}")?;
    Ok((total.failed == 0).into())
}

fn respond(target: &dyn Target, path: &Path, set: &VectorSet, out: Destination) -> Result<Answer> {
    let skipped = set.skipped_by(&target.offers());
    if skipped > 0 {
        return Err(target.not_offered(format!("{skipped} of the cases")).into());
    }
    target.ensure_settings_matter(&work_of(target, set))?;
    let outcomes = run_set(target, path, set)?;
    let counts = Counts::default().and(&outcomes);
    let Some(response) = set.response(&outcomes) else {
        failures(path, set, &outcomes).for_each(|failure| note!("{failure}"));
        note!("No response was written.");
        return Ok(Answer::No);
    };
    out.write(format!("{response:#}\n").as_bytes())?;
    for caveat in counts.caveats(target) {
        note!("{caveat}");
    }
    note!("{} answered", counts.passed);
    Ok(Answer::Yes)
}

fn work_of(target: &dyn Target, set: &VectorSet) -> Vec<Work<'static>> {
    let operations = set.operations_among(&target.offers());
    operations.into_iter().map(Work::from).collect()
}

fn run_set(target: &dyn Target, path: &Path, set: &VectorSet) -> Result<Vec<Outcome>> {
    let progress = Progress::new(&name_of(path), set.cases.len() as u64);
    let outcomes = set.run(target, |count| progress.advance(count));
    outcomes.with_context(|| format!("cannot run {}", path.display()))
}

fn name_of(path: &Path) -> String {
    printable(&path.display().to_string())
}

fn failures(path: &Path, set: &VectorSet, outcomes: &[Outcome]) -> impl Iterator<Item = String> {
    set.cases
        .iter()
        .zip(outcomes)
        .filter_map(move |(case, outcome)| match outcome {
            Outcome::Failed(why) => {
                Some(format!("FAILED {}, {}: {why}", name_of(path), case.label))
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
    host_refused: usize,
    partial: usize,
}

impl Counts {
    fn and(mut self, outcomes: &[Outcome]) -> Self {
        for outcome in outcomes {
            match outcome {
                Outcome::Passed { caveats, .. } => {
                    self.passed += 1;
                    self.host_hashed += usize::from(caveats.host_hashed);
                    self.host_refused += usize::from(caveats.host_refused);
                    self.partial += usize::from(caveats.partial);
                }
                Outcome::Failed(_) => self.failed += 1,
                Outcome::Skipped => self.skipped += 1,
            }
        }
        self
    }

    /// A sentence for each kind of work that the target did not do.
    fn caveats(&self, target: &dyn Target) -> Vec<String> {
        let (name, offers) = (target.name(), target.describe_offers());
        let Counts {
            host_hashed,
            host_refused,
            partial,
            skipped,
            ..
        } = *self;
        let mut sentences = Vec::new();
        if host_hashed > 0 {
            sentences.push(format!(
                "The host computed mu in {host_hashed} of the cases, whose messages are too long for {name}."
            ));
        }
        if host_refused > 0 {
            sentences.push(format!(
                "The host refused the key or the context in {host_refused} of the invalid cases, before {name} ran."
            ));
        }
        if partial > 0 {
            sentences.push(format!(
                "Only some operations ran in {partial} of the cases, because {name} offers {offers}."
            ));
        }
        if skipped > 0 {
            sentences.push(format!(
                "Cases were skipped because {name} offers {offers}."
            ));
        }
        sentences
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
