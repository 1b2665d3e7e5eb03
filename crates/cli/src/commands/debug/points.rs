//! Breakpoints and watchpoints, and the observer that stops at them.

use std::ops::ControlFlow;

use rutile_isa::Instruction;
use rutile_sim::{Effects, Location, Observer, Retired, Simulator, Source, Steering};

use super::show;

pub enum Trigger {
    /// Control comes to one of these addresses.
    Arrival(Vec<u32>),
    /// An instruction changes this place.
    Change(Location),
    /// An instruction reads this place.
    Read(Location),
}

pub struct Point {
    pub number: usize,
    /// Its place, as it was typed.
    pub text: String,
    pub trigger: Trigger,
}

impl Point {
    pub fn title(&self) -> String {
        let kind = match self.trigger {
            Trigger::Arrival(_) => "breakpoint",
            Trigger::Change(_) => "watchpoint",
            Trigger::Read(_) => "read watchpoint",
        };
        format!("{kind} {}, {}", self.number, self.text)
    }
}

/// Where a run stops if no point does.
#[derive(Clone, Copy)]
pub enum Goal<'a> {
    End,
    /// At this instruction count.
    Position(u64),
    /// After a return that leaves fewer entries than these on the call stack.
    Return(usize),
    Address(&'a [u32]),
}

/// A point that was met.
pub struct Hit {
    pub report: String,
    /// The instruction count at a breakpoint, or before the instruction that met a watchpoint.
    pub position: u64,
}

pub struct Watcher<'a> {
    points: &'a [Point],
    goal: Goal<'a>,
    watches: bool,
    /// The watchpoints that the instruction under way touches, each with the part touched and its value.
    touched: Vec<(&'a Point, Location, Option<Vec<u8>>)>,
    pub hits: Vec<Hit>,
}

impl<'a> Watcher<'a> {
    pub fn new(points: &'a [Point], goal: Goal<'a>) -> Self {
        let watches = points
            .iter()
            .any(|point| !matches!(point.trigger, Trigger::Arrival(_)));
        Self {
            points,
            goal,
            watches,
            touched: Vec::new(),
            hits: Vec::new(),
        }
    }

    fn touch(&mut self, location: Location, is_write: bool) {
        for point in self.points {
            let shared = match point.trigger {
                Trigger::Change(watched) if is_write => overlap(watched, location),
                Trigger::Read(watched) if !is_write => overlap(watched, location),
                _ => None,
            };
            if let Some(shared) =
                shared.filter(|_| self.touched.iter().all(|it| it.0.number != point.number))
            {
                self.touched.push((point, shared, None));
            }
        }
    }
}

fn overlap(a: Location, b: Location) -> Option<Location> {
    let range = |location| match location {
        Location::Dmem { address, bytes } => Some((address, address.saturating_add(bytes))),
        _ => None,
    };
    let Some((a, b)) = range(a).zip(range(b)) else {
        return (a == b).then_some(a);
    };
    let (address, end) = (a.0.max(b.0), a.1.min(b.1));
    (address < end).then(|| Location::Dmem {
        address,
        bytes: end - address,
    })
}

impl Effects for Watcher<'_> {
    fn steer(&mut self, _: Steering, location: Location, _: u8) {
        self.touch(location, false);
    }

    fn write_parts(&mut self, to: Location, parts: u8, from: &[Source]) {
        self.touch(to, true);
        for source in from
            .iter()
            .filter(|it| it.reach.of(it.location.parts()) & parts != 0)
        {
            self.touch(source.location, false);
        }
    }
}

impl Observer for Watcher<'_> {
    fn before(&mut self, simulator: &Simulator, instruction: &Instruction) {
        if self.watches {
            self.touched.clear();
            simulator.describe(instruction, self);
            for (_, location, old) in &mut self.touched {
                *old = simulator.read(*location);
            }
        }
    }

    fn after(&mut self, simulator: &Simulator, retired: Retired<'_>) -> ControlFlow<()> {
        let (position, known) = (simulator.instructions(), self.hits.len());
        for (point, location, old) in self.touched.drain(..) {
            let new = simulator.read(location);
            let is_read = matches!(point.trigger, Trigger::Read(_));
            if is_read || new != old || new.is_none() {
                let (image, value) = (simulator.image(), |bytes: Option<Vec<u8>>| {
                    show::value(location, bytes.as_deref())
                });
                let mut report = format!(
                    "{}: {}",
                    point.title(),
                    show::instruction(image, retired.pc)
                );
                let name = image.name_of(location);
                report += &match is_read {
                    true => format!("\n  {name} was {}", value(old)),
                    false => format!("\n  {name} was {}\n  {name} is  {}", value(old), value(new)),
                };
                self.hits.push(Hit {
                    report,
                    position: position - 1,
                });
            }
        }
        // An `ecall` stays where it is, but does not arrive there again.
        let pc = Some(simulator.pc()).filter(|_| retired.instruction.op != rutile_isa::Op::Ecall);
        let is_at = |addresses: &[u32]| pc.is_some_and(|pc| addresses.contains(&pc));
        for point in self.points {
            if matches!(&point.trigger, Trigger::Arrival(addresses) if is_at(addresses)) {
                self.hits.push(Hit {
                    report: point.title(),
                    position,
                });
            }
        }
        let arrived = match self.goal {
            Goal::End => false,
            Goal::Position(goal) => position >= goal,
            Goal::Return(depth) => {
                retired.instruction.op.is_jump() && simulator.call_stack().len() < depth
            }
            Goal::Address(addresses) => is_at(addresses),
        };
        if arrived || self.hits.len() > known {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }
}
