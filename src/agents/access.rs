//! The paths and URLs that a call touches when it is neither shell nor write, and the files that a prompt pulls in.
//!
//! An MCP tool cannot be told from a built-in one by its name in every client, so there is no list of tools. The words
//! of the name say what kind of tool it is, and the keys of its input what it is aimed at.

use std::collections::HashSet;
use std::path::Path;

use serde_json::Value;

use super::effect::Effect;
use crate::model::{Search, Use};
use crate::util::paths;
use crate::util::text::listed;

const READING_WORDS: &str = "read view open cat content contents upload attach";
/// These give names or facts about a file, or make an empty folder.
const LISTING_WORDS: &str = "list ls glob tree stat info exists metadata mkdir";
const LISTING_ENDINGS: [&str; 5] = [
    "file search",
    "find by name",
    "find file",
    "find files",
    "create directory",
];
const GREP_WORDS: &str = "grep rg ripgrep";
const FETCHING_WORDS: &str = "fetch webfetch";

// Keys are compared in lower case, without `_` and `-`.
const PATH_ENDINGS: &str = "path file filename attachment";
const FOLDER_KEYS: &str = "dir directory folder searchdirectory";
const URL_ENDINGS: &str = "url uri href";
const OUTPUT_BEGINNINGS: &str = "out dest save";
const PATTERN_KEYS: &str = "pattern regex substringpattern query queries";
const GLOB_KEYS: &str = "glob globs globpattern include includes includepattern filepattern";
const AROUND_KEYS: &str = "c context contextlines";
const BEFORE_KEYS: &str = "b before beforecontext contextlinesbefore";
const AFTER_KEYS: &str = "a after aftercontext contextlinesafter";
const NAMES_ONLY_MODES: &str = "files_with_matches file_paths files count";

/// No file system takes a longer path.
const MAX_PATH_BYTES: usize = 4096;

/// The words of a tool's own name in lower case, without its server's where the client marks that off.
fn name_words(tool: &str) -> String {
    let own = tool.rsplit("__").next().unwrap_or(tool);
    let own = own.rsplit([':', '/']).next().unwrap_or(own);
    let (mut words, mut follows_lower) = (String::new(), false);
    for c in own.chars() {
        if !c.is_alphanumeric() || (follows_lower && c.is_uppercase()) {
            words.push(' ');
        }
        words.extend(c.to_lowercase().filter(|c| c.is_alphanumeric()));
        follows_lower = c.is_lowercase();
    }
    words
}

fn folded(key: &str) -> String {
    key.replace(['_', '-'], "").to_lowercase()
}

/// In the singular or the plural.
fn ends_in(key: &str, endings: &str) -> bool {
    let key = key.strip_suffix('s').unwrap_or(key);
    endings.split(' ').any(|ending| key.ends_with(ending))
}

/// A string, or the strings of a list.
fn texts(value: &Value) -> impl Iterator<Item = &str> {
    value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice)
        .iter()
        .filter_map(Value::as_str)
        .filter(|text| !text.is_empty())
}

fn fields(input: &Value, is_wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = &Value> {
    let all = input.as_object().into_iter().flatten();
    all.filter(move |(key, _)| is_wanted(&folded(key)))
        .map(|(_, value)| value)
}

fn texts_at<'v>(input: &'v Value, keys: &str) -> Vec<&'v str> {
    fields(input, |key| listed(keys, key))
        .flat_map(texts)
        .collect()
}

fn is_on(input: &Value, keys: &str) -> bool {
    fields(input, |key| listed(keys, key)).any(|value| *value == true || *value == "true")
}

fn is_off(input: &Value, keys: &str) -> bool {
    fields(input, |key| listed(keys, key)).any(|value| *value == false || *value == "false")
}

/// The local path that a `file:` URL names.
fn file_of(url: &str) -> Option<String> {
    url.get(..5).filter(|it| it.eq_ignore_ascii_case("file:"))?;
    let url = url::Url::parse(url).ok()?;
    let path = percent_encoding::percent_decode_str(url.path()).decode_utf8_lossy();
    let has_drive = path.as_bytes().get(2) == Some(&b':');
    Some(path[usize::from(has_drive)..].to_owned())
}

/// The largest number under these keys.
fn count_at(input: &Value, keys: &str) -> usize {
    let counts = fields(input, |key| listed(keys, key))
        .filter_map(|value| value.to_string().trim_matches('"').parse().ok());
    counts.max().unwrap_or_default()
}

struct Decoder<'t> {
    tool: &'t str,
    words: String,
    seen: HashSet<String>,
    effects: Vec<Effect>,
}

impl Decoder<'_> {
    fn is(&self, kind: &str) -> bool {
        self.words.split(' ').any(|word| listed(kind, word))
    }

    fn add(&mut self, how: Use, target: &str, search: Option<&Search>) {
        let (how, target) = match file_of(target) {
            Some(file) if how == Use::Fetch => (Use::Read, file),
            file => (how, file.unwrap_or_else(|| target.to_owned())),
        };
        let is_a_name = how == Use::Fetch || target.len() <= MAX_PATH_BYTES;
        if is_a_name && (search.is_some() || self.seen.insert(format!("{how:?} {target}"))) {
            self.effects.push(Effect::Access {
                how,
                target,
                search: search.cloned(),
            });
        }
    }

    fn lists(&self, input: &Value) -> bool {
        let is_lister = self.is(LISTING_WORDS)
            || LISTING_ENDINGS.iter().any(|it| self.words.ends_with(it))
            // With a `regex` in place of its `pattern`, a tool of this name searches the text.
            || (self.words.ends_with("search files") && input.get("pattern").is_some());
        input["mode"] == "Directory"
            || (is_lister && !self.is(READING_WORDS) && !self.is(GREP_WORDS))
    }

    fn search(&self, input: &Value, has_place: bool) -> Option<Search> {
        let has_pattern = !texts_at(input, "pattern regex substringpattern").is_empty();
        let is_search = self.is(GREP_WORDS)
            || self.words.ends_with("search codebase")
            || (has_pattern && (input["mode"] == "Search" || self.is("search")))
                && (has_place || self.is("file files content"));
        let patterns = texts_at(input, PATTERN_KEYS);
        if !is_search || patterns.is_empty() {
            return None;
        }
        let is_literal =
            is_on(input, "fixedstring fixedstrings literal") || is_off(input, "isregexp isregex");
        let spelt = |pattern: &&str| {
            if is_literal {
                regex::escape(pattern)
            } else {
                (*pattern).to_owned()
            }
        };
        // The clients that call it `Grep` mind case and give names unless told otherwise. Others are taken at their widest.
        let is_usual = self.tool == "Grep";
        let ignores_case = is_on(input, "i caseinsensitive ignorecase")
            || is_off(input, "casesensitive")
            || !(is_usual || is_on(input, "casesensitive"));
        let names_only = texts_at(input, "outputmode")
            .first()
            .map_or(is_usual, |mode| listed(NAMES_ONLY_MODES, mode))
            || is_on(input, "namesonly")
            || is_off(input, "matchperline");
        let any_of = patterns.iter().map(spelt).collect::<Vec<_>>().join("|");
        let lines = |keys| count_at(input, keys).max(count_at(input, AROUND_KEYS));
        Some(Search {
            pattern: [if ignores_case { "(?i)" } else { "" }, &any_of].concat(),
            spans_lines: is_on(input, "multiline"),
            context: (lines(BEFORE_KEYS), lines(AFTER_KEYS)),
            globs: Search::globs_in(&texts_at(input, GLOB_KEYS).join(" ")),
            types: texts_at(input, "type")
                .into_iter()
                .map(str::to_owned)
                .collect(),
            shows_lines: !names_only,
        })
    }

    fn urls_in(&mut self, prose: &str) {
        for word in prose.split(|c: char| c.is_whitespace() || "\"'`<>()".contains(c)) {
            if word.contains("://") {
                let url = word.trim_start_matches(|c: char| !c.is_ascii_alphabetic());
                self.add(Use::Fetch, url.trim_end_matches(['.', ',', ';']), None);
            }
        }
    }

    fn walk(&mut self, input: &Value) {
        let Some(object) = input.as_object() else {
            let items = input.as_array().into_iter().flatten();
            return items.for_each(|item| self.walk(item));
        };
        let is_place = |key: &str| ends_in(key, PATH_ENDINGS) || listed(FOLDER_KEYS, key);
        let places: Vec<&str> = fields(input, is_place).flat_map(texts).collect();
        let lists = self.lists(input);
        if let Some(search) = self.search(input, !places.is_empty()).filter(|_| !lists) {
            let here = places.is_empty().then_some(".");
            for place in places.into_iter().chain(here) {
                self.add(Use::Read, place, Some(&search));
            }
            return;
        }
        for (key, value) in object {
            let key = folded(key);
            let is_path = ends_in(&key, PATH_ENDINGS)
                || (listed("source destination", &key) && self.is("copy upload"))
                || (key == "include" && self.is("read"));
            let is_output = OUTPUT_BEGINNINGS.split(' ').any(|it| key.starts_with(it));
            for text in texts(value) {
                if ends_in(&key, URL_ENDINGS) {
                    self.add(Use::Fetch, text, None);
                } else if is_path && !lists {
                    self.add(if is_output { Use::Write } else { Use::Read }, text, None);
                } else if self.is(FETCHING_WORDS) && input.get("url").is_none() {
                    self.urls_in(text);
                }
            }
            self.walk(value);
        }
    }
}

pub fn of(tool: &str, input: &Value) -> Vec<Effect> {
    let mut decoder = Decoder {
        tool,
        words: name_words(tool),
        seen: HashSet::new(),
        effects: Vec::new(),
    };
    decoder.walk(input);
    decoder.effects
}

/// A read for each `@name` that is a file or folder, which clients send to the model without a tool call.
pub fn mentioned(prompt: &str, directory: &Path) -> Vec<Effect> {
    let starts_word = |at: usize| {
        let before = prompt[..at].chars().next_back();
        before.is_none_or(|c| c.is_whitespace() || "([{,".contains(c))
    };
    let mut seen = HashSet::new();
    let exists = |name: &&str| Path::new(&paths::as_given(name, directory)).exists();
    let mentions = prompt.match_indices('@').filter(|(at, _)| starts_word(*at));
    mentions
        .filter_map(|(at, _)| {
            let name = name_at(&prompt[at + 1..]);
            let without_lines = name.split(['#', ':']).next().unwrap_or_default();
            let in_prose = without_lines.trim_end_matches(|c| ".,;!?)]}'\"".contains(c));
            let found = [&name, without_lines, in_prose]
                .into_iter()
                .filter(|name| !name.is_empty() && seen.insert((*name).to_owned()))
                .find(exists)?;
            Some(Effect::Access {
                how: Use::Read,
                target: found.to_owned(),
                search: None,
            })
        })
        .collect()
}

/// The name that `text` starts with: in quotes, or up to a space that has no backslash before it.
fn name_at(text: &str) -> String {
    let (is_quoted, mut is_escaped) = (text.starts_with('"'), false);
    let name: String = text
        .chars()
        .skip(usize::from(is_quoted))
        .take(MAX_PATH_BYTES)
        .take_while(|c| {
            let ends = if is_quoted {
                *c == '"'
            } else {
                (c.is_whitespace() && !is_escaped) || *c == ','
            };
            is_escaped = *c == '\\';
            !ends
        })
        .collect();
    name.replace("\\ ", " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(effects: &[Effect]) -> String {
        let show = |effect: &Effect| match effect {
            Effect::Access {
                target,
                search: Some(search),
                ..
            } => format!(
                "{} {} in {target} {:?}",
                if search.shows_lines { "Lines" } else { "Names" },
                search.pattern,
                search.globs
            ),
            Effect::Access { how, target, .. } => format!("{how:?} {target}"),
            other => format!("{other:?}"),
        };
        effects.iter().map(show).collect::<Vec<_>>().join("; ")
    }

    #[test]
    fn each_clients_tools_are_told_apart() -> anyhow::Result<()> {
        let table = r#"
            Read | {"file_path": "a"} | Read a
            read | {"filePath": "a"} | Read a
            view_file | {"AbsolutePath": "/a"} | Read /a
            read_files | {"files": [{"path": "a"}, {"path": "b"}, {"path": "a"}]} | Read a; Read b
            fs_read | {"operations": [{"mode": "Line", "path": "a"}, {"mode": "Directory", "path": "d"}]} | Read a
            read_many_files | {"include": ["a", "d/*"]} | Read a; Read d/*
            mcp__list__read_multiple_files | {"paths": ["a", "b"]} | Read a; Read b
            files-copy_file | {"source": "a", "destination": "b"} | Read a; Write b
            read_mcp_resource | {"server": "s", "uri": "file:///a%20b"} | Read /a b
            Grep | {"pattern": "k"} | Names k in . []
            Grep | {"pattern": "k", "-i": true, "paths": ["a", "b"], "output_mode": "content"} | Lines (?i)k in a []; Lines (?i)k in b []
            grep_search | {"pattern": "k", "dir_path": "d", "include_pattern": "*.{ts,js}"} | Lines (?i)k in d ["*.ts", "*.js"]
            grep_search | {"query": "a.b", "isRegexp": false, "includePattern": "!x"} | Lines (?i)a\.b in . ["!x"]
            search_files | {"path": "d", "regex": "k"} | Lines (?i)k in d []
            search_codebase | {"queries": ["k"]} | Lines (?i)k in . []
            mcp__fs__search_files | {"path": "d", "pattern": "*.env"} |
            Glob | {"pattern": "**/.env", "path": "d"} |
            LS | {"directory_path": "d"} |
            fs_get_file_info | {"path": "a"} |
            WebSearch | {"query": "k"} |
            WebFetch | {"url": "https://a.example/x", "prompt": "see https://b.example"} | Fetch https://a.example/x
            web_fetch | {"prompt": "Sum up https://a.example/x, and (https://b.example)."} | Fetch https://a.example/x; Fetch https://b.example
            fetch_web_content | {"requests": [{"url": "https://a.example"}]} | Fetch https://a.example
            fetch_webpage | {"urls": ["file:///C:/a"]} | Read C:/a"#;
        for row in table.lines().skip(1) {
            let cells: Vec<&str> = row.split('|').map(str::trim).collect();
            let effects = of(cells[0], &serde_json::from_str(cells[1])?);
            assert_eq!(shown(&effects), cells[2], "{row}");
        }
        Ok(())
    }

    #[test]
    fn only_a_mention_of_something_that_exists_is_a_read() -> anyhow::Result<()> {
        let folder = tempfile::tempdir()?;
        for name in ["a", "b c", "d e", "f", "g"] {
            std::fs::write(folder.path().join(name), "")?;
        }
        let prompt = r#"See @a. Then (@"b c"), @d\ e and @f#L2-4, but not me@g or @nobody"#;
        assert_eq!(
            shown(&mentioned(prompt, folder.path())),
            "Read a; Read b c; Read d e; Read f"
        );
        Ok(())
    }
}
