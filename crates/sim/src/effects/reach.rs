//! Which parts of a result each part of an operand can change.

use crate::Location;

/// For each of the eight parts of a source, the parts of the result that it can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reach(u64);

const EACH_BYTE: u64 = u64::MAX / 0xff;

impl Reach {
    /// Every part can change every part.
    pub const ALL: Self = Self(u64::MAX);
    /// Each part changes only the one in the same position.
    pub const SAME: Self = Self(0x8040_2010_0804_0201);
    /// Each part changes its own and, through a carry, those above.
    pub const UPWARDS: Self = Self(0x80c0_e0f0_f8fc_feff);

    /// From the mask of parts that each part can change.
    #[inline(always)]
    pub fn from_fn(reached: impl Fn(i32) -> u8) -> Self {
        Self(u64::from_le_bytes(std::array::from_fn(|part| {
            reached(part as i32)
        })))
    }

    /// Each lane of so many bits changes only the lane in the same position.
    #[inline(always)]
    pub fn lanes(bits: u8) -> Self {
        let words = (i32::from(bits) / 32).max(1);
        Self::from_fn(|word| (((1 << words) - 1) << (word & -words)) as u8)
    }

    /// The same, if only these parts of the source are read.
    #[inline(always)]
    pub const fn only(self, parts: u8) -> Self {
        Self(self.0 & fill_nonzero_bytes((parts as u64 * EACH_BYTE) & Self::SAME.0))
    }

    /// The same, if only these parts of the result come from this source.
    #[inline(always)]
    pub const fn onto(self, parts: u8) -> Self {
        Self(self.0 & (parts as u64 * EACH_BYTE))
    }

    /// The same, if the source is first shifted left by `bits`, or right if they are negative.
    #[inline(always)]
    pub fn after_shift(self, bits: i32) -> Self {
        let by_words = |words: i32| match words {
            0.. => self.0.unbounded_shr(8 * words.unsigned_abs()),
            _ => self.0.unbounded_shl(8 * words.unsigned_abs()),
        };
        Self(by_words(bits >> 5) | by_words((bits + 31) >> 5))
    }

    /// The parts of the result that these parts of the source can change.
    #[inline(always)]
    pub const fn of(self, parts: u8) -> u8 {
        or_of_bytes(self.only(parts).0)
    }

    /// The parts of the source that can change anything.
    #[inline(always)]
    const fn used_parts(self) -> u8 {
        or_of_bytes(fill_nonzero_bytes(self.0) & Self::SAME.0)
    }
}

#[inline(always)]
const fn fill_nonzero_bytes(bytes: u64) -> u64 {
    const LOW_BITS: u64 = 0x7f * EACH_BYTE;
    let carried = ((bytes & LOW_BITS) + LOW_BITS) | bytes;
    (carried >> 7 & EACH_BYTE) * 0xff
}

#[inline(always)]
const fn or_of_bytes(bytes: u64) -> u8 {
    let bytes = bytes | bytes >> 32;
    let bytes = bytes | bytes >> 16;
    (bytes | bytes >> 8) as u8
}

/// An operand of a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Source {
    /// Where it is.
    pub location: Location,
    /// What its parts can change.
    pub reach: Reach,
}

impl Source {
    /// The parts of it on which these parts of the result depend.
    #[inline(always)]
    pub fn parts_behind(&self, result: u8) -> u8 {
        self.reach.onto(result).used_parts() & self.location.parts()
    }
}

impl Location {
    /// As a source with this reach.
    #[inline(always)]
    pub const fn through(self, reach: Reach) -> Source {
        Source {
            location: self,
            reach,
        }
    }

    /// As a source of which any bit can change any bit of the result.
    #[inline(always)]
    pub const fn whole(self) -> Source {
        self.through(Reach::ALL)
    }

    /// As a source whose words each change the same word of the result.
    #[inline(always)]
    pub const fn by_word(self) -> Source {
        self.through(Reach::SAME)
    }

    /// As a source of which only one part is read.
    #[inline(always)]
    pub const fn part(self, index: u8) -> Source {
        self.through(Reach(0xff << (8 * (index % 8))))
    }
}

#[cfg(test)]
mod tests {
    use super::{Location, Reach};

    proptest::proptest! {
        #[test]
        fn the_masks_follow_the_table(table: [u8; 8], sparse: [u8; 8], parts: u8) {
            let reached = |part: usize| table[part] & sparse[part];
            let reach = Reach::from_fn(|part| reached(part as usize));
            let (mut forwards, mut backwards) = (0, 0);
            for part in 0..8 {
                forwards |= reached(part) * (parts >> part & 1);
                backwards |= u8::from(reached(part) & parts != 0) << part;
            }
            assert_eq!(reach.of(parts), forwards);
            assert_eq!(Location::Wdr(0).through(reach).parts_behind(parts), backwards);
        }
    }
}
