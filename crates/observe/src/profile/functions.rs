//! Which function each instruction belongs to, in any program.

use std::collections::{BTreeSet, HashSet};

use rutile_isa::{Memory, Op, Symbol, SymbolKind};
use rutile_sim::{Image, is_linker_mark};
use rutile_text::printable;

/// The group of a function that names none.
const UNGROUPED: &str = "other";

#[derive(Clone, Debug)]
pub(super) struct Function {
    pub(super) name: String,
    pub(super) group: String,
    pub(super) address: u32,
}

/// The functions, and for each word of IMEM the index of its own.
///
/// A sized function symbol claims its range. Other code is cut at every global label, symbol of
/// function type and target of a call.
pub(super) fn find(image: &Image) -> (Vec<Function>, Vec<u32>) {
    let program = image.program();
    let is_code = |symbol: &&Symbol| symbol.memory == Memory::Imem && !is_linker_mark(&symbol.name);
    let mut symbols: Vec<_> = program.symbols.iter().filter(is_code).collect();
    let addresses = || (0..program.imem.len() as u32).map(|word| 4 * word);
    let callee = |address: u32| {
        let call = image
            .instruction(address)
            .filter(|it| it.op == Op::Jal && it.rd != 0)?;
        Some(address.wrapping_add_signed(call.imm))
    };
    let is_entry = |symbol: &&&Symbol| symbol.global || symbol.kind == SymbolKind::Function;
    let mut starts = BTreeSet::from([0]);
    starts.extend(symbols.iter().filter(is_entry).map(|symbol| symbol.address));
    starts.extend(addresses().filter_map(callee));
    for sized in symbols
        .iter()
        .filter(|it| it.kind == SymbolKind::Function && it.size > 0)
    {
        let end = sized.address.saturating_add(sized.size);
        let within = starts.range(sized.address..end).copied();
        for start in Vec::from_iter(within.filter(|&start| start > sized.address)) {
            starts.remove(&start);
        }
        starts.insert(end);
    }

    symbols.sort_by_key(|symbol| symbol.address);
    let (mut functions, mut owners, mut names) = (Vec::new(), Vec::new(), HashSet::new());
    for address in addresses() {
        if starts.contains(&address) {
            let from_here = &symbols[symbols.partition_point(|it| it.address < address)..];
            let here = from_here.iter().take_while(|it| it.address == address);
            let symbol =
                here.max_by_key(|it| (it.kind == SymbolKind::Function, it.size, it.global));
            let mut name = match symbol {
                Some(symbol) => printable(&symbol.name),
                None if address == 0 => "(start)".to_owned(),
                None => format!("{address:#06x}"),
            };
            // Two namespaces may each have a function of this name.
            if !names.insert(name.clone()) {
                name += &format!("@{address:#x}");
            }
            let group = symbol.and_then(|symbol| symbol.group.as_deref());
            let group = printable(group.unwrap_or(UNGROUPED));
            functions.push(Function {
                name,
                group,
                address,
            });
        }
        owners.push(functions.len() as u32 - 1);
    }
    (functions, owners)
}
