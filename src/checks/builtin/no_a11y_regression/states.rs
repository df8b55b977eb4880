//! The state of each element that needs a name.

use std::collections::{HashMap, HashSet};

use super::NoA11yRegression;
use super::names::{self, Name};
use crate::model::File;
use crate::syntax::markup::{Dialect, Element, Markup};
use crate::util::text::{self, listed};

const ARIA: &str = "aria-label aria-labelledby";
/// How far out a label or a component may be from the control that it names.
const LABEL_REACH: usize = 6;
const IDENTITY_CHARACTERS: usize = 200;
const SHORTEST_ALT: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum State {
    Named,
    /// Hidden from screen readers, or marked as decoration.
    Suppressed,
    Missing,
    /// A component with no name, which it may not need.
    Nameless,
    /// Its only name is an `aria-labelledby` whose element is not in this file.
    LabelledElsewhere,
    /// It needs no name, or the file does not tell.
    Silent,
}

#[derive(Debug)]
pub struct Item {
    pub tag: String,
    pub is_component: bool,
    /// As in `src=/a.png`.
    pub identity: Option<String>,
    pub class: Option<String>,
    /// As a finding and a waiver name it: `img[src=/a.png]`, or `button:2` for the file's second button.
    pub label: String,
    /// One line, the same for an element that is unchanged.
    pub signature: String,
    pub state: State,
    pub is_weak: bool,
    /// Whether its `aria-labelledby` names an element of this file.
    pub is_labelled_here: bool,
    pub line: usize,
}

/// One file's elements, and what each takes from those around it.
struct Page<'p> {
    rules: &'p NoA11yRegression,
    markup: &'p Markup<'p>,
    /// In lower case, but for components.
    tags: Vec<String>,
    is_hidden: Vec<bool>,
    /// The name that its content gives.
    content: Vec<Name>,
    /// By the id of the control that each is for.
    labels: HashMap<&'p str, Name>,
    ids: HashSet<&'p str>,
}

fn is_component(tag: &str) -> bool {
    tag.starts_with(char::is_uppercase) || tag.contains(['.', '-'])
}

fn is_label(tag: &str) -> bool {
    tag == "label" || tag.ends_with("Label")
}

impl NoA11yRegression {
    /// With the line from which the file cannot be read, if any.
    pub(super) fn items(&self, file: &File) -> (Vec<Item>, Option<usize>) {
        let extension = file.extension();
        let dialect = if listed("jsx tsx js", &extension) {
            Dialect::Jsx
        } else {
            Dialect::Html
        };
        let markup = Markup::read(file.text(), dialect);
        let page = Page::new(self, &markup, dialect);
        let mut counts: HashMap<&str, usize> = HashMap::new();
        let items = markup.elements.iter().zip(&page.tags).enumerate().filter_map(|(index, (element, tag))| {
            let value = |name: &str| names::written(element, name).filter(|value| !value.is_empty()).map(|value| text::one_line(&text::clip(value, IDENTITY_CHARACTERS)));
            let is_component = is_component(tag);
            if !is_component && !self.elements.contains_key(tag) {
                return None;
            }
            let identity = self.identities.iter().find_map(|name| Some(format!("{name}={}", value(name)?)));
            let ordinal = counts.entry(tag).and_modify(|count| *count += 1).or_insert(1);
            let label = match &identity {
                Some(identity) => format!("{tag}[{identity}]"),
                None if is_component => return None,
                None => format!("{tag}:{ordinal}"),
            };
            let (class, (state, name, is_visible)) = (value("class").or_else(|| value("className")), page.state(index));
            Some(Item {
                signature: format!("{tag} {identity:?} {class:?} {state:?} {name:?}"),
                is_weak: matches!(&name, Name::Literal(name) if !listed("html th", tag) && self.is_weak(name, element, is_visible)),
                is_labelled_here: page.is_labelled_here(element),
line: file.line_at(element.start).number,
                tag: tag.clone(),
                is_component,
                identity,
                class,
                label,
                state,
            })
        });
        (
            items.collect(),
            markup.unclosed.map(|offset| file.line_at(offset).number),
        )
    }

    fn is_weak(&self, name: &str, element: &Element, is_visible: bool) -> bool {
        let lowered = name.to_lowercase();
        let is_link = names::written(element, "href").is_some();
        let is_filler =
            |word: &str| self.filler.has(word) || (is_link && self.link_filler.has(word));
        let words: Vec<&str> = lowered
            .split(|c: char| !c.is_alphabetic())
            .filter(|word| !word.is_empty())
            .collect();
        if words.iter().all(|word| is_filler(word)) && !(is_visible && words.is_empty()) {
            return true;
        }
        let is_file = !name.contains(' ')
            && lowered
                .rsplit_once('.')
                .is_some_and(|(_, extension)| self.image_extensions.has(extension));
        // `Search` is a fair name for `search.svg`, and `hero-banner` is none for `hero-banner.png`.
        let is_copied = |segment: &str| {
            segment == name
                || (name.contains(['-', '_'])
                    && segment
                        .rsplit_once('.')
                        .is_some_and(|(stem, _)| stem == name))
        };
        let is_short = name.is_ascii()
            && name.len() < SHORTEST_ALT
            && names::written(element, "alt") == Some(name);
        !is_visible
            && (is_file
                || is_short
                || names::written(element, "src")
                    .is_some_and(|source| source.split('/').any(is_copied)))
    }
}

impl<'p> Page<'p> {
    fn new(rules: &'p NoA11yRegression, markup: &'p Markup<'p>, dialect: Dialect) -> Self {
        let elements = &markup.elements;
        let is_shouted =
            |name: &str| dialect == Dialect::Html && !name.contains(char::is_lowercase);
        let tag = |element: &Element| {
            if is_shouted(element.name) {
                element.name.to_ascii_lowercase()
            } else {
                element.name.to_owned()
            }
        };
        let mut page = Self {
            rules,
            markup,
            tags: elements.iter().map(tag).collect(),
            is_hidden: Vec::new(),
            content: vec![Name::Empty; elements.len()],
            labels: HashMap::new(),
            ids: elements
                .iter()
                .filter_map(|element| names::written(element, "id"))
                .collect(),
        };
        let hides = |element: &Element| {
            names::written(element, "aria-hidden").is_some_and(|value| {
                value.eq_ignore_ascii_case("true") || (value.is_empty() && dialect == Dialect::Jsx)
            })
        };
        for element in elements {
            page.is_hidden.push(
                hides(element) || element.parent.is_some_and(|parent| page.is_hidden[parent]),
            );
        }
        for (index, element) in elements.iter().enumerate().rev() {
            let is_glyph = page.is_glyph(index);
            let mut content = std::mem::take(&mut page.content[index]);
            element
                .texts
                .iter()
                .filter(|_| !is_glyph)
                .for_each(|text| content.add(&Name::of_text(*text)));
            if names::first_given(element, &rules.text_props).is_some()
                || listed("slot ng-content", element.name)
            {
                content = Name::Dynamic;
            }
            if let Some(control) =
                names::written(element, "for").or_else(|| names::written(element, "htmlFor"))
            {
                page.labels.entry(control).or_default().add(&content);
            }
            let is_unread = hides(element)
                || element
                    .attribute("hidden")
                    .is_some_and(|hidden| !hidden.value.starts_with('{'));
            if let Some(parent) = element
                .parent
                .filter(|_| !is_unread && !listed("select textarea script style", element.name))
            {
                let given = page.given_to_parent(index, &content, is_glyph);
                page.content[parent].add(&given);
            }
            page.content[index] = content;
        }
        page
    }

    fn is_labelled_here(&self, element: &Element) -> bool {
        let targets = names::written(element, "aria-labelledby").unwrap_or_default();
        self.ids.contains(targets)
            || targets
                .split_ascii_whitespace()
                .any(|id| self.ids.contains(id))
    }

    fn is_glyph(&self, index: usize) -> bool {
        let (element, fonts) = (&self.markup.elements[index], &self.rules.icon_fonts);
        let classes = names::written(element, "class")
            .or_else(|| names::written(element, "className"))
            .unwrap_or_default();
        fonts.has(element.name)
            || classes.split_ascii_whitespace().any(|class| {
                fonts
                    .iter()
                    .any(|font| class.contains('-') && class.starts_with(font))
            })
    }

    fn given_to_parent(&self, index: usize, content: &Name, is_glyph: bool) -> Name {
        let (element, tag) = (&self.markup.elements[index], &self.tags[index]);
        let props = if is_component(tag) {
            &self.rules.name_props
        } else {
            "aria-label aria-labelledby alt"
        };
        let is_unresolved =
            is_component(tag) && !is_glyph && !tag.to_ascii_lowercase().contains("icon");
        let titled = || {
            names::first_given(element, "title")
                .filter(|_| listed("img svg", tag) && !content.is_given())
        };
        names::first_given(element, props)
            .or_else(titled)
            .unwrap_or_else(|| {
                content.clone().max(if is_unresolved {
                    Name::Unknown
                } else {
                    Name::Empty
                })
            })
    }

    /// From a `for`, from a label around it, or from a component around it such as `<Field label="Email">`.
    fn label(&self, index: usize) -> Name {
        let element = &self.markup.elements[index];
        let by_id = names::written(element, "id")
            .and_then(|id| self.labels.get(id))
            .cloned();
        let around = self
            .markup
            .ancestors(index)
            .take(LABEL_REACH)
            .filter_map(|outer| {
                let (tag, wrapper) = (&self.tags[outer], &self.markup.elements[outer]);
                let from_props = || {
                    is_component(tag).then(|| {
                        names::first_given(wrapper, &self.rules.name_props).map(|_| Name::Dynamic)
                    })?
                };
                is_label(tag)
                    .then(|| self.content[outer].clone())
                    .or_else(from_props)
            });
        // Thymeleaf makes the id from the field.
        let generated = element
            .attribute("th:field")
            .filter(|_| !self.labels.is_empty())
            .map(|_| Name::Unknown);
        around
            .chain(by_id)
            .chain(generated)
            .max()
            .unwrap_or_default()
    }

    /// What may name this element beside ARIA. Nothing when it needs no name.
    fn sources(&self, index: usize) -> Option<&str> {
        let (element, tag) = (&self.markup.elements[index], self.tags[index].as_str());
        let listed_as = |key: &str| self.rules.elements.get(key).map(|sources| &**sources);
        let is = |attribute: &str, value: &str| {
            names::written(element, attribute)
                .is_some_and(|written| written.eq_ignore_ascii_case(value))
        };
        match tag {
            "a" | "area"
                if ["href", "routerLink"]
                    .iter()
                    .all(|name| names::attribute(element, name).is_none()) =>
            {
                None
            }
            "svg" if !is("role", "img") => None,
            "input" if is("type", "hidden") => None,
            "input" => listed_as(&format!(
                "input[{}]",
                names::written(element, "type")
                    .unwrap_or_default()
                    .to_ascii_lowercase()
            ))
            .or_else(|| listed_as(tag)),
            _ => listed_as(tag),
        }
    }

    fn name_from(&self, index: usize, source: &str) -> Name {
        let markup = self.markup;
        match source {
            "$text" => self.content[index].clone(),
            "$label" => self.label(index),
            "$always" => Name::Dynamic,
            _ if source.starts_with('<') => {
                let is_it = |child: &usize| self.tags[*child] == source.trim_matches(['<', '>']);
                markup
                    .child_indices(index)
                    .find(is_it)
                    .map(|child| self.content[child].clone())
                    .unwrap_or_default()
            }
            _ => names::attribute(&markup.elements[index], source).unwrap_or_default(),
        }
    }

    /// With its name, and whether that is visible text.
    fn state(&self, index: usize) -> (State, Name, bool) {
        let (element, tag) = (&self.markup.elements[index], self.tags[index].as_str());
        let (without_name, is_component) = (|state| (state, Name::Empty, false), is_component(tag));
        let props = is_component.then(|| format!("{} $text $label", &*self.rules.name_props));
        let Some(sources) = props.as_deref().or_else(|| self.sources(index)) else {
            // An `svg` that loses its role and is hidden has lost its name all the same.
            return without_name(if tag == "svg" && self.is_presentational(index) {
                State::Suppressed
            } else {
                State::Silent
            });
        };
        let aria = if tag == "html" { "" } else { ARIA };
        let has_empty_alt =
            listed(sources, "alt") && names::attribute(element, "alt") == Some(Name::Empty);
        if self.is_presentational(index)
            || (has_empty_alt && names::first_given(element, ARIA).is_none())
        {
            return without_name(State::Suppressed);
        }
        let (mut is_unknown, mut is_elsewhere) = (names::has_spread(element), false);
        for source in aria
            .split_ascii_whitespace()
            .chain(sources.split_ascii_whitespace())
        {
            match self.name_from(index, source) {
                Name::Empty => {}
                // Nearly every component in a button or a link that has no text prop is an icon.
                Name::Unknown => is_unknown |= !listed("a button summary", tag),
                Name::Literal(_)
                    if source == "aria-labelledby" && !self.is_labelled_here(element) =>
                {
                    is_elsewhere = true
                }
                _ if source == "aria-labelledby" => return (State::Named, Name::Dynamic, false),
                name => {
                    return (
                        State::Named,
                        name,
                        source.starts_with(['$', '<']) || source == "value",
                    );
                }
            }
        }
        without_name(match (is_unknown, is_component) {
            (true, _) => State::Silent,
            _ if is_elsewhere => State::LabelledElsewhere,
            (false, true) => State::Nameless,
            (false, false) => State::Missing,
        })
    }

    fn is_presentational(&self, index: usize) -> bool {
        let role = names::written(&self.markup.elements[index], "role")
            .unwrap_or_default()
            .to_ascii_lowercase();
        self.is_hidden[index]
            || (listed("presentation none", &role)
                && self
                    .rules
                    .presentable
                    .has(&self.tags[index].to_ascii_lowercase()))
    }
}
