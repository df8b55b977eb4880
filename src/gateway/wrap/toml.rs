//! Servers in Codex's `config.toml`. Values are spliced into the text, so every other byte stays.

use std::ops::Range;

use anyhow::{Context, Result, anyhow};
use toml::de::{DeTable, DeValue};

use crate::formats::mcp;

type Splice = (Range<usize>, String);

/// A string, and where it is written.
struct Word {
    text: String,
    span: Range<usize>,
}

/// A server with a plain command.
struct Launch {
    command: Word,
    args: Vec<Word>,
    /// The whole list, with its brackets.
    args_span: Option<Range<usize>>,
    /// What would stand between the command and a list of arguments that follows it.
    lead_in: String,
}

impl Launch {
    fn read(text: &str, server: &toml::Spanned<DeValue>) -> Option<Self> {
        let word = |value: &toml::Spanned<DeValue>| {
            Some(Word {
                text: value.get_ref().as_str()?.to_owned(),
                span: value.span(),
            })
        };
        let table = server.get_ref().as_table()?;
        let entry = |name: &str| table.iter().find(|(key, _)| key.get_ref() == name);
        let ((key, command), args) = (entry("command")?, entry("args").map(|(_, args)| args));
        let words = match args {
            Some(args) => args.get_ref().as_array()?.iter().map(word).collect(),
            None => Some(Vec::new()),
        };
        // Indentation, or the earlier parts of a dotted key.
        let before = &text[..key.span().start];
        let prefix = &before[before.rfind(['\n', '{', ',']).map_or(0, |at| at + 1)..];
        let separator = if text[server.span()].starts_with('{') {
            ","
        } else if text.contains("\r\n") {
            "\r\n"
        } else {
            "\n"
        };
        Some(Self {
            command: word(command)?,
            args: words?,
            args_span: args.map(toml::Spanned::span),
            lead_in: format!("{separator}{prefix}args = "),
        })
    }

    fn gateway_words(&self) -> Option<usize> {
        let words = std::iter::once(&self.command).chain(&self.args);
        mcp::gateway_words(&words.map(|word| word.text.clone()).collect::<Vec<_>>())
    }

    fn wrapped(&self, text: &str, launch: &[String]) -> Option<[Splice; 2]> {
        let (chock, before) = launch
            .split_first()
            .filter(|_| self.gateway_words().is_none())?;
        // JSON's strings are TOML's too.
        let quoted = |word: &String| serde_json::Value::from(word.as_str()).to_string();
        let own = text[self.command.span.clone()].to_owned();
        let words: Vec<String> = before.iter().map(quoted).chain([own]).collect();
        let words = words.join(", ");
        let (at, added) = match (self.args.first(), &self.args_span) {
            (Some(first), _) => (first.span.start, words + ", "),
            (None, Some(list)) => (list.start + 1, words),
            (None, None) => (self.command.span.end, format!("{}[{words}]", self.lead_in)),
        };
        Some([(self.command.span.clone(), quoted(chock)), (at..at, added)])
    }

    fn bare(&self, text: &str) -> Option<[Splice; 2]> {
        let count = self.gateway_words()?;
        let (own, list) = (self.args.get(count - 1)?, self.args_span.as_ref()?);
        let (start, after_command) = (self.args[0].span.start, self.command.span.end);
        let removed = match self.args.get(count) {
            Some(next) => start..next.span.start,
            None if text.get(after_command..list.start) == Some(&self.lead_in) => {
                after_command..list.end
            }
            None => list.start + 1..list.end - 1,
        };
        let command = (self.command.span.clone(), text[own.span.clone()].to_owned());
        Some([command, (removed, String::new())])
    }
}

fn servers(text: &str) -> Result<Vec<(String, Option<Launch>)>> {
    let root = DeTable::parse(text).map_err(|cause| {
        let before = &text[..cause.span().map_or(0, |span| span.start)];
        let (line, why) = (before.matches('\n').count() + 1, cause.message());
        anyhow!("{line}: not valid TOML ({why}), so it was left untouched")
    })?;
    let mut sections = root.get_ref().iter();
    let servers = sections
        .find(|(key, _)| key.get_ref() == "mcp_servers")
        .and_then(|(_, servers)| servers.get_ref().as_table())
        .context("1: it has no `mcp_servers` table, so it was left untouched")?;
    Ok(servers
        .iter()
        .map(|(name, server)| (name.get_ref().to_string(), Launch::read(text, server)))
        .collect())
}

fn rewrite(text: &str, edit: impl Fn(&Launch) -> Option<[Splice; 2]>) -> Result<String> {
    let launches = servers(text)?.into_iter().filter_map(|(_, launch)| launch);
    let mut splices: Vec<Splice> = launches.filter_map(|it| edit(&it)).flatten().collect();
    splices.sort_by_key(|(range, _)| std::cmp::Reverse(range.start));
    let mut changed = text.to_owned();
    for (range, new) in splices {
        changed.replace_range(range, &new);
    }
    servers(&changed).map(|_| changed)
}

pub fn wrap(text: &str, launch: &[String]) -> Result<String> {
    rewrite(text, |server| server.wrapped(text, launch))
}

pub fn unwrap(text: &str) -> Result<String> {
    rewrite(text, |server| server.bare(text))
}

pub fn unwrapped(text: &str) -> Result<Vec<String>> {
    let mut all = servers(text)?;
    all.retain(|(_, launch)| launch.as_ref().and_then(Launch::gateway_words).is_none());
    Ok(all.into_iter().map(|(name, _)| name).collect())
}
