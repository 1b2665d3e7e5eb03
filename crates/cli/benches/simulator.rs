//! The simulator's speed on the firmware: `make bench-simulator`.
//!
//! It is measured in this thread's CPU time, so other work on the machine matters little.

use std::hint::black_box;

use anyhow::{Context, Result};
use cpu_time::ThreadTime;
use rutile_bench::trials::trials;
use rutile_targets::otbn::Otbn;
use rutile_targets::{DEFAULT_TARGET, Job, Settings, Target};

const RUNS_PER_SET: u64 = 20;
const ROUNDS: usize = 5;

fn main() -> Result<()> {
    let otbn = Otbn::named(DEFAULT_TARGET, &Settings::default()).context("no default target")?;
    let mut jobs = Vec::new();
    for params in otbn.parameter_sets() {
        for index in 0..RUNS_PER_SET {
            jobs.extend(
                trials(params, 0, index, false)?
                    .into_iter()
                    .map(|it| it.job),
            );
        }
    }
    anyhow::ensure!(!jobs.is_empty(), "the firmware is missing");
    println!(
        "Million cycles a second on one core, best of {ROUNDS} rounds of {} jobs:",
        jobs.len()
    );
    report("plain", &jobs, |job| Ok(otbn.run(job)?.cost.cycles))
}

/// `simulate` gives a job's cycles. Loading the job and reading its answer count too.
fn report(name: &str, jobs: &[Job], mut simulate: impl FnMut(&Job) -> Result<u64>) -> Result<()> {
    let mut best: f64 = 0.0;
    for _ in 0..ROUNDS {
        let start = ThreadTime::now();
        let cycles: u64 = black_box(jobs)
            .iter()
            .map(&mut simulate)
            .sum::<Result<_>>()?;
        best = best.max(cycles as f64 / start.elapsed().as_secs_f64());
    }
    println!("{name:>12} {:7.0}", best / 1e6);
    Ok(())
}
