//! The steps of Keccak that the lane and plane units compute (FIPS 202, section 3.2).

use std::array::from_fn;

/// The offsets of ρ by x and y. The counters have three bits; past 4 there is no rotation.
pub(super) const ROTATIONS: [[u8; 8]; 8] = {
    let mut table = [[0; 8]; 8];
    let (mut x, mut y, mut t) = (1, 0, 0);
    while t < 24 {
        table[x][y] = ((t + 1) * (t + 2) / 2 % 64) as u8;
        (x, y, t) = (y, (2 * x + 3 * y) % 5, t + 1);
    }
    table
};

/// From the parities of the columns to what θ adds to each.
#[inline(always)]
pub(super) fn parity(plane: [u64; 5]) -> [u64; 5] {
    from_fn(|x| plane[(x + 4) % 5] ^ plane[(x + 1) % 5].rotate_left(1))
}

#[inline(always)]
pub(super) fn chi(plane: [u64; 5]) -> [u64; 5] {
    from_fn(|x| plane[x] ^ !plane[(x + 1) % 5] & plane[(x + 2) % 5])
}
