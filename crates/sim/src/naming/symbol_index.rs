//! From an address to the symbol that describes it, without a search of all symbols.

use std::collections::BTreeSet;

use rutile_isa::{Memory, Program, Symbol};

/// What [`Program::symbol_at`] gives for each address of one memory.
#[derive(Debug)]
pub(crate) struct SymbolIndex {
    /// Each address at which the answer may change, in order, with an index into the symbols.
    stretches: Vec<(u32, Option<usize>)>,
}

impl SymbolIndex {
    pub(crate) fn new(program: &Program, memory: Memory) -> Self {
        let symbols = &program.symbols;
        let mut bounds = Vec::new();
        for (index, symbol) in symbols.iter().enumerate() {
            if symbol.memory == memory {
                let end = symbol.address.checked_add(symbol.size);
                bounds.push((symbol.address, index));
                bounds.extend(end.filter(|_| symbol.size > 0).map(|end| (end, index)));
            }
        }
        bounds.sort_unstable();

        let (mut covering, mut label) = (BTreeSet::new(), None);
        let mut stretches = Vec::new();
        for (address, index) in bounds {
            let symbol = &symbols[index];
            if symbol.size == 0 {
                // The linker's own symbols, such as `_imem_start`, are the last resort.
                let rank = (address, !symbol.name.starts_with('_'), symbol.global);
                label = label.max(Some((rank, index)));
            } else if address == symbol.address {
                covering.insert((symbol.size, index));
            } else {
                covering.remove(&(symbol.size, index));
            }
            let smallest = covering.first().map(|&(_, index)| index);
            stretches.push((address, smallest.or(label.map(|(_, index)| index))));
        }
        Self { stretches }
    }

    pub(crate) fn symbol_at<'a>(&self, program: &'a Program, address: u32) -> Option<&'a Symbol> {
        let started = self.stretches.partition_point(|it| it.0 <= address);
        Some(&program.symbols[self.stretches[..started].last()?.1?])
    }
}
