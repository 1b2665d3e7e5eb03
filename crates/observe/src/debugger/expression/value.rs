//! The values of expressions: whole numbers of any size, so that no sum or product wraps.

use std::cmp::Ordering;
use std::fmt;

use num_bigint::{BigInt, Sign};

/// As much as OTBN's data memory holds.
pub(super) const MAX_BITS: u64 = 8 << 15;

#[derive(Clone, Debug)]
pub struct Value {
    number: BigInt,
    /// The bits of the place that it came from, for as long as it fits them.
    width: Option<u64>,
}

/// Why an expression has no value.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Undefined {
    #[error("the word at {0:#x} has never been written")]
    Unwritten(u32),
    #[error("the call stack is empty")]
    EmptyCallStack,
    #[error("{bytes} bytes at {:#x} are outside DMEM", address.number)]
    OutsideDmem { address: Value, bytes: u32 },
    #[error("it divides by zero")]
    DivisionByZero,
    #[error("a value has more than the limit of {} KiB", MAX_BITS >> 13)]
    TooLarge,
    #[error("a shift or an index is negative")]
    NegativeIndex,
    #[error("a range of bits is written [HIGH:LOW]")]
    BitsBackwards,
    #[error("a value of {width} bits has no bit {bit}")]
    NoSuchBit { width: u64, bit: u64 },
}

impl Undefined {
    /// Whether a place is merely empty as yet, and the expression is not at fault.
    pub fn is_absence(&self) -> bool {
        matches!(self, Self::Unwritten(_) | Self::EmptyCallStack)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Unary {
    Negate,
    Complement,
    Not,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Binary {
    Or,
    And,
    Equal,
    Unequal,
    /// True for this order, or else for all but this order.
    Order(Ordering, bool),
    BitOr,
    BitXor,
    BitAnd,
    ShiftLeft,
    ShiftRight,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

impl From<BigInt> for Value {
    fn from(number: BigInt) -> Self {
        Self::within(number, None)
    }
}

impl From<u64> for Value {
    fn from(number: u64) -> Self {
        BigInt::from(number).into()
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        u64::from(truth).into()
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.number == other.number
    }
}

fn ones(bits: u64) -> BigInt {
    (BigInt::from(1) << bits) - 1
}

impl Value {
    fn within(number: BigInt, width: Option<u64>) -> Self {
        let width = width.filter(|&width| number.sign() != Sign::Minus && number.bits() <= width);
        Self { number, width }
    }

    /// From bytes in memory order.
    pub fn of_bytes(bytes: &[u8]) -> Self {
        let number = BigInt::from_bytes_le(Sign::Plus, bytes);
        Self::within(number, Some(8 * bytes.len() as u64))
    }

    /// Its bytes in memory order, as many as fill whole lanes.
    pub fn lanes(&self, lane_bytes: usize) -> Vec<u8> {
        let bytes = match (self.width, self.is_negative()) {
            (Some(width), _) => width.div_ceil(8) as usize,
            (None, true) => self.number.to_signed_bytes_le().len(),
            (None, false) => self.number.bits().max(1).div_ceil(8) as usize,
        };
        let mut lanes = self.number.to_signed_bytes_le();
        let filler = if self.is_negative() { u8::MAX } else { 0 };
        lanes.resize(bytes.next_multiple_of(lane_bytes), filler);
        lanes
    }

    pub fn is_true(&self) -> bool {
        self.number.sign() != Sign::NoSign
    }

    pub(super) fn is_negative(&self) -> bool {
        self.number.sign() == Sign::Minus
    }

    pub(super) fn as_u32(&self) -> Option<u32> {
        u32::try_from(&self.number).ok()
    }

    /// As the number of a bit or a lane, or the distance of a shift.
    pub(super) fn index(&self) -> Result<u64, Undefined> {
        match self.as_u32().map(u64::from) {
            Some(index @ ..=MAX_BITS) => Ok(index),
            _ if self.is_negative() => Err(Undefined::NegativeIndex),
            _ => Err(Undefined::TooLarge),
        }
    }

    /// So many bits from bit `low` on, of its two's complement.
    pub(super) fn field(self, low: u64, bits: u64) -> Result<Self, Undefined> {
        match self.width {
            Some(width) if low >= width => Err(Undefined::NoSuchBit { width, bit: low }),
            _ => Ok(Self::within((self.number >> low) & ones(bits), Some(bits))),
        }
    }

    /// With its top bit as the sign.
    pub(super) fn signed(self) -> Self {
        match self.width {
            Some(width) if self.number.bit(width - 1) => (self.number - ones(width) - 1u8).into(),
            _ => self.number.into(),
        }
    }

    pub(super) fn unary(self, op: Unary) -> Self {
        match (op, self.width) {
            (Unary::Negate, _) => (-self.number).into(),
            (Unary::Complement, Some(width)) => Self::within(self.number ^ ones(width), self.width),
            (Unary::Complement, None) => (!self.number).into(),
            (Unary::Not, _) => (!self.is_true()).into(),
        }
    }

    /// A register that holds -1 has all bits set, so a negative number equals its two's complement.
    fn matches(&self, other: &Self) -> bool {
        let wraps_to = |a: &Self, b: &Self| a.is_negative() && b.clone().signed() == *a;
        self == other || wraps_to(self, other) || wraps_to(other, self)
    }

    pub(super) fn binary(self, op: Binary, right: Self) -> Result<Self, Undefined> {
        let (a, b) = (&self.number, &right.number);
        let remainder = || match right.is_true().then(|| a % b) {
            None => Err(Undefined::DivisionByZero),
            Some(rest) if rest.sign() == Sign::Minus => {
                Ok(rest + BigInt::from(b.magnitude().clone()))
            }
            Some(rest) => Ok(rest),
        };
        let number = match op {
            Binary::Or => return Ok((self.is_true() || right.is_true()).into()),
            Binary::And => return Ok((self.is_true() && right.is_true()).into()),
            Binary::Equal => return Ok(self.matches(&right).into()),
            Binary::Unequal => return Ok((!self.matches(&right)).into()),
            Binary::Order(order, holds) => return Ok(((a.cmp(b) == order) == holds).into()),
            Binary::BitOr => a | b,
            Binary::BitXor => a ^ b,
            Binary::BitAnd => a & b,
            Binary::ShiftLeft => a << right.index()?,
            Binary::ShiftRight => a >> right.index()?,
            Binary::Add => a + b,
            Binary::Subtract => a - b,
            Binary::Multiply => a * b,
            Binary::Divide => (a - remainder()?) / b,
            Binary::Remainder => remainder()?,
        };
        let width = match op {
            Binary::ShiftLeft | Binary::ShiftRight => self.width,
            _ => self.width.max(right.width),
        };
        match number.bits() {
            ..=MAX_BITS => Ok(Self::within(number, width)),
            _ => Err(Undefined::TooLarge),
        }
    }
}

/// In hex with its words apart, as registers are shown, and in decimal too if it is short.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (magnitude, width) = (self.number.magnitude(), self.width.unwrap_or(0));
        if width <= 4 && *magnitude < 10u8.into() {
            return write!(f, "{}", self.number);
        }
        let digits = format!("{magnitude:x}");
        let zeros = (width.div_ceil(4) as usize).saturating_sub(digits.len());
        let digits = "0".repeat(zeros) + &digits;
        f.write_str(if self.is_negative() { "-0x" } else { "0x" })?;
        for (index, digit) in digits.chars().enumerate() {
            let starts_word = index > 0 && (digits.len() - index).is_multiple_of(8);
            write!(f, "{}{digit}", if starts_word { "_" } else { "" })?;
        }
        match magnitude.bits().max(width) {
            ..=64 => write!(f, " ({})", self.number),
            _ => Ok(()),
        }
    }
}
