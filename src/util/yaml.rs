//! Reads chock's own YAML files into types, with the file, line and a hint in every error.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, anyhow, bail, ensure};
use saphyr_parser::{Event, Parser};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::util::text;

const MAX_BYTES: usize = 4 << 20;
/// Values plus their bytes once aliases are expanded, which is what an alias bomb inflates.
const MAX_EXPANDED_WEIGHT: usize = 16 << 20;
const WEIGHT_OF_A_VALUE: usize = 32;
const MAX_DEPTH: usize = 128;
/// The reader's time grows with the square of the depth of brackets, which cannot matter while there are this few.
const FEW_BRACKETS: usize = 2000;

#[derive(Debug, Clone)]
pub struct Document {
    /// As shown in messages.
    pub file: String,
    pub text: String,
    pub value: Value,
}

/// A value's keys and indexes from the top, and where it stands.
pub struct Located {
    pub path: Vec<String>,
    pub line: usize,
    /// A key that its mapping already had. The last one wins.
    pub repeated: bool,
}

impl Document {
    pub fn parse(file: &str, bytes: &[u8]) -> Result<Self> {
        if bytes.len() > MAX_BYTES {
            bail!(
                "{file}: over the limit of {} MiB for a YAML file",
                MAX_BYTES >> 20
            );
        }
        let text = text::decode(bytes).into_owned();
        if let Some(index) = text.lines().position(|line| line.starts_with("<<<<<<< ")) {
            bail!(
                "{file}:{}: a merge conflict is not resolved here; a person can resolve it, or `git merge --abort` takes the merge back",
                index + 1
            );
        }
        let has_aliases = text.contains('&') && text.contains('*');
        if has_aliases || memchr::memchr2_iter(b'[', b'{', text.as_bytes()).count() > FEW_BRACKETS {
            ensure_bounded(file, &text)?;
        }
        let mut value = serde_yaml::from_str(&text).map_err(|cause| {
            let line = cause.location().map_or(1, |place| place.line());
            anyhow!("{file}:{line}: not valid YAML: {cause}\n  hint: check the indentation, and quote values that hold `: ` or start with a symbol")
        })?;
        merge_keys(&mut value);
        Ok(Self {
            file: file.to_owned(),
            text,
            value,
        })
    }

    pub fn read<T: DeserializeOwned>(&self) -> Result<T> {
        typed(&self.value).map_err(|misfit| self.error(&misfit.path, &misfit.message))
    }

    /// An error about the value at `path`, or about the nearest thing above it that the file has.
    pub fn error(&self, path: &[impl AsRef<str>], message: &str) -> anyhow::Error {
        let path: Vec<&str> = path.iter().map(AsRef::as_ref).collect();
        let line = self.line_of(&path);
        let subject = if path.is_empty() {
            String::new()
        } else {
            format!("{}: ", path.join("."))
        };
        anyhow!(
            "{}:{line}: {}{}",
            self.file,
            text::printable(&subject),
            text::printable(message)
        )
    }

    /// The line of the value at `path`, or of the nearest thing above it that the file has.
    pub fn line_of(&self, path: &[&str]) -> usize {
        let is_above = |node: &Located| {
            node.path.len() <= path.len() && node.path.iter().zip(path).all(|(a, b)| a == b)
        };
        self.outline()
            .into_iter()
            .filter(is_above)
            .max_by_key(|node| node.path.len())
            .map_or(1, |node| node.line)
    }

    pub fn outline(&self) -> Vec<Located> {
        enum Open {
            Map {
                keys: HashSet<String>,
                expects_key: bool,
            },
            List {
                next: usize,
            },
        }
        let (mut nodes, mut open, mut path) =
            (Vec::new(), Vec::<Open>::new(), Vec::<String>::new());
        for (event, span) in Parser::new_from_str(&self.text).map_while(Result::ok) {
            if matches!(event, Event::MappingEnd | Event::SequenceEnd) {
                open.pop();
            }
            if !matches!(
                event,
                Event::Scalar(..)
                    | Event::Alias(_)
                    | Event::MappingStart(..)
                    | Event::SequenceStart(..)
            ) {
                continue;
            }
            let depth = open.len();
            let step = match open.last_mut() {
                Some(Open::List { next }) => {
                    Some((std::mem::replace(next, *next + 1).to_string(), false))
                }
                Some(Open::Map { keys, expects_key }) => {
                    std::mem::replace(expects_key, !*expects_key).then(|| {
                        let key = if let Event::Scalar(key, ..) = &event {
                            key.to_string()
                        } else {
                            String::new()
                        };
                        (key.clone(), !keys.insert(key))
                    })
                }
                None => None,
            };
            if let Some((step, repeated)) = step {
                path.truncate(depth - 1);
                path.push(step);
                nodes.push(Located {
                    path: path.clone(),
                    line: span.start.line(),
                    repeated,
                });
            }
            match event {
                Event::MappingStart(..) => open.push(Open::Map {
                    keys: HashSet::new(),
                    expects_key: true,
                }),
                Event::SequenceStart(..) => open.push(Open::List { next: 0 }),
                _ => {}
            }
        }
        nodes
    }
}

/// Where a value does not fit its type, and what is wrong there.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Misfit {
    pub path: Vec<String>,
    pub message: String,
}

impl Misfit {
    pub fn whole(cause: impl std::fmt::Display) -> Self {
        Self {
            path: Vec::new(),
            message: format!("{cause:#}"),
        }
    }

    /// The key that the mapping at `path` lacks.
    pub fn missing_key(&self) -> Option<&str> {
        self.message
            .strip_prefix("missing key `")?
            .strip_suffix('`')
    }
}

pub fn typed<T: DeserializeOwned>(value: &Value) -> Result<T, Misfit> {
    serde_path_to_error::deserialize(value).map_err(|fault| {
        let steps = fault
            .path()
            .iter()
            .map(|step| step.to_string().trim_matches(['[', ']']).to_owned());
        let message = fault
            .inner()
            .to_string()
            .replace("unknown field", "unknown key")
            .replace("unknown variant", "unknown value")
            .replace("missing field", "missing key")
            .replace("usize", "a whole number");
        let message = without_value(&message);
        let wants_text = message.ends_with("a string") || message.ends_with("one item");
        let is_plain_word = ["integer", "floating", "boolean"]
            .iter()
            .any(|kind| message.starts_with(&format!("invalid type: {kind}")));
        let message = if wants_text && is_plain_word {
            message + "; put it in quotes"
        } else {
            message
        };
        // Serde names the given word and then the known ones, each in backticks.
        let mut quoted = message.split('`').skip(1).step_by(2);
        let hint = quoted
            .next()
            .filter(|_| message.starts_with("unknown"))
            .map(|given| text::did_you_mean(given, quoted))
            .unwrap_or_default();
        let message = match message.split_once(", expected") {
            Some((fault, _)) if !hint.is_empty() => format!("{fault}{hint}"),
            _ => message,
        };
        Misfit {
            path: steps.collect(),
            message,
        }
    })
}

/// A file may be anything, a list of passwords too, so an error names a value's type and never the value.
fn without_value(message: &str) -> String {
    let quoted = message
        .split_once(": string \"")
        .zip(message.rsplit_once("\", expected"));
    quoted.map_or_else(
        || message.to_owned(),
        |((fault, _), (_, wanted))| format!("{fault}: text, expected{wanted}"),
    )
}

/// Walks the events, which takes linear time, before anything is built from them.
fn ensure_bounded(file: &str, text: &str) -> Result<()> {
    let (mut total, mut open, mut anchors) = (0usize, Vec::new(), HashMap::new());
    for parsed in Parser::new_from_str(text) {
        let (event, span) = parsed.map_err(|cause| {
            anyhow!(
                "{file}:{}: not valid YAML: {}",
                cause.marker().line(),
                cause.info()
            )
        })?;
        let weight = match event {
            Event::MappingStart(anchor, _) | Event::SequenceStart(anchor, _) => {
                open.push((anchor, total));
                WEIGHT_OF_A_VALUE
            }
            Event::MappingEnd | Event::SequenceEnd => {
                anchors.extend(open.pop().map(|(anchor, before)| (anchor, total - before)));
                0
            }
            Event::Scalar(text, _, anchor, _) => *anchors
                .entry(anchor)
                .insert_entry(WEIGHT_OF_A_VALUE + text.len())
                .get(),
            Event::Alias(anchor) => anchors.get(&anchor).copied().unwrap_or(MAX_EXPANDED_WEIGHT),
            _ => 0,
        };
        total += weight;
        let line = span.start.line();
        ensure!(
            open.len() <= MAX_DEPTH,
            "{file}:{line}: nested more than {MAX_DEPTH} deep"
        );
        ensure!(
            total <= MAX_EXPANDED_WEIGHT,
            "{file}:{line}: with its aliases it expands past the limit of {} MiB; write fewer values",
            MAX_EXPANDED_WEIGHT >> 20
        );
    }
    Ok(())
}

/// Applies `<<`, which brings in another mapping's keys.
fn merge_keys(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(merge_keys),
        Value::Object(map) => {
            map.values_mut().for_each(merge_keys);
            let sources = map.shift_remove("<<").map(|merged| {
                if let Value::Array(sources) = merged {
                    sources
                } else {
                    vec![merged]
                }
            });
            for (key, inherited) in sources
                .iter()
                .flatten()
                .filter_map(Value::as_object)
                .flatten()
            {
                map.entry(key).or_insert_with(|| inherited.clone());
            }
        }
        _ => {}
    }
}

/// A boolean, also in YAML 1.1's spellings such as `yes` and `off`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(transparent)]
pub struct Flag(pub bool);

impl<'de> Deserialize<'de> for Flag {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            Value::Bool(flag) => Ok(Self(flag)),
            Value::String(word) if text::listed("yes on true", &word.to_lowercase()) => {
                Ok(Self(true))
            }
            Value::String(word) if text::listed("no off false", &word.to_lowercase()) => {
                Ok(Self(false))
            }
            _ => Err(serde::de::Error::custom("expected true or false")),
        }
    }
}

/// For keys that people leave empty, which YAML reads as null.
pub fn or_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    deserializer: D,
) -> Result<T, D::Error> {
    Ok(Option::deserialize(deserializer)?.unwrap_or_default())
}

/// An enum's value as files spell it.
pub fn word(value: &impl Serialize) -> String {
    serde_json::to_value(value)
        .ok()
        .and_then(|value| value.as_str().map(str::to_owned))
        .unwrap_or_default()
}
