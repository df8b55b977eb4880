//! XML as a flat list of elements. No entity is ever defined or fetched, and depth costs no stack.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion, escape};

use super::tree::Unreadable;
use crate::model::File;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("it has a DOCTYPE, which can change what the rest means")]
    Doctype,
    #[error("it is not well-formed XML at line {0}")]
    Malformed(usize),
}

impl Error {
    pub fn unreadable(self) -> Unreadable {
        match self {
            Self::Doctype => Unreadable::new(1, "a DOCTYPE, which can change what the rest means"),
            Self::Malformed(line) => Unreadable::new(line, "not well-formed XML"),
        }
    }
}

#[derive(Debug)]
struct Stored {
    name: String,
    attributes: Vec<(String, String)>,
    text: String,
    line: usize,
    parent: Option<usize>,
    /// The index after its last descendant.
    end: usize,
}

#[derive(Debug)]
pub struct Document(Vec<Stored>);

/// Names have no namespace prefix, and are compared without case.
#[derive(Debug, Clone, Copy)]
pub struct Element<'d> {
    all: &'d [Stored],
    index: usize,
}

impl Document {
    pub fn parse(file: &File) -> Result<Self, Error> {
        let mut reader = Reader::from_str(file.text());
        reader.config_mut().expand_empty_elements = true;
        let (mut all, mut open) = (Vec::<Stored>::new(), None::<usize>);
        loop {
            let line = file
                .line_at(usize::try_from(reader.buffer_position()).unwrap_or_default())
                .number;
            let text = match reader.read_event().map_err(|_| Error::Malformed(line))? {
                Event::DocType(_) => return Err(Error::Doctype),
                Event::Eof => {
                    return if open.is_none() {
                        Ok(Self(all))
                    } else {
                        Err(Error::Malformed(line))
                    };
                }
                Event::Start(tag) => {
                    let attributes = attributes(&tag).ok_or(Error::Malformed(line))?;
                    let name = tag.local_name().as_ref().to_owned();
                    let parent = open.replace(all.len());
                    all.push(Stored {
                        name,
                        attributes,
                        text: String::new(),
                        line,
                        parent,
                        end: 0,
                    });
                    continue;
                }
                Event::End(_) => {
                    let closed = open.ok_or(Error::Malformed(line))?;
                    (all[closed].end, open) = (all.len(), all[closed].parent);
                    continue;
                }
                Event::Text(text) => text.into_inner(),
                Event::CData(text) => text.into_inner(),
                Event::GeneralRef(name) => {
                    // Maven knows HTML's entities, so an unknown one is kept as written.
                    let written = format!("&{};", &*name);
                    escape::unescape(&written)
                        .map_or_else(|_| written.clone(), Into::into)
                        .into()
                }
                _ => continue,
            };
            match open {
                Some(index) => all[index].text.push_str(&text),
                None if text.trim().is_empty() => {}
                None => return Err(Error::Malformed(line)),
            }
        }
    }

    /// In the order of the text.
    pub fn elements(&self) -> impl Iterator<Item = Element<'_>> {
        (0..self.0.len()).map(|index| Element {
            all: &self.0,
            index,
        })
    }

    /// The elements, at any depth, that have one of these space-separated names.
    pub fn named<'d>(&'d self, names: &'d str) -> impl Iterator<Item = Element<'d>> {
        self.elements().filter(|element| element.is(names))
    }
}

fn attributes(tag: &BytesStart) -> Option<Vec<(String, String)>> {
    let mut all = tag.attributes();
    all.with_checks(false);
    all.map(|attribute| {
        let attribute = attribute.ok()?;
        let value = attribute
            .normalized_value(XmlVersion::Implicit1_0)
            .ok()?
            .into_owned();
        Some((attribute.key.local_name().as_ref().to_owned(), value))
    })
    .collect()
}

impl<'d> Element<'d> {
    fn stored(self) -> &'d Stored {
        &self.all[self.index]
    }

    pub fn name(self) -> &'d str {
        &self.stored().name
    }

    /// Whether it has one of these space-separated names.
    pub fn is(self, names: &str) -> bool {
        names
            .split(' ')
            .any(|name| name.eq_ignore_ascii_case(self.name()))
    }

    pub fn line(self) -> usize {
        self.stored().line
    }

    /// Its own text, trimmed, without that of its children.
    pub fn text(self) -> &'d str {
        self.stored().text.trim()
    }

    pub fn attribute(self, name: &str) -> Option<&'d str> {
        self.stored()
            .attributes
            .iter()
            .find(|(key, _)| key.eq_ignore_ascii_case(name))
            .map(|(_, value)| value.as_str())
    }

    pub fn attribute_values(self) -> impl Iterator<Item = &'d str> {
        self.stored()
            .attributes
            .iter()
            .map(|(_, value)| value.as_str())
    }

    pub fn parent(self) -> Option<Self> {
        self.stored().parent.map(|index| Self { index, ..self })
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        let at = move |index: usize| (index < self.stored().end).then_some(Self { index, ..self });
        std::iter::successors(at(self.index + 1), move |child| at(child.stored().end))
    }

    pub fn descendants(self) -> impl Iterator<Item = Self> {
        (self.index + 1..self.stored().end).map(move |index| Self { index, ..self })
    }

    /// The text of its first child of this name.
    pub fn child_text(self, name: &str) -> Option<&'d str> {
        self.children().find(|child| child.is(name)).map(Self::text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Document, Error> {
        Document::parse(&File::new("f.xml", text))
    }

    #[test]
    fn text_and_attributes_are_decoded_and_comments_are_skipped() -> Result<(), Error> {
        let document = parse(
            "<a xmlns:n='x'>\n<!-- <b/> -->\n<n:B k='1 &lt; 2'>h&#116;<![CDATA[tp]]><c/></n:B><d/></a>",
        )?;
        let found: Vec<_> = document
            .named("b")
            .map(|b| (b.line(), b.text(), b.attribute("K")))
            .collect();
        assert_eq!(found, [(3, "http", Some("1 < 2"))]);
        assert_eq!(
            document
                .named("a")
                .flat_map(Element::children)
                .map(Element::name)
                .collect::<Vec<_>>(),
            ["B", "d"]
        );
        Ok(())
    }

    #[test]
    fn doctypes_and_broken_nesting_are_refused_and_depth_is_not() {
        assert!(matches!(
            parse("<!DOCTYPE a [<!ENTITY e 'x'>]><a>&e;</a>"),
            Err(Error::Doctype)
        ));
        assert!(matches!(parse("<a><b></a>"), Err(Error::Malformed(1))));
        assert!(matches!(parse("<a>"), Err(Error::Malformed(1))));
        assert!(parse(&("<a>".repeat(100_000) + &"</a>".repeat(100_000))).is_ok());
    }
}
