//! A Markdown or HTML document with its code examples blanked, and the comments and links that it holds.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};

use crate::formats::prose;
use crate::model::File;

/// A piece of text and the offset at which its construct starts.
pub type Placed<'t> = (usize, &'t str);

pub struct Link {
    /// The whole construct that holds it.
    pub span: Range<usize>,
    /// With entities decoded.
    pub url: String,
    pub kind: LinkKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LinkKind {
    Followed,
    MarkdownImage,
    /// Loaded by HTML or CSS.
    Source,
}

pub struct Page {
    /// Offsets are those of the file.
    pub text: String,
    pub is_markdown: bool,
    pub is_mdx: bool,
}

impl Page {
    /// The page, and its links in Markdown's own syntax.
    pub fn read(file: &File) -> (Self, Vec<Link>) {
        let extension = file.extension();
        let is_markdown = !matches!(extension.as_str(), "html" | "htm" | "xhtml" | "svg" | "xml");
        let mut page = Self {
            text: file.text().to_owned(),
            is_markdown,
            is_mdx: extension == "mdx",
        };
        let links = if is_markdown {
            page.blank_code(file.text())
        } else {
            Vec::new()
        };
        (page, links)
    }

    fn blank_code(&mut self, source: &str) -> Vec<Link> {
        let mut links = Vec::new();
        for (event, span) in Parser::new_ext(source, Options::ENABLE_TABLES).into_offset_iter() {
            match event {
                Event::Code(_) => self.blank(span),
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_)))
                    if is_closed(&source[span.clone()]) =>
                {
                    self.blank(span)
                }
                // Markdown shows this bracket as it is, whereas an HTML reader would swallow what follows it.
                Event::Text(text)
                    if &*text == "<" && !self.is_mdx && is_plain_bracket(source, span.start) =>
                {
                    self.blank(span)
                }
                Event::Start(Tag::Link { dest_url, .. }) => links.push(Link {
                    span,
                    url: dest_url.into_string(),
                    kind: LinkKind::Followed,
                }),
                Event::Start(Tag::Image { dest_url, .. }) => links.push(Link {
                    span,
                    url: dest_url.into_string(),
                    kind: LinkKind::MarkdownImage,
                }),
                _ => {}
            }
        }
        links
    }

    fn blank(&mut self, span: Range<usize>) {
        self.text
            .replace_range(span.clone(), &" ".repeat(span.len()));
    }

    pub fn comments(&self) -> Vec<Placed<'_>> {
        let mut comments = between(&self.text, "<!--", "-->");
        if self.is_mdx {
            comments.extend(between(&self.text, "{/*", "*/"));
        }
        if self.is_markdown {
            comments.extend(
                self.text
                    .match_indices("]:")
                    .filter_map(|(at, _)| definition_text(&self.text, at)),
            );
        }
        comments
    }
}

/// Anything but the start of a comment, which some renderers honour even where `CommonMark` does not.
fn is_plain_bracket(source: &str, at: usize) -> bool {
    source[at..].starts_with('<')
        && (!source[at..].starts_with("<!--") || source[..at].ends_with('\\'))
}

/// A fence that never closes is more likely a slip or a trick than an example.
fn is_closed(block: &str) -> bool {
    block
        .trim_end()
        .rsplit_once('\n')
        .is_some_and(|(_, last)| prose::fence(last.trim_start_matches(['>', ' '])).is_some())
}

/// What stands between each `open` and the next `close`, or the end.
fn between<'t>(text: &'t str, open: &str, close: &str) -> Vec<Placed<'t>> {
    let (mut found, mut from) = (Vec::new(), 0);
    while let Some(start) = text[from..].find(open).map(|offset| from + offset) {
        let body = &text[start + open.len()..];
        let body = body.split_once(close).map_or(body, |(body, _)| body);
        found.push((start, body));
        from = start + open.len() + body.len();
    }
    found
}

/// The unseen words of the reference definition whose label closes at `at`: its title, or its label if it leads nowhere.
/// The Markdown parser keeps only the first definition of a label, and comments all share one.
fn definition_text(text: &str, at: usize) -> Option<Placed<'_>> {
    let start = text[..at]
        .rfind(['[', ']'])
        .filter(|start| text[*start..].starts_with('['))?;
    let before = text[..start].trim_end_matches([' ', '\t', '>']);
    if !before.is_empty() && !before.ends_with(['\n', '\r']) {
        return None;
    }
    let rest = text[at + 2..].trim_start();
    let (target, rest) = rest.split_at(rest.find(char::is_whitespace).unwrap_or(rest.len()));
    let title = [('(', ')'), ('"', '"'), ('\'', '\'')]
        .into_iter()
        .find_map(|(open, close)| {
            let title = rest.trim_start().strip_prefix(open)?;
            // Stopping at the next opener too keeps a file of unclosed titles linear.
            title.find([open, close]).map(|end| &title[..end])
        });
    title
        .or(matches!(target, "#" | "<>").then(|| &text[start + 1..at]))
        .map(|words| (start, words))
}
