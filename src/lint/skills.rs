//! `chock check --mode frontier-*`: the limits that clients put on a skill. All seven modes share them.

use std::path::Path;

use anyhow::{Result, ensure};

use super::Problem;
use crate::policy::skill::{self, Skill};
use crate::util::{paths, private, text};

const CLIENTS: &str = "agentskills claude openai devin cursor copilot codex";
const MAX_CHARACTERS: [(&str, usize); 3] =
    [("name", 64), ("description", 1024), ("compatibility", 500)];
const MAX_LINES: usize = 500;

/// Whether `mode` asks for these checks.
pub fn is_asked_for(mode: &str) -> Result<bool> {
    let is_frontier = mode
        .strip_prefix("frontier-")
        .is_some_and(|client| text::listed(CLIENTS, client));
    ensure!(
        is_frontier || mode == "agnostic",
        "`{}` is not a mode; give `agnostic`, or `frontier-` and one of {}",
        text::printable(mode),
        CLIENTS.replace(' ', ", ")
    );
    Ok(is_frontier)
}

pub fn is_valid_name(name: &str) -> bool {
    let is_word = |word: &str| {
        !word.is_empty()
            && word
                .bytes()
                .all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
    };
    name.split('-').all(is_word)
}

fn faults(skill: &Skill, source: &str) -> Vec<String> {
    let too_long = MAX_CHARACTERS
        .iter()
        .filter(|(key, limit)| skill.field(key).chars().count() > *limit);
    let too_long = too_long.map(|(key, limit)| format!("`{key}` is over {limit} characters"));
    let others = [
        (!is_valid_name(&skill.field("name")))
            .then(|| "`name` must be lower-case letters, digits and single hyphens".to_owned()),
        skill
            .field("description")
            .is_empty()
            .then(|| "`description` is missing".to_owned()),
        (source.lines().count() > MAX_LINES)
            .then(|| format!("it is over {MAX_LINES} lines; move detail into other files")),
    ];
    too_long.chain(others.into_iter().flatten()).collect()
}

pub fn run(root: &Path, mode: Option<&str>) -> Result<Vec<Problem>> {
    if !mode.map_or(Ok(false), is_asked_for)? {
        return Ok(Vec::new());
    }
    let skills = skill::load_all(root);
    let folders = std::fs::read_dir(root.join(paths::SKILLS))
        .into_iter()
        .flatten()
        .flatten();
    let mut ids: Vec<String> = folders
        .filter_map(|folder| folder.file_name().into_string().ok())
        .collect();
    ids.sort_unstable();
    let mut problems = Vec::new();
    for id in ids {
        let path = format!("{}/{id}/SKILL.md", paths::SKILLS);
        let Some(source) = private::read(&root.join(&path)) else {
            continue;
        };
        let found = match skills.iter().find(|skill| skill.id == id) {
            Some(skill) => faults(skill, &source),
            None => vec!["its front matter is missing or does not parse".to_owned()],
        };
        problems.extend(
            found
                .into_iter()
                .map(|fault| Problem::error(&path, "frontier", fault)),
        );
    }
    Ok(problems)
}
