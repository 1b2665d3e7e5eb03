//! Reads of registers that nothing has written, which hardware leaves undefined.

use std::ops::ControlFlow;

use rutile_isa::Instruction;
use rutile_sim::{Effects, Image, Location, Observer, Retired, Simulator, Source, Steering};

/// The first read of a register, or of words of it, before any write.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnwrittenRead {
    /// The register.
    pub register: Location,
    /// The instruction's address.
    pub pc: u32,
    /// The call stack, the oldest entry first.
    pub call_stack: Vec<u32>,
}

impl UnwrittenRead {
    /// The register, and where it was read.
    pub fn explain(&self, image: &Image) -> String {
        let (register, place) = (
            image.name_of(self.register),
            image.backtrace(self.pc, &self.call_stack),
        );
        format!(
            "{register} is read before it is written, and hardware leaves it undefined\n{place}"
        )
    }
}

/// The observer that finds them, once for each register.
#[derive(Clone, Debug)]
pub struct UnwrittenReads {
    /// By [`Location::undefined_index`], the words that are neither written nor reported.
    undefined: [u8; 64],
    /// The same once the instruction under way has finished.
    afterwards: [u8; 64],
    /// The registers that this instruction reads too early, by the same index.
    early: u64,
    found: Vec<UnwrittenRead>,
}

impl UnwrittenReads {
    /// For a simulator at its start. Registers that [`Simulator::write`] has set count as written,
    /// and so do all if it has already run.
    pub fn new(simulator: &Simulator) -> Self {
        let given = simulator.defined_registers();
        let undefined =
            std::array::from_fn(|index| if given >> index & 1 == 0 { u8::MAX } else { 0 });
        Self {
            undefined,
            afterwards: undefined,
            early: 0,
            found: Vec::new(),
        }
    }

    /// Counts a register as written from now on.
    pub fn define(&mut self, register: Location) {
        if let Some(index) = register.undefined_index() {
            (self.undefined[index], self.afterwards[index]) = (0, 0);
        }
    }

    /// The reads since this was last asked.
    pub fn take(&mut self) -> Vec<UnwrittenRead> {
        std::mem::take(&mut self.found)
    }

    #[cold]
    fn report(&mut self, simulator: &Simulator) {
        let early = std::mem::take(&mut self.early);
        for register in (2..32).map(Location::Gpr).chain((0..32).map(Location::Wdr)) {
            if register
                .undefined_index()
                .is_some_and(|index| early >> index & 1 != 0)
            {
                self.define(register);
                let (pc, call_stack) = (simulator.pc(), simulator.call_stack().to_vec());
                self.found.push(UnwrittenRead {
                    register,
                    pc,
                    call_stack,
                });
            }
        }
    }

    #[inline(always)]
    fn read(&mut self, location: Location, is_used: impl Fn(u8) -> bool) {
        if let Some(index) = location.undefined_index() {
            let undefined = self.undefined[index] & location.parts();
            self.early |= u64::from(undefined != 0 && is_used(undefined)) << index;
        }
    }
}

impl Effects for UnwrittenReads {
    #[inline(always)]
    fn steer(&mut self, _: Steering, location: Location, parts: u8) {
        self.read(location, |undefined| undefined & parts != 0);
    }

    #[inline(always)]
    fn write_parts(&mut self, to: Location, parts: u8, from: &[Source]) {
        for source in from {
            self.read(source.location, |undefined| {
                source.reach.of(undefined) & parts != 0
            });
        }
        if let Some(index) = to.undefined_index() {
            self.afterwards[index] &= !parts;
        }
    }
}

impl Observer for UnwrittenReads {
    fn before(&mut self, simulator: &Simulator, instruction: &Instruction) {
        simulator.describe(instruction, self);
        if self.early != 0 {
            self.report(simulator);
        }
    }

    #[inline(always)]
    fn after(&mut self, _: &Simulator, _: Retired<'_>) -> ControlFlow<()> {
        self.undefined = self.afterwards;
        ControlFlow::Continue(())
    }
}
