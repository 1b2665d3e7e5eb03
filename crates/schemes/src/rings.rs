//! The rings that kernels are measured in, with transforms taken straight from their definition.
//!
//! These take quadratic time and share nothing with a butterfly network, which makes them a good
//! oracle for one.

use std::fmt;

use rutile_text::find_by_name;

use crate::Error;
use crate::mldsa::ring;

/// Polynomials modulo q and X^n + 1.
///
/// The transform lists a polynomial's remainders modulo X^d − ζ^(2·brv(i) + 1), where brv reverses
/// the `layers` bits of i and d = n / 2^layers.
#[derive(Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Ring {
    /// Its name in benchmarks.
    pub name: &'static str,
    /// The prime modulus.
    pub q: u32,
    /// The number of coefficients.
    pub n: usize,
    /// A root of unity of order 2^(layers + 1).
    pub zeta: u32,
    /// How many times the transform halves the degree.
    pub layers: u32,
}

impl Ring {
    /// Every ring.
    pub const ALL: [&Ring; 5] = [
        &Ring::new("dilithium", ring::Q, ring::N, ring::ZETA, 8),
        &Ring::new("kyber", 3329, 256, 17, 7),
        &Ring::new("falcon-512", 12289, 512, 49, 9),
        &Ring::new("falcon-1024", 12289, 1024, 7, 10),
        // Not Saber's own modulus, but the prime in which its products are exact.
        &Ring::new("saber", (1 << 25) - (1 << 14) + 1, 256, 60094, 8),
    ];

    const fn new(name: &'static str, q: u32, n: usize, zeta: u32, layers: u32) -> Self {
        Ring {
            name,
            q,
            n,
            zeta,
            layers,
        }
    }

    /// The ring with this name, in any letter case.
    pub fn named(name: &str) -> Result<&'static Ring, Error> {
        Ok(find_by_name("ring", Ring::ALL, name)?)
    }

    /// The representative of `x` in [0, q).
    pub fn reduce(&self, x: i64) -> u32 {
        x.rem_euclid(self.q.into()) as u32
    }

    /// a · b mod q.
    pub fn mul(&self, a: u32, b: u32) -> u32 {
        self.reduce(i64::from(a) * i64::from(b))
    }

    /// The transform of `poly`.
    pub fn ntt(&self, poly: &[u32]) -> Vec<u32> {
        let degree = self.remainder_degree();
        let remainder = |root: u32| {
            (0..degree).map(move |j| {
                let terms = poly[j..].iter().step_by(degree).rev();
                terms.fold(0, |sum, &term| (self.mul(sum, root) + term) % self.q)
            })
        };
        self.roots().flat_map(remainder).collect()
    }

    /// The polynomial whose transform is `transform`.
    pub fn intt(&self, transform: &[u32]) -> Vec<u32> {
        let degree = self.remainder_degree();
        let mut poly = vec![0; self.n];
        for (remainder, root) in transform.chunks(degree).zip(self.roots()) {
            let step = self.inverse(root);
            let mut weight = self.inverse(1 << self.layers);
            for sums in poly.chunks_mut(degree) {
                for (sum, &term) in sums.iter_mut().zip(remainder) {
                    *sum = (*sum + self.mul(term, weight)) % self.q;
                }
                weight = self.mul(weight, step);
            }
        }
        poly
    }

    /// The product of two transforms.
    pub fn pointwise(&self, a: &[u32], b: &[u32]) -> Vec<u32> {
        let degree = self.remainder_degree();
        let mut product = vec![0; self.n];
        for (start, root) in (0..).step_by(degree).zip(self.roots()) {
            for (i, j) in (0..degree).flat_map(|i| (0..degree).map(move |j| (i, j))) {
                let wrap = if i + j < degree { 1 } else { root };
                let sum = &mut product[start + (i + j) % degree];
                *sum = (*sum + self.mul(self.mul(a[start + i], b[start + j]), wrap)) % self.q;
            }
        }
        product
    }

    fn remainder_degree(&self) -> usize {
        self.n >> self.layers
    }

    fn roots(&self) -> impl Iterator<Item = u32> {
        let reversed = |i: u32| i.reverse_bits() >> (u32::BITS - self.layers);
        (0..1 << self.layers).map(move |i| self.pow(self.zeta, 2 * reversed(i) + 1))
    }

    fn inverse(&self, x: u32) -> u32 {
        self.pow(x, self.q - 2)
    }

    fn pow(&self, base: u32, exponent: u32) -> u32 {
        (0..u32::BITS).rev().fold(1, |power, bit| {
            let factor = if exponent >> bit & 1 == 1 { base } else { 1 };
            self.mul(self.mul(power, power), factor)
        })
    }
}

impl fmt::Display for Ring {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name)
    }
}
