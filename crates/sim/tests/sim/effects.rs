//! Holds the description of every instruction of every machine against what it really does.

use std::array::from_fn;
use std::sync::Arc;

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use rutile_isa::{Instruction, Kind, Machine, PqRegister, Program, Row, Wsr};
use rutile_sim::{Config, Effects, Image, Location, Simulator, Source, Steering, Stop, Wide};

const LINES: u32 = 4;
const TRIALS: usize = 12;

#[derive(Default)]
struct Description {
    steering: Vec<(Location, u8)>,
    writes: Vec<(Location, u8, Vec<Source>)>,
}

impl Effects for Description {
    fn steer(&mut self, _: Steering, location: Location, parts: u8) {
        self.steering.push((location, parts));
    }

    fn write_parts(&mut self, to: Location, parts: u8, from: &[Source]) {
        self.writes.push((to, parts, from.to_vec()));
    }
}

/// Some parts of a location as parts of `place`, in which a word of DMEM is a part of its line.
fn within(place: Location, location: Location, parts: u8) -> u8 {
    match location {
        Location::Dmem { address, bytes: 4 } if place == line(address / 32) => {
            (parts & 1) << (address / 4 % 8)
        }
        _ if place == location => parts & place.parts(),
        _ => 0,
    }
}

impl Description {
    fn steers(&self, place: Location, part: u8) -> bool {
        self.steering
            .iter()
            .any(|&(it, parts)| within(place, it, parts) & part != 0)
    }

    fn written(&self, place: Location) -> u8 {
        self.writes
            .iter()
            .fold(0, |all, (to, parts, _)| all | within(place, *to, *parts))
    }

    /// The parts of `place` that may differ afterwards if one part of `changed` differs before.
    fn reached(&self, changed: Location, part: u8, place: Location) -> u8 {
        let mut reached = within(place, changed, part) & !self.written(place);
        for (to, parts, from) in &self.writes {
            for source in from {
                for own in (0..8).filter(|own| within(changed, source.location, 1 << own) == part) {
                    reached |= within(place, *to, parts & source.reach.of(1 << own));
                }
            }
        }
        reached
    }
}

fn line(index: u32) -> Location {
    Location::Dmem {
        address: 32 * index,
        bytes: 32,
    }
}

fn places(machine: &Machine) -> Vec<Location> {
    let registers = (2..32).map(Location::Gpr).chain((0..32).map(Location::Wdr));
    let special = [Wsr::Mod, Wsr::Acc].map(Location::Wsr);
    let flags = [0, 1].map(Location::flag_group);
    let pq = machine.has_pq_registers().then_some(PqRegister::ALL);
    registers
        .chain(pq.into_iter().flatten().map(Location::Pq))
        .chain(special)
        .chain(flags)
        .chain((0..LINES).map(line))
        .collect()
}

fn differing_parts(place: Location, a: &Simulator, b: &Simulator) -> u8 {
    let [a, b] = [a, b].map(|simulator| simulator.peek(place).unwrap().0);
    match place {
        Location::Flags { .. } => (a[0] ^ b[0]) as u8,
        _ => (0..8)
            .map(|word| u8::from(a[word] != b[word]) << word)
            .sum(),
    }
}

fn set(simulator: &mut Simulator, place: Location, mut value: Wide) {
    if let Location::Pq(register) = place {
        value.0[0] &= u32::MAX >> 32u32.saturating_sub(register.bits());
    }
    let length = simulator.read(place).unwrap().len();
    simulator.write(place, &value.bytes()[..length]).unwrap();
}

/// An instruction of the row with few registers, so that operands often coincide.
fn draw_instruction(machine: &Machine, row: &Row, random: &mut TestRng) -> Option<Instruction> {
    let word = random.next_u32() & !row.pattern.mask | row.pattern.bits;
    let mut instruction = machine.decode(word)?;
    for field in row.fields() {
        let draw = random.next_u32() as usize;
        let value = match field.kind {
            Kind::Gpr => [0, 2, 3, 4][draw % 4],
            Kind::Wdr => draw as i32 & 3,
            Kind::Csr => machine.csrs[draw % machine.csrs.len()].number as i32,
            Kind::Wsr => machine.wsrs[draw % machine.wsrs.len()].number as i32,
            Kind::Listed(entries) => entries[draw % entries.len()].1,
            Kind::Target => 8,
            Kind::Signed { step } => step * (draw as i32 & 1),
            Kind::Unsigned { first, .. } if draw.is_multiple_of(4) => first,
            _ => continue,
        };
        instruction.set(field.slot, value);
    }
    Some(instruction)
}

fn draw_state(
    machine: &Machine,
    instruction: &Instruction,
    random: &mut TestRng,
) -> Option<Simulator> {
    let imem = vec![machine.encode(instruction).ok()?];
    let image = Image::new(
        machine,
        Arc::new(Program {
            imem,
            ..Program::default()
        }),
    )
    .unwrap();
    let mut simulator = Simulator::new(image, Config::default());
    for place in places(machine) {
        let value = match (place, random.next_u32() % 4) {
            (Location::Flags { .. }, _) => Wide::from(random.next_u64() % 16),
            // Small values make sound addresses and indices, and long runs of ones carry far.
            (Location::Gpr(_), 0..3) => Wide::from([0, 1, 4, 32][random.next_u32() as usize % 4]),
            (_, 0) => Wide([u32::MAX; 8]),
            _ => Wide(from_fn(|_| random.next_u32())),
        };
        set(&mut simulator, place, value);
    }
    Some(simulator)
}

fn stepped(simulator: &Simulator) -> Option<Simulator> {
    let mut after = simulator.clone();
    (!matches!(after.step(), Stop::Fault(_))).then_some(after)
}

/// Gives `None` if the instruction faults.
fn check(before: &Simulator, random: &mut TestRng) -> Option<()> {
    let (after, places) = (stepped(before)?, places(before.image().machine()));
    let text = before.image().disassemble(0).unwrap();
    let mut description = Description::default();
    before.describe(before.image().instruction(0).unwrap(), &mut description);
    for &place in &places {
        let unlisted = differing_parts(place, before, &after) & !description.written(place);
        assert_eq!(unlisted, 0, "`{text}` writes {place:?}");
    }
    let in_use = |place: &&Location| !matches!(place, Location::Gpr(5..) | Location::Wdr(12..));
    for &changed in places.iter().filter(in_use) {
        for index in (0..8).filter(|index| changed.parts() >> index & 1 != 0) {
            if description.steers(changed, 1 << index) {
                continue;
            }
            let (mut other, mut value) = (before.clone(), before.peek(changed).unwrap());
            match changed {
                Location::Flags { .. } => value.0[0] ^= 1 << index,
                _ => value.0[index] ^= random.next_u32() | 1,
            }
            set(&mut other, changed, value);
            let blame = || format!("`{text}` reads part {index} of {changed:?}");
            other.step();
            assert!(
                (other.pc(), other.elapsed(), other.loop_stack())
                    == (after.pc(), after.elapsed(), after.loop_stack()),
                "{} to steer",
                blame()
            );
            for &place in &places {
                let differing = differing_parts(place, &after, &other);
                assert!(
                    differing == 0
                        || differing & !description.reached(changed, 1 << index, place) == 0,
                    "{} for parts {differing:#010b} of {place:?}",
                    blame()
                );
            }
        }
    }
    Some(())
}

#[test]
fn instructions_use_nothing_that_their_description_leaves_out() {
    let mut random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let mut checked: Vec<Row> = Vec::new();
    for mut machine in Machine::all() {
        machine.memories.dmem_bytes = 32 * LINES;
        for row in &machine.instructions {
            let special = row
                .fields()
                .any(|field| matches!(field.kind, Kind::Csr | Kind::Wsr | Kind::Listed(_)));
            if checked.contains(row) && !special {
                continue;
            }
            let trials = if special { 6 * TRIALS } else { TRIALS };
            let trial = |_| {
                let instruction = draw_instruction(&machine, row, &mut random)?;
                check(
                    &draw_state(&machine, &instruction, &mut random)?,
                    &mut random,
                )
            };
            let sound = (0..100 * trials).filter_map(trial).take(trials).count();
            assert_eq!(
                sound, trials,
                "{} of {} hardly ever runs",
                row.mnemonic, machine.name
            );
            checked.push(*row);
        }
    }
}
