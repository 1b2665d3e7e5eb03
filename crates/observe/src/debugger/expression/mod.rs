//! Expressions over places, such as `w0 ^ w1` or `i32(poly, x5) < 0`.

mod parse;
mod value;

use rutile_sim::{Location, Simulator};

pub use self::parse::starts_with_operator;
use self::value::{Binary, MAX_BITS, Unary};
pub use self::value::{Undefined, Value};

/// An expression whose names have been looked up.
pub enum Expression {
    Number(Value),
    Place(Location),
    Pc,
    Cycle,
    /// So many bytes at an address that is computed.
    Memory(Box<Self>, u32),
    Unary(Unary, Box<Self>),
    Binary(Binary, Box<[Self; 2]>),
    /// A value, and its highest and lowest bit that count.
    Bits(Box<[Self; 3]>),
    /// A value, and the index of a lane.
    Lane {
        bits: u64,
        signed: bool,
        of: Box<[Self; 2]>,
    },
}

impl Expression {
    pub fn evaluate(&self, simulator: &Simulator) -> Result<Value, Undefined> {
        let value = |operand: &Self| operand.evaluate(simulator);
        match self {
            Self::Number(number) => Ok(number.clone()),
            Self::Place(location) => read(simulator, *location),
            Self::Pc => Ok(Value::of_bytes(&simulator.pc().to_le_bytes())),
            Self::Cycle => Ok(simulator.elapsed().into()),
            Self::Memory(address, bytes) => read(simulator, range(simulator, address, *bytes)?),
            Self::Unary(op, operand) => Ok(value(operand)?.unary(*op)),
            Self::Binary(op, operands) => match (op, value(&operands[0])?) {
                (Binary::And, left) if !left.is_true() => Ok(false.into()),
                (Binary::Or, left) if left.is_true() => Ok(true.into()),
                (_, left) => left.binary(*op, value(&operands[1])?),
            },
            Self::Bits(operands) => {
                let [of, high, low] = &**operands;
                let (high, low) = (value(high)?.index()?, value(low)?.index()?);
                let above = high.checked_sub(low).ok_or(Undefined::BitsBackwards)?;
                value(of)?.field(low, above + 1)
            }
            Self::Lane { bits, signed, of } => {
                let lane = value(&of[0])?.field(value(&of[1])?.index()? * bits, *bits)?;
                Ok(if *signed { lane.signed() } else { lane })
            }
        }
    }

    /// The memory that it stands for, if it is `[ADDRESS]:BYTES` and no more.
    pub fn as_memory(&self, simulator: &Simulator) -> Result<Option<Location>, Undefined> {
        match self {
            Self::Memory(address, bytes) => range(simulator, address, *bytes).map(Some),
            _ => Ok(None),
        }
    }

    /// Whether nothing that the program does can change it.
    pub fn is_constant(&self) -> bool {
        match self {
            Self::Number(_) => true,
            Self::Place(_) | Self::Pc | Self::Cycle | Self::Memory(..) => false,
            Self::Unary(_, operand) => operand.is_constant(),
            Self::Binary(_, of) | Self::Lane { of, .. } => of.iter().all(Self::is_constant),
            Self::Bits(operands) => operands.iter().all(Self::is_constant),
        }
    }
}

fn range(simulator: &Simulator, address: &Expression, bytes: u32) -> Result<Location, Undefined> {
    let address = address.evaluate(simulator)?;
    let last_start = simulator.dmem().size().checked_sub(bytes);
    match address.as_u32().filter(|&it| Some(it) <= last_start) {
        Some(address) => Ok(Location::Dmem { address, bytes }),
        None => Err(Undefined::OutsideDmem { address, bytes }),
    }
}

fn read(simulator: &Simulator, location: Location) -> Result<Value, Undefined> {
    match location {
        Location::Dmem { bytes, .. } if 8 * u64::from(bytes) > MAX_BITS => {
            return Err(Undefined::TooLarge);
        }
        Location::Dmem { address, bytes } => {
            let mut words = (address & !3..address + bytes).step_by(4);
            if let Some(word) = words.find(|&word| !simulator.dmem().is_written(word)) {
                return Err(Undefined::Unwritten(word));
            }
        }
        Location::Gpr(1) if simulator.call_stack().is_empty() => {
            return Err(Undefined::EmptyCallStack);
        }
        _ => {}
    }
    let bytes = simulator.read(location);
    let value = Value::of_bytes(&bytes.expect("the parser takes only places that can be read"));
    match location {
        Location::Flags { .. } => value.field(0, Location::ALL_FLAGS.count_ones().into()),
        _ => Ok(value),
    }
}
