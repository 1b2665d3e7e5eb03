//! Reading test files. Names are looked up at once, so a case fits its program.

use std::collections::HashSet;

use rutile_isa::Memory;
use rutile_schemes::text;
use rutile_sim::{Image, Wide};

use super::hjson::{self, State};
use super::{Case, Error, Format, Place, Register, Value};

/// What OpenTitan's simulator fills a line with after an input that ends within a word.
const INPUT_PADDING: u8 = b'0';
const EXCERPT_CHARS: usize = 60;

type Result<T> = std::result::Result<T, String>;

impl Case {
    /// Reads a test file for a program.
    pub fn read(file: &[u8], format: Format, image: &Image) -> std::result::Result<Self, Error> {
        let text = text::decode(file).replace("\r\n", "\n");
        let text = text.replace('\r', "\n").replace(['\u{a0}', '\x1a'], " ");
        let expecting = |outputs| Self {
            outputs,
            ..Self::default()
        };
        let case = match format {
            Format::Registers => lines(&text, '=', |name, number| {
                register(name, decimal_or_hex(number)?)
            })
            .map(expecting),
            Format::Memory => lines(&text, ':', |name, digits| {
                memory(image, name, hex(without_0x(digits).unwrap_or(digits))?)
            })
            .map(expecting),
            Format::Hjson => from_hjson(&text, image),
        };
        case.map_err(Error)
    }
}

fn lines(
    text: &str,
    separator: char,
    read: impl Fn(&str, &str) -> Result<Value>,
) -> Result<Vec<Value>> {
    let (mut values, mut seen) = (Vec::new(), HashSet::new());
    for (number, line) in (1..).zip(text.lines()) {
        let line = line.split('#').next().unwrap_or_default().trim();
        if line.is_empty() {
            continue;
        }
        let value = match line.split_once(separator) {
            Some((name, value)) => read(name.trim(), value.trim()),
            None => Err(format!(
                "expected `name {separator} value`, found {}",
                quoted(line)
            )),
        };
        let value = value.and_then(|value| once(value, &mut seen));
        values.push(value.map_err(|why| format!("line {number}: {why}"))?);
    }
    Ok(values)
}

fn once(value: Value, seen: &mut HashSet<String>) -> Result<Value> {
    match seen.insert(value.name.clone()) {
        true => Ok(value),
        false => Err(format!("{} is given twice", value.name)),
    }
}

fn from_hjson(text: &str, image: &Image) -> Result<Case> {
    let file = hjson::parse(text)?;
    let entry = file.entrypoint.map(|entry| image.code_address(&entry.0));
    let entry = entry
        .transpose()
        .map_err(|why| format!("entrypoint: {why}"))?;
    let mut inputs = state(&file.input, "input", image)?;
    for Value { name, place, bytes } in &mut inputs {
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
    Ok(Case {
        entry: entry.unwrap_or(0),
        inputs,
        outputs: state(&file.output, "output", image)?,
    })
}

fn state(state: &State, side: &str, image: &Image) -> Result<Vec<Value>> {
    let bytes = |text: &str| match (without_0x(text.trim()), image.program().symbol(text.trim())) {
        (Some(digits), _) => hex(digits),
        (None, Some(symbol)) => Ok(symbol.address.to_le_bytes().into()),
        (None, None) => Err(format!(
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
    Ok(Value {
        name: register.to_string(),
        place: Place::Register(register),
        bytes,
    })
}

fn memory(image: &Image, name: &str, bytes: Vec<u8>) -> Result<Value> {
    let symbol = image.program().symbol(name);
    if symbol.is_some_and(|symbol| symbol.memory == Memory::Imem) {
        return Err(format!("{} is code, not data", quoted(name)));
    }
    let address = image.value(name);
    let address = address.map_err(|_| format!("the program has no symbol {}", quoted(name)))?;
    let size = image.machine().memories.dmem_bytes;
    let end = u64::from(address) + bytes.len() as u64;
    if end > size.into() {
        return Err(format!(
            "the value at {address:#x} reaches {end:#x}, past the end of DMEM, {size:#x}"
        ));
    }
    Ok(Value {
        name: name.to_owned(),
        place: Place::Dmem(address),
        bytes,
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
