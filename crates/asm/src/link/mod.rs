//! Linking: join the objects' symbols, drop what is unused, place the rest and fill in its holes.

mod collect;
mod describe;
mod layout;
mod paths;

use std::collections::HashMap;
use std::rc::Rc;

use rutile_isa::{Field, Kind, Memory, Program};

use crate::data::truncation;
use crate::diagnostic::{Fault, Result, Site};
use crate::expression::{Expression, Value};
use crate::instruction::field_bits;
use crate::pass::Pass;
use crate::section::{Fixup, Hole, PieceId, Position};
use crate::symbols::{Binding, SymbolId, redefined};

pub enum Linked {
    Done(Box<Program>),
    /// These branches must be made long first.
    Again(Vec<usize>),
}

impl Pass<'_> {
    /// Gives `None` after an error.
    pub fn link(&mut self, may_repeat: bool) -> Option<Linked> {
        let foreign = self.foreign_branches();
        if !foreign.is_empty() && may_repeat {
            return Some(Linked::Again(foreign));
        }
        let own_symbols = self.declare_layout_symbols();
        self.join_symbols();
        let layout = self.lay_out(&self.live_pieces(), own_symbols)?;
        let mut ways = self.find_ways();
        let too_short = self.fill_holes(may_repeat);
        if !too_short.is_empty() {
            return Some(Linked::Again(too_short));
        }
        self.check_assertions();
        if self.report.failed() {
            return None;
        }
        let mut program = self.images(&layout);
        self.check_loops(&program.imem);
        self.add_unlabelled_ways(&mut ways, &program.imem);
        self.describe(&mut program, ways);
        Some(Linked::Done(Box::new(program)))
    }

    /// The address of a position, if it is in a piece that was kept.
    pub fn address(&self, position: Position) -> Option<u32> {
        Some(self.symbols.addresses.as_ref()?[position.piece]? + position.offset)
    }

    /// The same, if that is in IMEM.
    pub fn code_address(&self, position: Position) -> Option<u32> {
        self.address(position)
            .filter(|_| self.sections.pieces[position.piece].region.memory() == Memory::Imem)
    }

    /// The short branches whose distance GNU as would not know, and which it therefore makes long:
    /// those to a number, a weak symbol, another object or another section. `.func` is our own, so
    /// a branch into or out of one stays short if it reaches.
    fn foreign_branches(&self) -> Vec<usize> {
        let pieces = &self.sections.pieces;
        let mut foreign = Vec::new();
        for piece in pieces.iter().filter(|piece| !piece.is_function) {
            for fixup in &piece.fixups {
                let Hole::Branch(_, serial) = fixup.hole else {
                    continue;
                };
                let mut weak = false;
                fixup.value.for_each_leaf(&mut |leaf| {
                    weak |= matches!(leaf, Expression::Symbol(id) if self.symbols.entries[*id].binding == Binding::Weak);
                });
                let target = self
                    .symbols
                    .evaluate(&fixup.value)
                    .ok()
                    .and_then(|value| value.piece);
                let near = |target: PieceId| {
                    pieces[target].section == piece.section || pieces[target].is_function
                };
                if weak || !target.is_some_and(near) {
                    foreign.push(serial);
                }
            }
        }
        foreign
    }

    /// Points each undefined or weak symbol at the global definition of its name.
    fn join_symbols(&mut self) {
        let entries = &mut self.symbols.entries;
        let mut globals: HashMap<Rc<str>, SymbolId> = HashMap::new();
        let mut locals: HashMap<Rc<str>, Site> = HashMap::new();
        for (id, entry) in entries.iter().enumerate() {
            if entry.definition.is_none() {
                continue;
            } else if entry.binding == Binding::Local {
                let site = entry.site.filter(|_| !entry.hidden);
                locals.extend(site.map(|site| (entry.name.clone(), site)));
                continue;
            }
            let winner = globals.entry(entry.name.clone()).or_insert(id);
            let first = &entries[*winner];
            if entry.binding > first.binding {
                *winner = id;
            } else if *winner != id
                && entry.binding == Binding::Global
                && let Some(site) = entry.site
            {
                self.report.error(redefined(first).at_site(site));
            }
        }
        for (id, entry) in entries.iter_mut().enumerate() {
            let yields = entry.definition.is_none() || entry.binding == Binding::Weak;
            let definition = match globals.get(&entry.name) {
                Some(&winner) if yields && winner != id => Expression::Symbol(winner),
                None if entry.binding == Binding::Weak => Expression::Number(0),
                None if yields => {
                    entry.namesake = locals.get(&entry.name).copied();
                    continue;
                }
                _ => continue,
            };
            (entry.definition, entry.hidden) = (Some(definition), true);
        }
    }

    /// Returns the branches that do not reach, if those may still be made long.
    fn fill_holes(&mut self, may_lengthen: bool) -> Vec<usize> {
        let mut too_short = Vec::new();
        for piece in 0..self.sections.pieces.len() {
            let Some(base) = self.address(Position { piece, offset: 0 }) else {
                continue;
            };
            for fixup in std::mem::take(&mut self.sections.pieces[piece].fixups) {
                let value = self.symbols.evaluate(&fixup.value);
                let known = value.is_ok();
                match (
                    value.and_then(|value| self.fill_hole(piece, base, &fixup, value)),
                    fixup.hole,
                ) {
                    (Ok(()), _) => {}
                    (Err(_), Hole::Branch(_, serial)) if known && may_lengthen => {
                        too_short.push(serial)
                    }
                    (Err(fault), _) => self.report.error(fault.at_site(fixup.site)),
                }
            }
        }
        too_short
    }

    fn fill_hole(&mut self, piece: PieceId, base: u32, fixup: &Fixup, value: Value) -> Result {
        let (bits, width) = match fixup.hole {
            Hole::Field(field) | Hole::Branch(field, _) => (
                operand_bits(field, value.number, base + fixup.offset)?.into(),
                4,
            ),
            Hole::Bytes(width) => {
                if let Some(warning) = truncation(value.number, width) {
                    self.report.warning(warning.at_site(fixup.site));
                }
                (value.number, width)
            }
        };
        self.sections.pieces[piece].patch(fixup.offset, &bits.to_le_bytes()[..width]);
        Ok(())
    }

    fn check_assertions(&mut self) {
        for assertion in std::mem::take(&mut self.assertions) {
            let fault = match self.symbols.evaluate(&assertion.condition) {
                Ok(Value { number: 0, .. }) => Fault::new(assertion.message),
                Err(fault) if !self.mentions_dropped(&assertion.condition) => fault,
                _ => continue,
            };
            self.report.error(fault.at_site(assertion.site));
        }
    }
}

fn operand_bits(field: &Field, value: i128, address: u32) -> Result<u32> {
    if field.kind != Kind::Target {
        return field_bits(field, value);
    }
    let distance = value.saturating_sub(address.into());
    let fault = |_| {
        Fault::new(format!(
            "the target is {distance} bytes away, but that must be {}",
            field.allowed()
        ))
    };
    field.encode(distance).map_err(fault)
}
