//! JSON of which a hook parses only the parts that it uses. Most of a check's params are never looked at in one call.
//!
//! Finding where a value ends would cost almost as much as parsing it. So `indexed` puts tabs before the entries of
//! each large container, as many as it is deep. To any other reader that is only white space.

use std::marker::PhantomData;
use std::sync::OnceLock;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, IntoDeserializer, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Error, Value};

/// A smaller container is cheaper to parse than to index.
const MIN_INDEXED_BYTES: usize = 96;
/// The name under which a `Lazy` asks for its text.
const TOKEN: &str = "chock::Lazy";

thread_local! {
    /// What a `Part` hands a `Lazy`. Serde's visitors cannot take text that outlives the deserializer.
    static HANDED: std::cell::Cell<&'static str> = const { std::cell::Cell::new("") };
    static IS_PARSING: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

/// Whether what is being deserialized is a `Lazy`'s text, and so part of a plan.
pub fn is_parsing() -> bool {
    IS_PARSING.get()
}

/// A value that is parsed at its first use when it comes from indexed JSON, and at once from anything else.
#[derive(Debug, Clone)]
pub struct Lazy<T> {
    text: &'static str,
    depth: usize,
    value: OnceLock<Box<T>>,
}

impl<T> Lazy<T> {
    /// Whether it came from indexed JSON, which only chock writes.
    pub fn is_from_index(&self) -> bool {
        !self.text.is_empty()
    }
}

impl<T> From<T> for Lazy<T> {
    fn from(value: T) -> Self {
        Self {
            text: "",
            depth: 0,
            value: Box::new(value).into(),
        }
    }
}

impl<T: Default> Default for Lazy<T> {
    fn default() -> Self {
        T::default().into()
    }
}

impl<T: DeserializeOwned> std::ops::Deref for Lazy<T> {
    type Target = T;

    fn deref(&self) -> &T {
        let parse = || {
            let before = IS_PARSING.replace(true);
            let value = T::deserialize(Part {
                text: self.text,
                depth: self.depth,
            });
            IS_PARSING.set(before);
            value
        };
        self.value
            .get_or_init(|| Box::new(parse().expect("the plan's checksum vouches for this text")))
    }
}

impl<T: Serialize + DeserializeOwned> Serialize for Lazy<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        T::serialize(self, serializer)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Lazy<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct TextOrValue<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for TextOrValue<T> {
            type Value = Lazy<T>;

            fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                formatter.write_str("any value")
            }

            fn visit_newtype_struct<D: Deserializer<'de>>(
                self,
                value: D,
            ) -> Result<Lazy<T>, D::Error> {
                T::deserialize(value).map(Lazy::from)
            }

            /// Only a `Part` answers so. Its first entry's tabs tell its depth.
            fn visit_unit<E: de::Error>(self) -> Result<Lazy<T>, E> {
                let text = HANDED.take();
                let depth = text
                    .bytes()
                    .skip(1)
                    .take_while(|byte| *byte == b'\t')
                    .count();
                Ok(Lazy {
                    text,
                    depth,
                    value: OnceLock::new(),
                })
            }
        }
        deserializer.deserialize_newtype_struct(TOKEN, TextOrValue(PhantomData))
    }
}

impl<T: JsonSchema> JsonSchema for Lazy<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> std::borrow::Cow<'static, str> {
        T::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        generator.subschema_for::<T>()
    }
}

/// The value as JSON on one line.
pub fn indexed(value: &Value) -> String {
    fn at_depth(value: &Value, depth: usize) -> String {
        let plain = value.to_string();
        let entries: Vec<String> = match value {
            Value::Object(fields) if depth == 1 || plain.len() >= MIN_INDEXED_BYTES => fields
                .iter()
                .map(|(key, field)| {
                    format!(
                        "{}:{}",
                        Value::from(key.as_str()),
                        at_depth(field, depth + 1)
                    )
                })
                .collect(),
            Value::Array(items)
                if plain.len() >= MIN_INDEXED_BYTES
                    && items.iter().any(|item| item.is_object() || item.is_array()) =>
            {
                items.iter().map(|item| at_depth(item, depth + 1)).collect()
            }
            _ => Vec::new(),
        };
        let has_plain_keys = value.as_object().is_none_or(|fields| {
            fields
                .keys()
                .all(|key| !key.contains(['"', '\\']) && !key.contains(char::is_control))
        });
        if entries.is_empty() || !has_plain_keys {
            return plain;
        }
        let tabs = "\t".repeat(depth);
        format!(
            "{}{tabs}{}{}",
            &plain[..1],
            entries.join(&format!(",{tabs}")),
            &plain[plain.len() - 1..]
        )
    }
    at_depth(value, 1)
}

/// Reads what `indexed` wrote, or any other JSON that has no tab. Only the first is read lazily.
pub fn read<T: DeserializeOwned>(text: &'static str) -> Result<T, Error> {
    T::deserialize(Part { text, depth: 1 })
}

/// One value of indexed JSON. Its own entries stand behind `depth` tabs.
#[derive(Clone, Copy)]
struct Part {
    text: &'static str,
    depth: usize,
}

impl Part {
    /// Nothing when it is not indexed.
    fn entries(self) -> Option<impl Iterator<Item = &'static str>> {
        let mut rest = self
            .text
            .get(1..self.text.len().checked_sub(1)?)
            .filter(|inner| inner.starts_with('\t'))?;
        Some(std::iter::from_fn(move || {
            let (entry, mut from) = (rest.get(self.depth..)?, 0);
            while let Some(offset) = memchr::memchr(b'\t', &entry.as_bytes()[from..]) {
                let start = from + offset;
                from = start
                    + entry.as_bytes()[start..]
                        .iter()
                        .take_while(|byte| **byte == b'\t')
                        .count();
                if from - start == self.depth {
                    rest = &entry[start..];
                    return entry[..start].strip_suffix(',');
                }
            }
            rest = "";
            Some(entry)
        }))
    }

    fn inner(self, text: &'static str) -> Self {
        Self {
            text,
            depth: self.depth + 1,
        }
    }

    fn json<'de>(self) -> serde_json::Deserializer<serde_json::de::StrRead<'de>> {
        serde_json::Deserializer::from_str(self.text)
    }
}

impl IntoDeserializer<'_, Error> for Part {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> Deserializer<'de> for Part {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let field = |entry: &'static str| {
            let end = memchr::memchr(b'"', entry.as_bytes().get(1..)?)? + 1;
            Some((&entry[1..end], self.inner(entry.get(end + 2..)?)))
        };
        match self.entries() {
            Some(entries) if self.text.starts_with('{') => {
                visitor.visit_map(MapDeserializer::new(entries.map_while(field)))
            }
            Some(entries) => {
                visitor.visit_seq(SeqDeserializer::new(entries.map(|entry| self.inner(entry))))
            }
            None => self.json().deserialize_any(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.text == "null" {
            visitor.visit_none()
        } else {
            visitor.visit_some(self)
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        if name == TOKEN {
            HANDED.set(self.text);
            visitor.visit_unit()
        } else {
            visitor.visit_newtype_struct(self)
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.json().deserialize_enum(name, variants, visitor)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit unit_struct seq tuple
        tuple_struct map struct identifier ignored_any
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn random(rng: &mut fastrand::Rng, depth: u8) -> Value {
        let text = |rng: &mut fastrand::Rng| {
            (0..rng.usize(..40))
                .filter_map(|_| rng.choice("ab ,:{}[]\"\\\t\né".chars().collect::<Vec<_>>()))
                .collect::<String>()
        };
        match rng.u8(..if depth == 0 { 3 } else { 6 }) {
            0 => Value::Null,
            1 => rng.i32(..).into(),
            2 => text(rng).into(),
            3 => (0..rng.usize(..5))
                .map(|_| random(rng, depth - 1))
                .collect(),
            kind => (0..rng.usize(..5))
                .map(|index| {
                    (
                        if kind == 4 {
                            text(rng)
                        } else {
                            format!("k{index}")
                        },
                        random(rng, depth - 1),
                    )
                })
                .collect(),
        }
    }

    #[test]
    fn indexed_json_reads_the_same_to_every_reader() {
        for seed in 0..2000 {
            let value = serde_json::json!({"a": random(&mut fastrand::Rng::with_seed(seed), 5)});
            let text = &*indexed(&value).leak();
            assert_eq!(serde_json::from_str::<Value>(text).unwrap(), value);
            assert_eq!(read::<Value>(text).unwrap(), value, "{text}");
            let lazily: std::collections::BTreeMap<String, Lazy<Value>> = read(text).unwrap();
            assert!(
                lazily["a"].is_from_index() && *lazily["a"] == value["a"],
                "{text}"
            );
        }
    }
}
