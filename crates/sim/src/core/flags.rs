//! A flag group. Few results are ever tested, so M, L and Z are worked out only when read.

use crate::Wide;

pub(crate) const C: u32 = 1;
pub(crate) const M: u32 = 1 << 1;
pub(crate) const L: u32 = 1 << 2;
pub(crate) const Z: u32 = 1 << 3;

#[derive(Clone, Copy, Debug)]
pub(crate) struct FlagGroup {
    pub(crate) carry: bool,
    /// M, L and Z, unless they follow from `result`.
    explicit: Option<u8>,
    result: Wide,
}

impl FlagGroup {
    /// From C, M, L and Z in the low four bits.
    #[inline(always)]
    pub(crate) fn from_bits(bits: u32) -> Self {
        Self {
            carry: bits & C != 0,
            explicit: Some((bits & (M | L | Z)) as u8),
            result: Wide::ZERO,
        }
    }

    #[inline(always)]
    pub(crate) fn bits(&self) -> u32 {
        let others = match self.explicit {
            Some(bits) => bits.into(),
            None => {
                let [a, b, c, d] = self.result.limbs();
                (d >> 63) as u32 * M + (a & 1) as u32 * L + u32::from(a | b | c | d == 0) * Z
            }
        };
        u32::from(self.carry) | others
    }

    /// Makes M, L and Z describe `result`.
    #[inline(always)]
    pub(crate) fn describe(&mut self, result: Wide) {
        self.explicit = None;
        self.result = result;
    }

    /// The update of `bn.mulqacc.so`, which sees half of a result at a time.
    pub(crate) fn describe_half(&mut self, half: u128, upper: bool) {
        let (old, zero) = (self.bits(), u32::from(half == 0) * Z);
        *self = Self::from_bits(if upper {
            old & !(M | Z) | ((half >> 127) as u32 * M) | old & zero
        } else {
            old & !(L | Z) | ((half & 1) as u32 * L) | zero
        });
    }
}
