//! The simulator's speed on the firmware: `make bench-simulator`.
//!
//! It is measured in this thread's CPU time, so other work on the machine matters little.

use std::collections::HashMap;
use std::hint::black_box;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use cpu_time::ThreadTime;
use rutile_bench::audit::watch;
use rutile_bench::trials::trials;
use rutile_schemes::Params;
use rutile_sim::Profile;
use rutile_targets::otbn::Otbn;
use rutile_targets::{DEFAULT_TARGET, Job, Settings, Target};

const RUNS_PER_SET: u64 = 20;
const ROUNDS: usize = 5;
const VERIFY_RUNS: usize = 30;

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
    ensure!(!jobs.is_empty(), "the firmware is missing");
    println!(
        "Million cycles a second on one core, best of {ROUNDS} rounds of {} jobs:",
        jobs.len()
    );
    report("plain", &jobs, |job| Ok(otbn.run(job)?.cost.cycles))?;
    let mut profiles = HashMap::new();
    report("profile", &jobs, |job| {
        let mut session = otbn.start(job)?;
        let profile = profiles.entry((job.params().name(), job.op()));
        let profile = profile.or_insert_with(|| Profile::new(session.simulator.image()));
        Ok(session.run_profiled(profile)?.cost.cycles)
    })?;
    report("secret flow", &jobs, |job| follow::<false>(&otbn, job))?;
    report("with trails", &jobs, |job| follow::<true>(&otbn, job))?;
    time_verify()
}

fn follow<const TRAILS: bool>(otbn: &Otbn, job: &Job) -> Result<u64> {
    let mut session = otbn.start(job)?;
    let mut flow = watch::<TRAILS>(&session, job)?;
    Ok(session.run(&mut flow)?.cost.cycles)
}

/// The wall time of the whole command, of which the least disturbed run counts.
fn time_verify() -> Result<()> {
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("file"), "a small file\n")?;
    let rutile = |arguments: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rutile"));
        command.args(arguments.split(' ')).current_dir(&folder);
        let (start, output) = (Instant::now(), command.output()?);
        ensure!(output.status.success(), "`rutile {arguments}` failed");
        Ok(start.elapsed())
    };
    println!("Milliseconds for `rutile verify` on a small file, best of {VERIFY_RUNS}:");
    for params in Params::ML_DSA {
        rutile(&format!(
            "keygen --params {} --out key --pub pub --force",
            params.name
        ))?;
        rutile("sign --key key --out sig file")?;
        let times = (0..VERIFY_RUNS).map(|_| rutile("verify --key pub --sig sig file"));
        let best = times.collect::<Result<Vec<_>>>()?.into_iter().min();
        println!(
            "{:>12} {:7.1}",
            params.name,
            1e3 * best.unwrap_or_default().as_secs_f64()
        );
    }
    Ok(())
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
