//! `--engine rtl` for the OTBN targets.

use std::path::PathBuf;
use std::sync::Mutex;

use rutile_isa::Machine;
use rutile_sim::{Simulator, Stop};

use super::lockstep::Lockstep;
use crate::Error;
use crate::runner::Pool;

/// The Verilated cores of one target, one for each thread that needs one.
pub(super) struct Cores {
    pool: Pool<Lockstep>,
    /// Where the first run is still to be recorded.
    wave: Mutex<Option<PathBuf>>,
}

impl Cores {
    pub fn new(wave: Option<PathBuf>) -> Self {
        Self {
            pool: Pool::default(),
            wave: Mutex::new(wave),
        }
    }

    /// Runs a simulator to its next stop, in lockstep with the RTL.
    pub fn run(&self, simulator: &mut Simulator, max_cycles: u64) -> Result<Stop, Error> {
        let image = simulator.image().clone();
        let machine: &Machine = image.machine();
        let mut run = |core: &mut Lockstep| core.run(simulator, max_cycles, &mut ());
        let wave = self.wave.lock().expect("no holder panics").take();
        let Some(path) = wave else {
            return self.pool.with(|| Lockstep::new(machine), run);
        };
        let mut core = Lockstep::new(machine)?;
        core.record(&path)?;
        run(&mut core)
    }
}
