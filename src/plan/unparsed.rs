//! JSON that a hook carries along and parses only if it turns out to need it.

use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};
use serde_json::value::RawValue;

/// It points into the plan's text, which lives as long as the process. Nothing has checked that it is JSON.
#[derive(Debug, Clone, Copy)]
pub struct Unparsed(pub(super) &'static str);

impl Unparsed {
    pub fn get(self) -> &'static str {
        self.0
    }
}

impl Default for Unparsed {
    fn default() -> Self {
        Self("null")
    }
}

/// A value as a gate holds its rules and params.
pub fn unparsed(value: &impl Serialize) -> serde_json::Result<Unparsed> {
    Ok(Unparsed(serde_json::to_string(value)?.leak()))
}

impl Serialize for Unparsed {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serde_json::from_str::<&RawValue>(self.0)
            .map_err(ser::Error::custom)?
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Unparsed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(
            Box::leak(Box::<RawValue>::deserialize(deserializer)?).get(),
        ))
    }
}
