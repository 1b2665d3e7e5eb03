//! Typed access to the fields of a case, with errors that say which.

use std::cell::Cell;

use rutile_text::{counted, parse_hex};
use serde_json::Value;

pub(super) type Result<T, Why = Box<dyn std::error::Error>> = std::result::Result<T, Why>;

/// The fields of some nested objects.
pub(super) struct Fields<'a> {
    /// The innermost first: a case, its group, its file.
    scopes: Vec<&'a Value>,
    text_read: Cell<usize>,
}

impl<'a> Fields<'a> {
    pub fn of(scopes: impl Into<Vec<&'a Value>>) -> Self {
        Fields {
            scopes: scopes.into(),
            text_read: Cell::new(0),
        }
    }

    /// The length of all strings that were asked for.
    pub fn text_read(&self) -> usize {
        self.text_read.get()
    }

    /// A field's value. Names match in any letter case, and `null` counts as absent.
    pub fn get(&self, name: &str) -> Option<&'a Value> {
        let entries = self
            .scopes
            .iter()
            .filter_map(|scope| scope.as_object())
            .flatten();
        let mut present = entries.filter(|(_, value)| !value.is_null());
        Some(present.find(|(key, _)| key.eq_ignore_ascii_case(name))?.1)
    }

    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    /// Reads a field with `read` if it is present.
    pub fn optional<T>(
        &self,
        name: &str,
        read: impl Fn(&Self, &str) -> Result<T, String>,
    ) -> Result<Option<T>, String> {
        self.has(name).then(|| read(self, name)).transpose()
    }

    fn typed<T>(
        &self,
        name: &str,
        kind: &str,
        convert: impl Fn(&'a Value) -> Option<T>,
    ) -> Result<T, String> {
        let value = self
            .get(name)
            .ok_or_else(|| format!("`{name}` is missing"))?;
        let length = value.as_str().map_or(0, str::len);
        self.text_read.set(self.text_read.get() + length);
        convert(value).ok_or_else(|| format!("`{name}` is not {kind}"))
    }

    pub fn text(&self, name: &str) -> Result<&'a str, String> {
        self.typed(name, "a string", Value::as_str).map(str::trim)
    }

    pub fn flag(&self, name: &str) -> Result<bool, String> {
        self.typed(name, "true or false", Value::as_bool)
    }

    pub fn number(&self, name: &str) -> Result<u32, String> {
        self.typed(name, "a count", |value| value.as_u64()?.try_into().ok())
    }

    pub fn list(&self, name: &str) -> Result<&'a Vec<Value>, String> {
        self.typed(name, "a list", Value::as_array)
    }

    pub fn bytes(&self, name: &str) -> Result<Vec<u8>, String> {
        self.typed(name, "a string of hex digit pairs", |value| {
            parse_hex(value.as_str()?)
        })
    }

    pub fn array<const LENGTH: usize>(&self, name: &str) -> Result<[u8; LENGTH], String> {
        let wrong = |bytes: Vec<u8>| {
            let length = counted(bytes.len() as u64, "byte");
            format!("`{name}` has {length}, not {LENGTH}")
        };
        self.bytes(name)?.try_into().map_err(wrong)
    }

    /// Which of `choices` a field holds, in any letter case.
    pub fn choice(&self, name: &str, choices: &[&'static str]) -> Result<&'static str, String> {
        let text = self.text(name)?;
        let found = choices
            .iter()
            .find(|choice| choice.eq_ignore_ascii_case(text));
        let unknown = || format!("`{name}` is {text:?}; choose from {}", choices.join(", "));
        found.copied().ok_or_else(unknown)
    }

    pub fn optional_choice(
        &self,
        name: &str,
        choices: &[&'static str],
    ) -> Result<Option<&'static str>, String> {
        self.optional(name, |fields, name| fields.choice(name, choices))
    }
}
