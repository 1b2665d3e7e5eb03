//! The buffers of DMEM, within which a pointer that cannot be bounded is taken to stay.

use std::ops::Range;

use rutile_isa::{Memory, Program};

/// The addresses at which buffers begin, in order, and the end of DMEM. A symbol within one that has
/// a size does not part it.
pub(super) struct Buffers(Vec<u32>);

impl Buffers {
    pub(super) fn of(program: &Program, dmem_bytes: u32) -> Self {
        let symbols = program
            .symbols
            .iter()
            .filter(|it| it.memory == Memory::Dmem);
        let mut extents: Vec<_> = symbols
            .map(|it| (it.address, it.address.saturating_add(it.size)))
            .collect();
        extents.sort_unstable();
        let (mut borders, mut covered) = (vec![0], 0);
        for (start, end) in extents {
            if start >= covered {
                borders.extend([covered, start]);
            }
            covered = covered.max(end);
        }
        borders.push(covered);
        borders.retain(|&border| border < dmem_bytes);
        borders.push(dmem_bytes);
        borders.dedup();
        Self(borders)
    }

    pub(super) fn around(&self, address: u32) -> Option<Range<u32>> {
        let next = self.0.partition_point(|&border| border <= address);
        Some(self.0[next - 1]..*self.0.get(next)?)
    }
}
