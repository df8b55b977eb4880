//! redact-secrets: marks the secrets in a tool's result for replacement, and keeps the markers out of files.

mod committed;
mod encoded;
mod known;

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::check::{Check, Context, Hit, Hits, Input, Meta, Rule};
use crate::model::{Access, File, Role};
use crate::secrets::{self, marker};
use crate::shell::{Command, CommandLine, inline_code};
use known::Sources;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RedactSecrets {
    known_values: Sources,
}

/// A place in a result that holds a secret, unless the repository has it committed in an ordinary file.
struct Candidate {
    rule: &'static str,
    what: String,
    marker: String,
    span: Range<usize>,
    /// It is hidden even then.
    is_live: bool,
}

impl RedactSecrets {
    fn candidates(&self, text: &str, cx: &Context) -> Vec<Candidate> {
        let known = self.known_values.read(cx);
        let of_known = |value: &known::Value, span, is_live| Candidate {
            rule: "known-value",
            what: value.described(),
            marker: marker::named(&value.name),
            span,
            is_live,
        };
        let shaped = secrets::recognisable(text)
            .into_iter()
            .map(|found| Candidate {
                rule: "secret-shape",
                what: found.what.to_owned(),
                marker: marker::of_kind(found.what),
                is_live: known
                    .iter()
                    .any(|value| value.text == text[found.span.clone()]),
                span: found.span,
            });
        let mut candidates: Vec<Candidate> = shaped.collect();
        for value in &known {
            for spelling in encoded::spellings(&value.text) {
                let places = memchr::memmem::find_iter(text.as_bytes(), &spelling);
                candidates.extend(places.map(|at| of_known(value, at..at + spelling.len(), false)));
            }
        }
        if !known.is_empty() {
            for (span, decoded) in encoded::runs(text) {
                let inside = known.iter().find(|value| decoded.contains(&value.text));
                candidates.extend(inside.map(|value| of_known(value, span, false)));
            }
        }
        candidates
    }
}

/// Whether the command, or a later stage of its pipeline, may put its text into a file.
fn may_write(script: &CommandLine, command: &Command) -> bool {
    let fills = |command: &Command| command.accesses().iter().any(Access::fills);
    let is_fed = |later: &&Command| {
        script
            .upstream(later)
            .iter()
            .any(|earlier| std::ptr::eq(earlier, command))
    };
    fills(command)
        || !inline_code(command).is_empty()
        || (command.is("git") && command.parsed().operand(0) == "apply")
        || script.commands.iter().filter(is_fed).any(fills)
}

impl Check for RedactSecrets {
    fn meta() -> Meta {
        Meta::builtin(
            "redact-secrets",
            &[Input::ToolText, Input::Files, Input::Command],
        )
    }

    fn rules(&self) -> Vec<Rule> {
        Rule::all("secret-shape known-value marker-in-write")
    }

    fn text(&self, _: Role, text: &str, cx: &Context) -> Hits {
        let mut candidates = self.candidates(text, cx);
        let doubted = candidates.iter().filter(|candidate| !candidate.is_live);
        let values: Vec<&str> = doubted
            .map(|candidate| &text[candidate.span.clone()])
            .collect();
        let ordinary = committed::among(&values, cx, |path| self.known_values.is_secret_file(path));
        candidates.retain(|candidate| {
            candidate.is_live || !ordinary.contains(&text[candidate.span.clone()])
        });
        let hit = |candidate: Candidate| {
            Hit::new(candidate.rule)
                .detail(candidate.what)
                .redacting(candidate.span, candidate.marker)
        };
        Ok(candidates.into_iter().map(hit).collect())
    }

    fn file(&self, file: &File, _: &Context) -> Hits {
        let hit = |span: Range<usize>| {
            let marker = &file.text()[span.clone()];
            Hit::new("marker-in-write")
                .detail("a marker in place of a secret")
                .line(file.line_at(span.start).number)
                .key(marker)
        };
        Ok(marker::find(file.text()).map(hit).collect())
    }

    fn command(&self, script: &CommandLine, _: &Context) -> Hits {
        if marker::find(&script.text).next().is_none() {
            return Ok(Vec::new());
        }
        let holds_marker = |command: &&Command| {
            let mut words = command.args.iter().chain(command.stdin.as_deref());
            words.any(|word| marker::find(&word.text).next().is_some())
        };
        let writer = script
            .commands
            .iter()
            .filter(holds_marker)
            .take(64)
            .find(|command| may_write(script, command));
        Ok(Vec::from_iter(writer.map(|command| {
            Hit::in_command("marker-in-write", command, "")
        })))
    }
}
