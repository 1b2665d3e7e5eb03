//! The shape of an `.hjson` test file.

use std::fmt;

use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct File {
    pub entrypoint: Option<Entry>,
    #[serde(default)]
    pub input: State,
    #[serde(default)]
    pub output: State,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct State {
    #[serde(default)]
    pub regs: Pairs,
    #[serde(default)]
    pub dmem: Pairs,
}

/// A symbol or an address.
pub struct Entry(pub String);

/// A map in the file's order, since inputs may overlap.
#[derive(Default)]
pub struct Pairs(pub Vec<(String, String)>);

impl<'de> Deserialize<'de> for Entry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Entry(String::new()))
    }
}

impl Visitor<'_> for Entry {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a symbol or an address")
    }

    fn visit_u64<E>(self, address: u64) -> Result<Self, E> {
        Ok(Self(address.to_string()))
    }

    fn visit_str<E>(self, text: &str) -> Result<Self, E> {
        Ok(Self(text.to_owned()))
    }
}

impl<'de> Deserialize<'de> for Pairs {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Pairs::default())
    }
}

impl<'de> Visitor<'de> for Pairs {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a map from names to strings")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(pair) = map.next_entry()? {
            self.0.push(pair);
        }
        Ok(self)
    }
}

/// Parses a file, or says where it goes wrong.
pub fn parse(text: &str) -> Result<File, String> {
    use deser_hjson::Error::{Serde, Syntax};
    // The parser looks ahead by bytes. It panics inside a character, which only a comment may need,
    // and past a quote that ends the text.
    let text = text.replace(|each: char| !each.is_ascii(), "?") + " ";
    deser_hjson::from_str(&text).map_err(|error| match error {
        Syntax {
            line, col, code, ..
        } => format!("line {line}, column {col}: this is not Hjson ({code:?})"),
        Serde { line, message, .. } => format!("line {line}: {message}"),
        other => other.to_string(),
    })
}
