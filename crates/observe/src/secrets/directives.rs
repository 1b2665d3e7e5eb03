//! Which `.declassify` directives lie on the way from one instruction to the next.

use std::ops::Range;

use rutile_isa::{Declassification, Declassified, Op, Program};
use rutile_sim::{Image, Location};

#[derive(Clone, Debug)]
pub(super) struct Directives {
    /// The numbers of the program's directives, in order of address.
    sorted: Vec<usize>,
    /// For each word of IMEM, the part of `sorted` that stands before it.
    before: Vec<Range<u32>>,
    /// The label at which the run starts, if it was named.
    pub(super) entry: Option<String>,
}

impl Directives {
    pub(super) fn of(program: &Program) -> Self {
        let word = |index: usize| program.declassifications[index].address as usize / 4;
        let mut sorted: Vec<usize> = (0..program.declassifications.len()).collect();
        sorted.sort_by_key(|&index| word(index));
        let mut before = vec![0..0; program.imem.len()];
        for (position, &index) in (0..).zip(&sorted) {
            if let Some(range) = before.get_mut(word(index)) {
                *range = if range.end == 0 {
                    position
                } else {
                    range.start
                }..position + 1;
            }
        }
        Self {
            sorted,
            before,
            entry: None,
        }
    }

    #[inline(always)]
    pub(super) fn stand_at(&self, address: u32) -> bool {
        self.before
            .get(address as usize / 4)
            .is_some_and(|it| it.end != 0)
    }

    /// Those that are passed, with their numbers. `from` is `None` at the start of a run.
    pub(super) fn passed<'a>(
        &'a self,
        image: &'a Image,
        from: Option<u32>,
        to: u32,
    ) -> impl Iterator<Item = (usize, &'a Declassification)> {
        let is_call = |address| {
            image
                .instruction(address)
                .is_some_and(|i| matches!(i.op, Op::Jal | Op::Jalr) && i.rd != 0)
        };
        let jumps = move |from: u32| {
            image.instruction(from).is_some_and(|i| match i.op {
                Op::Beq | Op::Bne => from.wrapping_add_signed(i.imm) == to,
                Op::Jalr => i.rs1 != 1 || !is_call(to.wrapping_sub(4)),
                op => op == Op::Jal,
            })
        };
        let is_passed = move |directive: &Declassification| match (from, &self.entry) {
            (None, Some(label)) => directive.is_passed_by_entry_at(label),
            _ => from.is_some_and(|from| !jumps(from)) || directive.is_passed_by_jump(from),
        };
        let range = self.before.get(to as usize / 4).cloned().unwrap_or(0..0);
        let numbers = self.sorted[range.start as usize..range.end as usize].iter();
        numbers
            .map(|&number| (number, &image.program().declassifications[number]))
            .filter(move |(_, directive)| is_passed(directive))
    }
}

/// What a directive makes public. Memory has no place if `gpr` does not know its base register.
pub(super) fn place_of(
    target: &Declassified,
    gpr: impl FnOnce(u8) -> Option<u32>,
) -> Option<Location> {
    Some(match *target {
        Declassified::Gpr(register) => Location::Gpr(register),
        Declassified::Wdr(register) => Location::Wdr(register),
        Declassified::FlagGroup(group) => Location::flag_group(group),
        Declassified::Dmem {
            base,
            offset,
            bytes,
        } => Location::Dmem {
            address: gpr(base)?.wrapping_add_signed(offset),
            bytes,
        },
    })
}
