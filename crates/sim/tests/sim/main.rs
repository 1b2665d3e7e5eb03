//! The simulator's tests, in one binary.

mod arithmetic;
mod blocking_kmac;
mod conformance;
mod control;
mod effects;
mod errors;
mod kmac;
mod names;
mod paths;
mod peripherals;
mod pq;
mod random_programs;
mod secrets;
mod special;
mod tools;
mod variants;

use std::sync::Arc;

use rutile_asm::Assembler;
use rutile_isa::Machine;
use rutile_sim::{Config, Image, Simulator, Stop};

const LIMIT: u64 = 1_000_000;

/// The image of a source in which `;` ends a line.
fn image(source: &str) -> Arc<Image> {
    image_for(&Machine::otbn(), source)
}

fn image_for(machine: &Machine, source: &str) -> Arc<Image> {
    let assembly = Assembler::new(machine).assemble_text(&source.replace(';', "\n"));
    let assembly = assembly.unwrap_or_else(|error| panic!("{error}"));
    Image::new(machine, assembly.program).unwrap()
}

fn load(source: &str) -> Simulator {
    Simulator::new(image(source), Config::default())
}

/// Runs a source that needs no final `ecall`, and must not fault.
fn run_with(source: &str, config: Config) -> Simulator {
    let mut simulator = Simulator::new(image(&format!("{source}; .text; ecall")), config);
    let stop = simulator.run(LIMIT);
    assert!(stop == Stop::Ecall, "{}", simulator.explain(&stop));
    simulator
}

fn run(source: &str) -> Simulator {
    run_with(source, Config::default())
}
