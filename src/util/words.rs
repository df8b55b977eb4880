//! Lists of names in a check's params. Each is a YAML list, or one string of words with spaces or commas between them.

use serde::{Deserialize, Deserializer, Serialize, de};

use super::globs::Glob;
use super::list::List;
use super::text;

/// The items of a list in either form. In the one-string form no item can hold a space.
pub fn items<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    Ok(match Spelling::deserialize(deserializer)? {
        Spelling::Text(text) => split(&text).map(str::to_owned).collect(),
        Spelling::Items(items) => items,
    })
}

pub fn split(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_ascii_whitespace() || c == ',')
        .filter(|word| !word.is_empty())
}

enum Spelling {
    Text(String),
    Items(Vec<String>),
}

impl<'de> Deserialize<'de> for Spelling {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;
        impl<'de> de::Visitor<'de> for Either {
            type Value = Spelling;

            fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                formatter.write_str("a list of words, or a string")
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Spelling, E> {
                Ok(Spelling::Text(text.to_owned()))
            }

            fn visit_seq<A: de::SeqAccess<'de>>(self, items: A) -> Result<Spelling, A::Error> {
                List::deserialize(de::value::SeqAccessDeserializer::new(items))
                    .map(|list| Spelling::Items(list.0))
            }
        }
        deserializer.deserialize_any(Either)
    }
}

/// Kept as one string with spaces, which costs one allocation to read and is searched faster than a set is built.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct Words(String);

impl Words {
    pub fn has(&self, word: &str) -> bool {
        text::listed(&self.0, word)
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> + Clone {
        self.0.split_ascii_whitespace()
    }
}

/// For the functions that take a space-separated list, such as `Command::is`.
impl std::ops::Deref for Words {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl From<&str> for Words {
    fn from(text: &str) -> Self {
        Self(text.replace(',', " "))
    }
}

impl<'de> Deserialize<'de> for Words {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Spelling::deserialize(deserializer)? {
            Spelling::Text(text) if text.contains(',') => Ok(text.as_str().into()),
            Spelling::Text(text) => Ok(Self(text)),
            Spelling::Items(items) => match items.iter().find(|item| split(item).count() > 1) {
                Some(item) => Err(de::Error::custom(format!(
                    "`{item}` is several words; give each its own item"
                ))),
                None => Ok(Self(items.join(" "))),
            },
        }
    }
}

/// Words that may hold `*`, `?` and `[...]`.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct WordGlobs(Words);

impl WordGlobs {
    pub fn matches(&self, word: &str) -> bool {
        self.iter().any(|glob| Glob::matches_once(glob, word))
    }
}

impl std::ops::Deref for WordGlobs {
    type Target = Words;

    fn deref(&self) -> &Words {
        &self.0
    }
}

/// Items that may hold spaces. In the one-string form only a comma ends one.
#[derive(Debug, Clone, Default, Serialize)]
#[serde(transparent)]
pub struct Phrases(Vec<String>);

impl std::ops::Deref for Phrases {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.0
    }
}

impl<'de> Deserialize<'de> for Phrases {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut phrases = match Spelling::deserialize(deserializer)? {
            Spelling::Text(text) => text
                .split(',')
                .map(|phrase| phrase.trim().to_owned())
                .collect(),
            Spelling::Items(items) => items,
        };
        phrases.retain(|phrase: &String| !phrase.is_empty());
        Ok(Self(phrases))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::*;

    #[test]
    fn every_spelling_gives_the_same_words() {
        for spelling in [
            json!("psql mysql"),
            json!("psql, mysql"),
            json!("psql,\n mysql,"),
            json!(["psql", "mysql"]),
        ] {
            let words: Words = from_value(spelling).unwrap();
            assert_eq!(words.iter().collect::<Vec<_>>(), ["psql", "mysql"]);
            assert!(words.has("psql") && !words.has("sql"));
        }
        assert!(from_value::<Words>(json!(["psql mysql"])).is_err());
    }
}
