//! OTBN*: signed lanes of 16 or 32 bits, with centred remainders.

use rutile_isa::{Instruction, Options, StarOp};

use super::MOD;
use super::narrow::{broadcast, lane_source, narrow_lane, zip_narrow};
use crate::Location::Wdr;
use crate::{Effects, Reach, Simulator, Wide};

impl Simulator {
    #[inline(never)]
    pub(crate) fn execute_star(&mut self, op: StarOp, i: &Instruction) {
        let (bits, a, b) = (i.lane_bits, self.wdr(i.rs1), self.wdr(i.rs2));
        let q = i64::from(narrow_lane(&self.modulus, bits, 0));
        let lane = || broadcast(&b, bits, i.rs2_part);
        let result = match op {
            StarOp::Add => zip_signed(bits, a, b, |a, b| a + b),
            StarOp::Sub => zip_signed(bits, a, b, |a, b| a - b),
            StarOp::AddMod => zip_signed(bits, a, b, |a, b| towards_centre(a + b, q)),
            StarOp::SubMod => zip_signed(bits, a, b, |a, b| towards_centre(a - b, q)),
            StarOp::Mul => zip_signed(bits, a, b, |a, b| a * b),
            StarOp::MulLane => zip_signed(bits, a, lane(), |a, b| a * b),
            StarOp::MulMod => zip_signed(bits, a, b, |a, b| centred(a * b, q)),
            StarOp::MulModLane => zip_signed(bits, a, lane(), |a, b| centred(a * b, q)),
            StarOp::Shift => shift(b, i),
            StarOp::Scatter => return self.scatter(a, i),
        };
        self.set_wdr(i.rd, result);
    }

    #[inline(always)]
    fn scatter(&mut self, from: Wide, i: &Instruction) {
        let bits = i.lane_bits;
        let first = usize::from(i.rd_part) * usize::from(bits);
        let mask = u32::MAX >> (32 - bits) << (first % 32);
        for lane in 0..lane_count(i) {
            let word = &mut self.wdrs[usize::from(i.rd + lane)].0[first / 32 % 8];
            *word = *word & !mask | narrow_lane(&from, bits, lane) << (first % 32);
        }
    }
}

#[inline(always)]
fn lane_count(i: &Instruction) -> u8 {
    if i.lane_bits == 16 { 16 } else { 8 }
}

#[inline(always)]
fn zip_signed(bits: u8, a: Wide, b: Wide, f: impl Fn(i64, i64) -> i64) -> Wide {
    zip_narrow(bits, a, b, |bits, a, b| {
        let signed = |lane: u32| i64::from((lane << (32 - bits)) as i32 >> (32 - bits));
        f(signed(a), signed(b)) as u32
    })
}

#[inline(always)]
fn towards_centre(value: i64, q: i64) -> i64 {
    let half = q / 2;
    value + q * (i64::from(value < -half) - i64::from(value > half))
}

/// The remainder in (-q/2, q/2]. As in RISC-V, the remainder by zero is the value itself.
#[inline(always)]
fn centred(value: i64, q: i64) -> i64 {
    let remainder = value.checked_rem_euclid(q).unwrap_or(value);
    remainder - q * i64::from(remainder > q / 2)
}

#[inline(always)]
fn shift(value: Wide, i: &Instruction) -> Wide {
    let (bits, amount) = (i.lane_bits, i.imm as u32 % 32);
    if !i.options.contains(Options::SHIFT_RIGHT) {
        zip_narrow(bits, value, value, |_, lane, _| lane << amount)
    } else if i.options.contains(Options::ARITHMETIC) {
        zip_signed(bits, value, value, |lane, _| lane >> amount)
    } else {
        zip_narrow(bits, value, value, |_, lane, _| lane >> amount)
    }
}

pub(crate) fn describe(op: StarOp, i: &Instruction, effects: &mut impl Effects) {
    let (to, a, b) = (Wdr(i.rd), Wdr(i.rs1).by_word(), Wdr(i.rs2).by_word());
    let (lane, q) = (lane_source(i.rs2, i.lane_bits, i.rs2_part), MOD.part(0));
    match op {
        StarOp::Sub | StarOp::SubMod if i.rs1 == i.rs2 => effects.write(to, &[]),
        StarOp::Add | StarOp::Sub | StarOp::Mul => effects.write(to, &[a, b]),
        StarOp::AddMod | StarOp::SubMod | StarOp::MulMod => effects.write(to, &[a, b, q]),
        StarOp::MulLane => effects.write(to, &[a, lane]),
        StarOp::MulModLane => effects.write(to, &[a, lane, q]),
        StarOp::Shift => effects.write(to, &[b]),
        StarOp::Scatter => {
            let word = 1 << (i.rd_part / (32 / i.lane_bits));
            // A 16-bit lane leaves the other half of its word as it was.
            let kept = Reach::SAME.only(if i.lane_bits == 16 { word } else { 0 });
            for lane in 0..lane_count(i) {
                let (to, from) = (Wdr(i.rd + lane), lane_source(i.rs1, i.lane_bits, lane));
                effects.write_parts(to, word, &[from, to.through(kept)]);
            }
        }
    }
}
