//! The arithmetic of OpenTitan's vector instructions, on unsigned 32-bit lanes.

use std::array::from_fn;

use crate::Wide;

const LOW_24: u64 = 0xff_ffff;
const LOW_32: u64 = 0xffff_ffff;

#[inline(always)]
pub(crate) fn broadcast(value: &Wide, lane: u8) -> Wide {
    Wide([value.0[usize::from(lane) % 8]; 8])
}

#[inline(always)]
pub(crate) fn add_mod(a: Wide, b: Wide, q: u32) -> Wide {
    a.zip(b, |a, b| {
        let sum = a.wrapping_add(b);
        sum.wrapping_sub(if (sum < a) | (sum >= q) { q } else { 0 })
    })
}

#[inline(always)]
pub(crate) fn sub_mod(a: Wide, b: Wide, q: u32) -> Wide {
    a.zip(b, |a, b| {
        a.wrapping_sub(b).wrapping_add(if a < b { q } else { 0 })
    })
}

/// Montgomery products with no final subtraction. `modulus` holds q, then -1/q.
#[inline(always)]
pub(crate) fn montgomery(a: Wide, b: Wide, modulus: &Wide) -> Wide {
    let (q, mu) = (u64::from(modulus.0[0]), u64::from(modulus.0[1]));
    let reduce = |c: u64| c.wrapping_add((((c & LOW_32) * mu) & LOW_32) * q);
    let (a, b) = (a.limbs(), b.limbs());
    Wide::from_limbs(from_fn(|i| {
        let even = reduce((a[i] & LOW_32) * (b[i] & LOW_32));
        let odd = reduce((a[i] >> 32) * (b[i] >> 32));
        even >> 32 | odd & !LOW_32
    }))
}

#[inline(always)]
pub(crate) fn shift(value: Wide, right: bool, bits: u32) -> Wide {
    let bits = bits % 32;
    if right {
        Wide(value.0.map(|lane| lane >> bits))
    } else {
        Wide(value.0.map(|lane| lane << bits))
    }
}

/// Interleaves the even (`ODD` = 0) or odd (1) elements of `a` and `b`.
#[inline(always)]
pub(crate) fn transpose<const ODD: usize>(a: Wide, b: Wide, element_bits: u8) -> Wide {
    #[inline(always)]
    fn interleave<T: Copy, const N: usize>(a: [T; N], b: [T; N], odd: usize) -> [T; N] {
        from_fn(|i| {
            if i % 2 == 0 {
                a[i + odd]
            } else {
                b[i - 1 + odd]
            }
        })
    }
    match element_bits {
        32 => Wide(interleave(a.0, b.0, ODD)),
        64 => Wide::from_limbs(interleave(a.limbs(), b.limbs(), ODD)),
        _ => Wide::from_halves(interleave(a.halves(), b.halves(), ODD)),
    }
}

#[inline(always)]
pub(crate) fn pack(high: Wide, low: Wide, bits: u32) -> Wide {
    let squeeze = |value: Wide| {
        let [a, b, c, d] = value
            .limbs()
            .map(|pair| pair & LOW_24 | (pair >> 32 & LOW_24) << 24);
        [a | b << 48, b >> 16 | c << 32, c >> 32 | d << 16]
    };
    let ([a, b, c], [d, e, f]) = (squeeze(low), squeeze(high));
    Wide::from_limbs(match bits / 64 {
        0 => [0, a, b, c],
        1 => [a, b, c, d],
        2 => [b, c, d, e],
        _ => [c, d, e, f],
    })
}

#[inline(always)]
pub(crate) fn unpack(high: Wide, low: Wide, bits: u32) -> Wide {
    let [a, b, c, _] = Wide::funnel(high, low, bits & !63).limbs();
    let pairs = [a, a >> 48 | b << 16, b >> 32 | c << 32, c >> 16];
    Wide::from_limbs(pairs.map(|pair| pair & LOW_24 | (pair >> 24 & LOW_24) << 32))
}

/// The low halves of the products. It takes MOD only to have the same shape as [`montgomery`].
#[inline(always)]
pub(crate) fn low_product(a: Wide, b: Wide, _modulus: &Wide) -> Wide {
    a.zip(b, u32::wrapping_mul)
}
