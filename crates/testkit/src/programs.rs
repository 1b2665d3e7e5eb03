//! Small programs that a test writes on one line.

use std::sync::Arc;

use rutile_asm::Assembler;
use rutile_isa::Machine;
use rutile_sim::{Config, Image, Simulator, Stop};

/// More cycles than any of these programs needs.
pub const LIMIT: u64 = 1_000_000;

/// The image of a source in which `;` ends a line.
pub fn image(source: &str) -> Arc<Image> {
    image_for(&Machine::otbn(), source)
}

/// The same for any machine.
pub fn image_for(machine: &Machine, source: &str) -> Arc<Image> {
    let assembly = Assembler::new(machine).assemble_text(&source.replace(';', "\n"));
    let assembly = assembly.unwrap_or_else(|error| panic!("{error}"));
    Image::new(machine, assembly.program).unwrap()
}

/// A simulator at the start of such a source.
pub fn load(source: &str) -> Simulator {
    Simulator::new(image(source), Config::default())
}

/// Runs a source that needs no final `ecall`, and must not fault.
pub fn run_with(source: &str, config: Config) -> Simulator {
    let mut simulator = Simulator::new(image(&format!("{source}; .text; ecall")), config);
    let stop = simulator.run(LIMIT);
    assert!(stop == Stop::Ecall, "{}", simulator.explain(&stop));
    simulator
}

/// The same, with nothing unusual around the core.
pub fn run(source: &str) -> Simulator {
    run_with(source, Config::default())
}
