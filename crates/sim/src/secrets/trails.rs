//! The ways by which secrets have travelled, as a tree whose roots are the secrets themselves.

/// Past this size, trails stop growing.
const MAX_STEPS: usize = 1 << 20;

pub(super) type TrailId = u32;

#[derive(Clone, Debug)]
struct Step {
    /// The instruction, or for a root the index of its secret.
    address: u32,
    parent: TrailId,
    length: u32,
    /// Where each further instruction has led.
    onwards: Vec<(u32, TrailId)>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Trails {
    secrets: Vec<String>,
    steps: Vec<Step>,
}

/// How a secret came to a place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trail {
    /// The secret's name.
    pub secret: String,
    /// The addresses of the instructions that passed it on, in order, with loops cut out.
    pub steps: Vec<u32>,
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
        let earlier = self
            .walk_back(trail)
            .find(|(_, step)| step.length > 0 && step.address == address);
        let earlier = earlier.map(|(id, _)| id);
        let next = earlier.unwrap_or_else(|| self.add(address, trail, self.length(trail) + 1));
        self.steps[trail as usize].onwards.push((address, next));
        next
    }

    pub(super) fn read(&self, trail: TrailId) -> Trail {
        let mut steps: Vec<_> = self
            .walk_back(trail)
            .map(|(_, step)| step.address)
            .collect();
        let secret = steps.pop().expect("a trail has a root");
        steps.reverse();
        Trail {
            secret: self.secrets[secret as usize].clone(),
            steps,
        }
    }

    fn add(&mut self, address: u32, parent: TrailId, length: u32) -> TrailId {
        self.steps.push(Step {
            address,
            parent,
            length,
            onwards: Vec::new(),
        });
        self.steps.len() as TrailId - 1
    }

    fn walk_back(&self, trail: TrailId) -> impl Iterator<Item = (TrailId, &Step)> {
        let at = |id: TrailId| (id, &self.steps[id as usize]);
        std::iter::successors(Some(at(trail)), move |(_, step)| {
            (step.length > 0).then(|| at(step.parent))
        })
    }
}
