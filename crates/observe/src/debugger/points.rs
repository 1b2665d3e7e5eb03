//! Breakpoints and watchpoints, from the text that sets them.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use anyhow::{Context, Result, bail, ensure};
use rutile_sim::{Location, Simulator};

use super::expression::{Expression, Undefined};

pub enum Trigger {
    /// Control comes to one of these addresses, which are in order.
    Arrival(Vec<u32>),
    /// An instruction changes this place.
    Change(Location),
    /// An instruction changes this value.
    NewValue(Expression),
    /// An instruction reads this place.
    Read(Location),
}

impl Trigger {
    pub fn arrival(code: &str, simulator: &Simulator) -> Result<Self> {
        Ok(Self::Arrival(simulator.image().code_addresses(code)?))
    }

    /// For a place, or else for an expression.
    pub fn change(text: &str, simulator: &Simulator) -> Result<Self> {
        if simulator.location(text).is_ok() {
            return Ok(Self::Change(watched(
                text,
                simulator.location(text)?,
                simulator,
            )?));
        }
        let expression = Expression::parse(text, simulator, simulator.pc())?;
        ensure!(!expression.is_constant(), "`{text}` never changes");
        Ok(Self::NewValue(expression))
    }

    pub fn read(text: &str, simulator: &Simulator) -> Result<Self> {
        let place = simulator.image().place(text, Some(simulator.pc()))?;
        Ok(Self::Read(watched(text, place.location, simulator)?))
    }
}

fn watched(text: &str, location: Location, simulator: &Simulator) -> Result<Location> {
    match location.viewed() {
        Some(whole) => bail!(
            "`{text}` is a view of another register; watch {}",
            simulator.image().name_of(whole)
        ),
        None => Ok(location),
    }
}

/// What must hold for a point to stop the run.
pub struct Condition {
    text: String,
    /// By [`scope`]. The expansions of a macro may each give a `.reg` name to another register.
    expressions: HashMap<Option<u32>, Expression>,
}

/// The scope whose names a point's condition has when it is met at `pc`. A watchpoint has just one.
fn scope(trigger: &Trigger, simulator: &Simulator, pc: u32) -> Option<u32> {
    let scopes = &simulator.image().program().register_names.scopes;
    let scope = scopes.get(pc as usize / 4).copied();
    scope.filter(|_| matches!(trigger, Trigger::Arrival(_)))
}

pub struct Point {
    pub number: usize,
    /// Its place, as it was typed.
    pub text: String,
    pub trigger: Trigger,
    condition: Option<Condition>,
}

impl Point {
    /// Reads `WHAT` or `WHAT if CONDITION`.
    pub fn parse(
        number: usize,
        argument: &str,
        trigger: fn(&str, &Simulator) -> Result<Trigger>,
        simulator: &Simulator,
    ) -> Result<Self> {
        let is_keyword = |&(at, _): &(usize, &str)| {
            let is_joined = |c: char| c.is_alphanumeric() || "_.$@/".contains(c);
            argument[..at].ends_with(char::is_whitespace)
                && !argument[at + 2..].starts_with(is_joined)
        };
        let keyword = argument.match_indices("if").find(is_keyword);
        let text = argument[..keyword.map_or(argument.len(), |it| it.0)].trim();
        let mut point = Self {
            number,
            text: text.to_owned(),
            trigger: trigger(text, simulator)?,
            condition: None,
        };
        point.set_condition(keyword.map(|(at, _)| argument[at + 2..].trim()), simulator)?;
        Ok(point)
    }

    /// A breakpoint's condition has the names of its own code, and a watchpoint's those at the PC.
    pub fn set_condition(&mut self, text: Option<&str>, simulator: &Simulator) -> Result<()> {
        let addresses = match &self.trigger {
            Trigger::Arrival(addresses) => addresses,
            _ => &vec![simulator.pc()],
        };
        let condition = |text: &str| -> Result<_> {
            let mut expressions = HashMap::new();
            for &pc in addresses {
                if let Entry::Vacant(entry) = expressions.entry(scope(&self.trigger, simulator, pc))
                {
                    entry.insert(Expression::parse(text, simulator, pc)?);
                }
            }
            let text = text.to_owned();
            Ok(Condition { text, expressions })
        };
        self.condition = text
            .map(condition)
            .transpose()
            .context("in the condition")?;
        Ok(())
    }

    /// Whether its condition holds, if it has one. One that reads an empty place does not.
    pub fn holds(&self, simulator: &Simulator) -> Result<bool, Undefined> {
        let Some(condition) = &self.condition else {
            return Ok(true);
        };
        let scope = scope(&self.trigger, simulator, simulator.pc());
        match condition.expressions[&scope].evaluate(simulator) {
            Ok(value) => Ok(value.is_true()),
            Err(why) if why.is_absence() => Ok(false),
            Err(why) => Err(why),
        }
    }

    pub fn title(&self) -> String {
        let kind = match self.trigger {
            Trigger::Arrival(_) => "breakpoint",
            Trigger::Change(_) | Trigger::NewValue(_) => "watchpoint",
            Trigger::Read(_) => "read watchpoint",
        };
        let condition = self.condition.as_ref().map(|it| format!(" if {}", it.text));
        let condition = condition.unwrap_or_default();
        format!("{kind} {}, {}{condition}", self.number, self.text)
    }
}
