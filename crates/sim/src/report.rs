//! Addresses and faults in the program's own terms: symbols, source lines and macro calls.

use rutile_isa::{Memory, Op};

use crate::{Cause, Fault, Image};

impl Image {
    /// An address with its symbol, such as `0x01a4 <ntt+0x14>`.
    pub fn describe(&self, memory: Memory, address: u32) -> String {
        let Some(symbol) = self.program().symbol_at(memory, address) else {
            return format!("{address:#06x}");
        };
        match address - symbol.address {
            0 => format!("{address:#06x} <{}>", symbol.name),
            offset => format!("{address:#06x} <{}+{offset:#x}>", symbol.name),
        }
    }

    /// A fault over several lines: the errors, the offending values, and then its [`backtrace`].
    ///
    /// [`backtrace`]: Self::backtrace
    pub fn explain(&self, fault: &Fault) -> String {
        let mut lines = Vec::new();
        for cause in &fault.causes {
            lines.push(format!("{}: {cause}", cause.bit()));
            if let Cause::UnwrittenDmem { address } | Cause::MisalignedData { address, .. } = *cause
                && self.program().symbol_at(Memory::Dmem, address).is_some()
            {
                lines.push(format!(
                    "  data at {}",
                    self.describe(Memory::Dmem, address)
                ));
            }
        }
        lines.push(self.backtrace(fault.pc, &fault.call_stack));
        lines.join("\n")
    }

    /// The instruction at `pc` and the calls that led to it, each with its line and macro chain.
    pub fn backtrace(&self, pc: u32, call_stack: &[u32]) -> String {
        let mut lines = self.frame("at", pc);
        for &entry in call_stack.iter().rev() {
            let call = entry.wrapping_sub(4);
            match self.instruction(call).map(|instruction| instruction.op) {
                Some(Op::Jal | Op::Jalr) => lines.extend(self.frame("called from", call)),
                _ => lines.push(format!("  call stack entry {entry:#x}")),
            }
        }
        lines.join("\n")
    }

    fn frame(&self, relation: &str, address: u32) -> Vec<String> {
        let mut heading = format!("  {relation} {}", self.describe(Memory::Imem, address));
        if let Some(instruction) = self.instruction(address) {
            let label = |offset| {
                let target = address.wrapping_add_signed(offset);
                Some(self.describe(Memory::Imem, target))
            };
            heading += &format!(": {}", self.machine().print_with_labels(instruction, label));
        }
        let mut lines = vec![heading];
        let map = &self.program().source_map;
        if let Some(origin) = map.origin(address) {
            lines.push(format!("      {}", map.describe(origin)));
            lines.extend(map.macro_chain(origin).map(|expansion| {
                format!(
                    "      in macro {} at {}",
                    expansion.name,
                    map.describe(expansion.call)
                )
            }));
        }
        lines
    }
}
