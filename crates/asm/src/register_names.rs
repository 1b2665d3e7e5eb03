//! The names that `.reg` gives, now and at each earlier statement.

use std::collections::HashMap;
use std::rc::Rc;

use rutile_isa::{RegisterName, RegisterNames};

use crate::register::Register;

const OPEN: u32 = u32::MAX;

/// Indices of names that are in scope.
type Level = HashMap<Rc<str>, usize>;

#[derive(Default)]
pub struct Names {
    /// Counts the changes so far.
    pub scope: u32,
    given: Vec<RegisterName>,
    object: Level,
    function: Option<Level>,
}

impl Names {
    pub fn get(&self, name: &str) -> Option<Register> {
        let mut levels = self.function.iter().chain([&self.object]);
        let RegisterName { wide, number, .. } = self.given[*levels.find_map(|it| it.get(name))?];
        Some(Register { wide, number })
    }

    pub fn give(&mut self, name: &str, register: Register) {
        if self.get(name) == Some(register) {
            return;
        }
        self.scope += 1;
        let level = self.function.as_mut().unwrap_or(&mut self.object);
        if let Some(replaced) = level.insert(name.into(), self.given.len()) {
            self.given[replaced].scopes.end = self.scope;
        }
        self.given.push(RegisterName {
            name: name.to_owned(),
            wide: register.wide,
            number: register.number,
            scopes: self.scope..OPEN,
        });
    }

    pub fn start_object(&mut self) {
        self.end_function();
        let ended = std::mem::take(&mut self.object);
        self.end(ended);
    }

    pub fn start_function(&mut self) {
        self.function = Some(Level::new());
    }

    pub fn end_function(&mut self) {
        let ended = self.function.take().unwrap_or_default();
        self.end(ended);
    }

    fn end(&mut self, level: Level) {
        self.scope += 1;
        for index in level.into_values() {
            self.given[index].scopes.end = self.scope;
        }
    }

    /// The names that hold at some instruction, given the scope of each.
    pub fn for_program(&self, scopes: Vec<u32>) -> RegisterNames {
        let mut used = scopes.clone();
        used.sort_unstable();
        let is_used = |name: &&RegisterName| {
            let first = used.partition_point(|&scope| scope < name.scopes.start);
            used.get(first).is_some_and(|it| name.scopes.contains(it))
        };
        let names: Vec<_> = self.given.iter().filter(is_used).cloned().collect();
        match names.is_empty() {
            true => RegisterNames::default(),
            false => RegisterNames { names, scopes },
        }
    }
}
