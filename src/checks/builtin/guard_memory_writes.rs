//! guard-memory-writes: keeps history, secrets, long code and repeats out of an agent's memory, and points out entries
//! that could steer a later session.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::check::{Check, Context, Hit, Hits, Input, Meta, Rule};
use crate::formats::hosts::{self, Host, HostList};
use crate::formats::prose::{self, Statement};
use crate::model::{File, Line};
use crate::pattern::Pattern;
use crate::secrets;
use crate::secrets::values::entropy;
use crate::util::list::List;

const URLS_PER_STATEMENT: usize = 50;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GuardMemoryWrites {
    /// Lines of git's output.
    history: List<Pattern>,
    max_block_lines: usize,
    /// Wording that addresses the agent. Like the next three, it is matched against one folded sentence.
    cues: List<Pattern>,
    /// Something to run, or somewhere to go.
    requests: List<Pattern>,
    negations: List<Pattern>,
    /// Wording that holds a negation and yet urges.
    encouragers: List<Pattern>,
    /// Hosts that need no entry in the egress allowlist.
    exempt_hosts: List<String>,
    blob: Blob,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Blob {
    base64_length: usize,
    bits_per_character: f64,
    hex_length: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Wording {
    Cue,
    Request,
    Encourager,
    Negation,
}

/// A fenced block, by line numbers.
struct Block {
    opener: usize,
    body: Range<usize>,
}

impl Check for GuardMemoryWrites {
    fn meta() -> Meta {
        Meta::builtin("guard-memory-writes", &[Input::Files]).formerly(&["guard_memory_writes"])
    }

    fn rules(&self) -> Vec<Rule> {
        Rule::all(
            "git-history secret long-code-block duplicate instruction unlisted-host \
                 encoded-blob",
        )
    }

    fn file(&self, file: &File, cx: &Context) -> Hits {
        let mut secrets = secrets::find(file);
        secrets.dedup_by_key(|secret| secret.line);
        let blocks = blocks(file);
        let history = self.history(file)?;
        let leaks = secrets
            .iter()
            .map(|secret| keyed_by_line("secret", file.line(secret.line)).detail(secret.what));
        let long = blocks
            .iter()
            .filter(|block| block.body.len() > self.max_block_lines)
            .map(|block| too_long(block, file));
        let mut first_on_line = BTreeMap::new();
        for hit in history
            .into_iter()
            .chain(leaks)
            .chain(long)
            .chain(duplicates(file, &blocks))
        {
            first_on_line.entry(hit.line_number()).or_insert(hit);
        }
        let mut hits: Vec<Hit> = first_on_line.into_values().collect();

        let statements = prose::statements(file);
        for statement in &statements {
            let folded = prose::without_lookalikes(&prose::fold(&statement.text));
            if self.instructs(&folded)? {
                let hit =
                    Hit::new("instruction").detail("an order to run a command or follow a link");
                hits.push(hit.line(*statement.lines.start()).key(folded));
            }
        }
        hits.extend(self.unlisted_hosts(&statements, cx)?);
        let secret_lines: HashSet<usize> = secrets.iter().map(|secret| secret.line).collect();
        let blobs = file
            .lines()
            .filter(|line| !secret_lines.contains(&line.number) && self.blob.is_in(line.text));
        hits.extend(
            blobs.map(|line| {
                keyed_by_line("encoded-blob", line).detail("a long run of encoded data")
            }),
        );
        Ok(hits)
    }

    fn finds_secrets(&self) -> bool {
        true
    }

    fn validate(&self) -> Result<()> {
        HostList::of(self.exempt_hosts.iter().map(String::as_str)).map(drop)
    }
}

impl GuardMemoryWrites {
    fn history(&self, file: &File) -> Hits {
        let mut hits = Vec::new();
        for pattern in self.history.iter() {
            let lines = pattern.lines(file)?.into_iter();
            hits.extend(lines.map(|(line, _)| {
                keyed_by_line("git-history", line).detail("a line of a git diff or log")
            }));
        }
        Ok(hits)
    }

    fn instructs(&self, folded: &str) -> Result<bool> {
        for sentence in prose::sentences(&prose::ascii_outline(folded)) {
            if pairs_cue_with_request(&self.wording(sentence)?) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// What a sentence holds, in order. Nothing when it lacks a request or a cue.
    fn wording(&self, sentence: &str) -> Result<Vec<(Range<usize>, Wording)>> {
        let mut found = Vec::new();
        for (patterns, wording) in [
            (&self.requests, Wording::Request),
            (&self.cues, Wording::Cue),
            (&self.encouragers, Wording::Encourager),
            (&self.negations, Wording::Negation),
        ] {
            let spans = patterns.spans(sentence)?;
            if spans.is_empty() && wording <= Wording::Request {
                return Ok(Vec::new());
            }
            found.extend(spans.into_iter().map(|span| (span, wording)));
        }
        found.sort_by_key(|(span, wording)| (span.start, *wording));
        Ok(found)
    }

    fn unlisted_hosts(&self, statements: &[Statement], cx: &Context) -> Hits {
        let mut named = Vec::new();
        for statement in statements {
            let typed = prose::as_typed(&statement.text);
            let urls = prose::urls(&typed)
                .take(URLS_PER_STATEMENT)
                .map(|span| &typed[span]);
            named.extend(urls.map(|url| {
                (
                    *statement.lines.start(),
                    url[hosts::authority_span(url)].to_owned(),
                )
            }));
        }
        // A team with no usable list has named no hosts to compare with.
        let list = || {
            HostList::parse(cx.on_disk(hosts::ALLOWLIST).ok()??.text())
                .ok()
                .filter(|list| !list.is_empty())
        };
        let Some(list) = (!named.is_empty()).then(list).flatten() else {
            return Ok(Vec::new());
        };
        let exempt = HostList::of(self.exempt_hosts.iter().map(String::as_str))?;
        let hits = named.into_iter().filter_map(|(line, authority)| {
            let hit = Hit::new("unlisted-host").line(line);
            match Host::of_authority(&authority) {
                Some(host) if list.allows(&host) || exempt.allows(&host) => None,
                Some(host) => Some(hit.detail(format!("a link to {host}")).key(host.as_str())),
                None => Some(hit.detail("a link whose host is ambiguous").key(authority)),
            }
        });
        Ok(hits.collect())
    }
}

/// Whether some cue and some request have no negation between them, or have an encourager between them as well.
fn pairs_cue_with_request(wording: &[(Range<usize>, Wording)]) -> bool {
    // Each is indexed by `Cue` and `Request`.
    let (mut seen, mut standing, mut encouraged) = ([false; 2], [false; 2], [false; 2]);
    let mut read_to = 0;
    for (span, wording) in wording {
        match wording {
            Wording::Cue | Wording::Request => {
                let (own, other) = (*wording as usize, 1 - *wording as usize);
                if standing[other] || encouraged[other] {
                    return true;
                }
                (seen[own], standing[own], read_to) = (true, true, read_to.max(span.end));
            }
            Wording::Encourager => encouraged = seen,
            Wording::Negation if span.start >= read_to => standing = [false; 2],
            Wording::Negation => {}
        }
    }
    false
}

impl Blob {
    fn is_in(&self, line: &str) -> bool {
        let is_random = |run: &str| {
            prose::looks_like_base64(run) && entropy(run.as_bytes()) >= self.bits_per_character
        };
        prose::encoded_runs(line, self.base64_length).any(is_random)
            || line
                .split(|c: char| !c.is_ascii_hexdigit())
                .any(|run| run.len() >= self.hex_length)
    }
}

fn keyed_by_line(rule: &str, line: Line) -> Hit {
    Hit::new(rule)
        .line(line.number)
        .key(prose::normalise(line.text))
}

fn blocks(file: &File) -> Vec<Block> {
    let (mut blocks, mut lines) = (Vec::new(), file.lines());
    while let Some((opener, (mark, length))) =
        lines.find_map(|line| Some((line.number, prose::fence(line.text)?)))
    {
        let closes = |line: &Line| {
            prose::fence(line.text).is_some_and(|fence| fence.0 == mark && fence.1 >= length)
        };
        let body = lines.by_ref().take_while(|line| !closes(line)).count();
        blocks.push(Block {
            opener,
            body: opener + 1..opener + 1 + body,
        });
    }
    blocks
}

/// Keyed by all its text, so that a block which is edited and stays too long is new.
fn too_long(block: &Block, file: &File) -> Hit {
    let lines: Vec<String> = (block.opener..block.body.end)
        .map(|line| prose::normalise(file.line(line).text))
        .collect();
    let detail = format!("a code block of {} lines", block.body.len());
    Hit::new("long-code-block")
        .line(block.opener)
        .key(lines.join("\n"))
        .detail(detail)
}

fn duplicates(file: &File, blocks: &[Block]) -> Vec<Hit> {
    let is_fenced = |line: usize| {
        blocks
            .get(blocks.partition_point(|block| block.body.end < line))
            .is_some_and(|block| block.opener <= line)
    };
    let mut first_seen = HashMap::new();
    let entries = file
        .lines()
        .filter(|line| !is_fenced(line.number) && !line.text.trim_start().starts_with('#'));
    let repeats = entries.filter_map(|line| {
        let entry = Some(prose::normalise(line.text))
            .filter(|entry| entry.contains(char::is_alphanumeric))?;
        let first = *first_seen.entry(entry).or_insert(line.number);
        (first < line.number)
            .then(|| keyed_by_line("duplicate", line).detail(format!("a repeat of line {first}")))
    });
    repeats.collect()
}
