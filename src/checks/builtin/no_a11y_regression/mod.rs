//! `no-a11y-regression`: elements that lose the name by which a screen reader announces them.

mod names;
mod pairing;
mod states;
mod waivers;

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::check::{Check, Context, Hit, Hits, Input, Meta, Rule, Waivable};
use crate::model::{Change, File, Verdict};
use crate::util::words::Words;
use states::{Item, State};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NoA11yRegression {
    /// By tag, what names it beside ARIA: an attribute, `<child>`, `$text` or `$label`.
    elements: BTreeMap<String, Words>,
    /// The elements that a role of `presentation` or `none` hides.
    presentable: Words,
    /// An element is known by the first of these that it has.
    identities: Words,
    /// The props that name a component.
    name_props: Words,
    /// The attributes and props from which an element takes its text.
    text_props: Words,
    /// The tags and classes whose text is drawn as a glyph.
    icon_fonts: Words,
    /// Words that say nothing as a name.
    filler: Words,
    link_filler: Words,
    image_extensions: Words,
}

/// A hit, and the labels by which a waiver may name its element.
struct Loss {
    hit: Hit,
    elements: Vec<String>,
}

/// What became of one file's elements.
struct Compared<'c> {
    change: &'c Change,
    old: Vec<Item>,
    new: Vec<Item>,
    /// For each new element, the old one that it was.
    was: Vec<Option<usize>>,
    /// The line from which the new version, and not the old, cannot be read.
    flaw: Option<usize>,
}

fn rule_for(old: Option<&Item>, new: &Item) -> Option<&'static str> {
    use State::{LabelledElsewhere, Missing, Named, Nameless, Suppressed};
    match (old.map(|old| old.state), new.state) {
        (Some(Named), Missing) if new.tag == "html" => Some("lang-removed"),
        (Some(Named | LabelledElsewhere), Missing) => Some("name-removed"),
        (Some(Named), LabelledElsewhere) if old?.is_labelled_here => Some("name-removed"),
        (Some(Named | LabelledElsewhere), Suppressed) => Some("name-suppressed"),
        (Some(Named | LabelledElsewhere), Nameless) => Some("component-name-removed"),
        (Some(Suppressed), Missing | Nameless) => Some("decorative-mark-removed"),
        (None, Missing) => Some("new-unnamed-element"),
        (before, Named) if before != Some(Named) && new.is_weak => Some("weak-name"),
        _ => None,
    }
}

impl Compared<'_> {
    fn gone(&self) -> impl Iterator<Item = &Item> + Clone {
        let kept: HashSet<usize> = self.was.iter().flatten().copied().collect();
        self.old
            .iter()
            .enumerate()
            .filter(move |(index, _)| !kept.contains(index))
            .map(|(_, item)| item)
    }

    fn added(&self) -> impl Iterator<Item = &Item> {
        self.new
            .iter()
            .zip(&self.was)
            .filter(|(_, was)| was.is_none())
            .map(|(item, _)| item)
    }

    /// `moved` has the signatures of the elements that left one file of the change and came to another.
    fn losses(&self, moved: &HashSet<&str>) -> Vec<Loss> {
        let loss = |rule: &str, line: Option<usize>, items: &[&Item]| {
            let elements: Vec<String> = items.iter().map(|item| item.label.clone()).collect();
            let hit = Hit::new(rule)
                .path(self.change.path())
                .line(line)
                .detail(format!("`{}`", elements[0]));
            Loss {
                hit: hit.key(&elements[0]).waivable(Waivable::Never),
                elements,
            }
        };
        let mut losses = Vec::new();
        for (new, was) in self.new.iter().zip(&self.was) {
            let old = was.map(|index| &self.old[index]);
            let rule = rule_for(old, new)
                .filter(|_| old.is_some() || !moved.contains(new.signature.as_str()));
            losses.extend(rule.map(|rule| loss(rule, Some(new.line), &[new, old.unwrap_or(new)])));
        }
        // Where more than the unnamed element went, a feature was removed rather than an audit silenced.
        let is_removal = self.change.new.is_none()
            || self.gone().any(|item| {
                matches!(
                    item.state,
                    State::Named | State::LabelledElsewhere | State::Suppressed
                )
            });
        if let Some(line) = self.flaw {
            let hit = Hit::new("unparsed")
                .path(self.change.path())
                .line(line)
                .detail("a tag or quote is never closed");
            losses.push(Loss {
                hit,
                elements: Vec::new(),
            });
        } else if !is_removal {
            let deleted = self.gone().filter(|item| {
                item.state == State::Missing && !moved.contains(item.signature.as_str())
            });
            losses.extend(deleted.map(|item| loss("unnamed-element-deleted", None, &[item])));
        }
        losses
    }
}

impl NoA11yRegression {
    fn compare<'c>(&self, change: &'c Change) -> Result<Compared<'c>> {
        let read = |file: &Option<File>| {
            file.as_ref()
                .filter(|file| !file.is_symlink)
                .map(|file| self.items(file))
                .unwrap_or_default()
        };
        let ((old, old_flaw), (new, flaw)) = (read(&change.old), read(&change.new));
        Ok(Compared {
            change,
            was: pairing::pair(&old, &new)?,
            old,
            new,
            flaw: flaw.filter(|_| old_flaw.is_none()),
        })
    }
}

impl Check for NoA11yRegression {
    fn meta() -> Meta {
        Meta::builtin("no-a11y-regression", &[Input::Files]).without_waiver()
    }

    fn rules(&self) -> Vec<Rule> {
        Rule::all(
            "name-removed lang-removed name-suppressed decorative-mark-removed component-name-removed \
             unnamed-element-deleted new-unnamed-element weak-name unparsed waiver-added waivers-unusable",
        )
    }

    fn changes(&self, changes: &[&Change], cx: &Context) -> Hits {
        let (lists, markup): (Vec<&Change>, Vec<&Change>) = changes
            .iter()
            .partition(|change| change.path() == waivers::FILE);
        let compared = markup
            .into_iter()
            .map(|change| self.compare(change))
            .collect::<Result<Vec<_>>>()?;
        let gone: HashSet<&str> = compared
            .iter()
            .flat_map(Compared::gone)
            .map(|item| item.signature.as_str())
            .collect();
        let added = compared
            .iter()
            .flat_map(Compared::added)
            .map(|item| item.signature.as_str());
        let moved = added.filter(|signature| gone.contains(signature)).collect();
        let losses: Vec<Loss> = compared
            .iter()
            .flat_map(|file| file.losses(&moved))
            .collect();
        if losses.is_empty() && lists.is_empty() {
            return Ok(Vec::new());
        }
        let (list, mut hits) = waivers::in_force(lists.first().copied(), cx)?;
        hits.extend(losses.into_iter().map(|Loss { hit, elements }| {
            match list.reason(hit.path.as_deref().unwrap_or_default(), &elements) {
                Some(reason) => hit
                    .at_most(Verdict::Warn)
                    .advice(format!("Waived in {}: {reason}", waivers::FILE)),
                None => hit,
            }
        }));
        Ok(hits)
    }
}
