//! From text to an expression. Names are looked up at once.

use std::cmp::Ordering::{Greater, Less};

use anyhow::{Context, Result, bail, ensure};
use num_bigint::{BigInt, BigUint};
use rutile_isa::{Memory, Symbol};
use rutile_sim::{Location, Meaning, Simulator};

use super::value::{Binary, MAX_BITS, Unary};
use super::{Expression, Value};

/// It bounds the depth of the tree, and so that of the recursion.
const MAX_OPERANDS: usize = 256;
const EXCERPT_CHARS: usize = 24;
const COMPARISON: u8 = 3;

/// Each with how tightly it binds. Unlike in C, `x2 & 1 == 0` compares last. Longer signs come first.
const BINARY: [(&str, u8, Binary); 18] = [
    ("||", 1, Binary::Or),
    ("&&", 2, Binary::And),
    ("<<", 7, Binary::ShiftLeft),
    (">>", 7, Binary::ShiftRight),
    ("==", COMPARISON, Binary::Equal),
    ("!=", COMPARISON, Binary::Unequal),
    ("<=", COMPARISON, Binary::Order(Greater, false)),
    (">=", COMPARISON, Binary::Order(Less, false)),
    ("<", COMPARISON, Binary::Order(Less, true)),
    (">", COMPARISON, Binary::Order(Greater, true)),
    ("|", 4, Binary::BitOr),
    ("^", 5, Binary::BitXor),
    ("&", 6, Binary::BitAnd),
    ("+", 8, Binary::Add),
    ("-", 8, Binary::Subtract),
    ("*", 9, Binary::Multiply),
    ("/", 9, Binary::Divide),
    ("%", 9, Binary::Remainder),
];

const UNARY: [(&str, Unary); 3] = [
    ("-", Unary::Negate),
    ("~", Unary::Complement),
    ("!", Unary::Not),
];

fn operator(text: &str) -> Option<(&'static str, u8, Binary)> {
    BINARY.into_iter().find(|it| text.starts_with(it.0))
}

/// Whether a text carries on the expression before it.
pub fn starts_with_operator(text: &str) -> bool {
    operator(text.trim_start()).is_some()
}

impl Expression {
    /// Reads a whole text, with the `.reg` names that are in scope at `pc`.
    pub fn parse(text: &str, simulator: &Simulator, pc: u32) -> Result<Self> {
        match Self::parse_start(text, simulator, pc)? {
            (expression, rest) if rest.trim().is_empty() => Ok(expression),
            (_, rest) => bail!(expected("an operator", rest)),
        }
    }

    /// Reads the expression that a text starts with, and gives what follows it.
    pub fn parse_start<'t>(
        text: &'t str,
        simulator: &Simulator,
        pc: u32,
    ) -> Result<(Self, &'t str)> {
        let mut parser = Parser {
            rest: text,
            simulator,
            pc,
            operands: 0,
            in_brackets: false,
        };
        Ok((parser.binary(0)?, parser.rest))
    }
}

fn expected(what: &str, rest: &str) -> String {
    match String::from_iter(rest.trim().chars().take(EXCERPT_CHARS)) {
        found if found.is_empty() => format!("expected {what} at the end"),
        found => format!("expected {what} at `{found}`"),
    }
}

/// Splits after a name or a number. What follows `@` may be a path.
fn split_word(text: &str) -> (&str, &str) {
    let mut in_path = false;
    let end = text.find(|c: char| {
        in_path |= c == '@';
        !(c.is_alphanumeric() || "_.$@".contains(c) || in_path && "/-".contains(c))
    });
    text.split_at(end.unwrap_or(text.len()))
}

fn constant(number: u64) -> Expression {
    Expression::Number(number.into())
}

/// A symbol's address or constant, which has 32 bits as a register does.
fn address_of(symbol: &Symbol) -> Expression {
    Expression::Number(Value::of_bytes(&symbol.address.to_le_bytes()))
}

struct Parser<'t, 's> {
    rest: &'t str,
    simulator: &'s Simulator,
    pc: u32,
    operands: usize,
    /// There a label stands for its address, as in `[table + 8]`.
    in_brackets: bool,
}

impl<'t> Parser<'t, '_> {
    /// Takes a sign that follows with no space between.
    fn adjoins(&mut self, sign: &str) -> bool {
        let rest = self.rest.strip_prefix(sign);
        rest.map(|rest| self.rest = rest).is_some()
    }

    fn takes(&mut self, sign: &str) -> bool {
        let rest = self.rest.trim_start().strip_prefix(sign);
        rest.map(|rest| self.rest = rest).is_some()
    }

    fn close(&mut self, sign: &str) -> Result<()> {
        ensure!(self.takes(sign), expected(&format!("`{sign}`"), self.rest));
        Ok(())
    }

    fn word(&mut self, what: &str) -> Result<&'t str> {
        let (word, rest) = split_word(self.rest.trim_start());
        ensure!(!word.is_empty(), expected(what, rest));
        self.rest = rest;
        Ok(word)
    }

    /// Operands, and the operators between them that bind more tightly than `floor`.
    fn binary(&mut self, floor: u8) -> Result<Expression> {
        let (mut left, mut previous) = (self.unary()?, 0);
        while let Some((sign, level, op)) =
            operator(self.rest.trim_start()).filter(|it| it.1 > floor)
        {
            let is_chain = level == COMPARISON && previous == COMPARISON;
            ensure!(!is_chain, "join two comparisons with `&&`");
            self.takes(sign);
            let right = self.binary(level)?;
            if let Binary::Order(order, _) = op {
                self.refuse_test_of_sign(&left, &right, order == Less)?;
                self.refuse_test_of_sign(&right, &left, order == Greater)?;
            }
            (left, previous) = (Expression::Binary(op, Box::new([left, right])), level);
        }
        Ok(left)
    }

    /// `x5 < 0` and `x5 > -1` would quietly give one answer for every value.
    fn refuse_test_of_sign(
        &self,
        place: &Expression,
        bound: &Expression,
        even_zero: bool,
    ) -> Result<()> {
        if matches!(place, Expression::Place(_) | Expression::Memory(..)) && bound.is_constant() {
            let bound = bound.evaluate(self.simulator)?;
            ensure!(
                !bound.is_negative() && (bound.is_true() || !even_zero),
                "a place is never negative; `i32(PLACE)` reads it as signed"
            );
        }
        Ok(())
    }

    fn unary(&mut self) -> Result<Expression> {
        self.operands += 1;
        ensure!(
            self.operands <= MAX_OPERANDS,
            "the expression has more than the limit of {MAX_OPERANDS} parts"
        );
        if let Some((_, op)) = UNARY.into_iter().find(|it| self.takes(it.0)) {
            return Ok(Expression::Unary(op, self.unary()?.into()));
        }
        let mut operand = self.primary()?;
        while self.adjoins("[") {
            let start = self.rest;
            let high = self.bracketed()?;
            if !self.takes(":") {
                // One bit is a range whose two ends are the same.
                self.rest = start;
            }
            operand = Expression::Bits(Box::new([operand, high, self.bracketed()?]));
            self.close("]")?;
        }
        Ok(operand)
    }

    fn bracketed(&mut self) -> Result<Expression> {
        let outside = std::mem::replace(&mut self.in_brackets, true);
        let expression = self.binary(0);
        self.in_brackets = outside;
        expression
    }

    fn primary(&mut self) -> Result<Expression> {
        let image = self.simulator.image();
        if self.takes("(") {
            let inner = self.binary(0)?;
            return self.close(")").map(|()| inner);
        } else if self.takes("&") {
            let symbol = image.symbol_named(self.word("a symbol")?)?;
            return Ok(address_of(symbol));
        } else if self.takes("[") {
            let address = self.bracketed()?;
            self.close("]")?;
            let bytes = match self.adjoins(":") {
                true => image.value(self.word("a length")?)?,
                false => 4,
            };
            ensure!(bytes > 0, "a range has at least one byte");
            return Ok(Expression::Memory(address.into(), bytes));
        }
        if let Some(range) = self.range() {
            return self.place(range, image.location(range)?);
        }
        match self.word("a place or a number")? {
            "$pc" => Ok(Expression::Pc),
            "$cycle" => Ok(Expression::Cycle),
            word if word.starts_with(|c: char| c.is_ascii_digit()) => number(word),
            word if self.adjoins("(") => self.lane(word),
            word => self.name(word),
        }
    }

    /// Takes a range with a length, such as `key+32:16`, if one follows.
    fn range(&mut self) -> Option<&'t str> {
        let text = self.rest.trim_start();
        let (first, mut rest) = split_word(text);
        let is_register = self.simulator.image().symbol_named(first).is_err()
            && !first.starts_with(|c: char| c.is_ascii_digit());
        while let Some(term) = rest.strip_prefix('+').filter(|_| !is_register) {
            rest = split_word(term).1;
        }
        let length = rest.strip_prefix(':').filter(|_| !self.in_brackets)?;
        self.rest = split_word(length).1;
        Some(&text[..text.len() - self.rest.len()])
    }

    /// `u32(value)` or `i16(value, index)`, after the opening parenthesis.
    fn lane(&mut self, function: &str) -> Result<Expression> {
        let bits = function.strip_prefix(['u', 'i']);
        let bits = bits.and_then(|bits| bits.parse().ok());
        let bits = bits.filter(|bits| (1..=MAX_BITS).contains(bits));
        let bits =
            bits.with_context(|| format!("`{function}` is not a lane, as u32 and i16 are"))?;
        let value = self.binary(0)?;
        let index = if self.takes(",") {
            self.binary(0)?
        } else {
            constant(0)
        };
        self.close(")")?;
        Ok(Expression::Lane {
            bits,
            signed: function.starts_with('i'),
            of: Box::new([value, index]),
        })
    }

    fn name(&mut self, name: &str) -> Result<Expression> {
        let (image, at) = (self.simulator.image(), Some(self.pc));
        let fits = |meaning: Meaning| match meaning {
            Meaning::Register(register) => self.simulator.read(register).is_some(),
            _ => true,
        };
        match image.meaning(name, at, fits)? {
            Some(Meaning::Register(register)) => self.place(name, register),
            Some(Meaning::Symbol(symbol)) if self.in_brackets || symbol.memory != Memory::Dmem => {
                Ok(address_of(symbol))
            }
            Some(_) => {
                ensure!(
                    !self.rest.starts_with('+'),
                    "`{name}+` may start an address or a sum; write `{name}+N:BYTES` for memory, \
                     `{name} + N` to add to its value, or `&{name}+N` for the address"
                );
                self.place(name, image.stored_location(name, at)?)
            }
            None => match flag(name) {
                Some(flag) => Ok(flag),
                None => self.place(name, image.stored_location(name, at)?),
            },
        }
    }

    fn place(&self, text: &str, location: Location) -> Result<Expression> {
        let is_readable =
            matches!(location, Location::Dmem { .. }) || self.simulator.peek(location).is_some();
        ensure!(is_readable, "only the program can read `{text}`");
        Ok(Expression::Place(location))
    }
}

/// One flag, as the instructions name it: `FG0.C`.
fn flag(name: &str) -> Option<Expression> {
    let name = name.to_ascii_uppercase();
    let (group, flag) = name.split_once('.')?;
    let group = ["FG0", "FG1"].iter().position(|&it| it == group)?;
    let bit = ["C", "M", "L", "Z"].iter().position(|&it| it == flag)? as u64;
    let group = Expression::Place(Location::flag_group(group as u8));
    Some(Expression::Bits(Box::new([
        group,
        constant(bit),
        constant(bit),
    ])))
}

fn number(word: &str) -> Result<Expression> {
    let (radix, digits) = match word.split_at_checked(2) {
        Some(("0x" | "0X", digits)) => (16, digits),
        Some(("0b" | "0B", digits)) => (2, digits),
        _ => (10, word),
    };
    ensure!(digits.len() as u64 <= MAX_BITS / 4, "a number is too long");
    let number = BigUint::parse_bytes(digits.as_bytes(), radix);
    let number = number.with_context(|| format!("`{word}` is not a number"))?;
    Ok(Expression::Number(Value::from(BigInt::from(number))))
}
