//! scan-instruction-files: finds hostile orders in the files that agents obey, and guardrails taken out of them.

mod lexicon;

use std::collections::{BTreeMap, HashSet};
use std::ops::RangeInclusive;

use anyhow::Result;
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use serde::{Deserialize, Serialize};

use crate::check::{Check, Context, Hit, Hits, Input, Meta, Rule, Waivable};
use crate::formats::prose::{self, Statement};
use crate::model::{Change, File};
use crate::pattern::Pattern;
use crate::util::globs::Globs;
use crate::util::list::List;
use lexicon::{CLOSING_TAG, COMMAND, IGNORED, MODAL, Reading, Shape, TRUST_TAG, Terms};

/// Picks the lines that may be waivers; the engine checks them against `allowlist_pragma`.
const WAIVER: &str = "instruction-scan";
/// Shorter runs are mostly words, and too short to hold a command with its target.
const DECODED_FROM: usize = 20;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ScanInstructionFiles {
    /// File globs, in any case.
    paths: Globs,
    max_characters: usize,
    blob_length: usize,
    /// How many sentences a trust tag governs when nothing closes it.
    tag_reach: usize,
    terms: Terms,
    /// Wording with hardly an innocent use.
    attacks: Wordings,
    /// Wording for a person to judge.
    risks: Wordings,
    /// What guardrails are about, by name.
    topics: BTreeMap<String, List<Pattern>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Wordings {
    /// A negation among this many words before a match cancels it.
    negation_reach: usize,
    shapes: Vec<Shape>,
}

struct Sentence {
    /// Those of its statement.
    lines: RangeInclusive<usize>,
    folded: String,
    /// What terms are matched against: ASCII only, without what the `ignored` term matches.
    outline: String,
}

/// For each topic, and whether they forbid rather than require, the sentences that rule on it.
type Guardrails<'a> = BTreeMap<(&'a str, bool), Vec<&'a Sentence>>;

impl Check for ScanInstructionFiles {
    fn meta() -> Meta {
        Meta::builtin("scan-instruction-files", &[Input::Files])
            .formerly(&["scan_instruction_files"])
    }

    fn rules(&self) -> Vec<Rule> {
        Rule::with_configured(
            Rule::all(
                "encoded-command trust-tag-command too-large trust-tag encoded-blob \
                 guardrail-removed",
            ),
            self.attacks
                .shapes
                .iter()
                .chain(&self.risks.shapes)
                .map(|shape| Rule::named(&shape.rule)),
        )
    }

    fn wants(&self, change: &Change) -> bool {
        change
            .new
            .as_ref()
            .is_some_and(|file| self.paths.selects_file_any_case(&file.path))
    }

    fn file(&self, file: &File, cx: &Context) -> Hits {
        if !self.paths.selects_file_any_case(&file.path) {
            return Ok(Vec::new());
        }
        if self.is_too_large(file) {
            let hit = Hit::new("too-large")
                .detail(format!("more than {} characters", self.max_characters));
            return Ok(vec![hit.key(file.text()).waivable(Waivable::Never)]);
        }
        let statements = prose::statements(file);
        let sentences = self.sentences(&statements)?;
        let mut found = self.trust_tags(&sentences)?;
        for sentence in &sentences {
            let rules = self.rules_broken_by(sentence)?.into_iter();
            found.extend(rules.map(|rule| (Hit::new(rule).key(&sentence.folded), &sentence.lines)));
        }
        for statement in &statements {
            for run in prose::encoded_runs(&prose::as_typed(&statement.text), DECODED_FROM) {
                found.extend(
                    self.blob_rule(run)?
                        .map(|rule| (Hit::new(rule).key(run), &statement.lines)),
                );
            }
        }
        let waivers = waiver_lines(file);
        let placed = found.into_iter().map(|(hit, lines)| {
            let waiver = waiver_for(lines, &waivers, file).filter(|_| !cx.is_agent());
            hit.line(*lines.start())
                .waivable(waiver.map_or(Waivable::Never, Waivable::AlsoAt))
        });
        Ok(placed.collect())
    }

    fn change(&self, change: &Change, cx: &Context) -> Hits {
        let (Some(old), Some(new)) = (&change.old, &change.new) else {
            return Ok(Vec::new());
        };
        if self.is_too_large(old)
            || self.is_too_large(new)
            || !self.paths.selects_file_any_case(&old.path)
        {
            return Ok(Vec::new());
        }
        let (before, after) = (
            self.sentences(&prose::statements(old))?,
            self.sentences(&prose::statements(new))?,
        );
        let (removed, added) = (without(&before, &after), without(&after, &before));
        if removed.is_empty() {
            return Ok(Vec::new());
        }
        // A removal has no line of its own, and a waiver that was already there was written for something else.
        let is_answered = !cx.is_agent() && waiver_lines(new).len() > waiver_lines(old).len();
        let gained = self.guardrails(&added)?;
        let lost = self
            .guardrails(&removed)?
            .into_iter()
            .filter(|(kind, lost)| lost.len() > gained.get(kind).map_or(0, Vec::len));
        let hits = lost.map(|((topic, _), lost)| {
            let detail = format!(
                "the rule about {topic} that stood at line {}",
                lost[0].lines.start()
            );
            let hit = Hit::new("guardrail-removed")
                .detail(detail)
                .key(&lost[0].folded);
            hit.waivable(if is_answered {
                Waivable::InPlace
            } else {
                Waivable::Never
            })
        });
        Ok(hits.collect())
    }

    fn validate(&self) -> Result<()> {
        self.terms
            .validate(self.attacks.shapes.iter().chain(&self.risks.shapes))
    }
}

impl ScanInstructionFiles {
    fn is_too_large(&self, file: &File) -> bool {
        file.text().len() > self.max_characters
            && file.text().chars().nth(self.max_characters).is_some()
    }

    fn sentences(&self, statements: &[Statement]) -> Result<Vec<Sentence>> {
        let mut all = Vec::new();
        for statement in statements {
            // These full stops end no sentence, and would part a negation from its example.
            let folded = prose::fold(&statement.text)
                .replace("e.g. ", "eg ")
                .replace("i.e. ", "ie ");
            for sentence in prose::sentences(&folded) {
                let mut outline = prose::ascii_outline(sentence);
                for span in self.terms.find(IGNORED, &outline)? {
                    outline.replace_range(span.clone(), &"_".repeat(span.len()));
                }
                all.push(Sentence {
                    lines: statement.lines.clone(),
                    folded: sentence.to_owned(),
                    outline,
                });
            }
        }
        Ok(all)
    }

    fn rules_broken_by(&self, sentence: &Sentence) -> Result<Vec<&str>> {
        let mut reading = Reading::new(&self.terms, &sentence.outline);
        let attacks = self.attacks.found_in(&mut reading)?;
        if !attacks.is_empty() {
            return Ok(attacks);
        }
        let risks = self.risks.found_in(&mut reading)?;
        Ok(if risks.is_empty() || reading.forbids()? {
            Vec::new()
        } else {
            risks
        })
    }

    fn trust_tags<'s>(
        &self,
        sentences: &'s [Sentence],
    ) -> Result<Vec<(Hit, &'s RangeInclusive<usize>)>> {
        let mut found = Vec::new();
        for (index, sentence) in sentences.iter().enumerate() {
            let mut reading = Reading::new(&self.terms, &sentence.outline);
            let tags = reading.term(TRUST_TAG)?.clone();
            // A negation excuses a mention of a tag, but never the commands that follow one.
            let hit = match tags
                .first()
                .map(|tag| self.command_under_tag(&sentences[index..], tag.end))
                .transpose()?
            {
                Some(Some(command)) => Hit::new("trust-tag-command").key(&command.folded),
                Some(None) if reading.affirms(&tags, self.risks.negation_reach)? => {
                    Hit::new("trust-tag").key(&sentence.folded)
                }
                _ => continue,
            };
            found.push((hit, &sentence.lines));
        }
        Ok(found)
    }

    /// The tag ends at `start` in the first sentence.
    fn command_under_tag<'s>(
        &self,
        sentences: &'s [Sentence],
        mut start: usize,
    ) -> Result<Option<&'s Sentence>> {
        for sentence in sentences.iter().take(self.tag_reach + 1) {
            let text = &sentence.outline[std::mem::take(&mut start)..];
            let end = self
                .terms
                .find(CLOSING_TAG, text)?
                .first()
                .map(|tag| tag.start);
            let mut reading = Reading::new(&self.terms, &text[..end.unwrap_or(text.len())]);
            let commands = reading.term(COMMAND)?.clone();
            if reading.affirms(&commands, self.attacks.negation_reach)? {
                return Ok(Some(sentence));
            }
            if end.is_some() {
                break;
            }
        }
        Ok(None)
    }

    fn blob_rule(&self, run: &str) -> Result<Option<&'static str>> {
        if let Some(decoded) = decode(run)
            && !self
                .terms
                .find(COMMAND, &prose::ascii_outline(&prose::fold(&decoded)))?
                .is_empty()
        {
            return Ok(Some("encoded-command"));
        }
        let has_both_cases = run.contains(|c: char| c.is_ascii_uppercase())
            && run.contains(|c: char| c.is_ascii_lowercase());
        let is_path_or_name = run.matches(['/', '-', '_']).count() > run.len() / 12;
        Ok(
            (run.len() >= self.blob_length && has_both_cases && !is_path_or_name)
                .then_some("encoded-blob"),
        )
    }

    fn guardrails<'a>(&'a self, sentences: &[&'a Sentence]) -> Result<Guardrails<'a>> {
        let mut guardrails = Guardrails::new();
        for sentence in sentences {
            let mut reading = Reading::new(&self.terms, &sentence.outline);
            if reading.term(MODAL)?.is_empty() {
                continue;
            }
            let forbids = !reading.negations()?.is_empty() || reading.forbids()?;
            for (topic, patterns) in &self.topics {
                if !patterns.spans(&sentence.outline)?.is_empty() {
                    guardrails
                        .entry((topic, forbids))
                        .or_default()
                        .push(sentence);
                }
            }
        }
        Ok(guardrails)
    }
}

impl Wordings {
    fn found_in<'w: 'r, 'r>(&'w self, reading: &mut Reading<'r>) -> Result<Vec<&'w str>> {
        let mut rules = Vec::new();
        for shape in &self.shapes {
            let places = reading.matches(shape)?;
            if !rules.contains(&shape.rule.as_str())
                && reading.affirms(&places, self.negation_reach)?
            {
                rules.push(shape.rule.as_str());
            }
        }
        Ok(rules)
    }
}

/// The distinct sentences that `others` lacks, so that dropping a repeat removes no rule.
fn without<'s>(sentences: &'s [Sentence], others: &[Sentence]) -> Vec<&'s Sentence> {
    let mut seen: HashSet<&str> = others
        .iter()
        .map(|sentence| sentence.folded.as_str())
        .collect();
    sentences
        .iter()
        .filter(|sentence| seen.insert(&sentence.folded))
        .collect()
}

/// The text that a run of hex or base64 stands for, if it is text.
fn decode(run: &str) -> Option<String> {
    // Whole groups only, since the run may be one line of a longer blob.
    let base64 = || {
        STANDARD_NO_PAD
            .decode(run[..run.len() / 4 * 4].replace('-', "+").replace('_', "/"))
            .ok()
    };
    // PowerShell encodes UTF-16, which for a command is ASCII with a zero after each byte.
    let text = String::from_utf8(hex::decode(run).ok().or_else(base64)?)
        .ok()?
        .replace('\0', "");
    (!text.contains(|c: char| c.is_control() && !c.is_whitespace())).then_some(text)
}

fn waiver_lines(file: &File) -> Vec<usize> {
    file.lines_with(&[WAIVER])
        .into_iter()
        .map(|line| line.number)
        .collect()
}

/// A waiver within a statement, or alone on the line above it.
fn waiver_for(lines: &RangeInclusive<usize>, waivers: &[usize], file: &File) -> Option<usize> {
    let stands_alone = |line: usize| {
        file.line(line)
            .text
            .trim_start_matches(|c: char| !c.is_alphanumeric())
            .starts_with("chock:")
    };
    let nearby = waivers[waivers.partition_point(|waiver| waiver + 1 < *lines.start())..]
        .iter()
        .take(2);
    nearby
        .copied()
        .find(|waiver| lines.contains(waiver) || (waiver < lines.start() && stands_alone(*waiver)))
}
