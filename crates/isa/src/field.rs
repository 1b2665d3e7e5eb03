//! One value inside an instruction word: where its bits lie and what they mean.

use crate::Slot;

/// How a field's bits are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A general-purpose register, `x0` to `x31`.
    Gpr,
    /// A wide data register, `w0` to `w31`.
    Wdr,
    /// The number `first + step * bits`.
    Unsigned {
        /// The lowest value.
        first: i32,
        /// The distance between values.
        step: i32,
    },
    /// The number `step * bits`, with the bits in two's complement.
    Signed {
        /// The distance between values.
        step: i32,
    },
    /// A signed, even distance in bytes from this instruction; assembly gives the target address.
    Target,
    /// The number of a control and status register.
    Csr,
    /// The number of a wide special register.
    Wsr,
    /// One of a list of spellings, each with the value that it stands for. The bits are the
    /// position in the list, and positions past its end are illegal.
    Choice(&'static [(&'static str, i32)]),
    /// One of a list of numbers, given by name or by value. The bits are the number, and those not
    /// listed are illegal.
    Listed(&'static [(&'static str, i32)]),
}

/// One value inside an instruction word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    /// Its name in messages and documents.
    pub name: &'static str,
    /// Where the decoder puts it.
    pub slot: Slot,
    /// How its bits are read.
    pub kind: Kind,
    /// Its bits as inclusive `(high, low)` ranges, the most significant range first.
    pub bits: &'static [(u32, u32)],
}

/// A value that a field cannot hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{} is {value}, but must be {}", field.name, field.allowed())]
pub struct OutOfRange {
    /// The field.
    pub field: Field,
    /// The value that was refused.
    pub value: i128,
}

/// Ones in bits `high` down to `low`.
pub(crate) const fn ones(high: u32, low: u32) -> u32 {
    (u32::MAX >> (31 - high + low)) << low
}

impl Field {
    /// The number of bits.
    pub fn width(&self) -> u32 {
        self.bits.iter().map(|(high, low)| high - low + 1).sum()
    }

    /// The bits of an instruction word that it occupies.
    pub fn mask(&self) -> u32 {
        self.bits
            .iter()
            .fold(0, |mask, &(high, low)| mask | ones(high, low))
    }

    /// The lowest value, the highest value and the step between values. For a
    /// [`Kind::Choice`] these are positions in its list.
    pub fn range(&self) -> (i32, i32, i32) {
        let count = 1 << self.width();
        let signed = |step| (-count / 2 * step, (count / 2 - 1) * step, step);
        match self.kind {
            Kind::Gpr | Kind::Wdr | Kind::Csr | Kind::Wsr | Kind::Listed(_) => (0, count - 1, 1),
            Kind::Unsigned { first, step } => (first, first + (count - 1) * step, step),
            Kind::Signed { step } => signed(step),
            Kind::Target => signed(2),
            Kind::Choice(choices) => (0, choices.len() as i32 - 1, 1),
        }
    }

    /// Its values in words, such as "a multiple of 8 from 0 to 248".
    pub fn allowed(&self) -> String {
        if let Kind::Choice(choices) = self.kind {
            let names: Vec<_> = choices
                .iter()
                .map(|(name, _)| format!("`{name}`"))
                .collect();
            return names.join(" or ");
        }
        if let Kind::Listed(entries) = self.kind {
            let names: Vec<_> = entries.iter().map(|entry| entry.0).collect();
            return format!("one of {}", names.join(", "));
        }
        match self.range() {
            (min, max, 1) => format!("from {min} to {max}"),
            (min, max, step) => format!("a multiple of {step} from {min} to {max}"),
        }
    }

    /// The bits of an instruction word that stand for `value`.
    pub fn encode(&self, value: i128) -> Result<u32, OutOfRange> {
        let mut code = self.code(value).ok_or(OutOfRange {
            field: *self,
            value,
        })?;
        let mut word = 0;
        for &(high, low) in self.bits.iter().rev() {
            word |= (code << low) & ones(high, low);
            code >>= high - low + 1;
        }
        Ok(word)
    }

    fn code(&self, value: i128) -> Option<u32> {
        let value = i32::try_from(value).ok()?;
        if let Kind::Choice(choices) = self.kind {
            return choices
                .iter()
                .position(|choice| choice.1 == value)
                .map(|code| code as u32);
        }
        if let Kind::Listed(_) = self.kind {
            return self.spelling(value).map(|_| value as u32);
        }
        let (min, max, step) = self.range();
        let fits = (min..=max).contains(&value) && (value - min) % step == 0;
        fits.then(|| ((value - min.max(0)) / step) as u32)
    }

    /// The value that `word` holds, or `None` if those bits are illegal.
    pub fn decode(&self, word: u32) -> Option<i32> {
        let code = self.bits.iter().fold(0, |code, &(high, low)| {
            code << (high - low + 1) | (word & ones(high, low)) >> low
        });
        if let Kind::Choice(choices) = self.kind {
            return choices.get(code as usize).map(|choice| choice.1);
        }
        if let Kind::Listed(_) = self.kind {
            return self.spelling(code as i32).map(|_| code as i32);
        }
        let (min, _, step) = self.range();
        if min >= 0 {
            return Some(min + code as i32 * step);
        }
        let unused = 32 - self.width();
        Some(((code << unused) as i32 >> unused) * step)
    }

    /// How assembly spells `value`, if this field has a list with it.
    pub fn spelling(&self, value: i32) -> Option<&'static str> {
        let (Kind::Choice(choices) | Kind::Listed(choices)) = self.kind else {
            return None;
        };
        choices
            .iter()
            .find(|choice| choice.1 == value)
            .map(|choice| choice.0)
    }
}
