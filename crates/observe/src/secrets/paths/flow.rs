//! Moves the marks of a set of paths as one instruction's description says.

use std::collections::BTreeMap;

use rutile_sim::{Effects, Location, Source, Steering};

use super::state::Mark;
use super::value::Value;
use crate::secrets::shadow::{REGISTER_CELLS, Shadow};
use crate::secrets::trails::{TrailId, Trails};

/// A result of the instruction under way.
#[derive(Clone, Copy)]
pub(super) struct Write {
    pub(super) to: Location,
    parts: u8,
    pub(super) mark: Mark,
    /// It may not happen, so it adds marks and removes none.
    pub(super) is_uncertain: bool,
}

impl Write {
    #[inline]
    pub(super) fn apply(&self, cell: &mut Mark) {
        if !self.is_uncertain {
            cell.secret &= !self.parts;
            cell.original &= !self.parts;
        }
        cell.absorb(self.mark);
    }
}

/// The first set of paths on which a secret steered an instruction.
pub(super) struct Steered {
    pub(super) location: Location,
    pub(super) call_stack: Vec<u32>,
    pub(super) trail: TrailId,
}

/// What the marks of all paths have in common.
pub(super) struct Tracker {
    /// Only its numbering of the registers is used.
    pub(super) cells: Shadow,
    pub(super) trails: Trails,
    pub(super) keeps_trails: bool,
    /// For each register, whether the secret with which it began was read.
    pub(super) read: [bool; REGISTER_CELLS],
    pub(super) leaks: BTreeMap<(u32, Steering), Steered>,
    pub(super) writes: Vec<Write>,
}

/// Takes the description of one instruction, and lists its results in the tracker.
pub(super) struct Flow<'a> {
    tracker: &'a mut Tracker,
    marks: &'a [Mark; REGISTER_CELLS],
    calls: &'a [Value],
    pc: u32,
    /// What it loads, which stands for any place in DMEM that the description names.
    loaded: Mark,
    /// An index of OTBN-PQ picks its operands. Their values are not followed, so it may pick any.
    picks_any: bool,
}

impl Tracker {
    #[inline(always)]
    pub(super) fn flow<'a>(
        &'a mut self,
        marks: &'a [Mark; REGISTER_CELLS],
        calls: &'a [Value],
        pc: u32,
        loaded: Mark,
    ) -> Flow<'a> {
        Flow {
            tracker: self,
            marks,
            calls,
            pc,
            loaded,
            picks_any: false,
        }
    }
}

impl Flow<'_> {
    #[inline(always)]
    fn read(&mut self, location: Location, reach: impl Fn(u8) -> u8) -> Mark {
        let (mark, cell) = match location {
            Location::Dmem { .. } => (self.loaded, None),
            _ => {
                let cell = self.tracker.cells.register_cell(location, self.calls.len());
                (self.marks[cell], Some(cell))
            }
        };
        if mark.secret == 0 {
            return Mark::default();
        }
        let secret = reach(mark.secret & location.parts());
        if let (Some(cell), 1..) = (cell, reach(mark.original & location.parts())) {
            self.tracker.read[cell] = true;
        }
        Mark::new(secret, mark.trail)
    }

    #[inline(always)]
    fn list(&mut self, to: Location, parts: u8, mut mark: Mark, is_uncertain: bool) {
        if self.tracker.keeps_trails && mark.secret != 0 {
            mark.trail = self.tracker.trails.extend(mark.trail, self.pc);
        }
        self.tracker.writes.push(Write {
            to,
            parts,
            mark,
            is_uncertain,
        });
    }

    #[cold]
    fn write_anywhere(&mut self, to: Location, from: &[Source]) {
        let picks = |location| match location {
            Location::Wdr(_) => (0..32).map(Location::Wdr).collect(),
            other => vec![other],
        };
        let mut mark = Mark::default();
        for location in from.iter().flat_map(|source| picks(source.location)) {
            mark.absorb(self.read(location, |secret| if secret == 0 { 0 } else { to.parts() }));
        }
        // It may also be one whose operands cancel out under the indices that the description took.
        if from.is_empty() && matches!(to, Location::Wdr(_)) {
            return self.write_anywhere(
                to,
                &[to.whole(), Location::Pq(rutile_isa::PqRegister::Q).whole()],
            );
        }
        for location in picks(to) {
            self.list(location, to.parts(), mark, true);
        }
    }

    #[cold]
    fn note_leak(&mut self, steering: Steering, location: Location, trail: TrailId) {
        let steered = || Steered {
            location,
            call_stack: self
                .calls
                .iter()
                .filter_map(|it| it.exact())
                .filter(|&it| it != super::OUTSIDE)
                .collect(),
            trail,
        };
        self.tracker
            .leaks
            .entry((self.pc, steering))
            .or_insert_with(steered);
    }
}

impl Effects for Flow<'_> {
    #[inline(always)]
    fn steer(&mut self, steering: Steering, location: Location, parts: u8) {
        self.picks_any |= matches!(location, Location::Pq(_));
        let mark = self.read(location, |secret| secret & parts);
        if mark.secret != 0 {
            self.note_leak(steering, location, mark.trail);
        }
    }

    #[inline(always)]
    fn write_parts(&mut self, to: Location, parts: u8, from: &[Source]) {
        if self.picks_any {
            return self.write_anywhere(to, from);
        }
        let mut mark = Mark::default();
        for source in from {
            mark.absorb(self.read(source.location, |secret| source.reach.of(secret) & parts));
        }
        self.list(to, parts, mark, false);
    }
}
