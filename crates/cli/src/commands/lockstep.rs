//! `rutile lockstep`

use std::path::PathBuf;

use anyhow::Result;
use rutile_check::random::Request;
use rutile_targets::DEFAULT_TARGET;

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
    let request = Request {
        core: args.target,
        runner: args.runner,
        seed: args.seed,
        programs: args.programs,
        wave: args.wave,
    };
    let outcome = args.jobs.install(|| request.run())?;
    if args.json {
        say!("{}", serde_json::to_string(&outcome)?)?;
    } else {
        say!("{outcome}")?;
    }
    Ok(Answer::Yes)
}
