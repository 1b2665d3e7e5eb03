//! The checker's findings in the program's own terms.

use rutile_isa::Memory;

use super::{Assumption, Gap, Leak, Residue, Trail};
use crate::{Image, Steering};

impl Image {
    /// A leak over several lines: what the secret decides, where, and how it got there.
    pub fn explain_leak(&self, leak: &Leak) -> String {
        let decided = match leak.steering {
            Steering::Branch => "a branch",
            Steering::Jump => "the target of a jump",
            Steering::LoopCount => "a loop count",
            Steering::Address => "an address",
            Steering::Index => "a register index",
            Steering::Command => "a command to a peripheral",
        };
        let (place, secret) = (self.name_of(leak.location), &leak.trail.secret);
        let times = match leak.times {
            0 => ", on a path that other inputs may take".to_owned(),
            1 => String::new(),
            times => format!(", {times} times"),
        };
        let mut lines = vec![
            format!("{decided} depends on {secret} through {place}{times}"),
            self.backtrace(leak.pc, &leak.call_stack),
        ];
        lines.extend(self.describe_trail(&leak.trail));
        lines.join("\n")
    }

    /// A secret in DMEM, and how it got there.
    pub fn explain_residue(&self, residue: &Residue) -> String {
        let (bytes, secret) = (residue.range.len(), &residue.trail.secret);
        let place = self.describe(Memory::Dmem, residue.range.start);
        let mut lines = vec![format!(
            "{bytes} bytes at {place} still depend on {secret} at the end"
        )];
        lines.extend(self.describe_trail(&residue.trail));
        lines.join("\n")
    }

    /// Why the paths from an instruction were not examined, and where it is.
    pub fn explain_gap(&self, pc: u32, gap: Gap) -> String {
        let why = match gap {
            Gap::UnknownTarget => "nothing bounds the target of this jump",
            Gap::TargetIsInput => {
                "an input gives the target of this jump, and some code is reached in no other way"
            }
            Gap::TooManyPaths => "the program has too many paths to follow further",
        };
        format!("{why}\n{}", self.backtrace(pc, &[]))
    }

    /// What is taken on trust of an instruction.
    pub fn explain_assumption(&self, assumption: &Assumption) -> String {
        match assumption {
            Assumption::Within(range) => {
                let start = self.describe(Memory::Dmem, range.start);
                format!("stays within the {} bytes at {start}", range.len())
            }
            Assumption::IndexAsGiven => "picks the register that its input names now".to_owned(),
            Assumption::TargetAsGiven => "jumps to where its input points now".to_owned(),
        }
    }

    fn describe_trail(&self, trail: &Trail) -> Vec<String> {
        let map = &self.program().source_map;
        let step = |&address: &u32| {
            let text = self.disassemble(address).unwrap_or_default();
            let origin = map.origin(address);
            let call = origin.and_then(|origin| map.macro_chain(origin).last());
            let place = match (origin, call) {
                (Some(origin), Some(it)) => {
                    format!(
                        "{} (from {})",
                        self.describe_origin(origin),
                        self.describe_origin(it.call)
                    )
                }
                (Some(origin), None) => self.describe_origin(origin),
                (None, _) => self.describe(Memory::Imem, address),
            };
            format!("      {text:32} {place}")
        };
        let steps = &trail.steps;
        let hidden = (steps.len() + trail.omitted).saturating_sub(2 * Trail::AT_EACH_END);
        let mut lines = Vec::from_iter(steps.first().map(|_| "  it got there by".to_owned()));
        if hidden > 1 || trail.omitted > 0 {
            lines.extend(steps[..Trail::AT_EACH_END].iter().map(step));
            lines.push(format!("      ... {hidden} more"));
            lines.extend(steps[steps.len() - Trail::AT_EACH_END..].iter().map(step));
        } else {
            lines.extend(steps.iter().map(step));
        }
        lines
    }
}
