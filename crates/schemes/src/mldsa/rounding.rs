//! High bits, low bits and hints of one coefficient in [0, q) (FIPS 204, section 7.4).

use super::ring::{Q, add};

/// Bits dropped from t.
pub const D: usize = 13;
/// Bits of t that remain in the public key.
pub const T1_BITS: usize = 23 - D;

/// r mod± `modulus`: the representative in (−modulus/2, modulus/2].
fn centred_remainder(r: u32, modulus: u32) -> i32 {
    let remainder = r % modulus;
    if remainder > modulus / 2 {
        remainder as i32 - modulus as i32
    } else {
        remainder as i32
    }
}

/// Algorithm 35: (r1, r0) with r = r1 · 2^13 + r0.
pub fn power2round(r: u32) -> (u32, i32) {
    let r0 = centred_remainder(r, 1 << D);
    ((r as i32 - r0) as u32 >> D, r0)
}

/// Algorithm 36: (r1, r0) with r = r1 · 2γ2 + r0 mod q.
pub fn decompose(gamma2: u32, r: u32) -> (u32, i32) {
    let r0 = centred_remainder(r, 2 * gamma2);
    match (r as i32 - r0) as u32 {
        // q − 1 is one away from 0, so it rounds there.
        rounded if rounded == Q - 1 => (0, r0 - 1),
        rounded => (rounded / (2 * gamma2), r0),
    }
}

/// Algorithm 37.
pub fn high_bits(gamma2: u32, r: u32) -> u32 {
    decompose(gamma2, r).0
}

/// Algorithm 38.
pub fn low_bits(gamma2: u32, r: u32) -> i32 {
    decompose(gamma2, r).1
}

/// Algorithm 39: whether adding `z` changes the high bits of `r`.
pub fn make_hint(gamma2: u32, z: u32, r: u32) -> bool {
    high_bits(gamma2, r) != high_bits(gamma2, add(r, z))
}

/// Algorithm 40: the high bits of `r`, moved one step towards `r` if `hint` is set.
pub fn use_hint(gamma2: u32, hint: bool, r: u32) -> u32 {
    let steps = (Q - 1) / (2 * gamma2);
    match decompose(gamma2, r) {
        (r1, _) if !hint => r1,
        (r1, r0) if r0 > 0 => (r1 + 1) % steps,
        (r1, _) => (r1 + steps - 1) % steps,
    }
}
