//! The innermost loop of an unobserved run.
//!
//! Within straight-line code, the time and the instruction count follow from the address. So this
//! loop touches them, and looks at the deadline, only where control leaves a line.

use crate::Simulator;
use crate::execute::Flow;
use crate::image::Decoded;

impl Simulator {
    /// Runs ordinary instructions until one needs a full step, or the deadline comes near.
    #[inline(never)]
    pub(crate) fn sprint(&mut self, code: &[Decoded], deadline: u64) {
        let longest_line = code.last().map_or(0, |last| last.cycles_before);
        let safe_until = deadline.saturating_sub(longest_line);
        while self.elapsed < safe_until && self.run_line(code).is_some() {}
    }

    /// Runs from the PC to the first jump or wait, or to the end of the innermost loop.
    #[inline(always)]
    fn run_line(&mut self, code: &[Decoded]) -> Option<()> {
        let rest = code.get(self.pc as usize / 4..)?;
        let length = self.loops.end().wrapping_sub(self.pc) as usize / 4 + 1;
        let mut line = rest[..length.min(rest.len())].iter();
        let mut decoded = line.next()?;
        let origin = self.elapsed.wrapping_sub(decoded.cycles_before);
        let flow = loop {
            let now = || origin.wrapping_add(decoded.cycles_before);
            match self.execute::<false>(decoded, now) {
                Some(Flow::Next) => match line.next() {
                    Some(next) => decoded = next,
                    None => break Some(Flow::Next),
                },
                flow => break flow,
            }
        };
        self.instructions += u64::from(decoded.address - self.pc) / 4;
        self.elapsed = origin.wrapping_add(decoded.cycles_before);
        self.pc = decoded.address;
        self.advance(decoded, flow?);
        Some(())
    }
}
