//! Which element of a file's old version each element of the new one was.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;
use std::ops::Range;

use anyhow::Result;

use super::states::Item;
use crate::model::{Change, File};

struct Pairs<'i> {
    old: &'i [Item],
    new: &'i [Item],
    was: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

/// Indices of the old and the new elements.
type Span = (Range<usize>, Range<usize>);

impl<'i> Pairs<'i> {
    fn join(&mut self, old: usize, new: usize) {
        if !self.is_taken[old] && self.was[new].is_none() {
            (self.is_taken[old], self.was[new]) = (true, Some(old));
        }
    }

    /// Pairs, in order, the free elements that share a key, where `fits` accepts their numbers on the two sides.
    fn by<K: Eq + Hash>(
        &mut self,
        (old, new): &Span,
        key: impl Fn(&'i Item) -> Option<K>,
        fits: fn(usize, usize) -> bool,
    ) {
        let mut groups: HashMap<K, (VecDeque<usize>, Vec<usize>)> = HashMap::new();
        for index in old.clone().filter(|index| !self.is_taken[*index]) {
            if let Some(key) = key(&self.old[index]) {
                groups.entry(key).or_default().0.push_back(index);
            }
        }
        for index in new.clone().filter(|index| self.was[*index].is_none()) {
            if let Some(group) = key(&self.new[index]).and_then(|key| groups.get_mut(&key)) {
                group.1.push(index);
            }
        }
        for (old, new) in groups
            .into_values()
            .filter(|(old, new)| fits(old.len(), new.len()))
        {
            old.into_iter()
                .zip(new)
                .for_each(|(old, new)| self.join(old, new));
        }
    }

    /// Pairs what a diff of the signatures leaves alone, and gives what it changes.
    fn align(&mut self) -> Result<Vec<Span>> {
        let listing = |items: &[Item]| {
            Some(File::new(
                "",
                items
                    .iter()
                    .flat_map(|item| [&item.signature, "\n"])
                    .collect::<String>(),
            ))
        };
        let change = Change::new(listing(self.old), listing(self.new));
        let from_zero = |lines: &Range<usize>| lines.start - 1..lines.end - 1;
        let spans: Vec<Span> = change
            .hunks()?
            .iter()
            .map(|hunk| (from_zero(&hunk.removed), from_zero(&hunk.added)))
            .collect();
        let (end, mut from) = ((self.old.len()..0, self.new.len()..0), (0, 0));
        for (old, new) in spans.iter().chain([&end]) {
            (from.0..old.start)
                .zip(from.1..new.start)
                .for_each(|(old, new)| self.join(old, new));
            from = (old.end, new.end);
        }
        Ok(spans)
    }
}

pub fn pair(old: &[Item], new: &[Item]) -> Result<Vec<Option<usize>>> {
    let mut pairs = Pairs {
        old,
        new,
        was: vec![None; new.len()],
        is_taken: vec![false; old.len()],
    };
    if old.is_empty() || new.is_empty() {
        return Ok(pairs.was);
    }
    let all = (0..old.len(), 0..new.len());
    let (any, once): (fn(_, _) -> _, fn(_, _) -> _) =
        (|_, _| true, |old, new| (old, new) == (1, 1));
    pairs.by(
        &all,
        |item| Some((&item.tag, item.identity.as_ref()?)),
        once,
    );
    let spans = pairs.align()?;
    pairs.by(&all, |item| Some(&item.signature), any);
    for span in &spans {
        pairs.by(span, |item| Some((&item.tag, item.identity.as_ref()?)), any);
        pairs.by(span, |item| Some((&item.tag, item.class.as_ref()?)), once);
        pairs.by(span, |item| Some(&item.tag), |old, new| old == new);
        // Where some were also added or removed, the reading with no regression comes first.
        pairs.by(span, |item| Some((&item.tag, item.state)), any);
        pairs.by(span, |item| Some(&item.tag), any);
    }
    // A tag that became a component, as `img` becomes `Image`.
    pairs.by(&all, |item| item.identity.as_ref(), once);
    pairs.by(&all, |item| (!item.is_component).then_some(&item.tag), any);
    Ok(pairs.was)
}
