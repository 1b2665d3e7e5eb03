//! Random programs, and the lockstep's own ability to notice a difference.

use rutile_isa::{Machine, Op};
use rutile_sim::{Config, Image, Simulator, Stop};
use rutile_targets::Error;
use rutile_targets::otbn::lockstep::{self, Lockstep};

use crate::{assemble, subject};

#[test]
fn random_programs_agree_and_cover_every_instruction_and_corner() {
    for subject in lockstep::machines().into_iter().filter_map(subject) {
        let coverage = subject
            .run(0..400)
            .unwrap_or_else(|error| panic!("{error}"));
        let holes: Vec<_> = coverage.holes().collect();
        assert!(holes.is_empty(), "{}: {holes:?}", subject.machine.name);
    }
}

/// Runs a program on the RTL of `core` beside a simulator of `machine`.
fn beside(core: &str, machine: &Machine, source: &str) -> Option<Result<Stop, Error>> {
    let mut core = Lockstep::with_runner(&subject(core)?.runner).unwrap();
    let image = Image::new(machine, assemble(machine, source)).unwrap();
    Some(core.run(&mut Simulator::new(image, Config::default()), 1000, &mut ()))
}

#[test]
fn a_wrong_value_is_shown_from_both_sides() {
    // With q = 3 and a constant of 0, 2^16 * 2^18 / 2^32 is 4, which only one design reduces.
    let source = "li x2, 3\n csrrw x0, mod0, x2\n bn.addi w1, w0, 1\n bn.or w2, w0, w1 << 16\n \
                  bn.addi w1, w0, 4\n bn.or w3, w0, w1 << 16\n bn.mulvm.8s w4, w2, w3\n ecall";
    let Some(result) = beside("otbn-simd", &Machine::otbn_simd_lite(), source) else {
        return;
    };
    let report = result.unwrap_err().to_string();
    let shown = format!("w4\n    simulator  {:#066x}\n    RTL        {:#066x}", 4, 1);
    assert!(
        report.contains("instruction 7, `bn.mulvm.8s w4, w2, w3` at 0x18"),
        "{report}"
    );
    assert!(report.contains(&shown), "{report}");
}

#[test]
fn a_wrong_cycle_count_is_a_difference() {
    let mut slow = Machine::otbn_v1();
    slow.instructions
        .iter_mut()
        .find(|row| row.op == Op::Sw)
        .unwrap()
        .cycles = 2;
    let Some(result) = beside("otbn-v1", &slow, "nop\n sw x0, 0(x0)\n ecall") else {
        return;
    };
    let report = result.unwrap_err().to_string();
    assert!(
        report.ends_with("ends in cycle\n    simulator  3\n    RTL        2"),
        "{report}"
    );
}

#[test]
fn an_endless_program_stops_at_the_limit() {
    if let Some(result) = beside("otbn-v1", &Machine::otbn_v1(), "again: jal x0, again") {
        assert_eq!(result, Ok(Stop::CycleLimit));
    }
}
