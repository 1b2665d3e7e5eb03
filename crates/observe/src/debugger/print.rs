//! `print`: places and expressions, one after the other.

use std::io::Write;

use anyhow::{Context, Result, ensure};
use rutile_sim::{Location, Simulator};

use super::expression::{Expression, starts_with_operator};
use super::show::{self, Lanes};

fn is_separator(c: char) -> bool {
    c.is_whitespace() || c == ','
}

pub fn print(
    simulator: &Simulator,
    mut list: &str,
    lanes: Option<Lanes>,
    output: &mut dyn Write,
) -> Result<()> {
    ensure!(!list.is_empty(), "name a register or memory");
    loop {
        list = list.trim_start_matches(is_separator);
        if list.is_empty() {
            return Ok(());
        }
        let (word, rest) = list.split_at(list.find(is_separator).unwrap_or(list.len()));
        let (shown, rest) = match as_place(simulator, word) {
            Some(location) if !starts_with_operator(rest) => {
                (show::place(simulator, location, word, lanes), rest)
            }
            _ => {
                let (expression, rest) = Expression::parse_start(list, simulator, simulator.pc())?;
                let text = &list[..list.len() - rest.len()];
                let is_whole = rest.is_empty() || rest.starts_with(is_separator);
                ensure!(is_whole, "expected an operator after `{text}`");
                (evaluated(simulator, &expression, text, lanes), rest)
            }
        };
        let text = list[..list.len() - rest.len()].to_owned();
        writeln!(output, "{}", shown.context(text)?)?;
        list = rest;
    }
}

/// A number could be an address, but alone it is just a number.
fn as_place(simulator: &Simulator, word: &str) -> Option<Location> {
    let location = simulator.location(word).ok()?;
    let expression = Expression::parse(word, simulator, simulator.pc());
    (!expression.is_ok_and(|it| it.is_constant())).then_some(location)
}

fn evaluated(
    simulator: &Simulator,
    expression: &Expression,
    text: &str,
    lanes: Option<Lanes>,
) -> Result<String> {
    if let Some(range) = expression.as_memory(simulator)? {
        return show::place(simulator, range, "", lanes);
    }
    let value = expression.evaluate(simulator)?;
    Ok(match lanes {
        Some(lanes) => format!("{text} = {}", lanes.list(&value.lanes(lanes.bytes))),
        None => format!("{text} = {value}"),
    })
}
