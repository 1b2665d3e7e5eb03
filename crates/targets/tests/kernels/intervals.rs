//! Interval analysis of the lanes of a running `otbn` program.
//!
//! Every lane carries the range of values that it could hold for *any* input that takes the same path.
//! Inputs and hash output could be anything; what is computed from constants alone is exact.

use std::array;
use std::collections::BTreeMap;

use rutile_isa::{Instruction, Op, Options};
use rutile_schemes::dsa::ring;
use rutile_sim::Simulator;

const Q: u64 = ring::Q as u64;
const LANE_MAX: u64 = u32::MAX as u64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub low: u64,
    pub high: u64,
}

pub const ANYTHING: Interval = between(0, LANE_MAX);

pub const fn between(low: u64, high: u64) -> Interval {
    Interval { low, high }
}

type Vector = [Interval; 8];

/// A lane's range, or why it is unknown.
type Outcome = Result<Interval, &'static str>;

fn fitting(low: u64, high: u64) -> Outcome {
    (high <= LANE_MAX)
        .then_some(between(low, high))
        .ok_or("may overflow")
}

fn lanewise(instruction: &Instruction, a: Interval, b: Interval) -> Outcome {
    let shift = instruction.imm;
    match instruction.op {
        Op::BnAddv => fitting(a.low + b.low, a.high + b.high),
        Op::BnSubv if a.low >= b.high => Ok(between(a.low - b.high, a.high - b.low)),
        Op::BnSubv => Err("may go below zero"),
        Op::BnAddvm if a.high + b.high < 2 * Q => Ok(between(0, Q - 1)),
        Op::BnSubvm if a.high < Q && b.high <= Q => Ok(between(0, Q - 1)),
        Op::BnAddvm | Op::BnSubvm => Err("may stay unreduced"),
        Op::BnMulv | Op::BnMulvl => fitting(a.low * b.low, a.high * b.high),
        Op::BnMulvm | Op::BnMulvml => match (a.high * b.high).checked_add(LANE_MAX * Q) {
            Some(sum) => Ok(between(0, sum >> 32)),
            None => Err("may overflow"),
        },
        Op::BnShv if instruction.options.contains(Options::SHIFT_RIGHT) => {
            Ok(between(b.low >> shift, b.high >> shift))
        }
        // Shifting bits out is how fields are cut, so it is no fault in itself.
        Op::BnShv => fitting(b.low << shift, b.high << shift).or(Ok(ANYTHING)),
        Op::BnAnd if shift == 0 => Ok(between(0, a.high.min(b.high))),
        Op::BnAnd => Ok(between(0, a.high)),
        Op::BnXor if shift == 0 && instruction.rs1 == instruction.rs2 => Ok(between(0, 0)),
        Op::BnUnpk => Ok(between(0, (1 << 24) - 1)),
        _ => Ok(ANYTHING),
    }
}

pub struct Intervals {
    pub registers: [Vector; 32],
    memory: Vec<Interval>,
    /// The instructions whose lanes may not hold the true result, by address.
    pub faults: BTreeMap<u32, &'static str>,
}

impl Intervals {
    /// For a program that has not started. Only its read-only tables are known.
    pub fn new(simulator: &Simulator) -> Self {
        let mut memory = vec![ANYTHING; simulator.dmem().size() as usize / 4];
        let program = simulator.image().program();
        for (known, word) in memory.iter_mut().zip(program.dmem.as_chunks().0) {
            let value = u32::from_le_bytes(*word).into();
            *known = between(value, value);
        }
        for input in program.symbols.iter().filter(|it| it.global && it.size > 0) {
            let words =
                input.address as usize / 4..(input.address + input.size).div_ceil(4) as usize;
            memory[words].fill(ANYTHING);
        }
        Intervals {
            registers: [[ANYTHING; 8]; 32],
            memory,
            faults: BTreeMap::new(),
        }
    }

    /// Follows the instruction that is about to run.
    pub fn step(&mut self, simulator: &Simulator, instruction: &Instruction) {
        let Instruction {
            op,
            rd,
            rs1,
            rs2,
            imm,
            ..
        } = *instruction;
        let word = || simulator.gpr(rs1).wrapping_add_signed(imm) as usize / 4;
        let named = |gpr| simulator.gpr(gpr) as usize;
        let (a, b) = (self.registers[rs1 as usize], self.registers[rs2 as usize]);
        let result = match op {
            Op::Sw => return self.memory[word()] = ANYTHING,
            Op::BnLid => {
                return self.registers[named(rs2)].copy_from_slice(&self.memory[word()..][..8]);
            }
            Op::BnSid => {
                return self.memory[word()..][..8].copy_from_slice(&self.registers[named(rs2)]);
            }
            Op::BnMovr => return self.registers[named(rs2)] = self.registers[named(rs1)],
            Op::BnCmp | Op::BnCmpb | Op::BnWsrw => return,
            _ if op < Op::BnAdd => return,
            Op::BnMov => a,
            Op::BnTrn1 | Op::BnTrn2 => {
                let step = usize::from(instruction.lane_bits / 32);
                let odd = if op == Op::BnTrn2 { step } else { 0 };
                array::from_fn(|i| {
                    if i & step == 0 {
                        a[i + odd]
                    } else {
                        b[i - step + odd]
                    }
                })
            }
            _ => array::from_fn(|i| {
                let by_lane = matches!(op, Op::BnMulvl | Op::BnMulvml);
                let other = b[if by_lane {
                    instruction.rs2_part.into()
                } else {
                    i
                }];
                lanewise(instruction, a[i], other).unwrap_or_else(|fault| {
                    self.faults.insert(simulator.pc(), fault);
                    ANYTHING
                })
            }),
        };
        self.registers[rd as usize] = result;
    }

    /// Panics if a register holds a value outside its range, which would be a fault of this analysis.
    pub fn assert_sound(&self, simulator: &Simulator, register: u8) {
        let bytes = simulator.wdr(register).bytes();
        for (lane, range) in bytes
            .as_chunks()
            .0
            .iter()
            .zip(self.registers[register as usize])
        {
            let value = u32::from_le_bytes(*lane).into();
            assert!(
                (range.low..=range.high).contains(&value),
                "w{register} at {:#x}",
                simulator.pc()
            );
        }
    }
}
