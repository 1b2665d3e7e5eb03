//! The simulator's speed on the firmware: `make bench-simulator`.
//!
//! It is measured in this thread's CPU time, so other work on the machine matters little.

use std::collections::HashMap;
use std::hint::black_box;
use std::process::Command;
use std::time::{Duration, Instant};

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
const VERIFY_RUNS: u32 = 100;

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
        "Million cycles a second on one core, over {} jobs, each at the best of {ROUNDS} times:",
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

/// The whole command, start-up included.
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
    println!(
        "Milliseconds for `rutile verify` on a small file: least wall time and mean CPU time of {VERIFY_RUNS}:"
    );
    for params in Params::ML_DSA {
        rutile(&format!(
            "keygen --params {} --out key --pub pub --force",
            params.name
        ))?;
        rutile("sign --key key --out sig file")?;
        let before = time_of_children();
        let times = (0..VERIFY_RUNS).map(|_| rutile("verify --key pub --sig sig file"));
        let best = times.collect::<Result<Vec<_>>>()?.into_iter().min();
        let cpu = time_of_children()
            .zip(before)
            .map(|(after, before)| (after - before) / VERIFY_RUNS);
        let [wall, cpu] =
            [best, cpu].map(|time| time.map_or(f64::NAN, |it| 1e3 * it.as_secs_f64()));
        println!("{:>12} {wall:7.1} {cpu:7.1}", params.name);
    }
    Ok(())
}

/// `simulate` gives a job's cycles. Loading the job and reading its answer count too.
fn report(name: &str, jobs: &[Job], mut simulate: impl FnMut(&Job) -> Result<u64>) -> Result<()> {
    let (mut best, mut cycles) = (vec![Duration::MAX; jobs.len()], 0);
    for _ in 0..ROUNDS {
        cycles = 0;
        for (job, best) in jobs.iter().zip(&mut best) {
            let start = ThreadTime::now();
            cycles += simulate(black_box(job))?;
            *best = start.elapsed().min(*best);
        }
    }
    let seconds = best.iter().sum::<Duration>().as_secs_f64();
    println!("{name:>12} {:7.0}", cycles as f64 / seconds / 1e6);
    Ok(())
}

/// The CPU time of this process's finished children, where Linux tells it.
fn time_of_children() -> Option<Duration> {
    const TICK: Duration = Duration::from_millis(10);
    let stat = std::fs::read_to_string("/proc/self/stat").ok()?;
    let user_and_system = stat.rsplit_once(") ")?.1.split(' ').skip(13).take(2);
    user_and_system
        .map(|ticks| Some(TICK * ticks.parse().ok()?))
        .sum()
}
