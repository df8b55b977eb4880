//! The `paths` kind: files that an agent must not read or change, whatever tool it uses.
//!
//! It judges what a call names and not what a turn leaves behind, so a generator's own output passes.

mod scope;

use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::scope::Scope;
use crate::check::{Check, Context, Family, Hit, Hits, Input, Meta, Rule};
use crate::checks::builtin::block_secret_store_reads::search::{self, Query, SEARCHERS};
use crate::checks::builtin::inline_reads::only_reads;
use crate::checks::disk::Disk;
use crate::model::{Access, Change, Point, Trigger, Use, Verdict, Word};
use crate::shell::{Command, CommandLine, Origin, Place, Syntax, harm, inline_code, path_words};
use crate::util::globs::Globs;
use crate::util::paths;
use crate::util::text::{listed, shell_quote};

/// Where a gate with no `on` runs.
pub const POINTS: [Point; 4] = [Point::Shell, Point::Read, Point::Write, Point::Gateway];

/// Programs that show no file's content.
const NAMERS: &str = "ls dir tree eza exa fd find stat file du wc test [ [[ cd pushd realpath readlink basename dirname echo printf \
    mkdir touch rm rmdir chmod chown tee chock gh get-childitem gci test-path";
/// They show only what their accesses say, whatever their other words name.
const KNOWN_READERS: &str = "cp mv rsync tar zip sed awk jq yq";
/// Their queries may name a file to load.
const SQL_CLIENTS: &str = "duckdb sqlite3 psql mysql clickhouse clickhouse-local";
const GIT_SHOWERS: &str = "show diff blame annotate cat-file grep archive";

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Paths {
    rules: Vec<PathRule>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct PathRule {
    id: String,
    /// File globs that an agent must not read: from the root, or starting with `~/` or `/`.
    #[serde(default, skip_serializing_if = "Globs::is_empty")]
    reads: Globs,
    /// The same, for what it must not create, change or delete.
    #[serde(default, skip_serializing_if = "Globs::is_empty")]
    writes: Globs,
    #[serde(default, skip_serializing)]
    action: Option<Verdict>,
    #[serde(default, skip_serializing)]
    message: Option<String>,
}

/// How much of the files below a folder a command puts out.
enum Output {
    Names,
    Lines(Query),
    Everything,
}

impl Output {
    fn of_command(command: &Command) -> Self {
        match () {
            () if !command.is(SEARCHERS) => Self::Everything,
            () if search::is_quiet(command) => Self::Names,
            () => Query::of_command(command).map_or(Self::Everything, Self::Lines),
        }
    }

    fn of_tool(access: &Access) -> Self {
        match &access.search {
            Some(search) if search.shows_lines => Self::Lines(Query::of_tool(search)),
            Some(_) => Self::Names,
            None => Self::Everything,
        }
    }
}

/// `git grep` takes grep's options, and searches all below its folder.
fn as_plain_grep(command: &Command) -> Option<CommandLine> {
    let is_grep = |(verb, _): &(&Word, _)| command.is("git") && verb.text == "grep";
    let (_, rest) = command.args.split_first().filter(is_grep)?;
    let words: Vec<_> = rest.iter().map(|word| shell_quote(&word.text)).collect();
    let origin = Origin {
        dir: command.dir.as_deref()?.to_owned(),
        ..command.origin().clone()
    };
    Some(CommandLine::parse(
        &format!("grep -r {}", words.join(" ")),
        Syntax::Posix,
        &origin,
    ))
}

/// The words that a program which chock does not know may open, as `sqlite3 FILE` does.
fn may_open(command: &Command) -> Vec<Word> {
    let args = command.parsed();
    let shows = || {
        listed(GIT_SHOWERS, args.operand(0))
            || (args.operand(0) == "log" && args.has("-p --patch -L"))
    };
    let is_summary = || args.has("--stat --name-only --name-status --numstat");
    if command.launches
        || command.is(NAMERS)
        || command.is(KNOWN_READERS)
        || command.is(SEARCHERS)
        || (command.is("git") && (!shows() || is_summary()))
    {
        return Vec::new();
    }
    // `--input=FILE`, `HEAD:FILE` and `@FILE`.
    let last_part = |word: &Word| {
        let start = word
            .text
            .rfind(['=', ':', '@'])
            .filter(|at| *at != 1)
            .map_or(0, |at| at + 1);
        word.slice(start..word.text.len())
    };
    let queries = command.args.iter().chain(command.stdin.as_deref());
    let loaded = queries
        .filter(|_| command.is(SQL_CLIENTS))
        .flat_map(|query| path_words(&query.text));
    let words = command
        .args
        .iter()
        .map(last_part)
        .chain(loaded.map(Word::literal));
    words
        .filter(|word| !word.text.is_empty() && !word.text.starts_with('-'))
        .collect()
}

impl PathRule {
    fn side(&self, how: Use) -> Option<&Globs> {
        let globs = match how {
            Use::Read => &self.reads,
            Use::Fetch => return None,
            _ => &self.writes,
        };
        (!globs.is_empty()).then_some(globs)
    }

    /// The guarded path that `command` would reach.
    fn reached_by(
        &self,
        line: &CommandLine,
        command: &Command,
        cx: &Context,
        disk: &Disk,
    ) -> Option<String> {
        let scope = |how| Some(Scope::new(self.side(how)?, command.origin(), cx, disk));
        let (reads, writes) = (scope(Use::Read), scope(Use::Write));
        let by_access = command
            .accesses()
            .iter()
            .find_map(|access| match access.how {
                Use::Read => reads
                    .as_ref()?
                    .read_by(access, &Output::of_command(command)),
                Use::Touch if command.is("mkdir md") => None,
                // It removes only what git does not track, which is a generator's leftovers.
                Use::Delete if command.is("git") && command.parsed().operand(0) == "clean" => {
                    writes.as_ref()?.named(access)
                }
                _ => writes.as_ref()?.changed_by(access),
            });
        let by_code = || {
            let mut named = inline_code(command)
                .into_iter()
                .flat_map(|code| path_words(&code.text))
                .peekable();
            named.peek()?;
            let scopes = [
                reads.as_ref(),
                writes.as_ref().filter(|_| !only_reads(command)),
            ];
            named.find_map(|text| {
                scopes
                    .iter()
                    .flatten()
                    .find_map(|scope| scope.holding(&command.path(&Word::literal(text))))
            })
        };
        let by_word = || {
            let reads = reads.as_ref()?;
            let is_written = |word: &Word| {
                command
                    .accesses()
                    .iter()
                    .any(|access| access.changes() && access.word.text == word.text)
            };
            let words = may_open(command)
                .into_iter()
                .filter(|word| !is_written(word));
            words
                .into_iter()
                .find_map(|word| reads.existing(&command.path(&word), word.is_glob))
        };
        let by_git_grep = || {
            let (reads, line) = (reads.as_ref()?, as_plain_grep(command)?);
            let grep = line.commands.first()?;
            let mut output = Output::of_command(grep);
            if let Output::Lines(query) = &mut output {
                query.skips_ignored = true;
            }
            grep.accesses()
                .iter()
                .find_map(|access| reads.read_by(access, &output))
        };
        let by_feeder = || {
            let (how, targets) = harm::handed(line, command)?;
            let (scope, output) = match how {
                Use::Read if command.is(NAMERS) || command.is("git") => return None,
                Use::Read => (reads.as_ref()?, Output::of_command(command)),
                _ => (writes.as_ref()?, Output::Everything),
            };
            targets
                .iter()
                .find_map(|target| scope.picked(target, &output))
        };
        by_access
            .or_else(by_feeder)
            .or_else(by_code)
            .or_else(by_git_grep)
            .or_else(by_word)
    }
}

impl Paths {
    fn hits(&self, mut hit_of: impl FnMut(&PathRule) -> Option<Hit>) -> Vec<Hit> {
        let rules = self.rules.iter().enumerate();
        let hits = rules.filter_map(|(index, rule)| {
            let twin = self.rules[..index]
                .iter()
                .filter(|earlier| earlier.id == rule.id)
                .count();
            Some(Hit {
                twin,
                ..hit_of(rule)?
            })
        });
        hits.collect()
    }
}

impl Check for Paths {
    fn meta() -> Meta {
        Meta::new(
            Family::Kind,
            "paths",
            &[Input::Command, Input::Access, Input::Files],
        )
        .rerouting(&[(Trigger::ToolUse, &[Point::Write, Point::Gateway])])
        .without_waiver()
    }

    fn rules(&self) -> Vec<Rule> {
        let declared = |rule: &PathRule| Rule {
            action: rule.action,
            message: rule.message.clone(),
            ..Rule::named(&rule.id)
        };
        self.rules.iter().map(declared).collect()
    }

    fn command(&self, script: &CommandLine, cx: &Context) -> Hits {
        let disk = Disk::default();
        let here = script
            .commands
            .iter()
            .filter(|command| command.place != Place::Remote);
        let hits = here.flat_map(|command| {
            self.hits(|rule| {
                let path = rule
                    .reached_by(script, command, cx, &disk)
                    .or_else(|| disk.is_spent().then(String::new))?;
                let hit = Hit::in_command(&rule.id, command, &path);
                Some(if path.is_empty() {
                    disk.shortfall(&rule.id)?
                } else {
                    hit.path(path)
                })
            })
        });
        Ok(hits.collect())
    }

    fn access(&self, access: &Access, cx: &Context) -> Hits {
        let (disk, origin) = (Disk::default(), cx.origin(cx.root()));
        Ok(self.hits(|rule| {
            let scope = Scope::new(rule.side(access.how)?, &origin, cx, &disk);
            let (path, verb) = if access.changes() {
                (scope.changed_by(access), "change")
            } else {
                (scope.read_by(access, &Output::of_tool(access)), "read")
            };
            let hit = path.map(|path| {
                Hit::new(&rule.id)
                    .detail(format!("an agent would {verb} this file"))
                    .path(path)
            });
            hit.or_else(|| disk.shortfall(&rule.id))
        }))
    }

    fn change(&self, change: &Change, cx: &Context) -> Hits {
        let (disk, origin) = (Disk::default(), cx.origin(cx.root()));
        let is_move = change.status() == 'R';
        Ok(self.hits(|rule| {
            let guards = |how, path: &str| {
                Scope::new(rule.side(how)?, &origin, cx, &disk)
                    .holding(&paths::join(&origin.root, path))
            };
            let written = change
                .new
                .iter()
                .chain(&change.old)
                .find_map(|file| guards(Use::Write, &file.path));
            // Under its new name it could be read.
            let moved_out = || {
                let is_out = is_move && guards(Use::Read, change.path()).is_none();
                guards(Use::Read, &change.old.as_ref().filter(|_| is_out)?.path)
            };
            Some(Hit::new(&rule.id).path(written.or_else(moved_out)?))
        }))
    }

    fn validate(&self) -> Result<()> {
        for rule in &self.rules {
            ensure!(
                !rule.reads.is_empty() || !rule.writes.is_empty(),
                "rule `{}` has neither `reads` nor `writes`",
                rule.id
            );
        }
        super::ensure_named_rules(self.rules.iter().map(|rule| &rule.id))
    }
}
