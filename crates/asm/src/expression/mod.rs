//! Expressions, in three steps: `parse` makes a tree of the text, `bind` replaces its names by what
//! they mean at that line and folds constants, and `evaluate` finishes it once labels have addresses.

mod bind;
mod evaluate;
mod operators;
mod parse;

pub use bind::Function;
pub use evaluate::Value;
pub use operators::Operator;
pub use parse::{Tree, parse};

use crate::section::Position;
use crate::symbols::SymbolId;

/// An expression whose meaning no longer depends on where it stood.
#[derive(Clone, Debug)]
pub enum Expression {
    Number(i128),
    Position(Position),
    Symbol(SymbolId),
    Apply(Operator, Vec<Expression>),
}

impl Expression {
    /// Calls `visit` on each position and symbol in it.
    pub fn for_each_leaf<'e>(&'e self, visit: &mut impl FnMut(&'e Self)) {
        match self {
            Self::Apply(_, operands) => operands
                .iter()
                .for_each(|operand| operand.for_each_leaf(visit)),
            leaf => visit(leaf),
        }
    }
}
