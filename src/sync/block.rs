//! A marked block of ours in someone else's text file. Every byte outside it is kept.

use std::ops::Range;

use anyhow::{Result, bail};

pub const HASH_MARKERS: (&str, &str) = ("# >>> chock >>>", "# <<< chock <<<");

#[derive(Debug, Clone)]
pub struct Block {
    /// The first and last line. A line is a marker when it starts with one.
    pub markers: (&'static str, &'static str),
    /// Those that an earlier release wrote, which are replaced.
    former: Option<(&'static str, &'static str)>,
    /// With LF, each line ended.
    pub body: String,
}

/// The file's own line ending.
pub fn newline(text: &str) -> &'static str {
    if text
        .split_once('\n')
        .is_some_and(|(first, _)| first.ends_with('\r'))
    {
        "\r\n"
    } else {
        "\n"
    }
}

/// Each line with its ending and its byte range, without a leading byte-order mark.
pub fn lines(text: &str) -> impl Iterator<Item = (&str, Range<usize>)> {
    let body = text.trim_start_matches('\u{feff}');
    body.split_inclusive('\n')
        .scan(text.len() - body.len(), |start, line| {
            Some((line, std::mem::replace(start, *start + line.len())..*start))
        })
}

impl Block {
    pub fn new(markers: (&'static str, &'static str), body: impl Into<String>) -> Self {
        Self {
            markers,
            former: None,
            body: body.into(),
        }
    }

    pub fn formerly(self, former: (&'static str, &'static str)) -> Self {
        Self {
            former: Some(former),
            ..self
        }
    }

    /// The block's lines. An error starts with the line number, to follow a file's name.
    pub fn find(&self, text: &str) -> Result<Option<Range<usize>>> {
        let current = Self::between(self.markers, text)?;
        self.former
            .filter(|_| current.is_none())
            .map_or(Ok(current), |former| Self::between(former, text))
    }

    fn between((open, close): (&str, &str), text: &str) -> Result<Option<Range<usize>>> {
        let mut start: Option<(usize, usize)> = None;
        for (number, (line, range)) in (1..).zip(lines(text)) {
            match start {
                None if line.trim_start().starts_with(open) => start = Some((number, range.start)),
                Some((_, start)) if line.trim_start().starts_with(close) => {
                    return Ok(Some(start..range.end));
                }
                Some(_) if line.trim_start().starts_with(open) => break,
                _ => {}
            }
        }
        match start {
            Some((number, _)) => {
                bail!("{number}: `{open}` has no `{close}` after it; restore or remove that line")
            }
            None => Ok(None),
        }
    }

    /// Replaces the block where there is one. Else it goes in at byte `at`, or at the end after a blank line.
    pub fn add(&self, text: &str, at: Option<usize>) -> Result<String> {
        let eol = newline(text);
        let block =
            format!("{}\n{}{}\n", self.markers.0, self.body, self.markers.1).replace('\n', eol);
        let range = self.find(text)?;
        // In Markdown, a formatter may wrap the lines and space them as it likes.
        if self.markers.0.starts_with("<!--")
            && range
                .clone()
                .is_some_and(|range| text[range].split_whitespace().eq(block.split_whitespace()))
        {
            return Ok(text.to_owned());
        }
        let is_new = range.is_none();
        let range = range.unwrap_or(at.unwrap_or(text.len())..at.unwrap_or(text.len()));
        let (before, after) = (&text[..range.start], &text[range.end..]);
        let has_lines = !before.trim_start_matches('\u{feff}').is_empty();
        let line_end = if has_lines && !before.ends_with('\n') {
            eol
        } else {
            ""
        };
        let gap = if is_new && has_lines && at.is_none() {
            eol
        } else {
            ""
        };
        Ok([before, line_end, gap, &block, after].concat())
    }

    pub fn remove(&self, text: &str) -> Result<String> {
        let mut text = text.to_owned();
        while let Some(range) = self.find(&text)? {
            let gap = format!("\n{}", newline(&text));
            let added_gap = range.end == text.len() && text[..range.start].ends_with(&gap);
            text.replace_range(
                range.start - if added_gap { gap.len() - 1 } else { 0 }..range.end,
                "",
            );
        }
        Ok(text)
    }
}
