//! Hardware loops: sizing them by `.endloop`, and finding those that cannot work.

use rutile_isa::{Field, Instruction, Machine, Op};

use crate::diagnostic::{Fault, Result, Severity, Site};
use crate::instruction::{Form, field_bits};
use crate::pass::Pass;
use crate::section::Position;

pub struct Loop {
    at: Position,
    /// Sized by `.endloop`, not by a number.
    marked: bool,
    site: Site,
}

/// A loop that waits for its `.endloop`.
pub struct OpenLoop {
    at: Position,
    /// `None` if the loop instruction was faulty.
    size: Option<&'static Field>,
    site: Site,
}

impl Pass<'_> {
    pub fn start_loop(&mut self, form: Form, operands: &[&str]) -> Result {
        let (at, site) = (self.sections.here(), self.site);
        let marked = operands.len() + 1 == form.row.operands.len();
        let word = if marked {
            if self.object.open_loops.len() >= crate::limits::NESTING {
                return Err(Fault::limit(
                    "too many loops wait for `.endloop`",
                    crate::limits::NESTING,
                ));
            }
            let encoded = self.all_but_last(form, operands);
            let size = encoded.as_ref().ok().map(|&(_, field)| field);
            self.object.open_loops.push(OpenLoop { at, size, site });
            encoded?.0
        } else {
            self.encode(form, operands)?
        };
        self.emit_word(word)?;
        self.loops.push(Loop { at, marked, site });
        Ok(())
    }

    pub fn end_loop(&mut self) -> Result {
        let open = self
            .object
            .open_loops
            .pop()
            .ok_or_else(|| Fault::new("`.endloop` has no loop without a size before it"))?;
        let here = self.sections.here();
        let Some(field) = open.size.filter(|_| !self.report.failed()) else {
            return Ok(());
        };
        let fault = |fault: Fault| fault.note("the loop starts here", Some(open.site));
        if here.piece != open.at.piece {
            return Err(fault(Fault::new(
                "`.endloop` is not in the section of its loop",
            )));
        }
        let bits = match (here.offset - open.at.offset) / 4 - 1 {
            0 => Err(Fault::new("the loop's body is empty")),
            size => field_bits(field, size.into()),
        };
        self.sections
            .piece()
            .patch(open.at.offset, &bits.map_err(fault)?.to_le_bytes());
        Ok(())
    }

    pub fn check_loops_closed(&mut self) -> Result {
        match self.object.open_loops.drain(..).next_back() {
            Some(open) => {
                Err(Fault::new("this loop has neither a size nor an `.endloop`").at_site(open.site))
            }
            None => Ok(()),
        }
    }

    /// Whether the next instruction is in the body of a loop that is sized by number.
    pub fn in_numbered_loop(&self) -> bool {
        let here = self.sections.here();
        let size = |at: Position| {
            Some(
                self.machine
                    .decode(self.sections.pieces[at.piece].word(at.offset)?)?
                    .body,
            )
        };
        self.loops.iter().rev().take(64).any(|each| {
            !each.marked
                && each.at.piece == here.piece
                && size(each.at)
                    .is_some_and(|size| here.offset <= each.at.offset + 4 * u32::from(size))
        })
    }

    /// Reports loops that the hardware cannot run as written. Those sized by number only get a
    /// warning, since tests of the hardware are written so on purpose.
    pub fn check_loops(&mut self, imem: &[u32]) {
        let decode = |index: usize| self.machine.decode(*imem.get(index)?);
        let mut loops: Vec<(usize, &Loop)> = self
            .loops
            .iter()
            .filter_map(|each| Some((self.code_address(each.at)? as usize / 4, each)))
            .collect();
        loops.sort_by_key(|&(index, _)| index);
        let mut enclosing: Vec<(usize, &Loop)> = Vec::new();
        let mut findings = Vec::new();
        for (index, this) in loops {
            let Some(instruction) = decode(index) else {
                continue;
            };
            let last = index + usize::from(instruction.body);
            enclosing.retain(|&(end, _)| end > index);
            let mut marked = this.marked;
            let problem = if never_runs(&instruction) {
                Some(Fault::new("a loop with a count of 0 faults"))
            } else if last >= imem.len() {
                Some(Fault::new(
                    "the loop's body runs past the end of the program",
                ))
            } else if decode(last).is_some_and(|last| last.op.is_jump() || last.op.is_loop()) {
                Some(Fault::new(
                    "a loop's body must not end with a branch, a jump or a loop instruction",
                ))
            } else if let Some(&(end, outer)) = enclosing.last().filter(|&&(end, _)| end <= last) {
                marked |= outer.marked;
                let message = match end == last {
                    true => {
                        "nested loops must not end on the same instruction, or the outer one never repeats"
                    }
                    false => "this loop ends after the loop around it",
                };
                Some(Fault::new(message).note("the outer loop starts here", Some(outer.site)))
            } else {
                (enclosing.len() >= Machine::LOOP_STACK_DEPTH).then(|| {
                    Fault::new(format!(
                        "loops nest more than {} deep",
                        Machine::LOOP_STACK_DEPTH
                    ))
                })
            };
            let severity = if marked {
                Severity::Error
            } else {
                Severity::Warning
            };
            findings.extend(problem.map(|fault| (severity, fault.at_site(this.site))));
            enclosing.push((last, this));
        }
        for (severity, fault) in findings {
            self.report.add(severity, fault);
        }
    }
}

fn never_runs(instruction: &Instruction) -> bool {
    match instruction.op {
        Op::Loopi => instruction.imm == 0,
        _ => instruction.rs1 == 0,
    }
}
