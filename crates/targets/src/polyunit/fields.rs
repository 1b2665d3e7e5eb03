//! Bit fields, for the host's side of both schemes.

use std::array;

use rutile_schemes::mldsa::ring::N;

use super::Coefficients;

/// The low `bits` bits of every coefficient, lowest first.
pub fn pack(polys: &[Coefficients], bits: usize) -> Vec<u8> {
    let values = polys.as_flattened();
    let bit = |index: usize| (values[index / bits] >> (index % bits) & 1) as u8;
    let byte = |at: usize| (0..8).map(|i| bit(8 * at + i) << i).sum();
    (0..values.len() * bits / 8).map(byte).collect()
}

/// The polynomials whose coefficients are the fields of `bytes`.
pub fn unpack(bytes: &[u8], bits: usize) -> Vec<Coefficients> {
    let poly = |bytes: &[u8]| {
        let bit = |index: usize| i32::from(bytes[index / 8] >> (index % 8) & 1);
        array::from_fn(|n| (0..bits).map(|i| bit(n * bits + i) << i).sum())
    };
    bytes.chunks_exact(N * bits / 8).map(poly).collect()
}

/// Applies `f` to every coefficient.
pub fn each(polys: &[Coefficients], f: impl Fn(i32) -> i32) -> Vec<Coefficients> {
    polys.iter().map(|poly| poly.map(&f)).collect()
}

/// Whether any coefficient is at least `bound` in magnitude.
pub fn reaches(poly: &Coefficients, bound: u32) -> bool {
    poly.iter().any(|x| x.unsigned_abs() >= bound)
}
