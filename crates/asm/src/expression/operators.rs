//! Operators and built-in functions on 128-bit integers.

use crate::diagnostic::{Fault, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Negate,
    Complement,
    Not,
    High,
    Low,
    /// Checks that a value fits 32 bits, signed or unsigned.
    Word,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    Or,
    OrNot,
    And,
    Xor,
    Add,
    Subtract,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Both,
    Either,
    Choose,
    Min,
    Max,
    Abs,
    Mod,
    PowMod,
    InvMod,
    BitRev,
    BitLen,
    Align,
}

use Operator::*;

/// Spelling and rank, as in GNU as. Longer spellings come first.
#[rustfmt::skip]
pub const INFIX: &[(&str, u8, Operator)] = &[
    ("||", 1, Either), ("&&", 2, Both), ("<<", 6, ShiftLeft), (">>", 6, ShiftRight),
    ("==", 3, Equal), ("!=", 3, Unequal), ("<>", 3, Unequal), ("<=", 3, AtMost), (">=", 3, AtLeast),
    ("<", 3, Less), (">", 3, Greater),
    ("+", 4, Add), ("-", 4, Subtract),
    ("|", 5, Or), ("&", 5, And), ("^", 5, Xor), ("!", 5, OrNot),
    ("*", 6, Multiply), ("/", 6, Divide), ("%", 6, Remainder),
];

pub const PREFIX: &[(&str, Operator)] = &[
    ("-", Negate),
    ("~", Complement),
    ("!", Not),
    ("%hi", High),
    ("%lo", Low),
];

/// Name and number of arguments; `None` is one or more.
pub const BUILTINS: &[(&str, Option<usize>, Operator)] = &[
    ("min", None, Min),
    ("max", None, Max),
    ("abs", Some(1), Abs),
    ("mod", Some(2), Mod),
    ("powmod", Some(3), PowMod),
    ("invmod", Some(2), InvMod),
    ("bitrev", Some(2), BitRev),
    ("bitlen", Some(1), BitLen),
    ("align", Some(2), Align),
];

/// What the first operand of `&&`, `||` or `?:` makes of the whole.
pub enum Shortcut {
    Number(i128),
    Operand(usize),
}

impl Operator {
    pub fn shortcut(self, first: i128) -> Option<Shortcut> {
        match (self, first != 0) {
            (Both, false) => Some(Shortcut::Number(0)),
            (Either, true) => Some(Shortcut::Number(1)),
            (Choose, condition) => Some(Shortcut::Operand(if condition { 1 } else { 2 })),
            _ => None,
        }
    }

    pub fn is_comparison(self) -> bool {
        matches!(self, Equal | Unequal | Less | AtMost | Greater | AtLeast)
    }

    /// Roughly its time, in units of an addition's.
    pub fn cost(self, operands: &[i128]) -> usize {
        match (self, operands) {
            (PowMod, &[_, exponent, modulus]) => {
                bit_length(exponent) as usize * if modulus >> 63 > 0 { 32 } else { 1 }
            }
            (InvMod, &[_, modulus]) => bit_length(modulus) as usize,
            _ => 0,
        }
    }

    pub fn apply(self, operands: &[i128]) -> Result<i128> {
        let [a, b, c] = std::array::from_fn(|index| operands.get(index).copied().unwrap_or(0));
        let truth = |holds: bool| Some(-i128::from(holds));
        let result = match self {
            Divide | Remainder if b == 0 => return Err(Fault::new("division by zero")),
            ShiftLeft | ShiftRight if b < 0 => {
                return Err(Fault::new(format!("shift by {b}, which is negative")));
            }
            Negate => a.checked_neg(),
            Complement => Some(!a),
            Not => Some((a == 0).into()),
            High => Some(a.wrapping_add(0x800) >> 12 & 0xf_ffff),
            Low => Some(a << 116 >> 116),
            Word if (-1 << 31..1 << 32).contains(&a) => Some(a),
            Word => {
                return Err(Fault::new(format!(
                    "the value is {a}, but must be from -2147483648 to 4294967295"
                )));
            }
            Multiply => a.checked_mul(b),
            Divide => a.checked_div(b),
            Remainder => a.checked_rem(b),
            ShiftLeft => Some(a << b.min(127))
                .filter(|shifted| shifted >> b.min(127) == a && (b < 128 || a == 0)),
            // GNU as computes in 64 bits, and shifts zeros in.
            ShiftRight if b > 0 && (i64::MIN.into()..0).contains(&a) => {
                Some(i128::from(a as u64) >> b.min(127))
            }
            ShiftRight => Some(a >> b.min(127)),
            Or => Some(a | b),
            OrNot => Some(a | !b),
            And => Some(a & b),
            Xor => Some(a ^ b),
            Add => a.checked_add(b),
            Subtract => a.checked_sub(b),
            Equal => truth(a == b),
            Unequal => truth(a != b),
            Less => truth(a < b),
            AtMost => truth(a <= b),
            Greater => truth(a > b),
            AtLeast => truth(a >= b),
            Both => Some((a != 0 && b != 0).into()),
            Either => Some((a != 0 || b != 0).into()),
            Choose => Some(if a != 0 { b } else { c }),
            Min => operands.iter().copied().min(),
            Max => operands.iter().copied().max(),
            Abs => a.checked_abs(),
            Mod => Some(a.rem_euclid(positive("the modulus", b)?)),
            PowMod => Some(power(a, b, positive("the modulus", c)?)?),
            InvMod => Some(inverse(a, positive("the modulus", b)?)?),
            BitRev if !(0..128).contains(&b) => {
                return Err(Fault::new(format!(
                    "bitrev's width is {b}, but must be from 0 to 127"
                )));
            }
            BitRev => Some(((a as u128).reverse_bits() >> 1 >> (127 - b)) as i128),
            BitLen => Some(bit_length(a).into()),
            Align => a
                .checked_add(positive("the alignment", b)? - 1)
                .and_then(|top| top.checked_sub(top.rem_euclid(b))),
        };
        result.ok_or_else(|| Fault::new("the result does not fit a signed 128-bit integer"))
    }
}

fn bit_length(value: i128) -> u32 {
    128 - value.unsigned_abs().leading_zeros()
}

fn positive(what: &str, value: i128) -> Result<i128> {
    match value > 0 {
        true => Ok(value),
        false => Err(Fault::new(format!(
            "{what} is {value}, but must be positive"
        ))),
    }
}

/// `a * b mod modulus` for reduced operands, by doubling where the product would overflow.
fn multiply(a: u128, b: u128, modulus: u128) -> u128 {
    let reduce = |sum: u128| if sum >= modulus { sum - modulus } else { sum };
    match a.checked_mul(b) {
        Some(product) => product % modulus,
        None => (0..127)
            .rev()
            .fold(0, |sum, bit| reduce(reduce(2 * sum) + a * (b >> bit & 1))),
    }
}

fn power(base: i128, exponent: i128, modulus: i128) -> Result<i128> {
    let base = if exponent < 0 {
        inverse(base, modulus)?
    } else {
        base.rem_euclid(modulus)
    };
    let modulus = modulus as u128;
    let result = (0..bit_length(exponent))
        .rev()
        .fold(1 % modulus, |result, bit| {
            let square = multiply(result, result, modulus);
            match exponent.unsigned_abs() >> bit & 1 {
                1 => multiply(square, base as u128, modulus),
                _ => square,
            }
        });
    Ok(result as i128)
}

fn inverse(value: i128, modulus: i128) -> Result<i128> {
    let (mut remainders, mut factors) = ((modulus, value.rem_euclid(modulus)), (0, 1));
    while remainders.1 != 0 {
        let quotient = remainders.0 / remainders.1;
        remainders = (remainders.1, remainders.0 % remainders.1);
        factors = (factors.1, factors.0 - quotient * factors.1);
    }
    match remainders.0 {
        1 => Ok(i128::rem_euclid(factors.0, modulus)),
        _ => Err(Fault::new(format!(
            "{value} has no inverse modulo {modulus}"
        ))),
    }
}
