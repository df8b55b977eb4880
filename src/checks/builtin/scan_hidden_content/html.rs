//! Walks a page's elements for the text that a reader cannot see and the addresses that it loads or links to.

use std::collections::{BTreeMap, HashMap};

use color::Rgba8;
use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use super::page::{Link, LinkKind};
use super::style::{self, Style};
use crate::util::text::listed;

const VOID: &str = "area base br col embed hr img input link meta param source track wbr";
const NEVER_SHOWN: &str = "script style title desc metadata";
const SHAPES: &str = "rect path circle ellipse polygon image use";
const LOADING_ATTRIBUTES: &str = "src srcset poster data background";
const LOADING_ELEMENTS: &str = "link image use feimage script";
const PRESENTATION_ATTRIBUTES: &str =
    "display visibility opacity fill-opacity font-size color fill stroke";
pub const FOR_READERS_ONLY: &str = "is marked aria-hidden";

/// The offset of the element that hides some text, and how it does.
pub type Cause = (usize, &'static str);

pub fn tokens(text: &str) -> impl Iterator<Item = Token<usize>> {
    let mut emitter = DefaultEmitter::<usize>::new_with_span();
    emitter.naively_switch_states(true);
    Tokenizer::new_with_emitter(text, emitter).flatten()
}

pub fn attribute<'t>(tag: &'t StartTag<usize>, name: &str) -> Option<&'t str> {
    tag.attributes
        .get(name.as_bytes())
        .and_then(|value| str::from_utf8(value).ok())
}

/// What an element hands down to its content. A colour is nothing when it cannot be known.
#[derive(Clone, Copy, Default)]
struct Look {
    concealed: Option<Cause>,
    aria_hidden: Option<Cause>,
    tiny: Option<Cause>,
    /// With the offset of the element that set it.
    ink: Option<(usize, Rgba8)>,
    background: Option<Rgba8>,
    is_stroked: bool,
    in_svg: bool,
    is_never_shown: bool,
}

impl Look {
    fn hidden_by(&self) -> Option<Cause> {
        let by_ink = self
            .ink
            .filter(|_| !self.is_stroked)
            .and_then(|(at, ink)| match ink.a {
                0 => Some((at, "is not painted")),
                _ => (Some(ink) == self.background)
                    .then_some((at, "has the colour of its background")),
            });
        self.concealed
            .or(self.tiny)
            .or(by_ink)
            .or(self.aria_hidden)
            .filter(|_| !self.is_never_shown)
    }

    fn inside(mut self, name: &str, tag: &StartTag<usize>, style: &Style) -> Self {
        let at = tag.span.start;
        let concealment = attribute(tag, "hidden")
            .map(|_| "is marked hidden")
            .or_else(|| style::concealment(style));
        self.concealed = self.concealed.or(concealment.map(|how| (at, how)));
        let is_aria_hidden =
            attribute(tag, "aria-hidden").is_some_and(|value| value.eq_ignore_ascii_case("true"));
        self.aria_hidden = self
            .aria_hidden
            .or(is_aria_hidden.then_some((at, FOR_READERS_ONLY)));
        if let Some(is_tiny) = style::has_tiny_font(style) {
            self.tiny = is_tiny.then_some((at, "is too small to read"));
        }
        self.in_svg |= name == "svg";
        self.is_never_shown |= listed(NEVER_SHOWN, name);
        let set = |property: &str| {
            style
                .get(property)
                .map(String::as_str)
                .filter(|value| *value != "inherit")
        };
        let paint = |value: &str| {
            style::colour(if value == "none" {
                "transparent"
            } else {
                value
            })
        };
        if let Some(ink) = set(if self.in_svg { "fill" } else { "color" }) {
            self.ink = paint(ink).map(|ink| (at, ink));
        }
        self.is_stroked =
            set("stroke").map_or(self.is_stroked, |stroke| self.in_svg && stroke != "none");
        for background in ["background", "background-color", "background-image"]
            .into_iter()
            .filter_map(set)
            .map(paint)
        {
            if background.is_none_or(|colour| colour.a > 0) {
                self.background = background;
            }
        }
        self
    }
}

#[derive(Default)]
pub struct Walk {
    pub hidden: BTreeMap<Cause, String>,
    pub links: Vec<Link>,
    sheet: HashMap<String, Style>,
    open: Vec<(String, Look)>,
    /// How many elements of each name are open, so that a stray end tag costs no search.
    open_names: HashMap<String, usize>,
    /// A shape has been drawn that later text of this image may stand on.
    has_backdrop: bool,
}

impl Walk {
    pub fn of(text: &str) -> Self {
        let mut walk = Self::default();
        // A sheet also styles what stands before it.
        let mut in_sheet = false;
        for token in tokens(text) {
            match token {
                Token::String(css) if in_sheet => {
                    let (span, css) = (css.span.start..css.span.end, String::from_utf8_lossy(&css));
                    style::read_sheet(&mut walk.sheet, css.trim().trim_start_matches("<![CDATA["));
                    walk.add_links(&span, style::sources(&css), LinkKind::Source);
                }
                Token::StartTag(tag) => in_sheet = tag.name.as_slice() == b"style",
                Token::EndTag(_) => in_sheet = false,
                _ => {}
            }
        }
        for token in tokens(text) {
            match token {
                Token::StartTag(tag) => walk.enter(&tag),
                Token::EndTag(tag) => walk.leave(&String::from_utf8_lossy(&tag.name)),
                Token::String(words) => {
                    if let Some(cause) = walk.look().hidden_by() {
                        walk.hidden
                            .entry(cause)
                            .or_default()
                            .push_str(&String::from_utf8_lossy(&words));
                    }
                }
                _ => {}
            }
        }
        walk
    }

    fn look(&self) -> Look {
        let look = self.open.last().map_or(
            Look {
                background: Some(style::WHITE),
                ..Look::default()
            },
            |(_, look)| *look,
        );
        Look {
            background: look
                .background
                .filter(|_| !(look.in_svg && self.has_backdrop)),
            ..look
        }
    }

    fn enter(&mut self, tag: &StartTag<usize>) {
        let name = String::from_utf8_lossy(&tag.name).into_owned();
        self.read_links(&name, tag);
        if listed("p li td th tr dd dt", &name)
            && self.open.last().is_some_and(|(open, _)| *open == name)
        {
            self.leave(&name);
        }
        let look = self.look().inside(&name, tag, &self.style_of(&name, tag));
        let draws = listed(SHAPES, &name)
            && look
                .ink
                .is_none_or(|(_, ink)| ink != style::WHITE && ink.a > 0);
        self.has_backdrop = look.in_svg && (self.has_backdrop || draws);
        if !tag.self_closing && !listed(VOID, &name) {
            *self.open_names.entry(name.clone()).or_default() += 1;
            self.open.push((name, look));
        }
    }

    fn leave(&mut self, name: &str) {
        if self.open_names.get(name).is_some_and(|count| *count > 0) {
            while let Some((closed, _)) = self.open.pop() {
                let is_last = closed == name;
                self.open_names
                    .entry(closed)
                    .and_modify(|count| *count -= 1);
                if is_last {
                    break;
                }
            }
        }
    }

    /// From the weakest source to the strongest. Only selectors of one element, class or id are understood.
    fn style_of(&self, name: &str, tag: &StartTag<usize>) -> Style {
        let mut style = Style::new();
        let same_name = PRESENTATION_ATTRIBUTES.split(' ').map(|name| (name, name));
        for (name, property) in same_name.chain([("bgcolor", "background")]) {
            if let Some(value) = attribute(tag, name) {
                style::declare(&mut style, property, value);
            }
        }
        let classes = attribute(tag, "class")
            .unwrap_or_default()
            .split_whitespace()
            .map(|class| format!(".{class}"));
        let marks = classes.chain(attribute(tag, "id").map(|id| format!("#{id}")));
        for selector in [name.to_owned()]
            .into_iter()
            .chain(marks.flat_map(|mark| [format!("{name}{mark}"), mark]))
        {
            style.extend(self.sheet.get(&selector).cloned().unwrap_or_default());
        }
        style::declare_all(&mut style, attribute(tag, "style").unwrap_or_default());
        style
    }

    fn read_links(&mut self, element: &str, tag: &StartTag<usize>) {
        let span = tag.span.start..tag.span.end;
        let only_refers = attribute(tag, "rel")
            .is_some_and(|rel| listed("canonical alternate license author me", rel));
        for (name, value) in &tag.attributes {
            let (name, value) = (
                String::from_utf8_lossy(name),
                String::from_utf8_lossy(value),
            );
            let is_reference = listed("href xlink:href", &name);
            let urls = match &*name {
                "style" => style::sources(&value),
                "srcset" => value.split([' ', ',']).map(str::to_owned).collect(),
                // A namespace is a name, but the span still keeps it from being read as a link in the text.
                _ if name.starts_with("xmlns") || name.ends_with("schemalocation") => {
                    vec![String::new()]
                }
                _ if is_reference || name == "action" || listed(LOADING_ATTRIBUTES, &name) => {
                    vec![value.into_owned()]
                }
                _ => continue,
            };
            let loads = name != "action"
                && (!is_reference || (listed(LOADING_ELEMENTS, element) && !only_refers));
            self.add_links(
                &span,
                urls,
                if loads {
                    LinkKind::Source
                } else {
                    LinkKind::Followed
                },
            );
        }
    }

    fn add_links(&mut self, span: &std::ops::Range<usize>, urls: Vec<String>, kind: LinkKind) {
        self.links.extend(urls.into_iter().map(|url| Link {
            span: span.clone(),
            url,
            kind,
        }));
    }
}
