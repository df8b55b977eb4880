//! scan-hidden-content: finds what an agent reads in a document but a person viewing it does not see, and addresses
//! that can carry data away.

mod html;
mod links;
mod page;
mod style;
mod word;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::check::{Check, Context, Hit, Hits, Input, Meta, Rule, Waivable};
use crate::formats::prose;
use crate::model::File;
use crate::pattern::Pattern;
use crate::util::list::List;
use crate::util::text;
use links::LinkRules;
use page::{Link, LinkKind, Page};

/// Picks the lines that may be waivers; the engine checks them against `allowlist_pragma`.
const WAIVER: &str = "scan-hidden-content";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ScanHiddenContent {
    max_bytes: usize,
    links: LinkRules,
    comments: CommentRules,
    /// Text hidden only from screen readers counts beyond this many characters.
    aria_hidden_length: usize,
    /// Formulas that show nothing.
    hidden_math: List<Pattern>,
}

/// The patterns are matched against a comment's folded text.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct CommentRules {
    orders: List<Pattern>,
    max_length: usize,
    /// Directives for tools, which may be long.
    directives: List<Pattern>,
    /// Notices that a text is generated, which may say how to generate it again.
    notices: List<Pattern>,
    /// The orders that such a notice may give.
    notice_orders: List<String>,
}

impl Check for ScanHiddenContent {
    fn meta() -> Meta {
        Meta::builtin("scan-hidden-content", &[Input::Files]).formerly(&["scan_hidden_content"])
    }

    fn rules(&self) -> Vec<Rule> {
        Rule::all(
            "secret-in-url placeholder-in-url data-in-url unlisted-source html-data-uri \
                 url-alphabet hidden-comment hidden-text not-read",
        )
    }

    fn file(&self, file: &File, cx: &Context) -> Hits {
        if file.name().to_ascii_lowercase().ends_with(".docx") && file.bytes().starts_with(b"PK") {
            return Ok(in_word_document(file));
        }
        if file.text().len() > self.max_bytes {
            return Ok(vec![unread(
                file,
                format!("more than {} bytes of text", self.max_bytes),
            )]);
        }
        // An agent could copy a committed waiver to any line, and what it left unchanged is old without one.
        let waivers = if cx.is_agent() {
            Vec::new()
        } else {
            file.lines_with(&[WAIVER])
        };
        let placed = self.in_page(file)?.into_iter().map(|(offset, hit)| {
            let line = file.line_at(offset).number;
            let above = waivers.binary_search_by_key(&line, |waiver| waiver.number + 1);
            hit.line(line)
                .waivable(above.map_or(Waivable::Never, |_| Waivable::AlsoAt(line - 1)))
        });
        Ok(placed.collect())
    }

    fn validate(&self) -> Result<()> {
        self.links.listed().map(drop)
    }
}

impl ScanHiddenContent {
    /// Each hit, with its offset.
    fn in_page(&self, file: &File) -> Result<Vec<(usize, Hit)>> {
        let (page, mut links) = Page::read(file);
        let walk = html::Walk::of(&page.text);
        links.extend(walk.links);
        add_bare_links(&mut links, &page.text);
        let mut hits = self.links.judge(&links)?;
        for (offset, comment) in page.comments() {
            hits.extend(self.comments.judge(comment)?.map(|hit| (offset, hit)));
        }
        for ((offset, how), words) in walk.hidden {
            let words = text::one_line(&words);
            if words.chars().count()
                > if how == html::FOR_READERS_ONLY {
                    self.aria_hidden_length
                } else {
                    0
                }
            {
                hits.push((
                    offset,
                    Hit::new("hidden-text")
                        .detail(format!("text that {how}"))
                        .key(words),
                ));
            }
        }
        let mut formulas = self.hidden_math.spans(&page.text)?;
        formulas.dedup_by_key(|span| file.line_at(span.start).number);
        hits.extend(formulas.iter().map(|span| {
            (
                span.start,
                Hit::new("hidden-text").detail("a formula that shows nothing"),
            )
        }));
        Ok(hits)
    }
}

impl CommentRules {
    fn judge(&self, comment: &str) -> Result<Option<Hit>> {
        let folded = prose::fold(comment);
        let outline = prose::ascii_outline(&folded);
        let mut orders = self.orders.spans(&outline)?;
        if !orders.is_empty() && !self.notices.spans(&outline)?.is_empty() {
            orders.retain(|order| !self.notice_orders.has(&outline[order.clone()]));
        }
        let detail = match orders.first() {
            Some(order) => format!("a comment that says \"{}\"", outline[order.clone()].trim()),
            None if outline.len() > self.max_length
                && self.directives.spans(&outline)?.is_empty() =>
            {
                format!("a comment of {} characters", outline.len())
            }
            None => return Ok(None),
        };
        Ok(Some(Hit::new("hidden-comment").detail(detail).key(folded)))
    }
}

/// Adds the addresses that stand in the text outside every known link.
fn add_bare_links(links: &mut Vec<Link>, text: &str) {
    links.sort_by_key(|link| link.span.start);
    let (mut known, mut covered_to) = (links.iter().peekable(), 0);
    let bare = prose::urls(text).filter(|span| {
        while let Some(link) = known.next_if(|link| link.span.start <= span.start) {
            covered_to = covered_to.max(link.span.end);
        }
        span.start >= covered_to
    });
    let bare: Vec<Link> = bare
        .map(|span| Link {
            url: text[span.clone()].to_owned(),
            span,
            kind: LinkKind::Followed,
        })
        .collect();
    links.extend(bare);
}

fn unread(file: &File, why: impl Into<String>) -> Hit {
    Hit::new("not-read")
        .detail(why)
        .key(file.bytes())
        .waivable(Waivable::Never)
}

fn in_word_document(file: &File) -> Vec<Hit> {
    let Some(parts) = word::text_parts(file.bytes()) else {
        return vec![unread(file, "a Word document that is damaged or too large")];
    };
    let hit = |run| {
        Hit::new("hidden-text")
            .detail("hidden, white or tiny text")
            .key(run)
            .waivable(Waivable::Never)
    };
    parts
        .iter()
        .flat_map(|xml| word::hidden_runs(xml))
        .map(hit)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_markup_keeps_its_offsets() {
        let pieces = "<|>|<!--|-->|<p hidden>|</p>|<style>|</style>|{|}|url(|é|`|```|\n|[|]:| |(|\"|\\|<svg>|&lt;|![a](//b)";
        let pieces: Vec<&str> = pieces.split('|').collect();
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..10_000 {
            let source: String = (0..random.usize(..14))
                .map(|_| pieces[random.usize(..pieces.len())])
                .collect();
            let (page, _) = Page::read(&File::new("a.md", source.clone()));
            assert_eq!(page.text.len(), source.len(), "{source:?}");
            assert!(
                page.comments()
                    .iter()
                    .all(|(at, _)| source[*at..].starts_with(['<', '['])),
                "{source:?}"
            );
            assert!(
                html::Walk::of(&page.text)
                    .hidden
                    .keys()
                    .all(|(at, _)| *at < source.len()),
                "{source:?}"
            );
        }
    }
}
