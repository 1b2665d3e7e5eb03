//! From a tree to an expression: names take the meaning that they have at the current line.

use std::rc::Rc;

use super::operators::{BUILTINS, Shortcut};
use super::parse::{Tree, parse};
use super::{Expression, Operator};
use crate::diagnostic::{Fault, Result};
use crate::pass::Pass;
use crate::text;

/// A function made by `.def`.
pub struct Function {
    parameters: Vec<Box<str>>,
    body: Tree,
}

/// The arguments of the function being applied.
#[derive(Clone, Copy, Default)]
struct Frame<'f> {
    parameters: &'f [Box<str>],
    arguments: &'f [Expression],
}

impl Pass<'_> {
    pub fn expression(&mut self, text: &str) -> Result<Expression> {
        parse(text)
            .and_then(|tree| self.bind(&tree, Frame::default(), 0))
            .map_err(|fault| fault.at(text))
    }

    /// The value of an expression that must be known at this line.
    pub fn constant(&mut self, text: &str) -> Result<i128> {
        let expression = self.expression(text)?;
        self.symbols
            .constant(&expression)
            .map_err(|fault| fault.at(text))
    }

    /// The same, within bounds.
    pub fn constant_in(&mut self, what: &str, text: &str, min: i128, max: i128) -> Result<i128> {
        match self.constant(text)? {
            value if (min..=max).contains(&value) => Ok(value),
            value => Err(Fault::new(format!(
                "{what} is {value}, but must be from {min} to {max}"
            ))
            .at(text)),
        }
    }

    /// `.def name(a, b) = body`
    pub fn define_function(&mut self, text: &str) -> Result {
        let usage = || Fault::new("expected `.def name(parameters) = expression`");
        let (head, body) = text.split_once('=').ok_or_else(usage)?;
        let (name, parameters) = text::split_address(head.trim_ascii()).ok_or_else(usage)?;
        if matches!(name, "defined" | "regno") || BUILTINS.iter().any(|builtin| builtin.0 == name) {
            return Err(Fault::new(format!("`{name}` is a built-in function")).at(name));
        }
        let parameters = text::operands(parameters)
            .into_iter()
            .map(|name| text::name(name).map(Box::from));
        let function = Function {
            parameters: parameters.collect::<Result<_>>()?,
            body: parse(body)?,
        };
        self.object
            .functions
            .insert(text::name(name)?.into(), Rc::new(function));
        Ok(())
    }

    fn bind(&mut self, tree: &Tree, frame: Frame, depth: usize) -> Result<Expression> {
        self.symbols.spend(1, depth)?;
        Ok(match tree {
            Tree::Number(number) => Expression::Number(*number),
            Tree::Name(name) => match frame
                .parameters
                .iter()
                .position(|parameter| parameter == name)
            {
                Some(index) => frame.arguments[index].clone(),
                None if &**name == "." => Expression::Position(self.sections.here()),
                None => match self.symbols.equivalent(name) {
                    Some(tree) => return self.bind(&tree, Frame::default(), depth + 1),
                    None => self.symbols.refer(name),
                },
            },
            Tree::Numbered { label, forward } => {
                self.symbols.refer_to_numbered(*label, *forward)?
            }
            Tree::Defined(name) => Expression::Number(self.symbols.ask_defined(name).into()),
            Tree::RegisterNumber(name) => Expression::Number(self.register(name)?.number.into()),
            Tree::Call(name, arguments) => return self.call(name, arguments, frame, depth + 1),
            Tree::Apply(operator, operands) => {
                return self.apply(*operator, operands, frame, depth + 1);
            }
        })
    }

    fn apply(
        &mut self,
        operator: Operator,
        trees: &[Tree],
        frame: Frame,
        depth: usize,
    ) -> Result<Expression> {
        let mut operands = Vec::new();
        let mut numbers = Vec::with_capacity(trees.len());
        for tree in trees {
            match self.bind(tree, frame, depth)? {
                Expression::Number(number) if operands.is_empty() => numbers.push(number),
                operand => {
                    operands.extend(numbers.drain(..).map(Expression::Number));
                    operands.push(operand);
                }
            }
            if let [first] = numbers[..] {
                match operator.shortcut(first) {
                    Some(Shortcut::Number(number)) => return Ok(Expression::Number(number)),
                    Some(Shortcut::Operand(index)) => {
                        return self.bind(&trees[index], frame, depth);
                    }
                    None => {}
                }
            }
        }
        match operands.is_empty() {
            true => self
                .symbols
                .apply(operator, &numbers)
                .map(Expression::Number),
            false => self.symbols.postpone(operator, operands),
        }
    }

    fn call(
        &mut self,
        name: &str,
        trees: &[Tree],
        frame: Frame,
        depth: usize,
    ) -> Result<Expression> {
        let check_count = |count: usize| match count == trees.len() {
            true => Ok(()),
            false => Err(Fault::new(format!(
                "`{name}` takes {count} argument(s), not {}",
                trees.len()
            ))),
        };
        if let Some(&(_, count, operator)) = BUILTINS.iter().find(|builtin| builtin.0 == name) {
            check_count(count.unwrap_or(trees.len().max(1)))?;
            return self.apply(operator, trees, frame, depth);
        }
        let Some(function) = self.object.functions.get(name).cloned() else {
            return Err(Fault::new(format!("unknown function `{name}`")));
        };
        check_count(function.parameters.len())?;
        let mut arguments = Vec::with_capacity(trees.len());
        for tree in trees {
            // A symbol stands in for an unfinished argument, so that each use does not copy it.
            arguments.push(match self.bind(tree, frame, depth)? {
                unfinished @ Expression::Apply(..) => self.symbols.anonymous(unfinished),
                leaf => leaf,
            });
        }
        self.bind(
            &function.body,
            Frame {
                parameters: &function.parameters,
                arguments: &arguments,
            },
            depth,
        )
    }
}
