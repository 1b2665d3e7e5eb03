//! Reading test files. Names are looked up at once, so a case fits its program.

use std::collections::HashSet;

use rutile_isa::Memory;
use rutile_sim::{Image, Wide, distinct_name};

use super::hjson::{self, State};
use super::ranges::{HEADING, Ranges, bounds};
use super::{Case, Error, Format, MemoryOrder, Place, Register, Value};

/// What OpenTitan's simulator fills a line with after an input that ends within a word.
const INPUT_PADDING: u8 = b'0';
const EXCERPT_CHARS: usize = 60;
/// The longest name that a message repeats whole.
const NAME_BYTES: usize = 500;

type Result<T> = std::result::Result<T, String>;

impl Case {
    /// Reads a test file for a program.
    pub fn read(file: &[u8], format: Format, image: &Image) -> std::result::Result<Self, Error> {
        Self::read_in(MemoryOrder::default(), file, format, image)
    }

    /// The same, for a file that writes its expected memory in `order`.
    pub fn read_in(
        order: MemoryOrder,
        file: &[u8],
        format: Format,
        image: &Image,
    ) -> std::result::Result<Self, Error> {
        let text = rutile_text::decode(file).replace("\r\n", "\n");
        let text = text.replace('\r', "\n").replace(['\u{a0}', '\x1a'], " ");
        let expecting = |outputs| Self {
            outputs,
            ..Self::default()
        };
        let case = match format {
            Format::Registers => from_exp(&text, image).map(expecting),
            Format::Memory => from_dexp(&text, image, order).map(expecting),
            Format::Hjson => from_hjson(&text, image, order),
        };
        case.map_err(Error)
    }
}

/// Calls `read` with each line's number and the text on each side of its separator.
fn lines(
    text: &str,
    separator: char,
    mut read: impl FnMut(usize, &str, &str) -> Result<()>,
) -> Result<()> {
    for (number, line) in (1..).zip(text.lines()) {
        let line = line.split('#').next().unwrap_or_default().trim();
        if line.is_empty() {
            continue;
        }
        let result = match line.split_once(separator) {
            Some((name, value)) => read(number, name.trim(), value.trim()),
            None => Err(format!(
                "expected `name {separator} value`, found {}",
                quoted(line)
            )),
        };
        result.map_err(|why| format!("line {number}: {why}"))?;
    }
    Ok(())
}

fn from_exp(text: &str, image: &Image) -> Result<Vec<Value>> {
    let heading = text
        .lines()
        .position(|line| line.trim().starts_with(HEADING));
    let mut ranges = Ranges::new(image.machine().memories.dmem_bytes);
    let (mut values, mut seen) = (Vec::new(), HashSet::new());
    lines(text, '=', |line, name, number| match bounds(name) {
        Some(bounds) if heading.is_some_and(|heading| heading < line) => {
            let digits = without_0x(number).ok_or("a range's value is hex that starts with 0x")?;
            let mut bytes = hex(digits)?;
            bytes.reverse();
            ranges.add(bounds, &bytes)
        }
        Some(_) => Err(format!(
            "a range of addresses must follow the line `{HEADING}`"
        )),
        None => {
            values.push(once(register(name, decimal_or_hex(number)?)?, &mut seen)?);
            Ok(())
        }
    })?;
    values.extend(ranges.values());
    Ok(values)
}

fn from_dexp(text: &str, image: &Image, order: MemoryOrder) -> Result<Vec<Value>> {
    let (mut values, mut seen) = (Vec::new(), HashSet::new());
    lines(text, ':', |_, name, digits| {
        let mut value = memory(image, name, hex(without_0x(digits).unwrap_or(digits))?)?;
        let reversed_words = value.bytes.rchunks(4).flatten().copied().collect();
        choose_reading(&mut value, order, reversed_words)?;
        values.push(once(value, &mut seen)?);
        Ok(())
    })?;
    Ok(values)
}

/// Takes a value in `order`, given what it means in Pavona's.
fn choose_reading(value: &mut Value, order: MemoryOrder, pavona: Vec<u8>) -> Result<()> {
    let Place::Dmem(address) = value.place else {
        return Ok(());
    };
    let whole_words = address.is_multiple_of(4) && pavona.len().is_multiple_of(4);
    value.other_reading = match order {
        MemoryOrder::OpenTitan => whole_words.then_some((MemoryOrder::Pavona, pavona)),
        MemoryOrder::Pavona if whole_words => Some((
            MemoryOrder::OpenTitan,
            std::mem::replace(&mut value.bytes, pavona),
        )),
        MemoryOrder::Pavona => {
            let name = quoted(&value.name);
            return Err(format!(
                "in Pavona's order, {name} must be whole, aligned 32-bit words"
            ));
        }
    };
    Ok(())
}

fn once(value: Value, seen: &mut HashSet<String>) -> Result<Value> {
    match seen.insert(value.name.clone()) {
        true => Ok(value),
        false => Err(format!("{} is given twice", value.name)),
    }
}

fn from_hjson(text: &str, image: &Image, order: MemoryOrder) -> Result<Case> {
    let file = hjson::parse(text)?;
    let entry = file
        .entrypoint
        .map(|entry| image.code_address(&preferring_global(image, &entry.0)));
    let entry = entry
        .transpose()
        .map_err(|why| format!("entrypoint: {why}"))?;
    let mut inputs = state(&file.input, "input", image)?;
    for Value {
        name, place, bytes, ..
    } in &mut inputs
    {
        match *place {
            Place::Dmem(address) if !bytes.len().is_multiple_of(4) => {
                let room = (image.machine().memories.dmem_bytes - address) as usize;
                let padded = bytes.len().next_multiple_of(Wide::BYTES as usize);
                bytes.resize(padded.min(room), INPUT_PADDING);
            }
            Place::Dmem(_) | Place::Register(Register::Gpr(_) | Register::Wdr(_)) => {}
            Place::Register(_) => return Err(format!("input.regs: {name} cannot be an input")),
        }
    }
    let mut outputs = state(&file.output, "output", image)?;
    for value in &mut outputs {
        let swapped = value.bytes.chunks(4).flat_map(|word| word.iter().rev());
        let swapped = swapped.copied().collect();
        choose_reading(value, order, swapped).map_err(|why| format!("output.dmem: {why}"))?;
    }
    Ok(Case {
        entry,
        inputs,
        outputs,
    })
}

fn state(state: &State, side: &str, image: &Image) -> Result<Vec<Value>> {
    let bytes = |text: &str| match (without_0x(text.trim()), names_symbol(image, text)) {
        (Some(digits), _) => hex(digits),
        (None, true) => Ok(address(image, text)?.to_le_bytes().into()),
        (None, false) => Err(format!(
            "{} is neither a symbol of the program nor hex that starts with 0x",
            quoted(text)
        )),
    };
    let mut values = Vec::new();
    for (map, pairs) in [("regs", &state.regs), ("dmem", &state.dmem)] {
        let mut seen = HashSet::new();
        for (name, text) in &pairs.0 {
            let value = bytes(text).and_then(|bytes| match map {
                "regs" => register(name, bytes),
                _ => memory(image, name, bytes),
            });
            let value = value.and_then(|value| once(value, &mut seen));
            values.push(value.map_err(|why| format!("{side}.{map}, at {}: {why}", quoted(name)))?);
        }
    }
    Ok(values)
}

fn register(name: &str, mut bytes: Vec<u8>) -> Result<Value> {
    let is_named = |register: &Register| register.to_string().eq_ignore_ascii_case(name);
    let register = Register::all().find(is_named).ok_or_else(|| {
        let names = "x0 to x31, w0 to w31, ERR_BITS, INSN_CNT or STOP_PC";
        format!("{} is not one of {names}", quoted(name))
    })?;
    let size = register.bytes();
    if bytes.iter().skip(size).any(|&byte| byte != 0) {
        return Err(format!(
            "the value does not fit the {} bits of {register}",
            8 * size
        ));
    }
    bytes.resize(size, 0);
    Ok(Value::new(
        register.to_string(),
        Place::Register(register),
        bytes,
    ))
}

fn memory(image: &Image, name: &str, bytes: Vec<u8>) -> Result<Value> {
    let start = name.split('+').next().unwrap_or_default();
    let symbol = image.symbol_named(&preferring_global(image, start));
    if symbol.is_ok_and(|symbol| symbol.memory == Memory::Imem) {
        return Err(format!("{} is code, not data", quoted(name)));
    }
    let address = address(image, name)?;
    let size = image.machine().memories.dmem_bytes;
    let end = u64::from(address) + bytes.len() as u64;
    if end > size.into() {
        return Err(format!(
            "the value at {address:#x} reaches {end:#x}, past the end of DMEM, {size:#x}"
        ));
    }
    Ok(Value::new(name.to_owned(), Place::Dmem(address), bytes))
}

/// In a test file, as in OpenTitan's tools, a global symbol comes before local ones of its name.
/// This spells that out in `symbol` or `symbol+offset`.
fn preferring_global(image: &Image, text: &str) -> String {
    let (name, offset) = text.split_at(text.find('+').unwrap_or(text.len()));
    let symbols = &image.program().symbols;
    let namesakes = Vec::from_iter(symbols.iter().filter(|it| it.name == name.trim()));
    match namesakes.iter().find(|it| it.global) {
        Some(global) => distinct_name(global, &namesakes) + offset,
        None => text.trim().to_owned(),
    }
}

/// Whether a text starts with the name of a symbol, as `key`, `key+4` and `key@lib.s` do.
fn names_symbol(image: &Image, text: &str) -> bool {
    let leading = text.split(['+', '@']).next().unwrap_or_default();
    let is_symbol = |name: &str| image.program().symbol(name.trim()).is_some();
    is_symbol(leading) || is_symbol(text)
}

fn address(image: &Image, text: &str) -> Result<u32> {
    let value = image.value(&preferring_global(image, text));
    value.map_err(|error| match names_symbol(image, text) {
        true if text.len() <= NAME_BYTES => error.to_string().replace(char::is_control, " "),
        _ => format!("the program has no symbol {}", quoted(text)),
    })
}

fn without_0x(text: &str) -> Option<&str> {
    text.strip_prefix("0x").or(text.strip_prefix("0X"))
}

/// A number's bytes, the least significant first. Leading zeros count towards its length.
fn hex(text: &str) -> Result<Vec<u8>> {
    let digits = text
        .chars()
        .filter(|&each| !each.is_whitespace() && each != '_');
    let digit = |each: char| {
        each.to_digit(16)
            .ok_or_else(|| format!("{each:?} is not a hex digit"))
    };
    let nibbles = digits.rev().map(digit).collect::<Result<Vec<_>>>()?;
    let byte = |pair: &[u32]| (pair[0] | pair.get(1).map_or(0, |high| high << 4)) as u8;
    match nibbles.is_empty() {
        true => Err("the value has no digits".to_owned()),
        false => Ok(nibbles.chunks(2).map(byte).collect()),
    }
}

fn decimal_or_hex(text: &str) -> Result<Vec<u8>> {
    if let Some(digits) = without_0x(text) {
        return hex(digits);
    } else if text.is_empty() || !text.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(format!(
            "{} is neither decimal nor hex that starts with 0x",
            quoted(text)
        ));
    }
    let mut bytes = vec![0u8; Wide::BYTES as usize];
    for digit in text.bytes() {
        let mut carry = u32::from(digit - b'0');
        for byte in &mut bytes {
            carry += 10 * u32::from(*byte);
            (*byte, carry) = (carry as u8, carry >> 8);
        }
        if carry != 0 {
            return Err("the value does not fit any register".to_owned());
        }
    }
    Ok(bytes)
}

fn quoted(text: &str) -> String {
    let start: String = text.chars().take(EXCERPT_CHARS).collect();
    let more = if start.len() < text.len() { "..." } else { "" };
    format!("`{}{more}`", start.replace(char::is_control, " "))
}
