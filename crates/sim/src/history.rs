//! Running backwards. A run depends on nothing but its state, so the past is a snapshot and a replay.

use std::ops::ControlFlow;

use crate::{Observer, Retired, Simulator, Stop};

const CYCLES_BETWEEN_SNAPSHOTS: u64 = 250_000;
/// At this many, every other one goes.
const MAX_SNAPSHOTS: usize = 512;

#[derive(Debug)]
struct Snapshot {
    simulator: Simulator,
    /// It cannot be had by replaying the one before.
    edited: bool,
}

/// A simulator that can go back to any earlier instruction. Its position is its instruction count.
#[derive(Debug)]
pub struct History {
    present: Simulator,
    /// In order, and none after the present.
    snapshots: Vec<Snapshot>,
}

/// Stops at a position.
struct Until(u64);

impl Observer for Until {
    fn after(&mut self, simulator: &Simulator, _: Retired<'_>) -> ControlFlow<()> {
        match simulator.instructions() < self.0 {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        }
    }
}

impl History {
    /// A history that starts here.
    pub fn new(simulator: Simulator) -> Self {
        let first = Snapshot {
            simulator: simulator.clone(),
            edited: true,
        };
        Self {
            present: simulator,
            snapshots: vec![first],
        }
    }

    /// The simulator as it is now.
    pub fn present(&self) -> &Simulator {
        &self.present
    }

    /// The position at which it starts.
    pub fn first_position(&self) -> u64 {
        self.snapshots[0].simulator.instructions()
    }

    /// Changes the present. Going back past this point undoes the change.
    pub fn edit<T>(&mut self, change: impl FnOnce(&mut Simulator) -> T) -> T {
        let result = change(&mut self.present);
        let position = self.present.instructions();
        self.snapshots
            .pop_if(|last| last.simulator.instructions() == position);
        self.snapshot(true);
        result
    }

    /// As [`Simulator::run_observed`].
    pub fn run(&mut self, max_cycles: u64, observer: &mut impl Observer) -> Stop {
        let deadline = self.present.elapsed().saturating_add(max_cycles);
        loop {
            let slice = CYCLES_BETWEEN_SNAPSHOTS.min(deadline - self.present.elapsed());
            let stop = self.present.run_observed(slice, observer);
            let last = self.snapshots.last().map_or(0, |it| it.simulator.elapsed());
            if self.present.elapsed() - last >= CYCLES_BETWEEN_SNAPSHOTS {
                self.snapshot(false);
            }
            if stop != Stop::CycleLimit || self.present.elapsed() >= deadline {
                return stop;
            }
        }
    }

    /// Goes back to a position, or to the first if it is earlier.
    pub fn go_back_to(&mut self, position: u64) {
        let position = position.max(self.first_position());
        self.snapshots
            .retain(|it| it.simulator.instructions() <= position);
        self.present = self.snapshots[self.snapshots.len() - 1].simulator.clone();
        while self.present.instructions() < position && self.present.ended().is_none() {
            self.present.run_observed(u64::MAX, &mut Until(position));
        }
        // A load of unwritten memory and the instruction that it cancels are one step.
        if self.present.instructions() > position {
            self.go_back_to(position - 1);
        }
    }

    /// Replays the past to an observer, a stretch at a time from the latest. After each, `found` may
    /// name a position to go back to; if it never does, this goes to the first.
    pub fn search_back<O: Observer>(
        &mut self,
        observer: &mut O,
        mut found: impl FnMut(&mut O) -> Option<u64>,
    ) {
        let mut end = self.present.instructions();
        let position = self.snapshots.iter().rev().find_map(|snapshot| {
            let mut replay = snapshot.simulator.clone();
            while replay.instructions() < end && replay.ended().is_none() {
                replay.run_observed(u64::MAX, &mut (&mut *observer, Until(end)));
            }
            end = snapshot.simulator.instructions();
            found(observer)
        });
        self.go_back_to(position.unwrap_or(0));
    }

    fn snapshot(&mut self, edited: bool) {
        if self.snapshots.len() >= MAX_SNAPSHOTS {
            let mut keep = false;
            self.snapshots.retain(|snapshot| {
                keep = !keep;
                keep || snapshot.edited
            });
        }
        self.snapshots.push(Snapshot {
            simulator: self.present.clone(),
            edited,
        });
    }
}
