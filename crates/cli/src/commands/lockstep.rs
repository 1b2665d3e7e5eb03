//! `rutile lockstep`

use std::path::PathBuf;

use anyhow::{Context, Result};
use rutile_check::random::{Bin, Subject};
use rutile_targets::DEFAULT_TARGET;
use rutile_targets::otbn::lockstep::Lockstep;
use rutile_text::{counted, grouped};

use crate::Answer;
use crate::options::{Jobs, wave_file};

/// Run random programs on the RTL and the simulator together, and report what they covered
#[derive(clap::Args)]
pub struct Args {
    /// The configuration of the core
    #[arg(long, value_name = "NAME", default_value = DEFAULT_TARGET)]
    target: String,
    /// The number of programs
    #[arg(short = 'n', value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u64).range(1..))]
    programs: u64,
    /// The first program's seed; each of the others has the next
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Run only the first program, and write its waveform as VCD
    #[arg(long, value_name = "FILE", value_parser = wave_file, conflicts_with_all = ["programs", "jobs"])]
    wave: Option<PathBuf>,
    /// Test this build of the Verilated core instead of the one from `make tools`
    #[arg(long, value_name = "PROGRAM")]
    runner: Option<PathBuf>,
    /// Print the count of every instruction and corner as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    jobs: Jobs,
}

pub fn run(args: Args) -> Result<Answer> {
    let subject = Subject::named(&args.target, args.runner.as_deref())?;
    let coverage = if let Some(path) = &args.wave {
        let mut core = Lockstep::with_runner(&subject.runner)?;
        core.record(path)?;
        subject.run_one(&mut core, args.seed)?
    } else {
        let end = args.seed.checked_add(args.programs);
        let seeds = args.seed..end.context("the seeds would pass 2^64")?;
        args.jobs.install(|| Ok(subject.run(seeds)?))?
    };
    if args.json {
        say!("{}", serde_json::to_string(&coverage)?)?;
        return Ok(Answer::Yes);
    }

    let programs = counted(coverage.programs, "program");
    let cycles = counted(coverage.cycles, "cycle");
    say!(
        "{}: no difference in {programs} of {cycles}",
        subject.machine.name
    )?;
    summarise("instruction forms", &coverage.instructions)?;
    summarise("corners", &coverage.corners)?;
    for name in coverage.holes() {
        say!("not covered: {name}")?;
    }
    Ok(Answer::Yes)
}

fn summarise(what: &str, bins: &[Bin]) -> Result<()> {
    let covered: Vec<_> = bins.iter().filter(|bin| bin.hits > 0).collect();
    let rarest = covered.iter().min_by_key(|bin| bin.hits);
    let rarest = rarest.map(|bin| format!("; the rarest is {} ({})", bin.name, grouped(bin.hits)));
    say!(
        "{} of {} {what}{}",
        covered.len(),
        bins.len(),
        rarest.unwrap_or_default()
    )?;
    Ok(())
}
