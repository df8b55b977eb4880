//! XML, HTML, templates and JSX as a flat list of elements. Any text can be read, and depth costs no stack.

mod reader;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Xml,
    Html,
    /// Starts as code, in which strings and comments hold no markup.
    Jsx,
}

#[derive(Debug, Clone, Copy)]
pub struct Attribute<'t> {
    /// For a spread or template code, all of it.
    pub name: &'t str,
    /// Without quotes, but with braces.
    pub value: &'t str,
    pub start: usize,
}

#[derive(Debug)]
pub struct Element<'t> {
    pub name: &'t str,
    pub start: usize,
    pub attributes: Vec<Attribute<'t>>,
    /// The pieces of text directly inside it. In JSX, also the code between braces, less the elements there.
    pub texts: Vec<Text<'t>>,
    pub parent: Option<usize>,
    /// The index after its last descendant.
    pub end: usize,
}

#[derive(Debug, Clone, Copy)]
pub enum Text<'t> {
    Plain(&'t str),
    /// All of an expression that holds no element.
    Code(&'t str),
    /// What follows an element in an expression, or comes before one.
    Fragment(&'t str),
}

#[derive(Debug, Default)]
pub struct Markup<'t> {
    /// In the order of the text.
    pub elements: Vec<Element<'t>>,
    /// The offset of a comment, quote or tag that swallows the rest of the text.
    pub unclosed: Option<usize>,
}

impl<'t> Markup<'t> {
    pub fn read(text: &'t str, dialect: Dialect) -> Self {
        reader::read(text, dialect)
    }

    pub fn child_indices(&self, parent: usize) -> impl Iterator<Item = usize> {
        let within = move |index: usize| (index < self.elements[parent].end).then_some(index);
        std::iter::successors(within(parent + 1), move |index| {
            within(self.elements[*index].end)
        })
    }

    pub fn children(&self, parent: usize) -> impl Iterator<Item = &Element<'t>> {
        self.child_indices(parent)
            .map(|index| &self.elements[index])
    }

    pub fn child(&self, parent: usize, name: &str) -> Option<&Element<'t>> {
        self.children(parent).find(|child| child.name == name)
    }

    /// The nearest first.
    pub fn ancestors(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.elements[index].parent, |index| {
            self.elements[*index].parent
        })
    }
}

impl<'t> Element<'t> {
    pub fn attribute(&self, name: &str) -> Option<&Attribute<'t>> {
        self.attributes
            .iter()
            .find(|attribute| attribute.name.eq_ignore_ascii_case(name))
    }

    /// Its first piece of plain text, trimmed.
    pub fn text(&self) -> &'t str {
        match self.texts.first() {
            Some(Text::Plain(text)) => text,
            _ => "",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(text: &str, dialect: Dialect) -> Vec<(&str, Option<usize>)> {
        Markup::read(text, dialect)
            .elements
            .iter()
            .map(|element| (element.name, element.parent))
            .collect()
    }

    #[test]
    fn code_holds_no_tags_and_tags_may_hold_code() {
        let jsx = "const s = '<b>', f = use<T>(a <b); // <i>\nreturn <a x={n > 1 ? <u/> : 0}>it's {ok && <img/>}</a>;";
        assert_eq!(
            names(jsx, Dialect::Jsx),
            [("a", None), ("u", Some(0)), ("img", Some(0))]
        );
        let html = "<a href=\"<%= p \"x>\" %>\"><!-- <b> --><img><script>a<b</script></a><p>";
        assert_eq!(
            names(html, Dialect::Html),
            [
                ("a", None),
                ("img", Some(0)),
                ("script", Some(0)),
                ("p", None)
            ]
        );
    }

    #[test]
    fn any_part_of_a_text_can_be_read() {
        let text = "<é é={'\\é'} {...é} b=\"{{é\" c=é/>{é<a<T>é>}</é><![CDATA[é]]><%é<!--`\\";
        for dialect in [Dialect::Xml, Dialect::Html, Dialect::Jsx] {
            for (cut, _) in text.char_indices() {
                for part in [
                    format!("<a {}", &text[..cut]),
                    format!("<a>{}", &text[cut..]),
                ] {
                    let elements = Markup::read(&part, dialect).elements;
                    assert_eq!(elements[0].name, "a");
                    assert!(
                        elements
                            .iter()
                            .enumerate()
                            .all(|(index, element)| element.end > index)
                    );
                }
            }
        }
    }
}
