//! One version of one file as the rules see it. Each view of it is made when a rule first needs it.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;

use std::sync::Arc;

use super::Table;
use crate::check::{Hit, Waivable};
use crate::model::File;
use crate::syntax::comments;
use crate::syntax::flow::{Flow, Traced};
use crate::syntax::outline::Outline;
use crate::syntax::search::{Found, Search};
use crate::syntax::settings::Settings;
use crate::syntax::tokens::{Code, Language};
use crate::util::text;
use crate::util::words::Words;

const COMMENT_OPENERS: [&str; 8] = ["//", "/*", "#", "<!--", "<%--", "<#--", "{{!", "{#"];
const SHOWN_CHARACTERS: usize = 80;
/// A generated line may be the whole file, and hold any number of findings.
const KEY_CHARACTERS: usize = 2000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WaiverPlace {
    OnTheLine,
    /// Also in a comment that is all of the line above.
    OrAbove,
}

/// Where a rule applies.
#[derive(Clone)]
pub struct Spot {
    pub line: usize,
    /// What makes it the same finding in another version of the file.
    pub key: String,
    pub shown: String,
}

impl Spot {
    pub fn keyed(line: usize, what: &str) -> Self {
        Self {
            line,
            key: what.to_owned(),
            shown: shown(what),
        }
    }
}

fn shown(source: &str) -> String {
    text::clip(
        &text::one_line(&text::clip(source, KEY_CHARACTERS)),
        SHOWN_CHARACTERS,
    )
    .into_owned()
}

/// A flow's name, the sanitizers that a rule adds to it, and whether it follows the syntax tree.
type Tracing = (String, Vec<String>, bool);

pub struct Reading<'f> {
    pub table: &'f Table,
    pub file: &'f File,
    /// Nothing for a file that is not code.
    pub search: Option<&'f Search<'f>>,
    kinds: Vec<&'f str>,
    waivers: WaiverPlace,
    outline: OnceCell<Arc<Outline>>,
    parsed: OnceCell<Arc<Outline>>,
    settings: OnceCell<Settings>,
    uncommented: OnceCell<String>,
    starts: RefCell<HashMap<String, bool>>,
    traces: RefCell<HashMap<Tracing, Traced<'f>>>,
}

impl<'f> Reading<'f> {
    pub fn new(
        table: &'f Table,
        file: &'f File,
        search: Option<&'f Search<'f>>,
        waivers: WaiverPlace,
    ) -> Self {
        Self {
            table,
            file,
            search,
            kinds: table.kinds_of(&file.path),
            waivers,
            outline: OnceCell::new(),
            parsed: OnceCell::new(),
            settings: OnceCell::new(),
            uncommented: OnceCell::new(),
            starts: RefCell::default(),
            traces: RefCell::default(),
        }
    }

    /// Whether the file is of one of these space-separated kinds.
    pub fn is(&self, kinds: &str) -> bool {
        self.kinds.iter().any(|kind| text::listed(kinds, kind))
    }

    /// As `is`, for the file that would hold only this profile's settings.
    pub fn profile_is(&self, profile: &str, kinds: &str) -> bool {
        self.table
            .kinds_of(&format!("application-{profile}.properties"))
            .iter()
            .any(|kind| text::listed(kinds, kind))
    }

    pub fn mentions(&self, words: &Words) -> bool {
        let path = self.file.path.to_ascii_lowercase();
        words.iter().any(|word| {
            memchr::memmem::find(self.file.lowered().as_bytes(), word.as_bytes()).is_some()
                || path.contains(word)
        })
    }

    pub fn outline(&self, code: &Code) -> &Outline {
        self.outline.get_or_init(|| Outline::rough(code))
    }

    pub fn settings(&self) -> &Settings {
        self.settings.get_or_init(|| Settings::read(self.file))
    }

    pub fn uncommented(&self) -> &str {
        self.uncommented.get_or_init(|| {
            self.search.map_or_else(
                || comments::stripped(self.file),
                |search| search.code.without_comments(),
            )
        })
    }

    pub fn may_flow(&self, name: &str, flow: &Flow, search: &Search) -> bool {
        *self
            .starts
            .borrow_mut()
            .entry(name.to_owned())
            .or_insert_with(|| flow.may_start(search))
    }

    /// Keeps the matches that the flow reaches. Parsing Java costs more than all else, so it only confirms what brackets show.
    pub fn keep_reached(
        &self,
        all: &mut Vec<Found<'f>>,
        (name, flow): (&String, &Flow),
        safe: &[String],
        search: &'f Search<'f>,
    ) {
        // Rules share a trace unless the file has one of their own sanitizers.
        let (code, safe) = (search.code, if search.has(safe) { safe } else { &[] });
        for is_parsed in [false, true] {
            if all.is_empty() || (is_parsed && code.language != Language::Java) {
                return;
            }
            let mut traces = self.traces.borrow_mut();
            let traced = traces
                .entry((name.clone(), safe.to_vec(), is_parsed))
                .or_insert_with(|| {
                    let outline = if is_parsed {
                        self.parsed.get_or_init(|| Outline::of(code))
                    } else {
                        self.outline(code)
                    };
                    Traced::new(flow, safe, search, outline)
                });
            all.retain(|found| {
                traced.reaches(&found.subject) && !traced.is_vouched_for(found.mark)
            });
        }
    }

    /// The offset from which the views that were needed could not read the file.
    pub fn flaw(&self) -> Option<usize> {
        let of_tokens = self.search.and_then(|search| search.code.unclosed);
        self.parsed
            .get()
            .or(self.outline.get())
            .and_then(|outline| outline.flaw)
            .or(of_tokens)
            .or_else(|| self.settings.get()?.flaw)
    }

    /// Keyed by the function around this offset and the text of its line.
    pub fn spot(&self, offset: usize, source: &str) -> Spot {
        let line = self.file.line_at(offset);
        let function = self.search.map(|search| search.code).and_then(|code| {
            let function = self
                .outline(code)
                .function_at(code.covering(&(offset..offset)).start)?;
            Some(if code.language == Language::Python {
                function.full_name.as_str()
            } else {
                code.tokens[function.name].text
            })
        });
        let words = text::one_line(&text::clip(line.text, KEY_CHARACTERS));
        Spot {
            line: line.number,
            key: format!("{}: {words}", function.unwrap_or_default()),
            shown: shown(source),
        }
    }

    pub fn spot_of(&self, code: &Code, found: &Found) -> Spot {
        let start = code.tokens[found.mark].start;
        let line = self.file.line_at(start);
        self.spot(
            start,
            self.file
                .text()
                .get(start..line.start + line.text.len())
                .unwrap_or_default(),
        )
    }

    pub fn hits(&self, rule: &str, spots: Vec<Spot>, is_secret: bool) -> Vec<Hit> {
        let mut last = (0, Waivable::Never);
        let hit = |Spot { line, key, shown }| {
            if last.0 != line {
                let above =
                    (self.waivers == WaiverPlace::OrAbove && line > 1).then(|| (line - 1, true));
                let waiver = std::iter::once((line, false))
                    .chain(above)
                    .find(|(line, alone)| self.waives(rule, *line, *alone));
                last = (
                    line,
                    waiver.map_or(Waivable::Never, |(line, _)| Waivable::AlsoAt(line)),
                );
            }
            let hit = Hit::new(rule).line(line).key(key).waivable(last.1);
            if is_secret {
                hit.unquoted()
            } else {
                hit.detail(format!("`{shown}`"))
            }
        };
        spots.into_iter().map(hit).collect()
    }

    /// Whether a comment on this line names the rule. JSON has no comments, whatever its readers let pass.
    fn waives(&self, rule: &str, number: usize, must_stand_alone: bool) -> bool {
        let line = self.file.line(number);
        let Some((before, after)) = line.text.rsplit_once("chock:").filter(|_| !self.is("json"))
        else {
            return false;
        };
        let mut words = after
            .split(|c: char| !c.is_ascii_alphanumeric() && c != '-')
            .map(|word| word.trim_matches('-'))
            .filter(|word| !word.is_empty());
        let offset = line.start + before.len();
        let is_comment = match self.search.map(|search| &search.code.comments) {
            Some(comments) => comments
                .get(comments.partition_point(|comment| comment.end <= offset))
                .is_some_and(|comment| comment.start <= offset),
            None => COMMENT_OPENERS.iter().any(|opener| before.contains(opener)),
        };
        let is_alone = || {
            COMMENT_OPENERS
                .iter()
                .any(|opener| before.trim_start().starts_with(opener))
        };
        is_comment
            && (!must_stand_alone || is_alone())
            && words.next() == Some("allow")
            && words.any(|word| word == rule)
    }
}
