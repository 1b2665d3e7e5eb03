//! Seeded random programs, run in lockstep, and what they covered.

mod coverage;
mod faults;
mod hashing;
mod pq;
mod program;
mod structure;

use std::ops::Range;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rutile_isa::{Machine, Op, Row, SimdOp};
use rutile_sim::{Image, Simulator};
use rutile_targets::Error;
use rutile_targets::otbn::lockstep::{self, Lockstep};
use rutile_targets::runner::{self, Pool};

pub use self::coverage::{Bin, Coverage};
pub use self::program::generate;

/// The optimized design with only 32-bit lanes, which exists to have its area measured.
pub const NARROWED: &str = "otbn-simd-32";

/// Random programs loop a little, but a fault may leave one in a loop that never ends.
const CYCLE_LIMIT: u64 = 20_000;

/// A configuration of the core: what it should do, and its runner.
pub struct Subject {
    /// The simulator's description of it.
    pub machine: Machine,
    /// Its Verilated runner.
    pub runner: PathBuf,
}

impl Subject {
    /// The names of all configurations.
    pub fn names() -> Vec<&'static str> {
        [lockstep::MACHINES, &[NARROWED]].concat()
    }

    /// The configuration with this name, in any letter case, and its usual runner or another.
    pub fn named(name: &str, runner: Option<&Path>) -> Result<Self, Error> {
        let name = rutile_schemes::find_by_name("core", Self::names(), name)?;
        let machine = Machine::named(name).unwrap_or_else(narrowed);
        let command = if name == NARROWED {
            "make rtl-campaign"
        } else {
            "make tools"
        };
        let usual = || runner::tool(name, &format!("rtl/{name}"), command);
        Ok(Self {
            machine: lockstep::as_built(&machine),
            runner: runner.map_or_else(usual, |path| Ok(path.into()))?,
        })
    }

    /// Runs the programs with these seeds. An error is that of the lowest seed that fails.
    pub fn run(&self, seeds: Range<u64>) -> Result<Coverage, Error> {
        let cores = Pool::default();
        let run = |seed| {
            let start = || Lockstep::with_runner(&self.runner);
            cores.with(start, |core| self.run_one(core, seed))
        };
        let mut total = Coverage::new(&self.machine);
        let seeds_at_once = 16 * rayon::current_num_threads();
        for first in seeds.clone().step_by(seeds_at_once) {
            let batch = first..seeds.end.min(first.saturating_add(seeds_at_once as u64));
            for coverage in batch.into_par_iter().map(run).collect::<Vec<_>>() {
                total.add(&coverage?);
            }
        }
        Ok(total)
    }

    /// Runs one program on a core.
    pub fn run_one(&self, core: &mut Lockstep, seed: u64) -> Result<Coverage, Error> {
        let (program, config) = generate(&self.machine, seed);
        let image = Image::new(&self.machine, program);
        let image = image.map_err(|error| Error::Firmware(error.to_string()))?;
        let mut simulator = Simulator::new(image, config);
        let mut coverage = Coverage::new(&self.machine);
        match core.run(&mut simulator, CYCLE_LIMIT, &mut coverage) {
            Ok(stop) => coverage.finish(&simulator, &stop),
            Err(Error::Fault(report)) => {
                return Err(Error::Fault(format!("seed {seed}: {report}")));
            }
            Err(error) => return Err(error),
        }
        Ok(coverage)
    }
}

fn narrowed() -> Machine {
    let mut machine = Machine::otbn_simd_lite();
    let narrow = |row: &Row| -> Vec<Row> {
        let (Op::Simd(op), Some(lanes)) = (row.op, row.suffix) else {
            return vec![*row];
        };
        let transposes = matches!(op, SimdOp::InterleaveEven | SimdOp::InterleaveOdd);
        let widths: &[i128] = if transposes { &[32, 64, 128] } else { &[32] };
        let fix_width = |bits| {
            let mut row = *row;
            row.pattern.mask |= lanes.mask();
            row.pattern.bits |= bits;
            row
        };
        let codes = widths.iter().filter_map(|&width| lanes.encode(width).ok());
        codes.map(fix_width).collect()
    };
    machine.instructions = machine.instructions.iter().flat_map(narrow).collect();
    machine.name = NARROWED;
    machine
}
