//! A test file as the input of `run`, `profile`, `debug` and `check`.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use rutile_isa::Op;
use rutile_opentitan::case::Format;
use rutile_sim::{Image, Simulator};

use crate::otbnsim::read_case;
use crate::program::{BuildOptions, Loaded};

pub const FILES_HELP: &str = "An ELF file, or assembly sources that share one namespace. \
    A test file among them gives the inputs and the entry point";

/// Loads a program whose files may have test files among them.
pub fn load(build: &BuildOptions, files: &[PathBuf]) -> Result<Loaded> {
    let is_test = |path: &PathBuf| Format::of(path).is_some();
    let (tests, program): (Vec<_>, Vec<_>) = files.iter().cloned().partition(is_test);
    let has_inputs = |path: &&PathBuf| Format::of(path) == Some(Format::Hjson);
    ensure!(
        tests.iter().filter(has_inputs).count() <= 1,
        "each .hjson file is a run of its own; give one of them"
    );
    let mut loaded = build.load(&program)?;
    loaded.inputs.extend(tests.iter().cloned());
    loaded.tests = tests;
    Ok(loaded)
}

/// Writes the tests' inputs and moves to their entry point. Gives that, if they name one.
pub fn write(tests: &[PathBuf], simulator: &mut Simulator) -> Result<Option<u32>> {
    let mut entry = None;
    for (path, format) in tests.iter().filter_map(|it| Some((it, Format::of(it)?))) {
        let case = read_case(path, format, simulator.image())?;
        match format {
            Format::Hjson => {
                case.prepare(simulator);
                entry = case.entry();
            }
            _ => note!("note: an .exp or .dexp file has no inputs; `rutile test` compares it"),
        }
    }
    Ok(entry)
}

/// `rutile test` lets the routine at a test's entry point end in the fault of a `ret` with no
/// caller. Here it is called as with `--entry`, unless the test gives it a return address.
pub fn enter(simulator: &mut Simulator, entry: u32) {
    if simulator.call_stack().is_empty() && may_return(simulator.image(), entry) {
        simulator.set_pc(0);
        simulator.enter(entry);
    }
}

/// Whether the code from an address leads to a `ret` of its own.
fn may_return(image: &Image, entry: u32) -> bool {
    let (mut pending, mut seen) = (vec![entry], HashSet::new());
    while let Some(address) = pending.pop() {
        let Some(it) = image.instruction(address).filter(|_| seen.insert(address)) else {
            continue;
        };
        let (next, target) = (address + 4, address.wrapping_add_signed(it.imm));
        match (it.op, it.rd) {
            (Op::Ecall, _) => {}
            // Where a computed jump leads is not known, so it may be the way back.
            (Op::Jalr, 0) => return true,
            (Op::Jal, 0) => pending.push(target),
            (Op::Beq | Op::Bne, _) => pending.extend([next, target]),
            _ => pending.push(next),
        }
    }
    false
}
