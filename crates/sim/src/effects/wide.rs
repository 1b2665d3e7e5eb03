//! The effects of instructions on wide registers, to the word.

use rutile_isa::{Instruction, Op, Options, Wsr};

use super::{Effects, Reach, Source};
use crate::Location::{self, Wdr};
use crate::flags::{C, L, M, Z};

const ACC: Location = Location::Wsr(Wsr::Acc);
const MOD: Location = Location::Wsr(Wsr::Mod);
const LOW_HALF: u8 = 0x0f;

#[inline(always)]
fn flags(i: &Instruction) -> Location {
    Location::flag_group(i.flag_group)
}

/// `reach` if an operand counts, and otherwise nothing.
#[inline(always)]
fn reach_if(counts: bool, reach: Reach) -> Reach {
    reach.onto(if counts { u8::MAX } else { 0 })
}

#[inline(always)]
fn left_shift(i: &Instruction) -> i32 {
    if i.options.contains(Options::SHIFT_RIGHT) {
        -i.imm
    } else {
        i.imm
    }
}

#[inline(always)]
fn has_equal_operands(i: &Instruction) -> bool {
    i.rs1 == i.rs2 && i.imm == 0
}

#[inline(always)]
pub(super) fn arithmetic(i: &Instruction, effects: &mut impl Effects) {
    let subtracts = matches!(i.op, Op::BnSub | Op::BnSubb | Op::BnCmp | Op::BnCmpb);
    let has_rs1 = !(subtracts && has_equal_operands(i));
    let has_rs2 = has_rs1 && !matches!(i.op, Op::BnAddi | Op::BnSubi);
    let chained = matches!(i.op, Op::BnAddc | Op::BnSubb | Op::BnCmpb);
    let operands = |reach: Reach| {
        [
            Wdr(i.rs1).through(reach_if(has_rs1, reach)),
            Wdr(i.rs2).through(reach_if(has_rs2, reach.after_shift(left_shift(i)))),
            flags(i).through(reach_if(chained, Reach::ALL.only(C as u8))),
        ]
    };
    if !matches!(i.op, Op::BnCmp | Op::BnCmpb) {
        effects.write(Wdr(i.rd), &operands(Reach::UPWARDS));
    }
    effects.write(flags(i), &operands(Reach::ALL));
}

#[inline(always)]
pub(super) fn modular(i: &Instruction, effects: &mut impl Effects) {
    effects.write(
        Wdr(i.rd),
        &[Wdr(i.rs1).whole(), Wdr(i.rs2).whole(), MOD.whole()],
    );
}

#[inline(always)]
pub(super) fn logic(i: &Instruction, effects: &mut impl Effects) {
    let has_rs2 = !(i.op == Op::BnXor && has_equal_operands(i));
    let has_rs1 = has_rs2 && i.op != Op::BnNot;
    let operands = |reach: Reach| {
        [
            Wdr(i.rs1).through(reach_if(has_rs1, reach)),
            Wdr(i.rs2).through(reach_if(has_rs2, reach.after_shift(left_shift(i)))),
        ]
    };
    effects.write(Wdr(i.rd), &operands(Reach::SAME));
    effects.write_parts(flags(i), (M | L | Z) as u8, &operands(Reach::ALL));
}

#[inline(always)]
pub(super) fn funnel(i: &Instruction, effects: &mut impl Effects) {
    let high = Wdr(i.rs1).through(Reach::SAME.after_shift(256 - i.imm));
    let low = Wdr(i.rs2).through(Reach::SAME.after_shift(-i.imm));
    effects.write(Wdr(i.rd), &[high, low]);
}

#[inline(always)]
pub(super) fn select(i: &Instruction, effects: &mut impl Effects) {
    let flag = flags(i).part(i.imm as u8);
    effects.write(
        Wdr(i.rd),
        &[Wdr(i.rs1).by_word(), Wdr(i.rs2).by_word(), flag],
    );
}

#[inline(always)]
pub(super) fn accumulate(i: &Instruction, effects: &mut impl Effects) {
    let quarter = |register, part: u8| Wdr(register).through(Reach::ALL.only(0b11 << (2 * part)));
    let sum = [
        quarter(i.rs1, i.rs1_part),
        quarter(i.rs2, i.rs2_part),
        ACC.through(reach_if(!i.options.contains(Options::ZERO_ACC), Reach::ALL)),
    ];
    if i.op != Op::BnMulqaccSo {
        effects.write(ACC, &sum);
        if i.op == Op::BnMulqaccWo {
            effects.write(Wdr(i.rd), &sum);
            effects.write_parts(flags(i), (M | L | Z) as u8, &sum);
        }
        return;
    }
    effects.write(
        ACC,
        &sum.map(|it| it.location.through(it.reach.onto(LOW_HALF))),
    );
    if i.rd_part == 0 {
        effects.write_parts(Wdr(i.rd), LOW_HALF, &sum);
        effects.write_parts(flags(i), (L | Z) as u8, &sum);
    } else {
        let ([a, b, acc], zero) = (sum, flags(i).through(Reach::SAME.only(Z as u8)));
        effects.write_parts(Wdr(i.rd), !LOW_HALF, &sum);
        effects.write_parts(flags(i), (M | Z) as u8, &[a, b, acc, zero]);
    }
}

/// An operation on pairs of 32-bit lanes, which reads these words of MOD.
#[inline(always)]
pub(super) fn lanes(i: &Instruction, modulus: u8, effects: &mut impl Effects) {
    let modulus = MOD.through(Reach::ALL.only(modulus));
    effects.write(
        Wdr(i.rd),
        &[Wdr(i.rs1).by_word(), Wdr(i.rs2).by_word(), modulus],
    );
}

#[inline(always)]
pub(super) fn multiply(i: &Instruction, b: Source, modulus: u8, effects: &mut impl Effects) {
    let modulus = MOD.through(Reach::ALL.only(modulus));
    effects.write(Wdr(i.rd), &[Wdr(i.rs1).by_word(), b, modulus]);
    effects.write(ACC, &[Location::Wsr(Wsr::Urnd).by_word()]);
}

#[inline(always)]
pub(crate) fn transpose(i: &Instruction, odd: bool, effects: &mut impl Effects) {
    let bits = i32::from(i.lane_bits);
    let (even_words, odd_words) = match bits {
        32 => (0x55, 0xaa),
        64 => (0x33, 0xcc),
        128 => (0x0f, 0xf0),
        _ => return lanes(i, 0, effects),
    };
    let shift = if odd { -bits } else { 0 };
    let a = Wdr(i.rs1).through(Reach::SAME.after_shift(shift).onto(even_words));
    let b = Wdr(i.rs2).through(Reach::SAME.after_shift(shift + bits).onto(odd_words));
    effects.write(Wdr(i.rd), &[a, b]);
}

/// Fields of `from_bits` that lie end to end from bit `first`, cut into eight of `to_bits`.
#[inline(always)]
fn regroup(first: i32, from_bits: i32, to_bits: i32) -> Reach {
    let fields_below = |bit: i32| (1u32 << (bit / to_bits).clamp(0, 8)) - 1;
    Reach::from_fn(|field| {
        let start = first + field * from_bits;
        (fields_below(start + from_bits + to_bits - 1) & !fields_below(start)) as u8
    })
}

#[inline(always)]
pub(super) fn pack(i: &Instruction, effects: &mut impl Effects) {
    let at = |first: i32| regroup(first - i.imm, 24, 32);
    effects.write(
        Wdr(i.rd),
        &[Wdr(i.rs1).through(at(256)), Wdr(i.rs2).through(at(64))],
    );
}

#[inline(always)]
pub(super) fn unpack(i: &Instruction, effects: &mut impl Effects) {
    let at = |first: i32| regroup(first - i.imm, 32, 24);
    effects.write(
        Wdr(i.rd),
        &[Wdr(i.rs1).through(at(256)), Wdr(i.rs2).through(at(0))],
    );
}
