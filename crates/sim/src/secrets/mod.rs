//! The secret-flow checker. It marks each word that depends on a secret as a program runs, and
//! notes where one steers an instruction.

mod shadow;
mod trails;

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use rutile_isa::{Declassified, Instruction, Wsr};

use self::shadow::{Shadow, Spot};
pub use self::trails::Trail;
use self::trails::{TrailId, Trails};
use crate::{Effects, Image, Location, Observer, Retired, Simulator, Source, Steering};

/// The most results that one instruction may have.
const MAX_WRITES: usize = 32;

/// An instruction that a secret has steered.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Leak {
    /// The instruction's address.
    pub pc: u32,
    /// What the secret decided.
    pub steering: Steering,
    /// Where the secret was.
    pub location: Location,
    /// How often it happened. The other fields describe the first time.
    pub times: u64,
    /// The call stack, the oldest entry first.
    pub call_stack: Vec<u32>,
    /// How the secret got there.
    pub trail: Trail,
}

/// A range of DMEM that depends on a secret.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Residue {
    /// Its addresses.
    pub range: Range<u32>,
    /// How the secret got to its first word.
    pub trail: Trail,
}

/// How a `.declassify` directive was used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Uses {
    /// How often the program passed it.
    pub passed: u64,
    /// How often it made a secret public.
    pub effective: u64,
}

#[derive(Clone, Copy, Debug, Default)]
struct Write {
    spot: Spot,
    /// It goes to x1, whose place is known only after the instruction's pop.
    pushed: bool,
    parts: u8,
    secret: u8,
    trail: TrailId,
}

/// The observer. Without `TRAILS` it is faster, finds the same, and cannot say how a secret travelled.
#[derive(Clone, Debug)]
pub struct SecretFlow<const TRAILS: bool> {
    image: Arc<Image>,
    shadow: Shadow,
    trails: Trails,
    /// The results of the instruction that is under way.
    writes: [Write; MAX_WRITES],
    write_count: usize,
    leaks: BTreeMap<(u32, Steering), Leak>,
    /// For each word of IMEM.
    executed: Vec<bool>,
    declassifies: Vec<bool>,
    uses: Vec<Uses>,
}

impl<const TRAILS: bool> SecretFlow<TRAILS> {
    /// A checker for which only the sideloaded key is secret.
    pub fn new(simulator: &Simulator) -> Self {
        let (image, words) = (simulator.image(), simulator.image().program().imem.len());
        let directives = &image.program().declassifications;
        let mut flow = Self {
            image: image.clone(),
            shadow: Shadow::new(simulator.dmem().size()),
            trails: Trails::default(),
            writes: [Write::default(); MAX_WRITES],
            write_count: 0,
            leaks: BTreeMap::new(),
            executed: vec![false; words],
            declassifies: vec![false; words],
            uses: vec![Uses::default(); directives.len()],
        };
        for directive in directives {
            if let Some(declassifies) = flow.declassifies.get_mut(directive.address as usize / 4) {
                *declassifies = true;
            }
        }
        flow.trails.root("a secret");
        for key in [
            Wsr::KeyLow(0),
            Wsr::KeyHigh(0),
            Wsr::KeyLow(1),
            Wsr::KeyHigh(1),
        ] {
            flow.add_secret(simulator, "the sideloaded key", Location::Wsr(key));
        }
        flow
    }

    /// Makes a register secret, or every word that a range of DMEM touches.
    pub fn add_secret(&mut self, simulator: &Simulator, name: &str, location: Location) {
        let trail = self.trails.root(name);
        let pieces = match location {
            Location::Dmem { address, bytes } => {
                words(address & !3..address.saturating_add(bytes)).collect()
            }
            register => vec![register],
        };
        for piece in pieces {
            let spot = self.shadow.spot(piece, simulator.call_stack().len());
            self.shadow.mark(spot, piece.parts(), u8::MAX);
            self.shadow.set_trail(spot, piece.parts(), trail);
        }
    }

    /// The leaks so far, in order of address.
    pub fn leaks(&self) -> impl Iterator<Item = &Leak> {
        self.leaks.values()
    }

    /// For each word of IMEM, whether it has run.
    pub fn executed(&self) -> &[bool] {
        &self.executed
    }

    /// For each of the program's declassifications, how it was used.
    pub fn uses(&self) -> &[Uses] {
        &self.uses
    }

    /// The secrets that are in DMEM now, outside the ranges that may hold one.
    pub fn residue(&mut self, allowed: &[Range<u32>]) -> Vec<Residue> {
        let mut residue = Vec::<Residue>::new();
        for address in (0..self.image.machine().memories.dmem_bytes).step_by(4) {
            let spot = self.shadow.spot(Location::Dmem { address, bytes: 4 }, 0);
            let is_allowed = |range: &Range<u32>| range.start < address + 4 && address < range.end;
            if self.shadow.secret_parts(spot) & 1 == 0 || allowed.iter().any(is_allowed) {
                continue;
            }
            match residue.last_mut() {
                Some(last) if last.range.end == address => last.range.end += 4,
                _ => residue.push(Residue {
                    range: address..address + 4,
                    trail: self.trail(spot, 1),
                }),
            }
        }
        residue
    }

    fn trail(&self, spot: Spot, parts: u8) -> Trail {
        self.trails.read(if TRAILS {
            self.shadow.trail(spot, parts)
        } else {
            0
        })
    }

    #[inline(never)]
    fn declassify(&mut self, simulator: &Simulator) {
        let directives = simulator
            .image()
            .program()
            .declassifications
            .iter()
            .enumerate();
        for (index, directive) in directives.filter(|(_, it)| it.address == simulator.pc()) {
            let mut effective = false;
            let mut publish = |location: Location| {
                let spot = self.shadow.spot(location, simulator.call_stack().len());
                effective |= self.shadow.secret_parts(spot) & location.parts() != 0;
                self.shadow.mark(spot, location.parts(), 0);
            };
            for target in &directive.targets {
                match *target {
                    Declassified::Gpr(register) => publish(Location::Gpr(register)),
                    Declassified::Wdr(register) => publish(Location::Wdr(register)),
                    Declassified::FlagGroup(group) => publish(Location::flag_group(group)),
                    // A word that it covers in part stays secret.
                    Declassified::Dmem {
                        base,
                        offset,
                        bytes,
                    } => {
                        let size = simulator.dmem().size();
                        let start = simulator.gpr(base).wrapping_add_signed(offset).min(size);
                        let end = start.saturating_add(bytes).min(size);
                        words(start.next_multiple_of(4)..end & !3).for_each(&mut publish);
                    }
                }
            }
            self.uses[index].passed += 1;
            self.uses[index].effective += u64::from(effective);
        }
    }

    #[cold]
    fn note_leak(
        &mut self,
        simulator: &Simulator,
        steering: Steering,
        location: Location,
        parts: u8,
    ) {
        let pc = simulator.pc();
        if let Some(leak) = self.leaks.get_mut(&(pc, steering)) {
            leak.times += 1;
            return;
        }
        let call_stack = simulator.call_stack().to_vec();
        let spot = self.shadow.spot(location, call_stack.len());
        let trail = self.trail(spot, parts);
        self.leaks.insert(
            (pc, steering),
            Leak {
                pc,
                steering,
                location,
                times: 1,
                call_stack,
                trail,
            },
        );
    }
}

fn words(range: Range<u32>) -> impl Iterator<Item = Location> {
    range
        .step_by(4)
        .map(|address| Location::Dmem { address, bytes: 4 })
}

/// The checker during one instruction.
struct Step<'a, const TRAILS: bool> {
    flow: &'a mut SecretFlow<TRAILS>,
    simulator: &'a Simulator,
    depth: usize,
}

impl<const TRAILS: bool> Step<'_, TRAILS> {
    #[inline(always)]
    fn secret_parts(&mut self, location: Location) -> u8 {
        let spot = self.flow.shadow.spot(location, self.depth);
        self.flow.shadow.secret_parts(spot) & location.parts()
    }

    /// The shortest way by which a secret reaches these parts of a result.
    #[inline(always)]
    fn shortest_trail(&mut self, parts: u8, from: &[Source]) -> TrailId {
        let SecretFlow { shadow, trails, .. } = self.flow;
        let (mut shortest, mut length) = (0, u32::MAX);
        for source in from {
            let spot = shadow.spot(source.location, self.depth);
            let secret = shadow.secret_parts(spot) & source.parts_behind(parts);
            if secret != 0 {
                let trail = shadow.trail(spot, secret);
                if trails.length(trail) < length {
                    (shortest, length) = (trail, trails.length(trail));
                }
            }
        }
        trails.extend(shortest, self.simulator.pc())
    }
}

impl<const TRAILS: bool> Effects for Step<'_, TRAILS> {
    #[inline(always)]
    fn steer(&mut self, steering: Steering, location: Location, parts: u8) {
        let secret = self.secret_parts(location) & parts;
        if secret != 0 {
            self.flow
                .note_leak(self.simulator, steering, location, secret);
        }
    }

    #[inline(always)]
    fn write_parts(&mut self, to: Location, parts: u8, from: &[Source]) {
        let mut secret = 0;
        for source in from {
            secret |= source.reach.of(self.secret_parts(source.location));
        }
        secret &= parts;
        let trail = if TRAILS && secret != 0 {
            self.shortest_trail(secret, from)
        } else {
            0
        };
        let flow = &mut *self.flow;
        flow.writes[flow.write_count] = Write {
            spot: flow.shadow.spot(to, self.depth),
            pushed: to == Location::Gpr(1),
            parts,
            secret,
            trail,
        };
        flow.write_count += 1;
    }
}

impl<const TRAILS: bool> Observer for SecretFlow<TRAILS> {
    #[inline(always)]
    fn before(&mut self, simulator: &Simulator, instruction: &Instruction) {
        let word = simulator.pc() as usize / 4;
        self.executed[word] = true;
        if self.declassifies[word] {
            self.declassify(simulator);
        }
        self.write_count = 0;
        let depth = simulator.call_stack().len();
        simulator.describe(
            instruction,
            &mut Step {
                flow: self,
                simulator,
                depth,
            },
        );
    }

    #[inline(always)]
    fn after(&mut self, simulator: &Simulator, _: Retired<'_>) -> ControlFlow<()> {
        for write in &self.writes[..self.write_count] {
            let spot = match write.pushed {
                true => self
                    .shadow
                    .spot(Location::Gpr(1), simulator.call_stack().len()),
                false => write.spot,
            };
            self.shadow.mark(spot, write.parts, write.secret);
            if TRAILS {
                self.shadow.set_trail(spot, write.secret, write.trail);
            }
        }
        ControlFlow::Continue(())
    }
}
