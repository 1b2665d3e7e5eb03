//! The masking accelerator. Its inputs are locked while it takes them, so the whole result is
//! computed at the start and shown when it is due.

use rutile_isa::Wsr;

use crate::devices::random::Urnd;
use crate::{Cause, Effects, Internal, Location, Reach, Steering, Wide};

const START: u32 = 1;
const RESERVED: u32 = !0x3f;

const A2B: u32 = 11;
const SEC_ADD_MOD: u32 = 12;
const B2A: u32 = 16;
const SEC_ADD: u32 = 23;

const INPUTS: [Wsr; 4] = [
    Wsr::MaiIn0(0),
    Wsr::MaiIn0(1),
    Wsr::MaiIn1(0),
    Wsr::MaiIn1(1),
];

#[derive(Clone, Debug)]
pub(crate) struct Mai {
    operation: u32,
    /// By operand, then by share.
    pub(crate) inputs: [[Wide; 2]; 2],
    previous_result: [Wide; 2],
    result: [Wide; 2],
    input_ready_at: u64,
    done_at: u64,
}

impl Mai {
    pub(crate) fn new() -> Self {
        Self {
            operation: A2B,
            inputs: Default::default(),
            previous_result: Default::default(),
            result: Default::default(),
            input_ready_at: 0,
            done_at: 0,
        }
    }

    pub(crate) fn control(&self) -> u32 {
        self.operation << 1
    }

    pub(crate) fn status(&self, now: u64) -> u32 {
        u32::from(now < self.done_at) | u32::from(now >= self.input_ready_at) << 1
    }

    pub(crate) fn result(&self, share: usize, now: u64) -> Wide {
        if now < self.done_at {
            self.previous_result[share]
        } else {
            self.result[share]
        }
    }

    /// Software may overwrite a result, until the next one is due.
    pub(crate) fn write_result(&mut self, share: usize, value: Wide, now: u64) {
        if now < self.done_at {
            self.previous_result[share] = value;
        } else {
            self.result[share] = value;
        }
    }

    /// Where a read of a share of the result takes it from.
    pub(crate) fn result_location(&self, share: u8, now: u64) -> Location {
        if now < self.done_at {
            Location::Wsr(Wsr::MaiResult(share))
        } else {
            Location::Internal(Internal::MaiResult(share))
        }
    }

    pub(crate) fn check_input_write(&self, now: u64) -> Option<Cause> {
        (now < self.input_ready_at).then_some(Cause::MaiInputLocked)
    }

    pub(crate) fn check_control_write(&self, value: u32, now: u64) -> Option<Cause> {
        let (start, operation) = (value & START != 0, value >> 1);
        if value & RESERVED != 0 || start && ![A2B, SEC_ADD_MOD, B2A, SEC_ADD].contains(&operation)
        {
            Some(Cause::MaiCommand { value })
        } else if now < self.done_at && (start || operation != self.operation) {
            Some(Cause::MaiBusy { value })
        } else {
            None
        }
    }

    /// A write that `check_control_write` has passed.
    pub(crate) fn write_control(&mut self, value: u32, now: u64, q: u32, mut urnd: Urnd) {
        self.operation = value >> 1;
        if value & START == 0 {
            return;
        }
        self.previous_result = self.result;
        // A modulus of zero stands for 2^32, so that the search for a mask ends.
        let modulus = u64::from(q.wrapping_sub(1)) + 1;
        let mask_bits = u32::MAX.checked_shr(q.leading_zeros()).unwrap_or(u32::MAX);
        let mut cycle = now;
        for lane in 0..8 {
            let [[a0, a1], [b0, b1]] = self.inputs.map(|shares| shares.map(|share| share.0[lane]));
            let mut draw = || {
                cycle += 1;
                urnd.block(cycle).mask()
            };
            let mut mask = draw();
            let (sum, carry) = (a0 ^ a1).overflowing_add(b0 ^ b1);
            let masked = match self.operation {
                B2A => {
                    while u64::from(mask & mask_bits) >= modulus {
                        mask = draw();
                    }
                    mask &= mask_bits;
                    ((u64::from(a0 ^ a1) + modulus - u64::from(mask)) % modulus) as u32
                }
                A2B => ((u64::from(a0) + u64::from(a1)) % modulus) as u32 ^ mask,
                SEC_ADD_MOD if !carry => sum.wrapping_add(q) ^ mask,
                _ => sum ^ mask,
            };
            [self.result[0].0[lane], self.result[1].0[lane]] = match self.operation {
                B2A => [mask, masked],
                _ => [masked, mask],
            };
        }
        self.input_ready_at = cycle;
        self.done_at = cycle + if self.operation == SEC_ADD { 9 } else { 17 };
    }
}

/// The effects of writing `value` to `mai_ctrl`.
pub fn describe_control(value: u32, effects: &mut impl Effects) {
    if value & START == 0 {
        return;
    }
    let (operation, modulus) = (value >> 1, Location::Wsr(Wsr::Mod));
    if operation == B2A {
        // Masks are drawn until one is below q.
        effects.steer(Steering::Command, modulus, 1);
    }
    let [a0, a1, b0, b1] = INPUTS.map(|input| Location::Wsr(input).by_word());
    let q = modulus.through(Reach::ALL.only(1));
    let mask = Location::Wsr(Wsr::Urnd).whole();
    for share in 0..2 {
        let newest = Location::Internal(Internal::MaiResult(share));
        effects.write(Location::Wsr(Wsr::MaiResult(share)), &[newest.by_word()]);
        match operation {
            SEC_ADD => effects.write(newest, &[a0, a1, b0, b1, mask]),
            SEC_ADD_MOD => effects.write(newest, &[a0, a1, b0, b1, q, mask]),
            _ => effects.write(newest, &[a0, a1, q, mask]),
        }
    }
}

/// The effects of writing a value that may start any operation, or none.
pub fn describe_any_control(effects: &mut impl Effects) {
    let modulus = Location::Wsr(Wsr::Mod);
    effects.steer(Steering::Command, modulus, 1);
    let [a0, a1, b0, b1] = INPUTS.map(|input| Location::Wsr(input).by_word());
    let (q, mask) = (modulus.part(0), Location::Wsr(Wsr::Urnd).whole());
    for share in 0..2 {
        let newest = Location::Internal(Internal::MaiResult(share));
        let previous = Location::Wsr(Wsr::MaiResult(share));
        effects.write(previous, &[previous.by_word(), newest.by_word()]);
        effects.write(newest, &[newest.by_word(), a0, a1, b0, b1, q, mask]);
    }
}
