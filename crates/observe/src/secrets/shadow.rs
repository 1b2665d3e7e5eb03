//! Which parts of the machine's state are secret.

use rutile_isa::{Csr, Machine, PqRegister, Wsr};
use rutile_sim::{Internal, Location, Wide};

use super::trails::TrailId;

// Each location has a cell. The busy registers come first, then others as they appear, then DMEM's lines.
const WDRS: usize = 32;
const FLAGS: usize = WDRS + 32;
const MOD: usize = FLAGS + 2;
const ACC: usize = MOD + 1;
pub(super) const SPONGE: usize = ACC + 1;
const KMAC_STATUS: usize = SPONGE + 1;
const KMAC_DATA: usize = KMAC_STATUS + 1;
const URND: usize = KMAC_DATA + 2;
const PQ: usize = URND + 1;
const STACK: usize = PQ + PqRegister::ALL.len();
/// For what lies outside the machine. An instruction that uses it faults.
const NOWHERE: usize = STACK + Machine::CALL_STACK_DEPTH;
const OTHERS: usize = NOWHERE + 1;
/// With room for every special register of any machine.
pub(super) const REGISTER_CELLS: usize = OTHERS + 40;
const LINES: usize = REGISTER_CELLS;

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
            Location::Wsr(Wsr::Mod) => (MOD, 0),
            Location::Wsr(Wsr::Acc) => (ACC, 0),
            Location::Internal(Internal::Sponge) => (SPONGE, 0),
            Location::Csr(Csr::KmacStatus) => (KMAC_STATUS, 0),
            Location::Wsr(Wsr::KmacData(share)) => (KMAC_DATA + usize::from(share) % 2, 0),
            Location::Wsr(Wsr::Urnd) => (URND, 0),
            Location::Pq(register) => (PQ + register as usize, 0),
            _ => (self.other_cell(location), 0),
        };
        Spot {
            cell: cell as u32,
            first,
        }
    }

    #[inline(never)]
    fn other_cell(&mut self, location: Location) -> usize {
        let known = self.others.iter().position(|&other| other == location);
        let cell = OTHERS
            + known.unwrap_or_else(|| {
                self.others.push(location);
                self.others.len() - 1
            });
        assert!(cell < REGISTER_CELLS, "there is no cell for {location:?}");
        cell
    }

    /// A number below [`REGISTER_CELLS`] for anything but DMEM.
    #[inline(always)]
    pub(super) fn register_cell(&mut self, register: Location, depth: usize) -> usize {
        self.spot(register, depth).cell as usize
    }

    /// The secret parts of each register, by its number, and the trail of the lowest.
    pub(super) fn registers(&self) -> impl Iterator<Item = (u8, TrailId)> {
        (0..REGISTER_CELLS as u32).map(|cell| {
            let spot = Spot { cell, first: 0 };
            let secret = self.secret_parts(spot);
            (secret, self.trail(spot, secret))
        })
    }

    /// The address and the trail of each secret word of DMEM.
    pub(super) fn secret_words(&self) -> impl Iterator<Item = (u32, TrailId)> {
        let is_secret = |word: &usize| self.secret_parts[LINES + word / 8] >> (word % 8) & 1 != 0;
        let words = (0..8 * self.lines).filter(is_secret);
        words.map(|word| (4 * word as u32, self.trails[LINES + word / 8][word % 8]))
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
    #[inline(always)]
    pub(super) fn trail(&self, spot: Spot, parts: u8) -> TrailId {
        self.trails[spot.cell as usize][(parts << spot.first).trailing_zeros() as usize % 8]
    }

    #[inline(always)]
    pub(super) fn set_trail(&mut self, spot: Spot, parts: u8, trail: TrailId) {
        let (trails, mut parts) = (&mut self.trails[spot.cell as usize], parts << spot.first);
        if parts == u8::MAX {
            return trails.fill(trail);
        }
        while parts != 0 {
            trails[parts.trailing_zeros() as usize] = trail;
            parts &= parts - 1;
        }
    }
}
