//! A run's random values, for a test bench that gives the same ones to the RTL.

use crate::devices::random::{Purpose, Rnd, Stream, Urnd};
use crate::{Config, Randomness, Simulator, Wide};

/// The mask on every word of KMAC's output in OpenTitan's simulator.
pub(crate) const UPSTREAM_MASK: u64 = 0xdead_beef_dead_beef;

/// The streams that a [`Simulator`] with the same [`Randomness`] draws from.
pub struct Entropy {
    randomness: Randomness,
    urnd: Urnd,
    masks: Stream,
}

impl Entropy {
    /// The streams, from the start of a run.
    pub fn new(randomness: Randomness) -> Self {
        let seed = match randomness {
            Randomness::Seeded(seed) => seed,
            Randomness::Upstream => 0,
        };
        Self {
            randomness,
            urnd: Urnd::new(randomness),
            masks: Stream::new(seed, Purpose::KmacMasks),
        }
    }

    /// URND in a cycle. It is quick only if cycles never go back.
    pub fn urnd(&mut self, cycle: u64) -> Wide {
        self.urnd.block(cycle).urnd()
    }

    /// What a read of RND gets if it finishes in `cycle`.
    pub fn rnd(&self, cycle: u64, first_request: u64) -> Wide {
        Rnd::value(cycle, first_request, self.randomness)
    }

    /// The second share of KMAC's next word of output.
    pub fn kmac_mask(&mut self) -> u64 {
        match self.randomness {
            Randomness::Seeded(_) => self.masks.next(),
            Randomness::Upstream => UPSTREAM_MASK,
        }
    }
}

impl Simulator {
    /// The settings of the run.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// The accumulator, for a caller that asks after every instruction. Unlike [`acc`](Self::acc),
    /// it works out a random value only once.
    pub fn settled_acc(&mut self) -> Wide {
        self.read_acc()
    }
}
