//! Skills: folders with a `SKILL.md`. chock lists them for agents and never runs them.

use std::path::Path;

use serde_json::Value;

use crate::util::yaml::Document;
use crate::util::{paths, text};

/// The skill that `install-skills` writes, by name and text.
pub const AUTHORING: (&str, &str) = ("write-chock-policy", include_str!("authoring_skill.md"));

pub struct Skill {
    pub id: String,
    pub front_matter: Value,
}

impl Skill {
    pub fn field(&self, key: &str) -> String {
        text::one_line(self.front_matter[key].as_str().unwrap_or_default())
    }

    /// A key under `metadata.chock`, nested or dotted.
    pub fn own_field(&self, key: &str) -> Option<&str> {
        let metadata = &self.front_matter["metadata"];
        metadata["chock"][key]
            .as_str()
            .or(metadata[format!("chock.{key}")].as_str())
    }
}

/// By id. The folder is shared with other tools, so one that does not parse is passed over.
pub fn load_all(root: &Path) -> Vec<Skill> {
    let read = |entry: std::fs::DirEntry| {
        let text = crate::util::private::read(&entry.path().join("SKILL.md"))?;
        let (front_matter, _) = text.strip_prefix("---")?.split_once("\n---")?;
        Some(Skill {
            id: entry.file_name().into_string().ok()?,
            front_matter: Document::parse("SKILL.md", front_matter.as_bytes())
                .ok()?
                .value,
        })
    };
    let mut skills: Vec<Skill> = std::fs::read_dir(root.join(paths::SKILLS))
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(read)
        .collect();
    skills.sort_by(|a, b| a.id.cmp(&b.id));
    skills
}
