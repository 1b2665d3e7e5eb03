//! Random runs of whole operations, each checked against the reference model.
//!
//! A run is a pure function of the seed, the parameter set and its index. It draws a key, a message
//! and `rnd`, and the reference model supplies the later operations' inputs. So every target meets the
//! same work, also one that only verifies.

use std::collections::BTreeMap;
use std::sync::Mutex;

use rayon::prelude::*;
use rutile_schemes::dsa::{self, Seed};
use rutile_schemes::hash::{shake256, squeeze};
use rutile_schemes::message::Framing;
use rutile_schemes::{Message, ParamSet, Params};
use rutile_targets::{Cost, Job, Op, Output, Target};

use crate::Error;
use crate::results::{Row, Tally};

/// The length of a run's message, whose context is empty.
pub const MESSAGE_BYTES: usize = 64;

/// A job of a run, and the answer that it must have.
pub struct Trial {
    /// What the target is given.
    pub job: Job,
    /// The reference model's answer.
    pub expected: Output,
    /// Whether its cost counts. That of a corrupted signature does not.
    pub measured: bool,
}

/// What one operation of one run cost.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Record {
    /// The parameter set.
    pub params: ParamSet,
    /// The operation.
    pub op: Op,
    /// The run's index.
    pub index: u64,
    /// The cost.
    pub cost: Cost,
    /// For signing, the passes through its loop.
    pub attempts: Option<u32>,
}

/// A series of runs on one target.
pub struct Campaign<'a> {
    /// Where they run.
    pub target: &'a dyn Target,
    /// The operations to measure, grouped by parameter set.
    pub operations: Vec<(ParamSet, Op)>,
    /// What all inputs derive from.
    pub seed: u64,
    /// Whether each run also verifies its signature with one bit flipped.
    pub corrupt: bool,
}

/// The trials of one run.
pub fn trials(
    params: ParamSet,
    seed: u64,
    index: u64,
    corrupt: bool,
) -> Result<Vec<Trial>, rutile_schemes::Error> {
    match params {
        ParamSet::Dsa(params) => signature_trials(params, seed, index, corrupt),
    }
}

fn signature_trials(
    params: &'static Params,
    seed: u64,
    index: u64,
    corrupt: bool,
) -> Result<Vec<Trial>, rutile_schemes::Error> {
    let mut random = shake256(&[
        &seed.to_le_bytes(),
        &index.to_le_bytes(),
        params.name.as_bytes(),
    ]);
    let (key_seed, rnd): (Seed, Seed) = (squeeze(&mut random), squeeze(&mut random));
    let text: [u8; MESSAGE_BYTES] = squeeze(&mut random);
    let message = Message::new(params, Framing::default(), &text)?;
    let pair = dsa::keygen(params, &key_seed);
    let signed = dsa::sign(params, &pair.private_key, &message, &rnd)?;

    let verify = |signature: &[u8]| Job::verify(params, &pair.public_key, &message, signature);
    let sign = Job::sign(params, &pair.private_key, &message, &rnd);
    let measured = |job, expected| Trial {
        job,
        expected,
        measured: true,
    };
    let mut trials = vec![
        measured(
            Job::keygen(params, &key_seed),
            Output::KeyPair(pair.clone()),
        ),
        measured(sign, Output::Signed(signed.clone())),
        measured(verify(&signed.signature), Output::Verdict(true)),
    ];
    if corrupt {
        let mut signature = signed.signature;
        let bit = u32::from_le_bytes(squeeze(&mut random)) as usize % (8 * signature.len());
        signature[bit / 8] ^= 1 << (bit % 8);
        let job = verify(&signature);
        let expected = job.reference()?;
        trials.push(Trial {
            job,
            expected,
            measured: false,
        });
    }
    Ok(trials)
}

impl Campaign<'_> {
    /// The parameter sets of its operations.
    pub fn parameter_sets(&self) -> Vec<ParamSet> {
        self.operations
            .chunk_by(|a, b| a.0 == b.0)
            .map(|same| same[0].0)
            .collect()
    }

    /// Does runs `0..runs` of each parameter set, and gives a row for each operation. `progress` is told
    /// how many more runs have finished.
    pub fn measure(&self, runs: u64, progress: impl Fn(u64) + Sync) -> Result<Vec<Row>, Error> {
        let tallies = Mutex::new(BTreeMap::<(ParamSet, Op), Tally>::new());
        let batch_size = self.target.batch_size() as u64;
        for params in self.parameter_sets() {
            let batches = (0..runs.div_ceil(batch_size)).into_par_iter();
            let first_error = batches.find_map_first(|batch| {
                let indices: Vec<u64> = (batch * batch_size..runs)
                    .take(batch_size as usize)
                    .collect();
                let records = match self.run(params, &indices) {
                    Ok(records) => records,
                    Err(error) => return Some(error),
                };
                let mut tallies = tallies.lock().expect("no holder panics");
                for record in records {
                    tallies.entry((params, record.op)).or_default().add(&record);
                }
                progress(indices.len() as u64);
                None
            });
            first_error.map_or(Ok(()), Err)?;
        }
        let mut tallies = tallies.into_inner().expect("no holder panics");
        let row = |&(params, op): &(ParamSet, Op)| {
            let tally = tallies.remove(&(params, op)).unwrap_or_default();
            let code_bytes = self.target.code_bytes(params, op)?;
            Ok(tally.row(
                self.target.name(),
                self.target.method(),
                params,
                op,
                code_bytes,
            ))
        };
        self.operations.iter().map(row).collect()
    }

    /// Does the runs with these indices as one batch, on the calling thread.
    pub fn run(&self, params: ParamSet, indices: &[u64]) -> Result<Vec<Record>, Error> {
        let mut batch = Vec::new();
        for &index in indices {
            let mut trials = trials(params, self.seed, index, self.corrupt)
                .map_err(rutile_targets::Error::from)?;
            trials.retain(|trial| self.operations.contains(&(params, trial.job.op())));
            batch.extend(trials.into_iter().map(|trial| (index, trial)));
        }
        let jobs: Vec<&Job> = batch.iter().map(|(_, trial)| &trial.job).collect();
        let mut records = Vec::new();
        for (&(index, ref trial), result) in batch.iter().zip(self.target.run_batch(&jobs)) {
            let op = trial.job.op();
            let run = || format!("{params} {op}, run {index} of seed {}", self.seed);
            let done = result.map_err(|error| Error::in_run(run(), error))?;
            if let Some(fault) = difference(&done.output, &trial.expected) {
                return Err(Error::Failed { run: run(), fault });
            }
            let attempts = match done.output {
                Output::Signed(signed) => Some(signed.attempts),
                _ => None,
            };
            if trial.measured {
                records.push(Record {
                    params,
                    op,
                    index,
                    cost: done.cost,
                    attempts,
                });
            }
        }
        Ok(records)
    }
}

/// Where an answer first departs from the right one.
pub fn difference(actual: &Output, expected: &Output) -> Option<String> {
    match (actual, expected) {
        (Output::KeyPair(actual), Output::KeyPair(expected)) => {
            byte_difference("public key", &actual.public_key, &expected.public_key).or_else(|| {
                byte_difference("private key", &actual.private_key, &expected.private_key)
            })
        }
        (Output::Signed(actual), Output::Signed(expected)) => {
            attempts_difference(actual.attempts, expected.attempts)
                .or_else(|| byte_difference("signature", &actual.signature, &expected.signature))
        }
        _ if actual == expected => None,
        (Output::Verdict(true), _) => Some("an invalid signature was accepted".to_owned()),
        (Output::Verdict(false), _) => Some("a valid signature was refused".to_owned()),
        _ => Some("the answer is that of another operation".to_owned()),
    }
}

pub(crate) fn attempts_difference(actual: u32, expected: u32) -> Option<String> {
    (actual != expected).then(|| format!("signing took {actual} attempts, not {expected}"))
}

pub(crate) fn byte_difference(what: &str, actual: &[u8], expected: &[u8]) -> Option<String> {
    if actual.len() != expected.len() {
        return Some(format!(
            "the {what} has {} bytes, not {}",
            actual.len(),
            expected.len()
        ));
    }
    let mut wrong = (0..actual.len()).filter(|&i| actual[i] != expected[i]);
    let first = wrong.next()?;
    Some(format!(
        "the {what} is wrong in {} of {} bytes; byte {first} is {:#04x}, not {:#04x}",
        1 + wrong.count(),
        actual.len(),
        actual[first],
        expected[first],
    ))
}
