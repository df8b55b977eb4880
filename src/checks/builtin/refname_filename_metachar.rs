//! Ref and file names that turn into code or options when a script uses them unquoted.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::check::{Check, Context, Hit, Hits, Input, Meta, Rule};
use crate::model::{Change, RefUpdate};
use crate::shell::{Args, Command, CommandLine, MAX_PATH_BYTES, RedirectKind, Use, Word};
use crate::util::text::{self, base_name};
use crate::util::words::Words;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RefnameFilenameMetachar {
    /// The programs whose written paths are new names.
    creators: Words,
    max_inner_scripts: usize,
}

/// Why a name is unsafe.
fn fault(name: &str) -> Option<&'static str> {
    let is_hidden = |c: char| {
        c.is_control()
            || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let decodes = || {
        let lowered = name.to_lowercase();
        let mut options = lowered.split("base64 ").skip(1).map(str::trim_start);
        options.any(|rest| rest.starts_with("-d") || rest.starts_with("--d"))
    };
    let mut segments = name.split('/').filter(|segment| *segment != ".");
    if name.contains(['`', ';', '&', '|', '<', '>'])
        || ["$(", "$IFS", "${IFS"]
            .iter()
            .any(|code| name.contains(code))
    {
        Some("holds shell syntax")
    } else if name.contains(is_hidden) {
        Some("holds a control or direction character")
    } else if decodes() {
        Some("holds a decoding command")
    } else if segments.clone().any(|segment| segment.starts_with('-')) {
        Some("has a part that would be read as an option")
    } else {
        segments
            .any(|segment| segment.ends_with([' ', '.']))
            .then_some("has a part that ends in a space or a dot")
    }
}

fn ref_fault(name: &str) -> Option<&'static str> {
    let short = name
        .strip_prefix("refs/heads/")
        .or(name.strip_prefix("refs/tags/"))
        .unwrap_or(name);
    let is_object_id =
        matches!(short.len(), 40 | 64) && short.bytes().all(|digit| digit.is_ascii_hexdigit());
    fault(name).or(is_object_id.then_some("would be taken for a commit id"))
}

fn hit(rule: &str, name: &str, why: &str) -> Hit {
    Hit::new(rule).detail(format!(
        "\"{}\" {why}",
        text::printable(&text::clip(name, 120))
    ))
}

/// The word with a harmless letter for each part that the shell fills in.
fn literal(word: &Word) -> String {
    word.literal_parts().collect::<Vec<_>>().join("x")
}

/// The refs that a git command creates.
fn new_refs(args: &Args) -> Vec<String> {
    let operand = |index: usize| args.operands.get(index).map(literal);
    let own = |spellings: &str| -> Vec<String> {
        let options = args
            .options
            .iter()
            .filter(|option| option.position > 0 && option.is(spellings));
        options
            .filter_map(|option| option.value.as_ref().map(literal))
            .collect()
    };
    let has = |spellings: &str| {
        args.options
            .iter()
            .any(|option| option.position > 0 && option.is(spellings))
    };
    let only_looks = || {
        has("-d --d[elete] -l --l[ist] --contains --no-contains --merged --no-merged --points-at")
    };
    let refspecs = || {
        args.after(if has("--repo") { 1 } else { 2 })
            .iter()
            .map(literal)
    };
    let single = match args.operand(0) {
        "branch"
            if only_looks()
                || has(
                    "-D -a -r -u --all --remotes --set-upstream-to --unset-upstream --edit-description",
                ) =>
        {
            None
        }
        "branch" if has("-m -M -c -C --mo[ve] --cop[y]") => args.after(1).last().map(literal),
        "tag" if only_looks() || has("-v -n --verify") => None,
        "update-ref" | "symbolic-ref" | "push" if has("-d --de[lete]") => None,
        "branch" | "tag" | "update-ref" => operand(1),
        "checkout" | "switch" => {
            let named = own("-b -B -c -C --or[phan] --cr[eate] --force-c[reate]");
            let tracked = operand(1).filter(|_| has("-t --tr[ack]"));
            let local = tracked.map(|name| {
                name.split_once('/')
                    .map_or(name.as_str(), |(_, local)| local)
                    .to_owned()
            });
            return if named.is_empty() {
                local.into_iter().collect()
            } else {
                named
            };
        }
        // With no branch given, the folder's name becomes one.
        "worktree"
            if args.operand(1) == "add"
                && args.operands.len() == 3
                && !has("-b -B -d --detach") =>
        {
            operand(2)
                .map(|path| base_name(&path).to_owned())
                .filter(|name| name != "..")
        }
        "worktree" | "subtree" => return own("-b -B --branch"),
        "symbolic-ref" if args.operands.len() > 2 => {
            return args.after(1).iter().map(literal).collect();
        }
        "stash" if args.operand(1) == "branch" => operand(2),
        "push" => {
            let updates =
                refspecs().filter(|refspec| !refspec.trim_start_matches('+').starts_with(':'));
            return updates
                .filter_map(|refspec| {
                    Some(
                        refspec
                            .trim_start_matches('+')
                            .rsplit(':')
                            .next()?
                            .to_owned(),
                    )
                })
                .collect();
        }
        "fetch" | "pull" => {
            return refspecs()
                .filter_map(|refspec| Some(refspec.rsplit_once(':')?.1.to_owned()))
                .collect();
        }
        _ => None,
    };
    single.into_iter().collect()
}

fn path_hit(command: &Command, word: &Word) -> Option<Hit> {
    let steps = |path: &str| {
        path.split(['/', '\\'])
            .filter(|segment| *segment != "..")
            .collect::<Vec<_>>()
            .join("/")
    };
    let name = steps(&literal(word));
    let why = fault(&name)?;
    // What is on disk already is not being named now.
    let path = command
        .path(word)
        .replace("$(...)", "x")
        .replace("${...}", "x");
    let existing = (path.len() <= MAX_PATH_BYTES)
        .then(|| Path::new(&path).ancestors().find(|part| part.exists()))
        .flatten();
    let is_new =
        existing.is_none_or(|existing| fault(&path[existing.as_os_str().len()..]).is_some());
    is_new.then(|| hit("file-name", &word.text, why))
}

impl RefnameFilenameMetachar {
    fn new_paths(&self, command: &Command) -> Vec<Word> {
        let redirects = command
            .redirects
            .iter()
            .filter(|redirect| redirect.kind != RedirectKind::Read);
        let mut words: Vec<Word> = redirects.map(|redirect| redirect.target.clone()).collect();
        let git_verb = if command.is("git") {
            command.parsed().operand(0)
        } else {
            ""
        };
        if command.is(&self.creators) || git_verb == "mv" {
            let written = command
                .accesses()
                .iter()
                .filter(|access| !matches!(access.how, Use::Read | Use::Delete));
            // A file that lands in a folder keeps the name it had.
            words.extend(written.map(|access| {
                let kept = access
                    .source
                    .as_ref()
                    .map_or(0, |_| base_name(&access.word.text).len());
                access.word.slice(0..access.word.text.len() - kept)
            }));
        } else if git_verb == "worktree" && command.parsed().operand(1) == "add" {
            words.extend(command.parsed().operands.get(2).cloned());
        }
        words
    }
}

impl Check for RefnameFilenameMetachar {
    fn meta() -> Meta {
        Meta::builtin(
            "refname-filename-metachar",
            &[Input::Command, Input::Files, Input::Push],
        )
        .formerly(&["refname_filename_metachar"])
    }

    fn rules(&self) -> Vec<Rule> {
        Rule::all("ref-name file-name too-many-scripts")
    }

    fn command(&self, script: &CommandLine, _: &Context) -> Hits {
        let mut hits = Vec::new();
        for command in &script.commands {
            hits.extend(
                self.new_paths(command)
                    .iter()
                    .find_map(|word| path_hit(command, word)),
            );
            if command.is("git") {
                let is_tag = command.parsed().operand(0) == "tag";
                let args = command.parse_with(if is_tag {
                    "-u --cleanup"
                } else {
                    "--or[phan] --cr[eate] --force-c[reate]"
                });
                hits.extend(
                    new_refs(&args)
                        .iter()
                        .find_map(|name| Some(hit("ref-name", name, ref_fault(name)?))),
                );
            }
        }
        if script
            .commands
            .iter()
            .filter(|command| command.code.is_some())
            .count()
            > self.max_inner_scripts
        {
            hits.push(
                Hit::new("too-many-scripts")
                    .detail(format!("over {} inner scripts", self.max_inner_scripts)),
            );
        }
        Ok(hits)
    }

    fn change(&self, change: &Change, _: &Context) -> Hits {
        let why = matches!(change.status(), 'A' | 'R')
            .then(|| fault(change.path()))
            .flatten();
        Ok(why
            .map(|why| Hit::new("file-name").detail(format!("the name {why}")))
            .into_iter()
            .collect())
    }

    fn push(&self, updates: &[RefUpdate], _: &Context) -> Hits {
        let names = updates
            .iter()
            .filter(|update| !update.deletes())
            .map(|update| &update.remote_ref);
        Ok(names
            .filter_map(|name| Some(hit("ref-name", name, ref_fault(name)?)))
            .collect())
    }
}
