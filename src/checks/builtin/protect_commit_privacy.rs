//! Commit messages and pull request descriptions that retell a private conversation.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::check::{Check, Context, Hit, Hits, Input, Meta, Rule};
use crate::model::{CommitMessage, File};
use crate::shell::{Command, CommandLine, Word};
use crate::util::paths;
use crate::util::text::{self, listed};

/// Git drops this line of a message and all that follows it.
const SCISSORS: &str = "------------------------ >8 ------------------------";
/// How many substitutions and files of one line are followed to their text.
const MAX_FOLLOWED: usize = 64;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ProtectCommitPrivacy {
    phrases: Vec<String>,
}

impl ProtectCommitPrivacy {
    /// A phrase may be wrapped over two lines.
    fn find(&self, message: &str) -> Option<Hit> {
        let message = text::one_line(message)
            .to_lowercase()
            .replace('\u{2019}', "'");
        let phrase = self
            .phrases
            .iter()
            .find(|phrase| message.contains(&phrase.to_lowercase()))?;
        Some(Hit::new("conversation").detail(format!("the text has \"{phrase}\"")))
    }
}

/// What the file will hold: the text that the line writes to it, or else what it holds now.
fn content(script: &CommandLine, path: &str) -> Option<String> {
    let writes = |command: &&Command| {
        command
            .accesses()
            .iter()
            .any(|access| access.changes() && access.path == path)
    };
    let written: Vec<Word> = script
        .commands
        .iter()
        .filter(writes)
        .filter_map(Command::printed)
        .collect();
    if !written.is_empty() {
        return Some(Word::joined(&written).text);
    }
    // A file that cannot be read stops git itself, and the commit-msg hook sees whatever git does read.
    Some(
        File::read(&paths::resolve_links(Path::new(path)), path)
            .ok()??
            .text()
            .to_owned(),
    )
}

/// The message texts that a command gives, and the paths of the files that it takes one from.
fn messages(script: &CommandLine, command: &Command) -> (Vec<String>, Vec<String>) {
    let args = || command.parsed();
    let (text_options, file_options) = match command.name.as_str() {
        "git" if args().operand(0) == "commit" => ("-m --m[essage]", "-F --fil[e]"),
        "gh" if args().operand(0) == "pr" && listed("create new edit", args().operand(1)) => {
            ("-b --body", "-F --body-file")
        }
        _ => return Default::default(),
    };
    let args = command.parse_with(&format!("{text_options} {file_options}"));
    let dir = args
        .options
        .iter()
        .rfind(|option| option.position == 0 && option.name == "-C");
    let path = |file: &Word| match dir.and_then(|option| option.value.as_ref()) {
        Some(dir) if !file.text.starts_with(['~', '$']) => {
            paths::join(&command.path(dir), &file.text)
        }
        _ => command.path(file),
    };
    let (piped, files): (Vec<&Word>, Vec<&Word>) = args
        .values(file_options)
        .partition(|file| listed("- /dev/stdin", &file.text));
    let mut texts: Vec<&Word> = args.values(text_options).collect();
    let words = texts.iter().chain(&files).copied();
    let mut sources: Vec<&Command> = words
        .flat_map(|word| script.sources(word))
        .take(MAX_FOLLOWED)
        .collect();
    if !piped.is_empty() {
        texts.extend(command.stdin.as_deref());
        sources.extend(script.upstream(command).last().into_iter().chain([command]));
    }
    let printed = sources.iter().filter(|source| source.is("echo printf cat"));
    texts.extend(printed.flat_map(|source| source.args.iter().chain(source.stdin.as_deref())));
    let passed_on = sources
        .iter()
        .filter(|source| source.is("cat git gh"))
        .flat_map(|source| source.accesses());
    let read = passed_on
        .filter(|access| !access.changes())
        .map(|access| access.path.clone());
    (
        texts.into_iter().map(|word| word.text.clone()).collect(),
        files.into_iter().map(path).chain(read).collect(),
    )
}

impl Check for ProtectCommitPrivacy {
    fn meta() -> Meta {
        Meta::builtin(
            "protect-commit-privacy",
            &[Input::Command, Input::CommitMessage],
        )
        .formerly(&["protect_commit_privacy"])
    }

    fn rules(&self) -> Vec<Rule> {
        Rule::all("conversation")
    }

    fn command(&self, script: &CommandLine, _: &Context) -> Hits {
        let (mut hits, mut files) = (Vec::new(), Vec::new());
        for command in &script.commands {
            let (texts, paths) = messages(script, command);
            hits.extend(texts.iter().find_map(|text| self.find(text)));
            files.extend(paths);
        }
        hits.extend(
            files
                .iter()
                .take(MAX_FOLLOWED)
                .find_map(|path| self.find(&content(script, path)?)),
        );
        Ok(hits)
    }

    fn commit_message(&self, message: &CommitMessage, _: &Context) -> Hits {
        let lines = message.text.trim_start_matches('\u{feff}').lines();
        let above =
            lines.take_while(|line| line.get(2..).is_none_or(|rest| rest.trim_end() != SCISSORS));
        let kept: Vec<&str> = above.filter(|line| !line.starts_with('#')).collect();
        Ok(self.find(&kept.join("\n")).into_iter().collect())
    }
}
