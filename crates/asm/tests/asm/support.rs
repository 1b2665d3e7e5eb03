//! Short ways to assemble a text and look at the outcome.

use proptest::test_runner::{Config, RngSeed};
use rutile_asm::{Assembler, Assembly, Diagnostic, Error, Severity};
use rutile_isa::{Machine, Program};

pub fn assemble(source: &str) -> Result<Assembly, Error> {
    Assembler::new(&Machine::otbn()).assemble_text(source)
}

/// The program of a source that draws no message.
#[track_caller]
pub fn program(source: &str) -> Program {
    let assembly = assemble(source).unwrap();
    assert_eq!(assembly.warnings, [], "{source}");
    assembly.program
}

#[track_caller]
pub fn data(source: &str) -> Vec<u8> {
    program(&format!(".data\n{source}")).dmem
}

/// Checks that two sources give the same code and data.
#[track_caller]
pub fn same(source: &str, plain: &str) {
    let (left, right) = (program(source), program(plain));
    assert!(!right.imem.is_empty() || !right.dmem.is_empty());
    assert_eq!((left.imem, left.dmem), (right.imem, right.dmem), "{source}");
}

/// The first error of a source, which must mention `words`.
#[track_caller]
pub fn refused(source: &str, words: &str) -> Diagnostic {
    let Err(error) = assemble(source) else {
        panic!("accepted: {source}");
    };
    let mut diagnostics = error.diagnostics.into_iter();
    let first = diagnostics.find(|each| each.severity == Severity::Error);
    let first = first.unwrap();
    assert!(first.message.contains(words), "{first}");
    first
}

/// The program of a source whose only message is a warning that mentions `words`.
#[track_caller]
pub fn warned(source: &str, words: &str) -> Program {
    let assembly = assemble(source).unwrap();
    let [warning] = &assembly.warnings[..] else {
        panic!("{source}: {:?}", assembly.warnings);
    };
    assert!(warning.message.contains(words), "{warning}");
    assembly.program
}

#[track_caller]
pub fn address(program: &Program, name: &str) -> u32 {
    program.symbol(name).unwrap().address
}

/// The same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(0),
        failure_persistence: None,
        ..Config::default()
    }
}
