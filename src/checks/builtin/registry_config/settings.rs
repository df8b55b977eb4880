//! Reads each tool's file into flat settings, decoded as the tool decodes them.

use serde::{Deserialize, Serialize};

use super::go_env;
use crate::check::Hit;
use crate::formats::packages::{code_lines, go, python, quoted};
use crate::formats::tree::{self, Node, Unreadable};
use crate::formats::{dockerfile, ini, xml};
use crate::model::File;
use crate::util::text;

/// The options of a requirements file that bear on where packages come from, each with its shortest spelling.
const PIP_OPTIONS: [(&str, &str); 5] = [
    ("index-url", "i"),
    ("pypi-url", "py"),
    ("extra-index-url", "ex"),
    ("find-links", "f"),
    ("trusted-host", "t"),
];
/// A key is only ever matched by its ends, so a longer one is cut in the middle.
const MAX_KEY_STEPS: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Syntax {
    Npmrc,
    Yarnrc,
    Ini,
    Requirements,
    Json,
    Json5,
    Toml,
    Yaml,
    Dependabot,
    Xml,
    /// Ruby or Elixir: each string, under the word before it.
    Script,
    Swift,
    GoMod,
    GoEnv,
    /// Code that a package manager loads: the one setting `code`.
    Program,
}

#[derive(Debug)]
pub struct Setting {
    pub key: String,
    pub value: String,
    pub line: usize,
}

impl Setting {
    pub fn new(key: &str, value: &str, line: usize) -> Self {
        Self {
            key: key.to_lowercase().replace('_', "-"),
            value: value.into(),
            line,
        }
    }
}

pub fn is_positive(value: &str) -> bool {
    value
        .trim_end_matches(char::is_alphabetic)
        .replace('_', "")
        .parse::<f64>()
        .is_ok_and(|number| number > 0.0)
}

/// The settings, and the hits that only the file's structure shows.
pub fn read(syntax: Syntax, file: &File) -> Result<(Vec<Setting>, Vec<Hit>), Unreadable> {
    let not_ini = |fault: ini::Error| Unreadable::new(fault.0, "neither a section nor a setting");
    let settings = match syntax {
        Syntax::Json => return Ok(of_trees(&[tree::json(file.text())?], None)),
        Syntax::Json5 => return Ok(of_trees(&[tree::json5(file.text())?], None)),
        Syntax::Toml => return Ok(of_trees(&[tree::toml(file.text())?], None)),
        Syntax::Yaml | Syntax::Dependabot => {
            let yaml = tree::yaml(file.text())?;
            let (mut settings, mut hits) = of_trees(&yaml.documents, yaml.first_alias);
            let partial: std::collections::HashSet<usize> =
                yaml.documents.iter().flat_map(partial_ignores).collect();
            settings.retain(|setting| {
                setting.key != "updates.ignore.dependency-name" || !partial.contains(&setting.line)
            });
            hits.extend(
                yaml.documents
                    .iter()
                    .filter(|_| syntax == Syntax::Dependabot)
                    .flat_map(eager_updates),
            );
            return Ok((settings, hits));
        }
        Syntax::Xml => {
            return Ok(of_xml(
                &xml::Document::parse(file).map_err(xml::Error::unreadable)?,
            ));
        }
        Syntax::GoEnv => return Ok(go_env::read(file)),
        Syntax::Npmrc => {
            let entries = ini::parse(file, ini::Dialect::Npm).map_err(not_ini)?;
            entries
                .iter()
                .map(|entry| Setting::new(&entry.key, &entry.value, entry.line))
                .collect()
        }
        Syntax::Ini => {
            let entries = ini::parse(file, ini::Dialect::Python).map_err(not_ini)?;
            let each_word = entries.iter().flat_map(|entry| {
                let key = format!("{}.{}", entry.section, entry.key.trim_start_matches('-'));
                dockerfile::words(&entry.value)
                    .into_iter()
                    .map(move |word| Setting::new(&key, &word, entry.line))
            });
            each_word.collect()
        }
        Syntax::Yarnrc => code_lines(file, "#")
            .filter_map(|(line, code)| of_yarnrc(line, &code))
            .collect(),
        Syntax::Requirements => python::logical_lines(file)
            .iter()
            .flat_map(|(line, text)| of_pip(*line, text))
            .collect(),
        Syntax::Script => of_script(file, "#"),
        Syntax::Swift => of_script(file, "//"),
        Syntax::GoMod => {
            let replaced = go::directives(file, "replace");
            replaced
                .iter()
                .map(|(line, words)| Setting::new("replace", &words.join(" "), *line))
                .collect()
        }
        Syntax::Program => vec![Setting::new(
            "code",
            &text::sha256(file.text().replace('\r', "")),
            1,
        )],
    };
    Ok((settings, Vec::new()))
}

fn dotted(steps: &[&str]) -> String {
    let kept = steps
        .iter()
        .enumerate()
        .filter(|(at, _)| (*at).min(steps.len() - 1 - at) < MAX_KEY_STEPS / 2);
    kept.map(|(_, step)| text::clip(step, 256))
        .collect::<Vec<_>>()
        .join(".")
}

fn of_trees(roots: &[Node], first_alias: Option<usize>) -> (Vec<Setting>, Vec<Hit>) {
    let indirect = |what: String, line| Hit::new("reg-indirect").key(&what).detail(what).line(line);
    let mut hits: Vec<Hit> = first_alias
        .map(|line| indirect("a YAML alias or merge".into(), line))
        .into_iter()
        .collect();
    let mut settings = Vec::new();
    for root in roots {
        hits.extend(
            root.repeated_keys()
                .iter()
                .map(|entry| indirect(format!("{} is set twice", entry.key), entry.line)),
        );
        root.walk(&mut |keys, node| match node.as_str() {
            // A conda environment holds a requirements file.
            Some(line) if keys == ["dependencies", "pip"] => {
                settings.extend(of_pip(node.line, line))
            }
            value => {
                settings.extend(value.map(|value| Setting::new(&dotted(keys), value, node.line)))
            }
        });
    }
    (settings, hits)
}

/// The lines of the names that Dependabot ignores only for some versions, such as major ones.
fn partial_ignores(root: &Node) -> impl Iterator<Item = usize> {
    let ignores = root
        .get("updates")
        .items()
        .iter()
        .flat_map(|update| update.get("ignore").items());
    ignores
        .filter(|ignore| {
            ["update-types", "versions"]
                .iter()
                .any(|key| !ignore.get(key).items().is_empty())
        })
        .map(|ignore| ignore.get("dependency-name").line)
}

fn eager_updates(root: &Node) -> Vec<Hit> {
    let waits = |update: &Node| {
        update
            .get("cooldown")
            .entries()
            .iter()
            .any(|entry| is_positive(entry.node.text()))
    };
    let eager = root
        .get("updates")
        .items()
        .iter()
        .filter(|update| !waits(update))
        .map(|update| {
            let what = format!(
                "no cooldown for {} {}",
                update.get("package-ecosystem").text(),
                update.get("directory").text()
            );
            Hit::new("reg-cooldown-absent")
                .key(&what)
                .detail(what)
                .line(update.line)
        });
    eager.collect()
}

fn of_xml(document: &xml::Document) -> (Vec<Setting>, Vec<Hit>) {
    let mut settings = Vec::new();
    for element in document.elements() {
        let ancestors = std::iter::successors(Some(element), |element| element.parent());
        let mut steps: Vec<&str> = ancestors
            .take(MAX_KEY_STEPS)
            .map(xml::Element::name)
            .collect();
        steps.reverse();
        let key = dotted(&steps);
        // `<add key="k" value="v"/>` is NuGet's way to write `<k>v</k>`.
        let named = element
            .attribute("key")
            .map_or("value".into(), |name| text::clip(name, 256));
        settings.extend(
            element
                .attribute("value")
                .map(|value| Setting::new(&format!("{key}.{named}"), value, element.line())),
        );
        for switch in [
            "allowInsecureConnections",
            "disableTLSCertificateValidation",
        ] {
            settings.extend(
                element
                    .attribute(switch)
                    .map(|value| Setting::new(switch, value, element.line())),
            );
        }
        let items = element
            .text()
            .split(';')
            .filter(|item| !item.trim().is_empty());
        settings.extend(items.map(|item| Setting::new(&key, item, element.line())));
    }
    let is_mapped = document
        .named("packageSourceMapping")
        .any(|mapping| mapping.children().next().is_some());
    let competing = document.named("packageSources").filter(|sources| {
        let count = |name| sources.children().filter(|child| child.is(name)).count();
        !is_mapped && count("add") > usize::from(count("clear") > 0)
    });
    let hit = |sources: xml::Element| {
        Hit::new("reg-confusion")
            .detail("sources that are not cleared or mapped")
            .key("")
            .line(sources.line())
    };
    (settings, competing.map(hit).collect())
}

/// `key value`, where the key may be an option such as `--install.ignore-scripts`.
fn of_yarnrc(line: usize, code: &str) -> Option<Setting> {
    let words = dockerfile::words(code);
    let (key, value) = (words.first()?.trim_end_matches(':'), words.get(1)?);
    Some(Setting::new(
        key.strip_prefix("--")
            .and_then(|option| option.rsplit('.').next())
            .unwrap_or(key),
        value,
        line,
    ))
}

/// The options of one line, and its other addresses under the key `requirement`.
fn of_pip(line: usize, text: &str) -> Vec<Setting> {
    let (mut settings, mut words) = (Vec::new(), dockerfile::words(text).into_iter());
    while let Some(word) = words.next() {
        let (typed, attached) = match word.strip_prefix("--") {
            Some(long) => long.split_once('=').unwrap_or((long, "")),
            None => word
                .strip_prefix('-')
                .and_then(|short| short.split_at_checked(1))
                .unwrap_or_default(),
        };
        if let Some((name, _)) = PIP_OPTIONS
            .iter()
            .find(|(name, shortest)| name.starts_with(typed) && typed.starts_with(shortest))
        {
            let value = if attached.is_empty() {
                words.next().unwrap_or_default()
            } else {
                attached.into()
            };
            settings.push(Setting::new(name, &value, line));
        } else if let Some(end) = word.find("://") {
            let start = word[..end].rfind(['@', '=']).map_or(0, |at| at + 1);
            settings.push(Setting::new("requirement", &word[start..], line));
        }
    }
    settings
}

fn of_script(file: &File, comment: &str) -> Vec<Setting> {
    let mut settings = Vec::new();
    for (line, code) in code_lines(file, comment) {
        let opens_block = code.trim_end().ends_with(" do");
        for (before, value) in quoted(&code) {
            let word = before
                .split(|c: char| !c.is_alphanumeric() && c != '_')
                .rfind(|word| !word.is_empty())
                .unwrap_or_default();
            // A source for one gem or one block competes with no other.
            let is_scoped = word == "source" && (opens_block || before.contains(':'));
            settings.push(Setting::new(
                if is_scoped { "scoped-source" } else { word },
                value,
                line,
            ));
        }
    }
    settings
}
