//! `--verbose`: a line for each cycle.

use std::io::{self, Write};
use std::ops::ControlFlow;

use rutile_isa::Instruction;
use rutile_sim::{Location, Observer, Retired, Simulator};

use crate::case::digits;

/// Writes each instruction with the registers and memory that it changed.
pub struct Trace<W> {
    out: W,
    writes: Vec<Location>,
    result: io::Result<()>,
}

impl<W: Write> Trace<W> {
    /// A trace that goes to `out`.
    pub fn new(out: W) -> Self {
        Self {
            out,
            writes: Vec::new(),
            result: Ok(()),
        }
    }

    /// Flushes it, and gives the error that interrupted the run if one did.
    pub fn finish(mut self) -> io::Result<()> {
        self.result?;
        self.out.flush()
    }

    fn line(&mut self, pc: u32, text: &str, changes: &[String]) -> io::Result<()> {
        writeln!(self.out, "{pc:08x} | {text:<45} | [{}]", changes.join(", "))
    }

    fn instruction(&mut self, simulator: &Simulator, retired: Retired) -> io::Result<()> {
        let text = simulator.image().machine().print(retired.instruction);
        let (mnemonic, operands) = text.split_once(' ').unwrap_or((&text, ""));
        let change = |&location: &Location| {
            let name = match location {
                Location::Gpr(number) => format!("x{number:02}"),
                Location::Wdr(number) => format!("w{number:02}"),
                Location::Dmem { address, bytes } => {
                    format!("dmem[{address:#x}..{:#x}]", address + bytes - 1)
                }
                _ => simulator.image().name_of(location),
            };
            Some(format!("{name} = 0x{}", digits(&simulator.read(location)?)))
        };
        let changes: Vec<_> = self.writes.iter().filter_map(change).collect();

        // A jump's idle cycle is the fetch of its target; other instructions stall before they act.
        let fetches = u64::from(retired.instruction.op.is_jump());
        for _ in 1 + fetches..retired.cycles {
            self.line(retired.pc, "(stall)", &[])?;
        }
        self.line(retired.pc, &format!("{mnemonic:<14} {operands}"), &changes)?;
        (0..fetches).try_for_each(|_| self.line(simulator.pc(), "(stall)", &[]))
    }
}

impl<W: Write> Observer for Trace<W> {
    fn before(&mut self, simulator: &Simulator, instruction: &Instruction) {
        self.writes = simulator.accesses(instruction).writes;
    }

    fn after(&mut self, simulator: &Simulator, retired: Retired) -> ControlFlow<()> {
        self.result = self.instruction(simulator, retired);
        match self.result {
            Ok(()) => ControlFlow::Continue(()),
            Err(_) => ControlFlow::Break(()),
        }
    }
}
