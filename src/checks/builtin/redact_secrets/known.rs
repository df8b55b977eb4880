//! The values in this repository's secret files and in the agent's environment. They are read anew for each result and
//! never stored.

use serde::{Deserialize, Serialize};

use crate::check::Context;
use crate::secrets::{held, nearby};
use crate::shell::PathSet;
use crate::util::env;
use crate::util::text::base_name;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sources {
    /// File names.
    files: PathSet,
    templates: PathSet,
}

pub struct Value {
    pub name: String,
    pub text: String,
    /// The name of its file. Nothing for a variable.
    file: Option<String>,
}

impl Value {
    pub fn described(&self) -> String {
        match (&self.file, self.name.as_str()) {
            (None, name) => format!("the value of the variable {name}"),
            (Some(file), "") => format!("a value from {file}"),
            (Some(file), name) => format!("the value of {name} from {file}"),
        }
    }
}

impl Sources {
    fn is_secret_name(&self, name: &str) -> bool {
        let name = name.to_ascii_lowercase();
        self.files.has_name(&name) && !self.templates.has_name(&name)
    }

    pub fn is_secret_file(&self, path: &str) -> bool {
        self.is_secret_name(base_name(path)) && !nearby::is_fixture(path)
    }

    pub fn read(&self, cx: &Context) -> Vec<Value> {
        let mut values = Vec::new();
        for path in nearby::files(cx.root(), |name| self.is_secret_name(name)) {
            let text = held::read(&path).unwrap_or_default();
            let file = path
                .file_name()
                .map(|name| name.to_string_lossy().into_owned());
            values.extend(held::find(&text).into_iter().map(|found| Value {
                name: found.name.to_owned(),
                text: text[found.span].to_owned(),
                file: file.clone(),
            }));
        }
        let variables = env::all().filter(|_| !cx.is_trial);
        let secret = variables.filter(|(name, value)| {
            held::is_distinct(value) && held::is_secret_name(name) && held::is_filled_in(value)
        });
        values.extend(secret.map(|(name, text)| Value {
            name,
            text,
            file: None,
        }));
        let mut seen = std::collections::HashSet::new();
        values.retain(|value| held::is_distinct(&value.text) && seen.insert(value.text.clone()));
        values
    }
}
