//! The scanner behind `Markup`: a stack of open tags, elements and JSX braces, and one step for each.

use super::{Attribute, Dialect, Element, Markup, Text};
use crate::util::text::listed;

const VOID: &str = "area base br col embed hr img input link meta param source track wbr";
/// Opening one of a group closes another of it.
const SIBLINGS: [&str; 6] = ["li", "td th", "dt dd", "option", "p", "a"];
/// How far out a closing tag looks for its element.
const MAX_UNCLOSED: usize = 64;
/// Template code, in which `<`, `>` and quotes mean nothing to the markup.
const TEMPLATE_CODE: [(&str, &str); 5] = [
    ("<%--", "--%>"),
    ("<%", "%>"),
    ("<?", "?>"),
    ("{{!--", "--}}"),
    ("{%", "%}"),
];

#[derive(Clone, Copy)]
enum Open {
    /// Among an element's attributes.
    Tag(usize),
    Element(usize),
    /// JSX braces: whose they are, where they start, where the code since the last element starts, and the braces open.
    Code {
        owner: usize,
        start: usize,
        piece: usize,
        depth: usize,
    },
}

struct Reader<'t> {
    text: &'t str,
    dialect: Dialect,
    at: usize,
    open: Vec<Open>,
    markup: Markup<'t>,
    /// Closers that the rest of the text lacks, so that each is searched for only once.
    absent: Vec<&'static str>,
}

fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.' | b':' | b'$' | 0x80..)
}

impl<'t> Reader<'t> {
    fn rest(&self) -> &'t [u8] {
        self.text.as_bytes().get(self.at..).unwrap_or_default()
    }

    fn byte(&self, ahead: usize) -> u8 {
        self.rest().get(ahead).copied().unwrap_or(0)
    }

    fn skip(&mut self, belongs: impl Fn(u8) -> bool) -> &'t str {
        let start = self.at;
        self.at += self
            .rest()
            .iter()
            .take_while(|byte| belongs(**byte))
            .count();
        self.text.get(start..self.at).unwrap_or_default()
    }

    /// Steps over `opener` and all up to the end of `closer`, if both are there.
    fn pass(&mut self, opener: &str, closer: &'static str) -> bool {
        let Some(inside) = self
            .rest()
            .strip_prefix(opener.as_bytes())
            .filter(|_| !self.absent.contains(&closer))
        else {
            return false;
        };
        let length = memchr::memmem::find(inside, closer.as_bytes());
        match length {
            Some(length) => self.at += opener.len() + length + closer.len(),
            None => self.absent.push(closer),
        }
        length.is_some()
    }

    fn pass_template_code(&mut self) -> bool {
        self.dialect != Dialect::Jsx
            && TEMPLATE_CODE
                .iter()
                .any(|(opener, closer)| self.pass(opener, closer))
    }

    fn add_text(&mut self, owner: usize, start: usize, end: usize, sort: fn(&'t str) -> Text<'t>) {
        let text = self.text.get(start..end).unwrap_or_default().trim();
        self.markup.elements[owner]
            .texts
            .extend((!text.is_empty()).then(|| sort(text)));
    }

    fn current(&self) -> Option<usize> {
        self.open.last().map(
            |(Open::Tag(index) | Open::Element(index) | Open::Code { owner: index, .. })| *index,
        )
    }

    fn close_from(&mut self, depth: usize) {
        let end = self.markup.elements.len();
        for open in self.open.drain(depth..) {
            if let Open::Tag(index) | Open::Element(index) = open {
                self.markup.elements[index].end = end;
            }
        }
        if let Some(Open::Code { piece, .. }) = self.open.last_mut() {
            *piece = self.at;
        }
    }

    fn content(&mut self) {
        let (start, owner, is_jsx) = (self.at, self.current(), self.dialect == Dialect::Jsx);
        let mut trim = (0, 0);
        match (self.byte(0), self.byte(1)) {
            (b'<', b'/') => return self.closing_tag(),
            (b'<', next) if next.is_ascii_alphabetic() || (is_jsx && next == b'>') => {
                return self.opening_tag();
            }
            (b'{', _) if is_jsx => return self.enter_code(),
            (b'<', b'!') if self.pass("<![CDATA[", "]]>") => trim = (9, 3),
            (b'<', b'!') if self.pass("<!--", "-->") || self.pass("<!", ">") => return,
            (b'<', b'?') if self.dialect == Dialect::Xml && self.pass("<?", "?>") => return,
            (b'<' | b'{', _)
                if self.dialect == Dialect::Html
                    && (self.pass_template_code() || self.pass("{{", "}}")) => {}
            _ => {
                self.at += 1;
                let is_xml = self.dialect == Dialect::Xml;
                self.skip(|byte| byte != b'<' && (byte != b'{' || is_xml));
            }
        }
        if let Some(owner) = owner {
            self.add_text(owner, start + trim.0, self.at - trim.1, Text::Plain);
        }
    }

    fn opening_tag(&mut self) {
        let start = self.at;
        self.at += 1;
        let name = self.skip(is_in_name);
        if self.dialect == Dialect::Html
            && let Some(Open::Element(index)) = self.open.last()
            && SIBLINGS.iter().any(|group| {
                listed(group, name) && listed(group, self.markup.elements[*index].name)
            })
        {
            self.close_from(self.open.len() - 1);
        }
        if self.dialect == Dialect::Jsx && self.byte(0) == b'<' {
            self.pass("<", ">");
        }
        let (parent, index) = (self.current(), self.markup.elements.len());
        self.markup.elements.push(Element {
            name,
            start,
            attributes: Vec::new(),
            texts: Vec::new(),
            parent,
            end: index + 1,
        });
        self.open.push(Open::Tag(index));
    }

    fn closing_tag(&mut self) {
        self.at += 2;
        let name = self.skip(is_in_name);
        self.skip(|byte| byte.is_ascii_whitespace());
        self.at += usize::from(self.byte(0) == b'>');
        let is_it = |open: &Open| matches!(open, Open::Element(index) if self.markup.elements[*index].name.eq_ignore_ascii_case(name));
        if let Some(skipped) = self.open.iter().rev().take(MAX_UNCLOSED).position(is_it) {
            self.close_from(self.open.len() - 1 - skipped);
        }
    }

    fn end_tag(&mut self, index: usize, is_empty: bool) {
        let name = self.markup.elements[index].name.to_ascii_lowercase();
        let is_html = self.dialect == Dialect::Html;
        if is_empty || (is_html && listed(VOID, self.markup.elements[index].name)) {
            return self.close_from(self.open.len() - 1);
        }
        self.open.pop();
        self.open.push(Open::Element(index));
        let closer = match name.as_str() {
            "script" => "</script",
            "style" => "</style",
            _ => return,
        };
        // A client-side template in a script element is markup all the same.
        let sort = self.markup.elements[index]
            .attribute("type")
            .map_or("", |sort| sort.value);
        if is_html && !sort.contains("template") && self.pass("", closer) {
            self.at -= closer.len();
        }
    }

    fn attribute(&mut self, index: usize) {
        self.skip(|byte| byte.is_ascii_whitespace());
        let (start, is_jsx) = (self.at, self.dialect == Dialect::Jsx);
        match (self.byte(0), self.byte(1)) {
            (b'>', _) | (b'/', b'>') => {
                let is_empty = self.byte(0) == b'/';
                self.at += 1 + usize::from(is_empty);
                return self.end_tag(index, is_empty);
            }
            (b'/', b'/' | b'*') if is_jsx && (self.pass("//", "\n") || self.pass("/*", "*/")) => {
                return;
            }
            (b'<' | b'{', _) if self.pass_template_code() => {}
            (b'{', _) if !is_jsx => self.braces(),
            (b'{', _) => {}
            _ => {
                self.at += 1;
                self.skip(|byte| !byte.is_ascii_whitespace() && !b"=>/<{".contains(&byte));
            }
        }
        let name = self.text.get(start..self.at).unwrap_or_default();
        self.skip(|byte| byte.is_ascii_whitespace());
        let has_value = self.byte(0) == b'=';
        if has_value {
            self.at += 1;
            self.skip(|byte| byte.is_ascii_whitespace());
        }
        let is_code = is_jsx && self.byte(0) == b'{' && (has_value || name.is_empty());
        let value = if has_value && !is_code {
            self.value()
        } else {
            ""
        };
        self.markup.elements[index]
            .attributes
            .push(Attribute { name, value, start });
        if is_code {
            self.enter_code();
        }
    }

    fn value(&mut self) -> &'t str {
        let (start, first) = (self.at, self.byte(0));
        let is_quoted = matches!(first, b'"' | b'\'');
        self.at += usize::from(is_quoted);
        while self.at < self.text.len() {
            let byte = self.byte(0);
            let is_end = if is_quoted {
                byte == first
            } else {
                byte.is_ascii_whitespace() || byte == b'>' || self.rest().starts_with(b"/>")
            };
            if is_end {
                break;
            } else if self.dialect == Dialect::Html
                && matches!(byte, b'<' | b'{')
                && (self.pass_template_code() || self.pass_mustache())
            {
            } else if byte == b'{' && !is_quoted {
                self.braces();
            } else {
                self.at += 1;
            }
        }
        let value = self
            .text
            .get(start + usize::from(is_quoted)..self.at)
            .unwrap_or_default();
        self.at = (self.at + usize::from(is_quoted)).min(self.text.len());
        value
    }

    /// `{{ t "key" }}` may hold the quote that its attribute is in.
    fn pass_mustache(&mut self) -> bool {
        let near = &self.rest()[..self.rest().len().min(256)];
        near.starts_with(b"{{")
            && memchr::memmem::find(near, b"}}").is_some()
            && self.pass("{{", "}}")
    }

    /// Steps over a group of braces in a tag.
    fn braces(&mut self) {
        let mut depth = 0_usize;
        while self.at < self.text.len() {
            match self.byte(0) {
                b'{' => depth += 1,
                b'}' => depth -= 1,
                b'"' | b'\'' | b'`' => self.string(),
                _ => {}
            }
            self.at += 1;
            if depth == 0 {
                break;
            }
        }
        self.at = self.at.min(self.text.len());
    }

    /// Moves to the quote that ends the string here, or to the end of its line.
    fn string(&mut self) {
        let quote = self.byte(0);
        self.at += 1;
        while self.at < self.text.len()
            && self.byte(0) != quote
            && (self.byte(0) != b'\n' || quote == b'`')
        {
            self.at += 1 + usize::from(self.byte(0) == b'\\');
        }
    }

    fn enter_code(&mut self) {
        let (start, owner) = (self.at, self.current().unwrap_or_default());
        self.at += 1;
        self.open.push(Open::Code {
            owner,
            start,
            piece: self.at,
            depth: 0,
        });
    }

    /// Whether the `<` here opens a tag, rather than a comparison or a list of types.
    fn is_at_tag(&self) -> bool {
        let before = self.text.as_bytes()[..self.at].trim_ascii_end();
        let word = &before[before.len()
            - before
                .iter()
                .rev()
                .take(8)
                .take_while(|byte| byte.is_ascii_alphanumeric())
                .count()..];
        let follows_value = before
            .last()
            .is_some_and(|last| last.is_ascii_alphanumeric() || b"_$)]<".contains(last));
        let is_spaced = before.len() < self.at && self.byte(1) != b'>';
        let name = self.rest()[1..]
            .iter()
            .take_while(|byte| is_in_name(**byte))
            .count();
        let after = &self.rest()[1 + name..];
        let is_type = after.starts_with(b",")
            || after.starts_with(b" extends ")
            || (name == 1 && self.byte(1).is_ascii_uppercase() && after.starts_with(b">("));
        let starts_line = is_spaced && self.text.as_bytes()[before.len()..self.at].contains(&b'\n');
        (self.byte(1).is_ascii_alphabetic() || self.byte(1) == b'>')
            && !is_type
            && (!follows_value
                || starts_line
                || matches!(word, b"return" | b"default" | b"yield" | b"await"))
    }

    fn code(&mut self) {
        self.skip(|byte| !b"<{}/\"'`".contains(&byte));
        let (at, byte, is_in_tag) = (
            self.at,
            self.byte(0),
            matches!(self.open[..], [.., Open::Tag(_), _]),
        );
        if byte == b'<' && self.is_at_tag() {
            if let Some(&Open::Code { owner, piece, .. }) = self.open.last().filter(|_| !is_in_tag)
            {
                self.add_text(owner, piece, at, Text::Fragment);
            }
            return self.opening_tag();
        }
        if byte == b'/' && (self.pass("//", "\n") || self.pass("/*", "*/")) {
            return;
        }
        if matches!(byte, b'"' | b'\'' | b'`') {
            self.string();
        }
        self.at = (self.at + 1).min(self.text.len());
        match (byte, self.open.last_mut()) {
            (b'{', Some(Open::Code { depth, .. })) => *depth += 1,
            (
                b'}',
                Some(Open::Code {
                    depth: depth @ 1.., ..
                }),
            ) => *depth -= 1,
            (
                b'}',
                Some(&mut Open::Code {
                    owner,
                    start,
                    piece,
                    ..
                }),
            ) => {
                self.open.pop();
                if !is_in_tag {
                    self.add_text(
                        owner,
                        piece,
                        at,
                        if piece == start + 1 {
                            Text::Code
                        } else {
                            Text::Fragment
                        },
                    );
                } else if let Some(last) = self.markup.elements[owner].attributes.last_mut() {
                    *if last.name.is_empty() {
                        &mut last.name
                    } else {
                        &mut last.value
                    } = &self.text[start..=at];
                }
            }
            _ => {}
        }
    }
}

pub fn read(text: &str, dialect: Dialect) -> Markup<'_> {
    let mut reader = Reader {
        text,
        dialect,
        at: 0,
        open: Vec::new(),
        markup: Markup::default(),
        absent: Vec::new(),
    };
    while reader.at < text.len() {
        match reader.open.last() {
            Some(Open::Tag(index)) => reader.attribute(*index),
            Some(Open::Code { .. }) => reader.code(),
            None if dialect == Dialect::Jsx => reader.code(),
            Some(Open::Element(_)) | None => reader.content(),
        }
    }
    if let Some(Open::Tag(index)) = reader.open.last() {
        reader
            .markup
            .unclosed
            .get_or_insert(reader.markup.elements[*index].start);
    }
    reader.close_from(0);
    reader.markup
}
