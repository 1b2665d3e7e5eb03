//! The call stack and the loop stack.

use rutile_isa::Machine;

#[derive(Clone, Debug)]
pub(crate) struct Stack<T, const DEPTH: usize> {
    entries: [T; DEPTH],
    depth: usize,
}

pub(crate) type CallStack = Stack<u32, { Machine::CALL_STACK_DEPTH }>;
pub(crate) type LoopStack = Stack<Loop, { Machine::LOOP_STACK_DEPTH }>;

/// A hardware loop that is under way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Loop {
    /// The address of its body's first instruction.
    pub first: u32,
    /// The address of its body's last instruction.
    pub last: u32,
    /// How many iterations it has in all.
    pub count: u32,
    /// How many are left, the current one included.
    pub remaining: u32,
}

impl<T: Copy + Default, const DEPTH: usize> Stack<T, DEPTH> {
    pub(crate) fn new() -> Self {
        Self {
            entries: [T::default(); DEPTH],
            depth: 0,
        }
    }

    pub(crate) fn entries(&self) -> &[T] {
        &self.entries[..self.depth]
    }

    pub(crate) fn is_full(&self) -> bool {
        self.depth == DEPTH
    }

    #[inline(always)]
    pub(crate) fn top(&self) -> Option<T> {
        self.entries.get(self.depth.wrapping_sub(1)).copied()
    }

    #[inline(always)]
    pub(crate) fn top_mut(&mut self) -> Option<&mut T> {
        self.entries.get_mut(self.depth.wrapping_sub(1))
    }

    /// Gives `None` if the stack is full.
    #[inline(always)]
    pub(crate) fn push(&mut self, entry: T) -> Option<()> {
        *self.entries.get_mut(self.depth)? = entry;
        self.depth += 1;
        Some(())
    }

    #[inline(always)]
    pub(crate) fn pop(&mut self) {
        self.depth = self.depth.saturating_sub(1);
    }
}

impl LoopStack {
    /// The last address of the innermost loop. Outside loops it is one that no instruction has.
    #[inline(always)]
    pub(crate) fn end(&self) -> u32 {
        self.top().map_or(u32::MAX, |innermost| innermost.last)
    }

    /// Ends an iteration of the innermost loop, and gives the address to go back to, if any.
    #[inline(always)]
    pub(crate) fn repeat(&mut self) -> Option<u32> {
        let innermost = self.top_mut()?;
        innermost.remaining -= 1;
        if innermost.remaining > 0 {
            return Some(innermost.first);
        }
        self.pop();
        None
    }
}
