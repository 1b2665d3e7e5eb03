//! The ways by which secrets have travelled, as a tree whose roots are the secrets themselves.

use std::collections::HashSet;

/// Past this size, trails stop growing.
const MAX_STEPS: usize = 1 << 20;

/// So many findings have their whole trails. Later ones have only the ends, so that a report grows no
/// faster than the program.
const WHOLE_TRAILS: usize = 100;

pub(super) type TrailId = u32;

#[derive(Clone, Debug)]
struct Step {
    /// The instruction, or for a root the index of its secret.
    address: u32,
    parent: TrailId,
    length: u32,
    /// Where the trail was after [`Trail::AT_EACH_END`] steps, or this step if it is earlier.
    opening: TrailId,
    /// Where each further instruction has led.
    onwards: Vec<(u32, TrailId)>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Trails {
    secrets: Vec<String>,
    steps: Vec<Step>,
    /// The instructions that are on any trail.
    visited: HashSet<u32>,
}

/// How a secret came to a place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trail {
    /// The secret's name.
    pub secret: String,
    /// The addresses of the instructions that passed it on, in order, with loops cut out.
    pub steps: Vec<u32>,
    /// How many are left out after the first [`Self::AT_EACH_END`].
    pub omitted: usize,
}

impl Trail {
    /// The steps that are kept at each end of a trail that is shortened.
    pub const AT_EACH_END: usize = 8;
}

impl Trails {
    pub(super) fn root(&mut self, secret: &str) -> TrailId {
        self.secrets.push(secret.to_owned());
        self.add(self.secrets.len() as u32 - 1, 0, 0)
    }

    #[inline(always)]
    pub(super) fn length(&self, trail: TrailId) -> u32 {
        self.steps[trail as usize].length
    }

    /// The trail that goes on through an instruction. One that has been there is cut back to it.
    #[inline(always)]
    pub(super) fn extend(&mut self, trail: TrailId, address: u32) -> TrailId {
        let onwards = &self.steps[trail as usize].onwards;
        match onwards.iter().find(|known| known.0 == address) {
            Some(&(_, known)) => known,
            None => self.branch(trail, address),
        }
    }

    #[cold]
    fn branch(&mut self, trail: TrailId, address: u32) -> TrailId {
        if self.steps.len() >= MAX_STEPS {
            return trail;
        }
        let is_there = |(_, step): &(TrailId, &Step)| step.length > 0 && step.address == address;
        let earlier = match self.visited.insert(address) {
            true => None,
            false => self.walk_back(trail).find(is_there).map(|(id, _)| id),
        };
        let next = earlier.unwrap_or_else(|| self.add(address, trail, self.length(trail) + 1));
        self.steps[trail as usize].onwards.push((address, next));
        next
    }

    /// The trail of a finding that comes after so many others.
    pub(super) fn read(&self, trail: TrailId, earlier_findings: usize) -> Trail {
        let Step {
            length, opening, ..
        } = self.steps[trail as usize];
        let omitted = match earlier_findings {
            ..WHOLE_TRAILS => 0,
            _ => (length as usize).saturating_sub(2 * Trail::AT_EACH_END),
        };
        let ending = (length as usize - omitted).saturating_sub(Trail::AT_EACH_END);
        let backwards = self
            .walk_back(trail)
            .take(ending)
            .chain(self.walk_back(opening));
        let mut steps: Vec<_> = backwards.map(|(_, step)| step.address).collect();
        let secret = steps.pop().expect("a trail has a root");
        steps.reverse();
        Trail {
            secret: self.secrets[secret as usize].clone(),
            steps,
            omitted,
        }
    }

    fn add(&mut self, address: u32, parent: TrailId, length: u32) -> TrailId {
        let id = self.steps.len() as TrailId;
        self.steps.push(Step {
            address,
            parent,
            length,
            opening: match length as usize {
                ..=Trail::AT_EACH_END => id,
                _ => self.steps[parent as usize].opening,
            },
            onwards: Vec::new(),
        });
        id
    }

    fn walk_back(&self, trail: TrailId) -> impl Iterator<Item = (TrailId, &Step)> {
        let at = |id: TrailId| (id, &self.steps[id as usize]);
        std::iter::successors(Some(at(trail)), move |(_, step)| {
            (step.length > 0).then(|| at(step.parent))
        })
    }
}
