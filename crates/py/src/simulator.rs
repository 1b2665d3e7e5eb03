//! One run of a program.

use std::collections::BTreeMap;

use pyo3::prelude::*;
use rutile_sim::{Config, Location, Profile, Randomness, Share, Stop, View};

use crate::errors::{CycleLimit, Fault, unusable};
use crate::program::Program;

/// The cycles between two looks at Python's signals, so that Ctrl-C stops an endless program.
const SLICE_CYCLES: u64 = 10_000_000;

/// The fields of `rutile.Share`.
pub type ShareFields = (String, Option<String>, Option<u64>, u64, u64, u64);

#[pyclass(module = "rutile._core")]
pub struct Simulator(rutile_sim::Simulator);

#[pymethods]
impl Simulator {
    #[new]
    fn new(
        program: &Program,
        seed: u64,
        junk_registers: Option<u64>,
        kmac_jitter: Option<u64>,
    ) -> Self {
        let config = Config {
            randomness: Randomness::Seeded(seed),
            junk_registers,
            kmac_jitter,
            ..Config::default()
        };
        Simulator(rutile_sim::Simulator::new(program.0.clone(), config))
    }

    fn copy(&self) -> Self {
        Simulator(self.0.clone())
    }

    fn reset(&mut self) {
        self.0.reset();
    }

    fn pc(&self) -> u32 {
        self.0.pc()
    }

    fn cycles(&self) -> u64 {
        match self.0.ended() {
            Some(_) => self.0.cycles(),
            None => self.0.elapsed(),
        }
    }

    fn instructions(&self) -> u64 {
        self.0.instructions()
    }

    fn backtrace(&self) -> String {
        self.0.backtrace()
    }

    fn value(&self, expression: &str) -> PyResult<u32> {
        self.0.image().value(expression).map_err(unusable)
    }

    fn read(&self, place: &str) -> PyResult<Vec<u8>> {
        let unreadable = || unusable(format!("only the program can read {place}"));
        self.0.read(self.location(place)?).ok_or_else(unreadable)
    }

    fn write(&mut self, place: &str, data: &[u8]) -> PyResult<()> {
        self.0.write(self.location(place)?, data).map_err(unusable)
    }

    /// Whether the program can go on.
    fn step(&mut self) -> PyResult<bool> {
        match self.0.step() {
            Stop::Interrupted => Ok(true),
            stop => self.check(&stop).map(|()| false),
        }
    }

    /// Runs a routine, or else the rest of the program, and gives the cycles of the call or of the
    /// whole run.
    fn run(&mut self, py: Python, routine: Option<&str>, max_cycles: u64) -> PyResult<u64> {
        let start = self.0.elapsed();
        let deadline = start.saturating_add(max_cycles);
        self.enter(routine)?;
        let stop = loop {
            let slice = deadline.saturating_sub(self.0.elapsed()).min(SLICE_CYCLES);
            match py.detach(|| self.0.run(slice)) {
                Stop::CycleLimit if self.0.elapsed() < deadline => py.check_signals()?,
                stop => break stop,
            }
        };
        self.check_end(routine, &stop)?;
        Ok(if routine.is_some() {
            self.0.elapsed() - start
        } else {
            self.cycles()
        })
    }

    /// As `run`, but gives the cycles with their shares in each view.
    fn profile(
        &mut self,
        py: Python,
        routine: Option<&str>,
        max_cycles: u64,
    ) -> PyResult<(u64, BTreeMap<&'static str, Vec<ShareFields>>)> {
        if routine.is_none() && self.0.instructions() > 0 {
            return Err(unusable(
                "a whole run is profiled from its start; reset the simulator, or name a routine",
            ));
        }
        self.enter(routine)?;
        let mut profile = Profile::new(self.0.image());
        let stop = py.detach(|| profile.record(&mut self.0, max_cycles));
        self.check_end(routine, &stop)?;
        let fields = |it: Share| {
            (
                it.name,
                it.group,
                it.calls,
                it.instructions,
                it.self_cycles,
                it.total_cycles,
            )
        };
        let shares = |view: View| {
            (
                view.name(),
                profile.shares(view).into_iter().map(fields).collect(),
            )
        };
        Ok((profile.cycles(), View::ALL.map(shares).into()))
    }
}

impl Simulator {
    fn location(&self, place: &str) -> PyResult<Location> {
        self.0.image().location(place).map_err(unusable)
    }

    fn enter(&mut self, routine: Option<&str>) -> PyResult<()> {
        if let Some(routine) = routine {
            self.0
                .enter(self.0.image().code_address(routine).map_err(unusable)?);
        }
        Ok(())
    }

    fn check_end(&self, routine: Option<&str>, stop: &Stop) -> PyResult<()> {
        match (routine, stop) {
            (Some(routine), Stop::Ecall) => Err(Fault::new_err(format!(
                "{routine} ended the program instead of returning"
            ))),
            _ => self.check(stop),
        }
    }

    fn check(&self, stop: &Stop) -> PyResult<()> {
        let details = || {
            let errors: Vec<&str> = stop.err_bits().names().collect();
            (self.0.explain(stop), errors, self.0.pc())
        };
        match stop {
            Stop::Ecall | Stop::Returned => Ok(()),
            Stop::CycleLimit => Err(CycleLimit::new_err(details())),
            _ => Err(Fault::new_err(details())),
        }
    }
}
