//! JSON within limits. A tree of small values takes many times the memory of its text, so they are
//! counted before it is built.

use std::fmt;

use rutile_text::grouped;
use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

const MOST_VALUES: u64 = 1_000_000;
/// Fields are found by a search, as their letter case is free.
const MOST_FIELDS: u64 = 256;

pub(super) fn parse(file: &[u8]) -> Result<Value, String> {
    let text = rutile_text::decode(file);
    let counted = Counter(&mut 0).deserialize(&mut serde_json::Deserializer::from_str(&text));
    let value = counted.and_then(|()| serde_json::from_str(&text));
    value.map_err(|error| match error.is_data() {
        true => error.to_string(),
        false => format!("this is not JSON: {error}"),
    })
}

struct Counter<'a>(&'a mut u64);

impl<'de> DeserializeSeed<'de> for Counter<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        *self.0 += 1;
        if *self.0 > MOST_VALUES {
            let limit = grouped(MOST_VALUES);
            return Err(D::Error::custom(format!(
                "it passes the limit of {limit} JSON values"
            )));
        }
        deserializer.deserialize_any(self)
    }
}

macro_rules! accept {
    ($($method:ident($($kind:ty)?)),*) => {
        $(fn $method<E>(self $(, _: $kind)?) -> Result<(), E> {
            Ok(())
        })*
    };
}

impl<'de> Visitor<'de> for Counter<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("any value")
    }

    accept!(visit_unit(), visit_bool(bool), visit_i64(i64));
    accept!(visit_u64(u64), visit_f64(f64), visit_str(&str));

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        while list.next_element_seed(Counter(self.0))?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<(), A::Error> {
        for _ in 0..=MOST_FIELDS {
            if object.next_key::<IgnoredAny>()?.is_none() {
                return Ok(());
            }
            object.next_value_seed(Counter(self.0))?;
        }
        Err(A::Error::custom(format!(
            "an object passes the limit of {MOST_FIELDS} fields"
        )))
    }
}
