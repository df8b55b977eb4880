//! scan-secrets-entropy: values that look generated, tokens whose form can be checked, and payment card numbers.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::check::{Check, Context, Hit, Hits, Input, Meta, Rule};
use crate::model::File;
use crate::secrets::anchors::Anchors;
use crate::secrets::generated::Thresholds;
use crate::secrets::{self, assignment, leading, values};
use crate::util::text::listed;
use crate::util::words::Words;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ScanSecretsEntropy {
    values: Thresholds,
    /// Numbers that payment providers publish for testing.
    test_cards: Words,
}

impl Check for ScanSecretsEntropy {
    fn meta() -> Meta {
        Meta::builtin("scan-secrets-entropy", &[Input::Files])
    }

    fn rules(&self) -> Vec<Rule> {
        Rule::all("random-value token-shape card-number")
    }

    fn file(&self, file: &File, _: &Context) -> Hits {
        if file.is_binary() {
            return Ok(Vec::new());
        }
        let text = file.text();
        let kinds = [
            (
                "token-shape",
                "a value in the form of a vendor's token",
                tokens(text),
            ),
            ("card-number", "a payment card number", self.cards(text)),
            (
                "random-value",
                "a random-looking value",
                self.values.find(text, secrets::is_source_code(file.name())),
            ),
        ];
        let mut found: Vec<_> = kinds
            .iter()
            .flat_map(|(rule, what, spans)| {
                spans.iter().map(move |span| (span.clone(), *rule, *what))
            })
            .collect();
        let controls = || {
            text.bytes()
                .filter(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace())
                .count()
        };
        if found.is_empty() || controls() * 100 > text.len() {
            return Ok(Vec::new());
        }
        found.sort_by_key(|(span, ..)| span.start);
        found.dedup_by_key(|(span, ..)| span.start);
        let hits = found.into_iter().map(|(span, rule, what)| {
            let line = file.line_at(span.start);
            let in_line = span.start - line.start..span.end - line.start;
            Hit::new(rule)
                .detail(what)
                .line(line.number)
                .span(in_line)
                .key(&text[span])
        });
        Ok(hits.collect())
    }

    fn finds_secrets(&self) -> bool {
        true
    }
}

fn tokens(text: &str) -> Vec<Range<usize>> {
    static PREFIXES: Anchors = Anchors::new(&[
        "ghp_ gho_ ghu_ ghs_ ghr_ npm_",
        "sk_test_ sk_live_ rk_test_ rk_live_",
        "xoxa- xoxb- xoxc- xoxd- xoxe- xoxo- xoxp- xoxr- xoxs- xapp-",
        "AKIA ASIA ABIA ACCA",
    ]);
    let mut spans = Vec::new();
    PREFIXES.scan(text, |_, prefix, at| {
        if !text[at..].starts_with(prefix) || !secrets::starts_word(text, at) {
            return at;
        }
        let is_slack = prefix.starts_with('x');
        let body = leading(&text[at + prefix.len()..], |byte| {
            byte.is_ascii_alphanumeric() || (is_slack && byte == b'-')
        });
        let fits = match prefix.as_bytes()[0] {
            b'g' | b'n' => secrets::has_checksum(body),
            b's' | b'r' => body.len() >= 24,
            b'x' => body
                .split_once('-')
                .is_some_and(|(team, rest)| is_number(team) && rest.len() >= 8),
            _ => body.len() == 16 && !body.contains(char::is_lowercase),
        };
        let end = at + prefix.len() + body.len();
        if fits && !values::mentions_placeholder(body) {
            spans.push(at..end);
        }
        end
    });
    spans
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

impl ScanSecretsEntropy {
    fn cards(&self, text: &str) -> Vec<Range<usize>> {
        let (bytes, mut spans, mut from) = (text.as_bytes(), Vec::new(), 0);
        while let Some(offset) = bytes[from..].iter().position(u8::is_ascii_digit) {
            let start = from + offset;
            let run = leading(&text[start..], |byte| {
                byte.is_ascii_digit() || byte == b' ' || byte == b'-'
            });
            from = start + run.len();
            let number = run.trim_end_matches([' ', '-']);
            let span = start..start + number.len();
            let is_joined = |side: Option<&u8>| {
                side.is_some_and(|byte| byte.is_ascii_alphanumeric() || *byte == b'_')
            };
            if !(12..=64).contains(&number.len())
                || is_joined(bytes[..start].last())
                || bytes[..start].ends_with(b".")
            {
                continue;
            }
            // An expiry date or a quantity may follow the number.
            let mut ends = number
                .match_indices(' ')
                .map(|(end, _)| end)
                .chain([number.len()]);
            let is_card = |end: &usize| {
                self.is_card(text, start..start + end) && !is_joined(bytes.get(start + end))
            };
            spans.extend(
                ends.rfind(is_card)
                    .filter(|end| span.len() - end <= 8)
                    .map(|end| start..start + end),
            );
        }
        spans
    }

    fn is_card(&self, text: &str, span: Range<usize>) -> bool {
        let written = &text[span.clone()];
        let groups: Vec<usize> = written.split([' ', '-']).map(str::len).collect();
        let is_grouped = matches!(
            groups[..],
            [4, 4, 4, 1..=7] | [4, 4, 4, 4, 3] | [4, 6, 4 | 5]
        );
        if !is_grouped && !matches!(groups[..], [12..=19]) {
            return false;
        }
        let digits = written.replace([' ', '-'], "");
        let is_labelled = || {
            let sides = [
                secrets::behind(text, span.start, 80),
                secrets::ahead(text, span.end, 80),
            ];
            let is_label = |word: &String| {
                listed("pan cc", word)
                    || ["card", "ccnum", "credit"]
                        .iter()
                        .any(|label| word.starts_with(label))
            };
            sides
                .into_iter()
                .any(|side| assignment::words(side).iter().any(is_label))
        };
        has_network(&digits)
            && passes_luhn(&digits)
            && !self.test_cards.has(&digits)
            && (is_grouped || is_labelled())
    }
}

fn has_network(digits: &str) -> bool {
    matches!(
        (digits[..4].parse().unwrap_or(0), digits.len()),
        (4000..=4999, 13 | 16 | 19)
            | (2221..=2720 | 5100..=5599, 16)
            | (3400..=3499 | 3700..=3799, 15)
            | (3000..=3059 | 3600..=3699 | 3800..=3999, 14..)
            | (2200..=2204 | 3528..=3589 | 6011 | 6200..=6299 | 6440..=6599, 16..)
            | (5018 | 5020 | 5038 | 5893 | 6304 | 6759 | 6761..=6763, _)
    )
}

fn passes_luhn(digits: &str) -> bool {
    let weighted = digits
        .chars()
        .rev()
        .filter_map(|c| c.to_digit(10))
        .enumerate()
        .map(|(place, digit)| digit << (place % 2));
    weighted.map(|value| value / 10 + value % 10).sum::<u32>() % 10 == 0
}
