//! What a name that a user types stands for. A name with two meanings is refused, and `NAME@WHICH`
//! picks one of them.

use std::path::Path;

use rutile_isa::{Memory, PqRegister, Symbol, abi_register};
use rutile_text::printable;

use crate::naming::place::{parse_number, refuse};
use crate::{Image, Location, PlaceError};

/// The name of all of data memory.
const ALL_OF_DMEM: &str = "dmem";
/// After `@`, the machine's own register of a name.
const AS_REGISTER: &str = "reg";
/// After `@`, the program's symbol of a name.
const AS_SYMBOL: &str = "sym";
/// How many meanings an error lists.
const LISTED: usize = 8;

/// One thing that a name may stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning<'a> {
    /// A register, by its own name, its ABI name or one from `.reg`.
    Register(Location),
    /// A label or a constant.
    Symbol(&'a Symbol),
    /// All of data memory.
    Dmem,
}

impl Meaning<'_> {
    /// Whether it is a symbol of this memory.
    pub fn is_in(self, memory: Memory) -> bool {
        matches!(self, Self::Symbol(symbol) if symbol.memory == memory)
    }
}

impl Image {
    /// The one meaning of a name, if it has any. Those that `fits` the use go before all others.
    /// `.reg` names count if they are in scope at the instruction `at`.
    pub fn meaning(
        &self,
        name: &str,
        at: Option<u32>,
        fits: impl Fn(Meaning) -> bool,
    ) -> Result<Option<Meaning<'_>>, PlaceError> {
        let all = self.meanings(name, at);
        let fitting: Vec<_> = all.iter().copied().filter(|&it| fits(it)).collect();
        match fitting[..] {
            [] => Ok(all.first().copied()),
            [only] => Ok(Some(only)),
            _ => refuse(self.explain_ambiguity(name, at, &fitting)),
        }
    }

    /// The one symbol of a name, among those that `fits` the use.
    pub(crate) fn symbol_that(
        &self,
        name: &str,
        fits: impl Fn(&Symbol) -> bool,
    ) -> Result<&Symbol, PlaceError> {
        let fits = |meaning: Meaning| matches!(meaning, Meaning::Symbol(symbol) if fits(symbol));
        match self.meaning(name, None, fits)? {
            Some(Meaning::Symbol(symbol)) => Ok(symbol),
            Some(_) => refuse(format!(
                "`{name}` is a place of its own, not a number or a symbol"
            )),
            None => refuse(self.explain_unknown(name)),
        }
    }

    /// The one symbol that `key`, `key@lib.s` or `key@0x20` stands for.
    pub fn symbol_named(&self, name: &str) -> Result<&Symbol, PlaceError> {
        self.symbol_that(name, |_| true)
    }

    fn meanings(&self, text: &str, at: Option<u32>) -> Vec<Meaning<'_>> {
        let mut meanings = Vec::from_iter(self.symbols_called(text, |_| true));
        match text.split_once('@') {
            None => {
                let mut registers = Vec::from_iter(self.own_register(text));
                registers.extend(at.and_then(|pc| self.named_register(text, pc)));
                registers.dedup();
                meanings.extend(registers.into_iter().map(Meaning::Register));
                meanings.extend(
                    text.eq_ignore_ascii_case(ALL_OF_DMEM)
                        .then_some(Meaning::Dmem),
                );
            }
            Some(_) if !meanings.is_empty() => {}
            Some((name, AS_REGISTER)) => {
                meanings.extend(self.own_register(name).map(Meaning::Register));
            }
            Some((name, which)) => {
                meanings.extend(
                    self.symbols_called(name, |symbol| match parse_number(which) {
                        Some(address) => symbol.address == address,
                        None => which == AS_SYMBOL || is_from(symbol, which),
                    }),
                )
            }
        }
        meanings
    }

    /// Files that include the same constant each have a symbol for it, and those count as one.
    fn symbols_called(
        &self,
        name: &str,
        is_meant: impl Fn(&Symbol) -> bool,
    ) -> impl Iterator<Item = Meaning<'_>> {
        let symbols = self.program().symbols.iter();
        let mut symbols: Vec<_> = symbols
            .filter(|it| it.name == name && is_meant(it))
            .collect();
        symbols.sort_by_key(|it| (it.memory, it.address, std::cmp::Reverse(it.size)));
        symbols.dedup_by(|a, b| is_same(a, b));
        symbols.into_iter().map(Meaning::Symbol)
    }

    fn named_register(&self, name: &str, pc: u32) -> Option<Location> {
        let named = self.program().register_names.find(name, pc)?;
        Some(match named.wide {
            true => Location::Wdr(named.number),
            false => Location::Gpr(named.number),
        })
    }

    /// Whether any `.reg` gives this name, so that its meaning depends on the place in the code.
    pub fn is_scoped_name(&self, name: &str) -> bool {
        let names = &self.program().register_names.names;
        names.iter().any(|it| it.name == name)
    }

    /// The instruction whose `.reg` names hold once a routine has returned: its last.
    pub fn scope_after_call(&self, entry: u32) -> u32 {
        let routine = self
            .symbol_at(Memory::Imem, entry)
            .filter(|it| it.size >= 4);
        routine.map_or(entry, |it| it.address.saturating_add(it.size - 4))
    }

    /// A register by a name that it has in every program.
    fn own_register(&self, text: &str) -> Option<Location> {
        let (name, machine) = (text.to_ascii_lowercase(), self.machine());
        let numbered = |prefix: &str, limit: u8| {
            let number = name.strip_prefix(prefix)?.parse().ok();
            number.filter(|&number| number < limit && !name.contains('+'))
        };
        let wsr = machine.wsrs.iter().find(|wsr| wsr.name == name);
        let csr = machine.csrs.iter().find(|csr| csr.name == name);
        let is_meant = |pq: &PqRegister| pq.name() == name && machine.has_pq_registers();
        (numbered("x", 32).or(abi_register(text)).map(Location::Gpr))
            .or(numbered("w", 32).map(Location::Wdr))
            .or(numbered("fg", 2).map(Location::flag_group))
            .or(wsr.map(|wsr| Location::Wsr(wsr.role)))
            .or(csr.map(|csr| Location::Csr(csr.role)))
            .or(PqRegister::ALL.into_iter().find(is_meant).map(Location::Pq))
    }

    fn explain_unknown(&self, text: &str) -> String {
        let plain = text.split_once('@').map(|(name, _)| name);
        match plain.map(|name| (name, self.meanings(name, None))) {
            Some((name, meanings)) if !meanings.is_empty() => {
                format!(
                    "there is no `{text}`; {}",
                    self.choices(name, None, &meanings)
                )
            }
            _ if self.is_scoped_name(text) => {
                format!("`{text}` is a `.reg` name that is not in scope here, and no symbol")
            }
            _ => format!("`{text}` is neither a 32-bit number nor a symbol of the program"),
        }
    }

    fn explain_ambiguity(&self, text: &str, at: Option<u32>, meanings: &[Meaning]) -> String {
        let name = text.split('@').next().unwrap_or(text);
        let choices = self.choices(name, at, meanings);
        format!("`{text}` has {} meanings; {choices}", meanings.len())
    }

    /// How to name each of a name's meanings.
    fn choices(&self, name: &str, at: Option<u32>, meanings: &[Meaning]) -> String {
        let symbols = self.program().symbols.iter();
        let namesakes: Vec<_> = symbols.filter(|it| it.name == name).collect();
        let choice = |meaning: &Meaning| match *meaning {
            Meaning::Dmem => format!("`0:{}` for all of DMEM", self.dmem.size()),
            Meaning::Register(register) => {
                let own = self.name_of(register);
                match self.meanings(&own, at).len() {
                    1 => format!("`{own}` for that register"),
                    _ => format!("`{own}@{AS_REGISTER}` for the register"),
                }
            }
            Meaning::Symbol(symbol) => {
                let mut typed = distinct_name(symbol, &namesakes);
                if typed == name {
                    typed += &format!("@{AS_SYMBOL}");
                }
                let what = match symbol.memory {
                    Memory::Imem => "code at",
                    Memory::Dmem => "data at",
                    Memory::Absolute => "constant",
                };
                format!(
                    "`{}` for the {what} {:#x}",
                    printable(&typed),
                    symbol.address
                )
            }
        };
        let listed: Vec<_> = meanings.iter().take(LISTED).map(choice).collect();
        let more = if meanings.len() > LISTED {
            ", and so on"
        } else {
            ""
        };
        format!("write {}{more}", listed.join(", or "))
    }
}

/// A name that stands for this symbol and for no other of `namesakes`.
pub fn distinct_name(symbol: &Symbol, namesakes: &[&Symbol]) -> String {
    let others = || namesakes.iter().filter(|it| !is_same(it, symbol));
    if others().next().is_none() {
        return symbol.name.clone();
    }
    let path = symbol.file.as_deref();
    let file_name = path.and_then(|path| Path::new(path).file_name()?.to_str());
    let is_distinct = |file: &&str| {
        let can_be_typed = !file.contains(['+', ':', '=', '@', ',', ' ']);
        can_be_typed && !others().any(|other| is_from(other, file))
    };
    match file_name.into_iter().chain(path).find(is_distinct) {
        Some(file) => format!("{}@{file}", symbol.name),
        None => format!("{}@{:#x}", symbol.name, symbol.address),
    }
}

fn is_from(symbol: &Symbol, file: &str) -> bool {
    let path = symbol.file.as_deref();
    path.is_some_and(|path| path_ends_with(path, file))
}

fn is_same(a: &Symbol, b: &Symbol) -> bool {
    (a.memory, a.address) == (b.memory, b.address)
}

/// Whether a file as it was typed may be the one at a path.
pub(crate) fn path_ends_with(path: &str, file: &str) -> bool {
    !file.is_empty() && Path::new(path).ends_with(file.trim_start_matches("./"))
}
