//! Proves that lazy reduction never overflows a lane on `otbn`, for any key, message or signature.
//!
//! The arithmetic runs the same instructions whatever its data, so one run of each image under interval
//! analysis covers all inputs.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use rutile_isa::{Instruction, Memory, Program};
use rutile_schemes::dsa::{self, ring::Q};
use rutile_schemes::{Message, Params};
use rutile_sim::{Observer, Retired, Simulator};
use rutile_targets::otbn::Otbn;
use rutile_targets::{Job, Settings};

use crate::intervals::{Intervals, between};

/// These compute modulo 2^32 on purpose: they read signs, or pack several fields into a lane. Their tests
/// are in the other files. Whatever they leave unknown would still show up in the routines after them.
const WRAPPING: &[&str] = &[
    "compact_line",
    "repair_window",
    "sample_first",
    "sample_last",
    "add_rotations",
    "check_low_bits",
    "make_hints",
    "multiply_t0",
    "unpack_s_operand",
    "unpack_t1",
    "sample_secret",
    "unmask",
    "unpack_response",
];

struct Analysis {
    intervals: Intervals,
    /// The places that are reached only once a window's candidates have been found to be below q.
    accepted: [u32; 2],
    /// How much larger than the truth to take those candidates.
    exaggeration: u64,
}

impl Observer for Analysis {
    fn before(&mut self, simulator: &Simulator, instruction: &Instruction) {
        self.intervals.step(simulator, instruction);
        if self.accepted.contains(&simulator.pc()) {
            let candidates = between(0, u64::from(Q - 1) * self.exaggeration);
            self.intervals.registers[..7].fill([candidates; 8]);
        }
    }

    fn after(&mut self, simulator: &Simulator, retired: Retired<'_>) -> ControlFlow<()> {
        self.intervals
            .assert_sound(simulator, retired.instruction.rd);
        ControlFlow::Continue(())
    }
}

fn routine_at(program: &Program, address: u32) -> &str {
    let holds = |it: &&rutile_isa::Symbol| {
        it.memory == Memory::Imem && (it.address..it.address + it.size).contains(&address)
    };
    &program.symbols.iter().find(holds).unwrap().name
}

/// What may go wrong in a job, outside the routines that wrap.
fn faults(job: &Job, exaggeration: u64) -> BTreeSet<String> {
    let otbn = Otbn::named("otbn", &Settings::default()).unwrap();
    let mut session = otbn.start(job).unwrap();
    let image = session.simulator.image().clone();
    let program = image.program();
    let mut analysis = Analysis {
        intervals: Intervals::new(&session.simulator),
        accepted: ["sample_first.accepted", "sample_last.accepted"]
            .map(|name| program.symbol(name).unwrap().address),
        exaggeration,
    };
    session.run(&mut analysis).unwrap();
    let describe = |(&address, fault)| {
        let (routine, line) = (
            routine_at(program, address),
            program
                .source_map
                .describe(program.source_map.origin(address)?),
        );
        (!WRAPPING.contains(&routine)).then(|| format!("{line} in {routine} {fault}"))
    };
    analysis
        .intervals
        .faults
        .iter()
        .filter_map(describe)
        .collect()
}

fn jobs(params: &'static Params) -> [Job; 3] {
    let (seed, message) = ([1; 32], Message::Formatted(vec![0; 2]));
    let pair = dsa::keygen(params, &seed);
    // A second attempt, so that the matrix is also read from its cache.
    let sign = |rnd| {
        Some((
            rnd,
            dsa::sign(params, &pair.private_key, &message, &[rnd; 32]).ok()?,
        ))
    };
    let (rnd, signed) = (0..)
        .filter_map(sign)
        .find(|(_, it)| it.attempts == 2)
        .unwrap();
    [
        Job::keygen(params, &seed),
        Job::sign(params, &pair.private_key, &message, &[rnd; 32]),
        Job::verify(params, &pair.public_key, &message, &signed.signature),
    ]
}

#[test]
fn no_lane_can_overflow() {
    for params in Params::ML_DSA {
        for job in jobs(params) {
            assert_eq!(
                faults(&job, 1),
                BTreeSet::new(),
                "{} {:?}",
                params.name,
                job.op()
            );
        }
    }
}

#[test]
fn the_analysis_finds_sums_that_outgrow_the_inverse_transform() {
    let [keygen, ..] = jobs(Params::ML_DSA[2]);
    let found = faults(&keygen, 8);
    assert!(
        found
            .iter()
            .any(|it| it.ends_with("cyclic_transform may go below zero")),
        "{found:?}"
    );
}
