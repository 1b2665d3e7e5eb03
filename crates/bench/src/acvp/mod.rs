//! Test vectors: NIST's ACVP files for ML-DSA, and flat lists of known answers for
//! ML-DSA, Dilithium and Saber.

mod fields;
mod read;
mod response;

use rayon::prelude::*;
use rutile_schemes::ParamSet;
use rutile_schemes::hash::sha256;
use rutile_targets::{Done, Error, Job, Op, Output, Target};
use serde_json::Value;

use crate::trials::{attempts_difference, byte_difference, difference};

/// Why a file is not a usable vector set. The message says where.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct FormatError(String);

/// The cases of one file.
#[derive(Clone)]
pub struct VectorSet {
    /// Its cases, in order.
    pub cases: Vec<Case>,
    /// What a response repeats of the prompt.
    header: response::Header,
}

/// One test case.
#[derive(Clone)]
pub struct Case {
    /// How a report names it.
    pub label: String,
    group_id: Value,
    id: Value,
    steps: Vec<Step>,
}

#[derive(Clone)]
struct Step {
    job: Job,
    expected: Option<Expected>,
}

#[derive(Clone)]
enum Expected {
    Output(Output),
    Signature(Vec<u8>),
    /// SHA-256 of the public key followed by the private key.
    KeyHash(Vec<u8>),
    SignatureHash {
        hash: Vec<u8>,
        attempts: Option<u32>,
    },
}

/// How a case went.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Outcome {
    /// The target answered, and rightly if the file has the answer.
    Passed {
        /// Its last answer.
        output: Output,
        /// Whether the message was too long for the target, so that the host computed mu.
        host_hashed: bool,
    },
    /// The target faulted or gave a wrong answer, as described.
    Failed(String),
    /// The target offers none of the case's operations.
    Skipped,
}

impl VectorSet {
    /// Whether the file holds questions alone.
    pub fn is_prompt(&self) -> bool {
        !self.cases.iter().any(Case::has_answer)
    }

    /// Keeps the first `count` cases of each group.
    pub fn sample(&mut self, count: usize) {
        let (mut group, mut seen) = (Value::Null, 0);
        self.cases.retain(|case| {
            seen = if case.group_id == group { seen + 1 } else { 1 };
            group = case.group_id.clone();
            seen <= count
        });
    }

    /// Runs every case. `progress` is told how many more have finished.
    pub fn run(
        &self,
        target: &dyn Target,
        progress: impl Fn(u64) + Sync,
    ) -> Result<Vec<Outcome>, Error> {
        let run = |case: &Case| {
            let outcome = case.run(target);
            progress(1);
            outcome
        };
        self.cases.par_iter().with_max_len(1).map(run).collect()
    }
}

impl Case {
    /// What it runs.
    pub fn jobs(&self) -> impl Iterator<Item = &Job> {
        self.steps.iter().map(|step| &step.job)
    }

    /// What it asks of a target.
    pub fn operations(&self) -> impl Iterator<Item = (ParamSet, Op)> {
        self.steps
            .iter()
            .map(|step| (step.job.params(), step.job.op()))
    }

    fn has_answer(&self) -> bool {
        self.steps.iter().any(|step| step.expected.is_some())
    }

    fn run(&self, target: &dyn Target) -> Result<Outcome, Error> {
        let (mut last_output, mut host_hashed) = (None, false);
        for step in &self.steps {
            let Done { output, cost, .. } = match target.run(&step.job) {
                Ok(done) => done,
                Err(Error::NotOffered { .. }) => continue,
                Err(error) if error.is_failure() => return Ok(Outcome::Failed(error.to_string())),
                Err(error) => return Err(error),
            };
            if let Some(fault) = step.expected.as_ref().and_then(|it| it.difference(&output)) {
                return Ok(Outcome::Failed(fault));
            }
            last_output = Some(output);
            host_hashed |= cost.host_hashed;
        }
        Ok(
            last_output.map_or(Outcome::Skipped, |output| Outcome::Passed {
                output,
                host_hashed,
            }),
        )
    }
}

impl Expected {
    fn difference(&self, actual: &Output) -> Option<String> {
        match (self, actual) {
            (Expected::Output(expected), _) => difference(actual, expected),
            (Expected::Signature(expected), Output::Signed(signed)) => {
                byte_difference("signature", &signed.signature, expected)
            }
            (Expected::KeyHash(hash), Output::KeyPair(pair)) => byte_difference(
                "key pair's hash",
                &sha256(&[&pair.public_key, &pair.private_key]),
                hash,
            ),
            (Expected::SignatureHash { hash, attempts }, Output::Signed(signed)) => attempts
                .and_then(|attempts| attempts_difference(signed.attempts, attempts))
                .or_else(|| {
                    byte_difference("signature's hash", &sha256(&[&signed.signature]), hash)
                }),
            _ => Some("the answer is that of another operation".to_owned()),
        }
    }
}
