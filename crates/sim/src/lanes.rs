//! The arithmetic of OpenTitan's vector instructions, on unsigned 32-bit lanes.

use crate::Wide;
use crate::pair::Pair;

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
    let [q, mu] = [0, 1].map(|lane| Pair::splat(modulus.0[lane].into()));
    let reduce = |c: Pair| c.add(c.widening_mul(mu).widening_mul(q));
    a.zip_pairs(b, |a, b| {
        let (even, odd) = (a.widening_mul(b), a.shr(32).widening_mul(b.shr(32)));
        odd_lanes(reduce(even), reduce(odd))
    })
}

/// Interleaves the even 32-bit lanes.
#[inline(always)]
fn even_lanes(a: Pair, b: Pair) -> Pair {
    a.and(Pair::splat(LOW_32)).or(b.shl(32))
}

/// Interleaves the odd 32-bit lanes.
#[inline(always)]
fn odd_lanes(a: Pair, b: Pair) -> Pair {
    a.shr(32).or(b.and(Pair::splat(!LOW_32)))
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

/// Interleaves the even or the odd elements of `a` and `b`.
#[inline(always)]
pub(crate) fn transpose(a: Wide, b: Wide, odd: bool, element_bits: u8) -> Wide {
    match (element_bits, odd) {
        (32, false) => a.zip_pairs(b, even_lanes),
        (32, true) => a.zip_pairs(b, odd_lanes),
        (64, false) => a.zip_pairs(b, Pair::pick::<0b00>),
        (64, true) => a.zip_pairs(b, Pair::pick::<0b11>),
        _ => Wide::from_pairs([a, b].map(|source| source.pairs()[usize::from(odd)])),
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
    let [low, high] = Wide::funnel(high, low, bits & !63).pairs();
    // Each limb of the result takes 48 bits, which start at bits 0, 48, 96 and 144.
    let from_48 = low.shr(48).or(low.middle(high).shl(16));
    let from_96 = low.middle(high).shr(32).or(high.shl(32));
    let fields = [low.pick::<0>(from_48), from_96.pick::<0>(high.shr(16))];
    Wide::from_pairs(
        fields.map(|two| even_lanes(two, two.shr(24)).and(Pair::splat(LOW_24 << 32 | LOW_24))),
    )
}

/// The low halves of the products. It takes MOD only to have the same shape as [`montgomery`].
#[inline(always)]
pub(crate) fn low_product(a: Wide, b: Wide, _modulus: &Wide) -> Wide {
    a.zip_pairs(b, |a, b| {
        even_lanes(a.widening_mul(b), a.shr(32).widening_mul(b.shr(32)))
    })
}
