//! Random runs of whole operations, each checked against the reference model.

use std::collections::BTreeMap;
use std::sync::Mutex;

use rayon::prelude::*;
use rutile_schemes::ParamSet;
use rutile_targets::{Cost, Job, Op, Output, Target};

use crate::Error;
use crate::results::{Row, Tally};
use crate::trials::{difference, trials};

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
    /// Whether each run also verifies its signature, or decapsulates its ciphertext, with one bit flipped.
    pub corrupt: bool,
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
