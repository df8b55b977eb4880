//! The line that a report shows beside a finding.

use crate::check::{Hit, Location, Quote};
use crate::model::Excerpt;
use crate::secrets::redact;
use crate::util::text;

const EXCERPT_CHARACTERS: usize = 160;

/// A secret's line is shown only up to the name that it is assigned to.
pub fn of(line: &str, hit: &Hit, quote: Quote) -> Excerpt {
    let given = if let Location::Line { span, .. } = &hit.location {
        span.clone()
    } else {
        None
    };
    let span = given
        .filter(|span| line.get(span.clone()).is_some())
        .unwrap_or(line.len() - line.trim_start().len()..line.len());
    let shown = |part: &str| text::printable(&part.replace('\t', "    "));
    let window = line.floor_char_boundary(span.start.saturating_sub(EXCERPT_CHARACTERS * 4))
        ..line.ceil_char_boundary(span.end + EXCERPT_CHARACTERS * 4);
    if quote > Quote::Line {
        let name_end = line[..span.start]
            .find(['=', ':'])
            .filter(|end| *end < EXCERPT_CHARACTERS / 2 && quote == Quote::Masked);
        let before = name_end
            .map(|end| shown(&redact::redact(&line[..=end])) + " ")
            .unwrap_or_default();
        return Excerpt {
            span: before.len()..before.len() + redact::HIDDEN.len(),
            text: before + redact::HIDDEN,
        };
    }
    if window.len() > EXCERPT_CHARACTERS || redact::redact(line) != line {
        let text = shown(&redact::excerpt(&line[window], EXCERPT_CHARACTERS));
        return Excerpt {
            span: 0..text.len(),
            text,
        };
    }
    let (before, matched) = (shown(&line[..span.start]), shown(&line[span.clone()]));
    Excerpt {
        span: before.len()..before.len() + matched.len(),
        text: [before, matched, shown(&line[span.end..])].concat(),
    }
}
