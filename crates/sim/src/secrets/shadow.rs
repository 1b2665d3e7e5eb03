//! Which parts of the machine's state are secret.

use rutile_isa::Machine;

use super::trails::TrailId;
use crate::{Location, Wide};

// Each location has a cell. Those of DMEM's lines follow these, and then any others as they appear.
const WDRS: usize = 32;
const FLAGS: usize = WDRS + 32;
const STACK: usize = FLAGS + 2;
/// For what lies outside the machine. An instruction that uses it faults.
const NOWHERE: usize = STACK + Machine::CALL_STACK_DEPTH;
const LINES: usize = NOWHERE + 1;

/// Where a location's marks are: a cell, and the position in it of the location's first part.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Spot {
    cell: u32,
    first: u8,
}

#[derive(Clone, Debug)]
pub(super) struct Shadow {
    secret_parts: Vec<u8>,
    trails: Vec<[TrailId; 8]>,
    lines: usize,
    others: Vec<Location>,
}

impl Shadow {
    pub(super) fn new(dmem_bytes: u32) -> Self {
        let lines = (dmem_bytes / Wide::BYTES) as usize;
        Self {
            secret_parts: vec![0; LINES + lines],
            trails: vec![[0; 8]; LINES + lines],
            lines,
            others: Vec::new(),
        }
    }

    /// A register, word or line, while the call stack has `depth` entries.
    #[inline(always)]
    pub(super) fn spot(&mut self, location: Location, depth: usize) -> Spot {
        let (cell, first) = match location {
            Location::Gpr(1) => (depth.checked_sub(1).map_or(NOWHERE, |top| STACK + top), 0),
            Location::Gpr(register) => (usize::from(register) % 32, 0),
            Location::Wdr(register) => (WDRS + usize::from(register) % 32, 0),
            Location::Flags { group, .. } => (FLAGS + usize::from(group) % 2, 0),
            Location::Dmem { address, .. } => match (address / Wide::BYTES) as usize {
                line if line < self.lines => (LINES + line, (address / 4 % 8) as u8),
                _ => (NOWHERE, 0),
            },
            _ => (self.other_cell(location), 0),
        };
        Spot {
            cell: cell as u32,
            first,
        }
    }

    #[inline(always)]
    fn other_cell(&mut self, location: Location) -> usize {
        let known = self.others.iter().position(|&other| other == location);
        LINES + self.lines + known.unwrap_or_else(|| self.add_other(location))
    }

    #[cold]
    fn add_other(&mut self, location: Location) -> usize {
        self.others.push(location);
        self.secret_parts.push(0);
        self.trails.push([0; 8]);
        self.others.len() - 1
    }

    /// The secret parts from a spot on. The caller masks those past the end of its location.
    #[inline(always)]
    pub(super) fn secret_parts(&self, spot: Spot) -> u8 {
        self.secret_parts[spot.cell as usize] >> spot.first
    }

    /// Of the `written` parts, makes these secret and the others public.
    #[inline(always)]
    pub(super) fn mark(&mut self, spot: Spot, written: u8, secret: u8) {
        let cell = &mut self.secret_parts[spot.cell as usize];
        *cell = *cell & !(written << spot.first) | (secret & written) << spot.first;
    }

    /// The trail of the lowest of these parts.
    pub(super) fn trail(&self, spot: Spot, parts: u8) -> TrailId {
        self.trails[spot.cell as usize][(parts << spot.first).trailing_zeros() as usize % 8]
    }

    pub(super) fn set_trail(&mut self, spot: Spot, parts: u8, trail: TrailId) {
        for (part, old) in self.trails[spot.cell as usize].iter_mut().enumerate() {
            if parts << spot.first >> part & 1 != 0 {
                *old = trail;
            }
        }
    }
}
