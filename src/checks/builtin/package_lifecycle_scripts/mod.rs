//! `package-lifecycle-scripts`: code that runs by itself when a package is installed, built or tested.
//!
//! A new or edited hook asks. It is refused when its text has a signal: it downloads, decodes or evaluates.

mod builds;
mod npm;
mod python;
mod statements;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::check::{Check, Context, Hit, Hits, Input, Meta, Rule};
use crate::checks::kinds::command::CommandRules;
use crate::formats::packages::code_lines;
use crate::formats::tree::Unreadable;
use crate::model::{Change, File, Verdict};
use crate::shell::CommandLine;
use crate::util::globs::Globs;
use crate::util::lazy::Lazy;
use crate::util::text;
use crate::util::words::{Phrases, Words};

const MAX_FILE_BYTES: usize = 256 << 10;

/// Lists of names are space-separated. Lists of phrases are comma-separated and in lower case, and a phrase matches
/// only as whole words.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PackageLifecycleScripts {
    signal_phrases: Phrases,
    signal_commands: Lazy<CommandRules>,
    npm: npm::Npm,
    python: python::Python,
    composer_events: Words,
    network_crates: Words,
    maven_plugins: Words,
    /// Hatch plugins whose settings are text or versions, and never code.
    data_hooks: Words,
    code: Vec<CodeRule>,
}

/// A rule for hooks that are programs.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct CodeRule {
    id: String,
    files: Globs,
    /// What starts a comment.
    comment: String,
    /// Each line with one of these phrases is a hook.
    #[serde(default, skip_serializing_if = "<[String]>::is_empty")]
    lines: Phrases,
    /// Otherwise the whole file is one, when it has one of these phrases or none is given.
    #[serde(default, skip_serializing_if = "<[String]>::is_empty")]
    having: Phrases,
    /// Further phrases that are signals here.
    #[serde(default, skip_serializing_if = "<[String]>::is_empty")]
    signals: Phrases,
    #[serde(default)]
    refuse: Refuse,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Refuse {
    /// With a signal, and ask without one.
    #[default]
    OrAsk,
    /// With a signal, and pass without one.
    OrPass,
    Always,
}

/// What a reader found, before its text is searched for signals.
struct Hook {
    rule: String,
    /// Which of the file's hooks it is.
    entry: String,
    /// What it runs. Editing this makes it new.
    text: String,
    line: usize,
    refuse: Refuse,
    is_shell: bool,
}

impl Hook {
    fn new(rule: &str, entry: &str, text: &str, line: usize) -> Self {
        Self {
            rule: rule.into(),
            entry: entry.into(),
            text: text.into(),
            line,
            refuse: Refuse::OrAsk,
            is_shell: false,
        }
    }

    /// The same however a formatter lays the code out. A shell line keeps its words apart.
    fn identity(&self) -> String {
        if self.is_shell {
            return format!("{} {}", self.entry, text::one_line(&self.text));
        }
        let code = self
            .text
            .split_whitespace()
            .collect::<String>()
            .replace('\'', "\"");
        format!(
            "{} {}",
            self.entry,
            code.replace(",)", ")")
                .replace(",]", "]")
                .replace(",}", "}")
        )
    }

    fn shell(self) -> Self {
        Self {
            is_shell: true,
            ..self
        }
    }

    fn refused_if(self, holds: bool) -> Self {
        if holds {
            Self {
                refuse: Refuse::Always,
                ..self
            }
        } else {
            self
        }
    }

    fn only_with_signal(self) -> Self {
        Self {
            refuse: Refuse::OrPass,
            ..self
        }
    }
}

type Hooks = Result<Vec<Hook>, Unreadable>;

/// The first of the comma-separated `phrases` that stands in `lower` as whole words.
fn phrase_in<'p>(phrases: &'p Phrases, lower: &str) -> Option<&'p str> {
    let in_word = |c: char| c.is_alphanumeric() || c == '_' || c == '-';
    phrases.iter().map(String::as_str).find(|phrase| {
        lower.match_indices(phrase).any(|(at, _)| {
            let (before, after) = (&lower[..at], &lower[at + phrase.len()..]);
            // `eval.js` and `curl/setup` are paths, while `curl.exe` is the program.
            let is_path = after.starts_with('/')
                || [".js", ".cjs", ".mjs", ".ts", ".sh", ".py"]
                    .iter()
                    .any(|end| after.starts_with(end));
            !(phrase.starts_with(in_word) && before.ends_with(in_word)
                || phrase.ends_with(in_word) && (after.starts_with(in_word) || is_path))
        })
    })
}

impl PackageLifecycleScripts {
    fn signal(&self, hook: &Hook, cx: &Context) -> Result<Option<String>> {
        let lower = text::one_line(&hook.text).to_lowercase();
        let undisguised = lower
            .replace("''", "")
            .replace("\"\"", "")
            .replace(['\\', '^'], "");
        let phrase = [lower, undisguised]
            .iter()
            .find_map(|text| phrase_in(&self.signal_phrases, text));
        if phrase.is_some() || !hook.is_shell {
            return Ok(phrase.map(str::to_owned));
        }
        let script = CommandLine::embedded(&hook.text);
        let named = script
            .commands
            .iter()
            .find_map(|command| phrase_in(&self.signal_phrases, &command.name));
        let ruled = self
            .signal_commands
            .command(&script, cx)?
            .pop()
            .map(|hit| hit.rule);
        Ok(named.or(script.unread).map(str::to_owned).or(ruled))
    }

    fn hit(&self, hook: &Hook, cx: &Context) -> Result<Option<Hit>> {
        let hit = Hit::new(&hook.rule).line(hook.line).key(hook.identity());
        Ok(match (self.signal(hook, cx)?, hook.refuse) {
            (_, Refuse::Always) => Some(hit.detail(&hook.entry)),
            (Some(signal), _) => Some(hit.detail(format!("{}, with {signal}", hook.entry))),
            (None, Refuse::OrAsk) => {
                // A new version number is no new step.
                let subject = hook.identity().replace(|c: char| c.is_ascii_digit(), "");
                Some(
                    hit.detail(&hook.entry)
                        .at_most(Verdict::Ask)
                        .subject(subject),
                )
            }
            (None, Refuse::OrPass) => None,
        })
    }

    /// Nothing for a file that is no manifest.
    fn manifest_reader(path: &str) -> Option<fn(&Self, &File, &Context) -> Hooks> {
        let name = text::base_name(path).to_lowercase();
        Some(match (name.as_str(), name.rsplit('.').next()?) {
            ("package.json", _) => |this, file, cx| this.npm.hooks(file, cx),
            ("setup.py" | "conftest.py", _) => |this, file, _| Ok(this.python.on_import(file)),
            ("pyproject.toml", _) => |this, file, _| python::pyproject(file, &this.data_hooks),
            ("setup.cfg", _) => |_, file, _| python::setup_cfg(file),
            ("cargo.toml", _) => |this, file, _| builds::cargo(file, &this.network_crates),
            ("composer.json", _) => |this, file, _| builds::composer(file, &this.composer_events),
            ("pom.xml", _) => |this, file, _| builds::maven(file, &this.maven_plugins),
            (_, "csproj" | "fsproj" | "vbproj" | "vcxproj" | "proj" | "props" | "targets") => {
                |_, file, _| builds::msbuild(file)
            }
            _ => return None,
        })
    }

    fn hooks(&self, file: &File, cx: &Context) -> Hooks {
        let rules: Vec<&CodeRule> = self
            .code
            .iter()
            .filter(|rule| rule.files.selects_file_any_case(&file.path))
            .collect();
        let reader = Self::manifest_reader(&file.path);
        if file.text().len() > MAX_FILE_BYTES && (reader.is_some() || !rules.is_empty()) {
            return Err(Unreadable::new(1, "over 256 KiB"));
        }
        let mut hooks = reader.map_or(Ok(Vec::new()), |read| read(self, file, cx))?;
        hooks.extend(rules.iter().flat_map(|rule| rule.hooks(file)));
        match file.extension().as_str() {
            "go" => hooks.extend(builds::go_generate(file)),
            "pth" => hooks.extend(python::path_file(file)),
            _ => {}
        }
        Ok(hooks)
    }
}

impl CodeRule {
    fn hooks(&self, file: &File) -> Vec<Hook> {
        let has = |phrases: &Phrases, code: &str| {
            phrase_in(phrases, &text::one_line(code).to_lowercase()).is_some()
        };
        let hook = |entry: &str, code: &str, line| {
            Hook {
                refuse: self.refuse,
                ..Hook::new(&self.id, entry, code, line)
            }
            .refused_if(has(&self.signals, code))
        };
        let mut lines = code_lines(file, &self.comment);
        if self.lines.is_empty() {
            let code: String = lines.flat_map(|(_, code)| [code, "\n".into()]).collect();
            let is_hook = self.having.is_empty() || has(&self.having, &code);
            return is_hook
                .then(|| hook(file.name(), &code, 1))
                .into_iter()
                .collect();
        }
        let mut hooks = Vec::new();
        while let Some((line, mut code)) = lines.next() {
            let Some(phrase) = phrase_in(&self.lines, &text::one_line(&code).to_lowercase()) else {
                continue;
            };
            let opener = code.split_once("<<").map(|(_, rest)| {
                rest.trim()
                    .trim_matches(['-', '~', '"', '\'', ')'])
                    .to_owned()
            });
            if let Some(end) = opener
                .filter(|end| !end.is_empty() && end.chars().all(|c| c.is_uppercase() || c == '_'))
            {
                code.extend(
                    lines
                        .by_ref()
                        .map(|(_, body)| format!("\n{body}"))
                        .take_while(|body| body.trim() != end),
                );
            }
            hooks.push(hook(phrase, &code, line));
        }
        hooks
    }
}

impl Check for PackageLifecycleScripts {
    fn meta() -> Meta {
        Meta::builtin("package-lifecycle-scripts", &[Input::Files]).params_version(2)
    }

    fn rules(&self) -> Vec<Rule> {
        Rule::with_configured(
            Rule::all(
                "npm-lifecycle npm-git-url-dep npm-path-dep npm-bin gyp-no-native setup-cmdclass \
                 py-build-hook py-backend-path py-build-requires setup-import-time \
                 conftest-import-time pth-import cargo-build-script cargo-proc-macro \
                 cargo-build-dependency go-generate composer-script-fetch msbuild-exec \
                 msbuild-download maven-exec-plugin lifecycle-unreadable",
            ),
            self.signal_commands
                .rules()
                .into_iter()
                .chain(self.code.iter().map(|rule| Rule::named(&rule.id))),
        )
    }

    fn wants(&self, change: &Change) -> bool {
        let (path, extension) = (change.path(), text::extension(change.path()));
        text::listed("go pth", &extension)
            || self.npm.may_run(&extension)
            || Self::manifest_reader(path).is_some()
            || self
                .code
                .iter()
                .any(|rule| rule.files.selects_file_any_case(path))
    }

    fn file(&self, file: &File, cx: &Context) -> Hits {
        if file.is_symlink || file.text().trim().is_empty() {
            return Ok(Vec::new());
        }
        match self.hooks(file, cx) {
            Ok(hooks) => hooks
                .iter()
                .filter_map(|hook| self.hit(hook, cx).transpose())
                .collect(),
            Err(fault) => {
                let key = file.text().replace('\r', "");
                Ok(vec![
                    Hit::new("lifecycle-unreadable")
                        .detail(fault.reason)
                        .line(fault.line)
                        .key(key),
                ])
            }
        }
    }

    fn changes(&self, changes: &[&Change], cx: &Context) -> Hits {
        self.npm.files_run_by_hooks(changes, cx)
    }

    fn validate(&self) -> Result<()> {
        self.signal_commands.validate()
    }
}
