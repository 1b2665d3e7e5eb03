//! A line for each instruction, with what it changed.

use std::fmt::Write as _;
use std::io::{self, Write};
use std::ops::ControlFlow;

use rutile_isa::{Instruction, Memory};
use rutile_sim::{Location, Observer, Retired, Simulator, Wide};

/// The observer that writes a trace. It interrupts the run if it cannot.
#[derive(Debug)]
pub struct Trace<W> {
    output: W,
    /// Each instruction's address, symbol and text, once it has run.
    headings: Vec<String>,
    written: Vec<(Location, Option<Wide>)>,
    error: Option<io::Error>,
}

impl<W: Write> Trace<W> {
    /// A trace to `output`, which should be buffered.
    pub fn new(output: W) -> Self {
        Self {
            output,
            headings: Vec::new(),
            written: Vec::new(),
            error: None,
        }
    }

    /// Flushes the output, and gives the first error that it had.
    pub fn finish(mut self) -> io::Result<()> {
        self.error.map_or_else(|| self.output.flush(), Err)
    }

    fn heading(&mut self, simulator: &Simulator, pc: u32) -> &str {
        let image = simulator.image();
        self.headings
            .resize(image.program().imem.len(), String::new());
        let heading = &mut self.headings[pc as usize / 4];
        if heading.is_empty() {
            let text = image.disassemble(pc).unwrap_or_default();
            *heading = format!("{:32} {text:34}", image.describe(Memory::Imem, pc));
        }
        heading
    }
}

impl<W: Write> Observer for Trace<W> {
    fn before(&mut self, simulator: &Simulator, instruction: &Instruction) {
        let writes = simulator.accesses(instruction).writes.into_iter();
        self.written = writes
            .map(|location| (location, simulator.peek(location)))
            .collect();
    }

    fn after(&mut self, simulator: &Simulator, retired: Retired<'_>) -> ControlFlow<()> {
        let start = simulator.elapsed() - retired.cycles;
        let mut line = format!("{start:>9}  {}", self.heading(simulator, retired.pc));
        for &(location, old) in &self.written {
            let is_store = matches!(location, Location::Dmem { .. } | Location::Gpr(1));
            if let Some(new) = simulator
                .peek(location)
                .filter(|&new| is_store || Some(new) != old)
            {
                let name = simulator.image().name_of(location);
                _ = write!(line, " {name}={}", location.format(new));
            }
        }
        match writeln!(self.output, "{}", line.trim_end()) {
            Ok(()) => ControlFlow::Continue(()),
            Err(error) => {
                self.error = Some(error);
                ControlFlow::Break(())
            }
        }
    }
}
