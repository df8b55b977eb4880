//! What an attribute or a piece of text gives as a name, in any template language.

use crate::syntax::markup::{Element, Text};
use crate::util::text::{self, listed};

/// How an attribute is bound to code: before its name, and after.
const BINDINGS: [(&str, &str); 8] = [
    (":", ""),
    ("v-bind:", ""),
    ("x-bind:", ""),
    ("bind:", ""),
    ("th:", ""),
    ("data-th-", ""),
    ("[attr.", "]"),
    ("[", "]"),
];
/// Template code that writes nothing.
const CONTROLS: [&str; 14] = [
    "{{#", "{{/", "{{^", "{{!", "{{else", "{#", "{/", "{:", "{%", "<%-- ", "<% ", "<%#", "<%\n",
    "<%- if",
];
/// Enough to tell whether a name is weak.
const NAME_CHARACTERS: usize = 120;

/// The later a variant, the more it tells.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Name {
    #[default]
    Empty,
    /// A component that may or may not render one.
    Unknown,
    Literal(String),
    /// Given at run time.
    Dynamic,
}

impl Name {
    pub fn is_given(&self) -> bool {
        *self > Self::Unknown
    }

    pub fn add(&mut self, other: &Self) {
        match (&mut *self, other) {
            (Self::Literal(own), Self::Literal(more)) if own.len() < NAME_CHARACTERS => {
                *own = format!("{own} {more}")
            }
            (Self::Literal(_), Self::Literal(_)) => {}
            (own, _) if *other > *own => *own = other.clone(),
            _ => {}
        }
    }

    fn of_literal(literal: &str) -> Self {
        let literal = text::clip(literal.trim(), NAME_CHARACTERS).replace("&nbsp;", " ");
        match literal.trim() {
            "" => Self::Empty,
            code if code.contains(['{', '<'])
                || (code.starts_with("__") && code.ends_with("__")) =>
            {
                Self::Dynamic
            }
            words => Self::Literal(text::one_line(words)),
        }
    }

    fn of_code(code: &str) -> Self {
        let code = code.trim();
        let quoted = ['"', '\'', '`'].iter().find_map(|quote| {
            code.strip_prefix(*quote)?
                .strip_suffix(*quote)
                .filter(|inner| !inner.contains(*quote))
        });
        match quoted {
            Some(literal) => Self::of_literal(literal),
            None if code.is_empty()
                || listed("undefined null", code)
                || (code.starts_with("/*") && code.ends_with("*/")) =>
            {
                Self::Empty
            }
            None => Self::Dynamic,
        }
    }

    pub fn of_text(text: Text) -> Self {
        match text {
            Text::Plain(mut plain) => {
                while CONTROLS.iter().any(|opener| plain.starts_with(opener)) {
                    let closer = if plain.starts_with('<') { '>' } else { '}' };
                    plain = plain
                        .split_once(closer)
                        .map_or("", |(_, rest)| rest.trim_start_matches('}').trim_start());
                }
                Self::of_literal(plain)
            }
            Text::Code(code) => Self::of_code(code),
            // `busy ? <Spinner /> : label` has a branch that is text, and `open && <Icon />` has none.
            Text::Fragment(code) => {
                let is_value = |branch: &str| {
                    Self::of_code(
                        branch.trim_matches(|c: char| c.is_whitespace() || "()".contains(c)),
                    )
                    .is_given()
                };
                let after = code
                    .trim_start_matches(|c: char| c == ')' || c.is_whitespace())
                    .strip_prefix(':')
                    .filter(|rest| !rest.contains('?'));
                let before = code
                    .trim_end_matches(|c: char| c == '(' || c.is_whitespace())
                    .strip_suffix(':')
                    .and_then(|rest| rest.rsplit_once("? "));
                if after
                    .or(before.map(|(_, branch)| branch))
                    .is_some_and(is_value)
                {
                    Self::Dynamic
                } else {
                    Self::Empty
                }
            }
        }
    }
}

/// Each form of this attribute that the element has: its value as written, and whether that is code.
fn forms<'e, 't>(
    element: &'e Element<'t>,
    name: &'e str,
) -> impl Iterator<Item = (&'t str, bool)> + 'e {
    element.attributes.iter().filter_map(move |attribute| {
        let (written, value) = (attribute.name, attribute.value);
        let is_as = |(before, after): &(&str, &str)| {
            written
                .strip_prefix(before)
                .and_then(|rest| rest.strip_suffix(after))
                .is_some_and(|rest| rest.eq_ignore_ascii_case(name))
        };
        if written.eq_ignore_ascii_case(name) {
            let braced = value
                .strip_prefix('{')
                .and_then(|code| code.strip_suffix('}'));
            Some(braced.map_or((value, false), |code| (code, true)))
        } else if is_as(&("{", "}")) {
            Some((written.trim_matches(['{', '}']), true))
        } else {
            BINDINGS.iter().any(is_as).then_some((value, true))
        }
    })
}

/// Nothing when the element has no form of the attribute.
pub fn attribute(element: &Element, name: &str) -> Option<Name> {
    forms(element, name)
        .map(|(value, is_code)| {
            if is_code {
                Name::of_code(value)
            } else {
                Name::of_literal(value)
            }
        })
        .max()
}

/// The value as written, for comparing one with another.
pub fn written<'t>(element: &Element<'t>, name: &str) -> Option<&'t str> {
    forms(element, name).next().map(|(value, is_code)| {
        if is_code {
            value.trim().trim_matches(['"', '\''])
        } else {
            value.trim()
        }
    })
}

/// The first of these space-separated attributes that gives a name.
pub fn first_given(element: &Element, names: &str) -> Option<Name> {
    names
        .split_ascii_whitespace()
        .filter_map(|name| attribute(element, name))
        .find(Name::is_given)
}

/// Whether attributes come from code, which may supply any.
pub fn has_spread(element: &Element) -> bool {
    element.attributes.iter().any(|attribute| {
        let is_code = ["{...", "{ ...", "{{", "<%", "<?"]
            .iter()
            .any(|opener| attribute.name.starts_with(opener));
        (is_code && Name::of_text(Text::Plain(attribute.name)).is_given())
            || listed("v-bind th:attr th:replace ...attributes", attribute.name)
    })
}
