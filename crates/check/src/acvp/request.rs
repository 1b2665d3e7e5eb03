//! The request of `rutile acvp`: grading files that have answers, or responding to a prompt.

use std::fmt;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use rutile_targets::{Target, Work};
use rutile_text::{Listener, files, printable};
use serde::Serialize;
use serde_json::Value;

use super::{Outcome, VectorSet};

const FILE_MEBIBYTES: usize = 256;

/// Which vectors to run.
pub struct Request {
    /// Files with expected answers, or one prompt without them.
    pub files: Vec<PathBuf>,
    /// The answers that go with the prompt.
    pub expected: Option<PathBuf>,
    /// How many cases of each group to run.
    pub sample: Option<NonZeroUsize>,
    /// Whether a file may have no case that the target can run.
    pub allow_skipped: bool,
}

/// A request whose files have been read.
pub struct Plan<'a> {
    sets: Vec<(&'a Path, VectorSet)>,
    allow_skipped: bool,
}

/// What came of one file. It displays as its failures and its counts.
#[derive(Serialize)]
pub struct FileResult {
    /// The file.
    pub name: String,
    /// A line for each case that failed.
    pub failures: Vec<String>,
    /// How its cases ended.
    pub counts: Counts,
}

impl Request {
    /// Every file that it reads.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        self.files
            .iter()
            .chain(&self.expected)
            .map(PathBuf::as_path)
    }

    /// Reads the files.
    pub fn plan(&self) -> Result<Plan<'_>> {
        files::ensure_one_stdin(self.inputs())?;
        ensure!(
            self.expected.is_none() || self.files.len() == 1,
            "--expected goes with one prompt"
        );
        let read = |path: &PathBuf| files::read(path, FILE_MEBIBYTES);
        let expected = self.expected.as_ref().map(read).transpose()?;
        let mut sets = Vec::new();
        for path in &self.files {
            let set = VectorSet::parse(&read(path)?, expected.as_deref());
            let mut set = set.with_context(|| format!("cannot use {}", path.display()))?;
            if let Some(count) = self.sample {
                ensure!(
                    !set.is_prompt(),
                    "a response needs every case, not a --sample"
                );
                set.sample(count.get());
            }
            ensure!(
                !(self.allow_skipped && set.is_prompt()),
                "a response needs every case, so --allow-skipped does not apply"
            );
            sets.push((&**path, set));
        }
        Ok(Plan {
            sets,
            allow_skipped: self.allow_skipped,
        })
    }
}

impl Plan<'_> {
    /// Whether it calls for [`Self::respond`], and not for [`Self::grade`].
    pub fn has_prompt(&self) -> bool {
        self.sets.iter().any(|(_, set)| set.is_prompt())
    }

    /// Compares the target's answers with the files', and shows each file to `finished` as it ends.
    pub fn grade(
        &self,
        target: &dyn Target,
        listener: &dyn Listener,
        mut finished: impl FnMut(&FileResult) -> Result<()>,
    ) -> Result<Counts> {
        let Self {
            sets,
            allow_skipped,
        } = self;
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
            let (outcomes, result) = run_set(target, path, set, listener)?;
            finished(&result)?;
            total = total.and(&outcomes);
        }
        Ok(total)
    }

    /// Answers the prompt. There is a response only if no case has failed.
    pub fn respond(
        &self,
        target: &dyn Target,
        listener: &dyn Listener,
    ) -> Result<(FileResult, Option<Value>)> {
        let prompt = self.sets.iter().find(|(_, set)| set.is_prompt());
        let (path, set) = prompt.context("no file is a prompt")?;
        ensure!(
            self.sets.len() == 1,
            "{} is a prompt without answers; run it alone",
            path.display()
        );
        let skipped = set.skipped_by(&target.offers());
        if skipped > 0 {
            return Err(target.not_offered(format!("{skipped} of the cases")).into());
        }
        target.ensure_settings_matter(&work_of(target, set))?;
        let (outcomes, result) = run_set(target, path, set, listener)?;
        Ok((result, set.response(&outcomes)))
    }
}

fn work_of(target: &dyn Target, set: &VectorSet) -> Vec<Work<'static>> {
    let operations = set.operations_among(&target.offers());
    operations.into_iter().map(Work::from).collect()
}

fn run_set(
    target: &dyn Target,
    path: &Path,
    set: &VectorSet,
    listener: &dyn Listener,
) -> Result<(Vec<Outcome>, FileResult)> {
    let name = printable(&path.display().to_string());
    let outcomes = set.run(target, listener.progress(&name, set.cases.len() as u64));
    let outcomes = outcomes.with_context(|| format!("cannot run {}", path.display()))?;
    let failures = set
        .cases
        .iter()
        .zip(&outcomes)
        .filter_map(|(case, outcome)| match outcome {
            Outcome::Failed(why) => Some(format!("FAILED {name}, {}: {why}", case.label)),
            _ => None,
        });
    let result = FileResult {
        failures: failures.collect(),
        counts: Counts::default().and(&outcomes),
        name,
    };
    Ok((outcomes, result))
}

impl fmt::Display for FileResult {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for failure in &self.failures {
            writeln!(f, "{failure}")?;
        }
        write!(f, "{}: {}", self.name, self.counts)
    }
}

/// How many cases ended in each way.
#[derive(Default, Serialize)]
pub struct Counts {
    /// Those that passed, or were answered.
    pub passed: usize,
    /// Those that failed.
    pub failed: usize,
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
    pub fn caveats(&self, target: &dyn Target) -> Vec<String> {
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
