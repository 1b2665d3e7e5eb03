//! A file of expected results, from which each case of a prompt takes its own.

use std::collections::HashMap;

use serde_json::Value;

use super::fields::{Fields, Result};

/// The sets of a file by their `vsId`, the groups of a set by `tgId`, or the cases of a group by `tcId`.
pub(super) struct Answers<'a> {
    id: &'static str,
    /// Those not yet taken, each with its place in the file.
    waiting: HashMap<Option<String>, (usize, &'a Value)>,
}

impl<'a> Answers<'a> {
    /// Indexes `items` by their field `id`.
    pub fn new(items: &'a [Value], id: &'static str) -> Result<Self> {
        let mut waiting = HashMap::with_capacity(items.len());
        for (place, item) in items.iter().enumerate() {
            let key = key_of(item, id);
            if waiting.insert(key.clone(), (place, item)).is_some() {
                return Err(format!("its expected results have {} twice", name(id, &key)).into());
            }
        }
        Ok(Answers { id, waiting })
    }

    /// Takes the answer to a set or a group, and indexes its `list` by `id`.
    pub fn enter(&mut self, question: &'a Value, list: &str, id: &'static str) -> Result<Self> {
        let items = Fields::of([self.take(question)?]).list(list);
        Answers::new(
            items.map_err(|why| format!("its expected results: {why}"))?,
            id,
        )
    }

    /// Takes the answer that has the id of `question`.
    pub fn take(&mut self, question: &'a Value) -> Result<&'a Value> {
        let mut key = key_of(question, self.id);
        // A lone set needs no number.
        if let (1, Some(only)) = (self.waiting.len(), self.waiting.keys().next())
            && self.id == "vsId"
            && (only.is_none() || key.is_none())
        {
            key.clone_from(only);
        }
        let missing = || format!("its expected results lack {}", name(self.id, &key));
        Ok(self.waiting.remove(&key).ok_or_else(missing)?.1)
    }

    /// Fails if an answer was never taken, and so would not be compared.
    pub fn finish(self) -> Result<()> {
        let first = self.waiting.iter().min_by_key(|(_, (place, _))| place);
        first.map_or(Ok(()), |(key, _)| {
            let name = name(self.id, key);
            Err(format!("it lacks {name}, which its expected results have").into())
        })
    }
}

/// An id as text, which is the same for `7`, `7.0` and `"7"`.
fn key_of(item: &Value, id: &str) -> Option<String> {
    Some(match Fields::of([item]).get(id)? {
        Value::String(text) => text.trim().escape_debug().to_string(),
        Value::Number(number) if number.is_f64() => number.as_f64()?.to_string(),
        other => other.to_string(),
    })
}

fn name(id: &str, key: &Option<String>) -> String {
    key.as_ref()
        .map_or(format!("an entry without `{id}`"), |key| {
            format!("{id} {key}")
        })
}
