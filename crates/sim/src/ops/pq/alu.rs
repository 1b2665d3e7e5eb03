//! The PQ-ALU's arithmetic. Each operation makes one correction by q, whatever its operands.

/// q, and −1/q modulo 2^32.
#[derive(Clone, Copy)]
pub(super) struct Modulus {
    pub(super) q: u32,
    pub(super) q_dash: u32,
}

impl Modulus {
    /// The adder drops its carry, which is why q must be below 2^31.
    #[inline(always)]
    pub(super) fn add(self, a: u32, b: u32) -> u32 {
        let sum = a.wrapping_add(b);
        sum.checked_sub(self.q).unwrap_or(sum)
    }

    #[inline(always)]
    pub(super) fn sub(self, a: u32, b: u32) -> u32 {
        a.wrapping_sub(b)
            .wrapping_add(if a < b { self.q } else { 0 })
    }

    /// Montgomery's product, which is below q if either factor is.
    #[inline(always)]
    pub(super) fn mul(self, a: u32, b: u32) -> u32 {
        let product = u64::from(a) * u64::from(b);
        let multiple = u64::from((product as u32).wrapping_mul(self.q_dash)) * u64::from(self.q);
        self.add((product.wrapping_add(multiple) >> 32) as u32, 0)
    }

    /// An immediate as a residue.
    #[inline(always)]
    pub(super) fn lift(self, value: i32) -> u32 {
        (if value < 0 { self.q } else { 0 }).wrapping_add_signed(value)
    }
}
