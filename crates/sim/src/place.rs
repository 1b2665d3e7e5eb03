//! Registers, ranges of DMEM and code addresses by the names that users type.

use std::path::Path;

use rutile_isa::{Memory, PqRegister, Symbol, Wsr};

use crate::report::is_linker_mark;
use crate::{Image, Location, Simulator, Wide};

/// A name that does not stand for what was wanted, or a value that does not fit.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct PlaceError(String);

fn refuse<T>(why: String) -> Result<T, PlaceError> {
    Err(PlaceError(why))
}

/// A decimal, `0x` or `0b` number of 32 bits, which may be negative.
fn parse_number(text: &str) -> Option<u32> {
    let text = text.replace('_', "").to_ascii_lowercase();
    let digits = text.strip_prefix('-').unwrap_or(&text);
    let magnitude = match digits.split_at_checked(2) {
        Some(("0x", digits)) => u32::from_str_radix(digits, 16),
        Some(("0b", digits)) => u32::from_str_radix(digits, 2),
        _ => digits.parse(),
    };
    match magnitude.ok()? {
        value if digits.len() == text.len() => Some(value),
        value => (value <= 1 << 31).then_some(value.wrapping_neg()),
    }
}

impl Image {
    /// A number, a symbol, or a sum of them such as `table+64`.
    pub fn value(&self, text: &str) -> Result<u32, PlaceError> {
        text.split('+').try_fold(0u32, |sum, term| {
            let term = term.trim();
            let symbol = || self.program().symbol(term).map(|symbol| symbol.address);
            match parse_number(term).or_else(symbol) {
                Some(value) => Ok(sum.wrapping_add(value)),
                None => refuse(format!(
                    "`{term}` is neither a 32-bit number nor a symbol of the program"
                )),
            }
        })
    }

    /// The address of an instruction, from a [`value`](Self::value).
    pub fn code_address(&self, text: &str) -> Result<u32, PlaceError> {
        if self.leading_symbol(text).map(|symbol| symbol.memory) == Some(Memory::Dmem) {
            return refuse(format!("`{text}` is data, not code"));
        }
        match self.value(text)? {
            address if self.instruction(address).is_some() => Ok(address),
            address => refuse(format!("there is no instruction at {address:#x}")),
        }
    }

    /// Where a label or address is, or where each expansion of a line `FILE:LINE` starts. A line
    /// with no code stands for the next that has some. FILE may be the end of a path.
    pub fn code_addresses(&self, text: &str) -> Result<Vec<u32>, PlaceError> {
        let line = text
            .rsplit_once(':')
            .and_then(|(file, line)| Some((file, line.parse::<u32>().ok()?)));
        let Some((file, line)) = line else {
            return Ok(vec![self.code_address(text)?]);
        };
        let map = &self.program().source_map;
        let is_meant = |path: &str| Path::new(path).ends_with(file.trim_start_matches("./"));
        let lines_at = |address: u32| {
            let origin = map.origin(address);
            let calls = origin
                .into_iter()
                .flat_map(|origin| map.macro_chain(origin))
                .map(|it| it.call);
            origin
                .into_iter()
                .chain(calls)
                .filter(|&it| is_meant(map.file(it)))
        };
        let addresses = || (0..self.code.len() as u32).map(|word| 4 * word);
        let later = addresses()
            .flat_map(lines_at)
            .map(|it| it.line)
            .filter(|&it| it >= line);
        let Some(line) = later.min() else {
            return refuse(match map.files.iter().any(|path| is_meant(path)) {
                true => format!("{file} has no code from line {line} on"),
                false => format!("the program has no source file {file}"),
            });
        };
        let origin = |address| lines_at(address).find(|it| it.line == line);
        let starts = |&address: &u32| {
            origin(address).is_some() && origin(address) != origin(address.wrapping_sub(4))
        };
        Ok(addresses().filter(starts).collect())
    }

    /// A register (`x5`, `w3`, `fg0`, `mod`, ...) or a range of DMEM (`key`, `key+32:16`, `0x40:4`).
    /// A range with no length ends with its symbol, or else at the next one. A symbol hides a
    /// special register of the same name.
    pub fn location(&self, text: &str) -> Result<Location, PlaceError> {
        let text = text.trim();
        let (start, length) = match text.split_once(':') {
            Some((start, length)) => (start, Some(self.value(length)?)),
            None => match self.register(text) {
                Some(register) => return Ok(register),
                None => (text, None),
            },
        };
        let symbol = self.leading_symbol(start);
        if symbol.is_some_and(|symbol| symbol.memory == Memory::Imem) {
            return refuse(format!("`{start}` is code, not data"));
        }
        let address = self.value(start)?;
        let rest = |symbol| self.end_of(symbol).checked_sub(address).filter(|&n| n > 0);
        let data = symbol.filter(|symbol| symbol.memory == Memory::Dmem);
        let bytes = length.or_else(|| rest(data?)).unwrap_or(4);
        let size = self.dmem.size();
        if bytes == 0 || u64::from(address) + u64::from(bytes) > size.into() {
            return refuse(format!(
                "{bytes} bytes at {address:#x} are not a range of the {size} bytes of DMEM"
            ));
        }
        Ok(Location::Dmem { address, bytes })
    }

    /// What a location is called: `x5`, `FG0`, `acc`, `[key+0x20]`.
    pub fn name_of(&self, location: Location) -> String {
        let machine = self.machine();
        match location {
            Location::Gpr(register) => format!("x{register}"),
            Location::Wdr(register) => format!("w{register}"),
            Location::Flags { group, .. } => format!("FG{group}"),
            Location::Dmem { address, .. } => match self.symbolic(Memory::Dmem, address) {
                Some(name) => format!("[{name}]"),
                None => format!("[{address:#06x}]"),
            },
            Location::Csr(role) => {
                let row = machine.csrs.iter().find(|csr| csr.role == role);
                row.map_or("?", |csr| csr.name).to_owned()
            }
            Location::Wsr(role) => {
                let row = machine.wsrs.iter().find(|wsr| wsr.role == role);
                row.map_or("?", |wsr| wsr.name).to_owned()
            }
            Location::Pq(register) => register.name().to_owned(),
            Location::Internal(state) => state.name().to_owned(),
        }
    }

    fn leading_symbol(&self, text: &str) -> Option<&Symbol> {
        self.program().symbol(text.split('+').next()?.trim())
    }

    fn register(&self, text: &str) -> Option<Location> {
        let name = text.to_ascii_lowercase();
        let numbered = |prefix: &str, limit: u8| {
            let number = name.strip_prefix(prefix)?.parse().ok();
            number.filter(|&number| number < limit && !name.contains('+'))
        };
        let mask = Location::ALL_FLAGS;
        let special = || {
            let machine = self.machine();
            let wsr = machine.wsrs.iter().find(|wsr| wsr.name == name);
            let csr = machine.csrs.iter().find(|csr| csr.name == name);
            let is_meant = |pq: &PqRegister| pq.name() == name && machine.has_pq_registers();
            wsr.map(|wsr| Location::Wsr(wsr.role))
                .or(csr.map(|csr| Location::Csr(csr.role)))
                .or(PqRegister::ALL.into_iter().find(is_meant).map(Location::Pq))
                .filter(|_| self.program().symbol(text).is_none())
        };
        (numbered("x", 32).map(Location::Gpr))
            .or(numbered("w", 32).map(Location::Wdr))
            .or(numbered("fg", 2).map(|group| Location::Flags { group, mask }))
            .or_else(special)
    }

    /// Where a symbol's data ends: by its size, or else at the next symbol or its section's end.
    fn end_of(&self, symbol: &Symbol) -> u32 {
        let program = self.program();
        if symbol.size > 0 {
            return symbol.address.saturating_add(symbol.size);
        }
        let is_data = |it: &&Symbol| it.memory == Memory::Dmem && !is_linker_mark(&it.name);
        let starts = program.symbols.iter().filter(is_data).map(|it| it.address);
        let loaded = program.dmem.len() as u32;
        let bounds = starts.chain([loaded, program.bss.end, program.scratchpad.end]);
        let next = bounds.filter(|&bound| bound > symbol.address).min();
        next.unwrap_or(symbol.address)
    }
}

impl Simulator {
    /// The bytes at a location in memory order, or `None` for a register that reading would disturb.
    pub fn read(&self, location: Location) -> Option<Vec<u8>> {
        let length = match location {
            Location::Dmem { address, bytes } => {
                return Some(self.dmem.read(address, bytes as usize).ok()?.to_vec());
            }
            Location::Flags { .. } => 1,
            Location::Gpr(_) | Location::Csr(_) => 4,
            Location::Pq(register) if register.bits() <= 32 => 4,
            _ => Wide::BYTES as usize,
        };
        Some(self.peek(location)?.bytes()[..length].to_vec())
    }

    /// Writes bytes in memory order to the start of a range, or zero-extended to a register.
    pub fn write(&mut self, location: Location, data: &[u8]) -> Result<(), PlaceError> {
        let name = self.image.name_of(location);
        let room = self.read(location).map_or(usize::MAX, |old| old.len());
        if data.len() > room {
            return refuse(format!("{name} has {room} bytes, not {}", data.len()));
        }
        let value = Wide::from_bytes(std::array::from_fn(|i| data.get(i).copied().unwrap_or(0)));
        self.given_registers |= location.undefined_index().map_or(0, |index| 1 << index);
        match location {
            Location::Gpr(register) => self.set_gpr(register, value.0[0]),
            Location::Wdr(register) => self.set_wdr(register, value),
            Location::Flags { group, mask } if value.0[0] & !u32::from(mask) == 0 => {
                let kept = self.flags() & !(mask << (4 * group));
                self.set_flags(kept | (value.0[0] as u8) << (4 * group));
            }
            Location::Flags { .. } => return refuse(format!("{name} has only four flags")),
            Location::Dmem { address, .. } => {
                let written = self.dmem.write(address, data);
                written.map_err(|error| PlaceError(error.to_string()))?;
            }
            Location::Wsr(Wsr::Mod) => self.set_modulus(value),
            Location::Wsr(Wsr::Acc) => self.set_acc(value),
            Location::Pq(register) => match register.bits() {
                bits @ ..32 if value.0[0] >> bits != 0 => {
                    return refuse(format!("{name} holds at most {}", (1 << bits) - 1));
                }
                _ => self.pq.write(register, value),
            },
            _ => {
                return refuse(format!("only the program can write {name}"));
            }
        }
        Ok(())
    }
}
