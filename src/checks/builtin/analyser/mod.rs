//! What java-security and agentic-code-security share: a table of rules in packs, and running it over a file.
//!
//! `docs/analysers.md` describes the table for those who edit one.

mod finder;
mod reading;

use std::collections::BTreeMap;

use anyhow::{Context as _, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::check::{Context, Hit, Hits, Packs, Rule};
use crate::model::{File, Verdict};
use crate::syntax::flow::Flow;
use crate::syntax::search::Search;
use crate::syntax::shape::{self, Names};
use crate::syntax::tokens::{self, Code, Language};
use crate::util::list::List;
use crate::util::text;
use crate::util::words::Words;
use finder::Finder;
pub use reading::{Reading, Spot, WaiverPlace};

/// Reported where a file's syntax is broken, since the rules could then only guess.
const UNPARSED: &str = "unparsed";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Table {
    /// Sorts of file, as globs over the name or, with a `/`, over `/` and the path. One with no capital ignores case.
    kinds: BTreeMap<String, Words>,
    names: Names,
    flows: BTreeMap<String, Flow>,
    packs: Vec<Pack>,
}

/// Actions and messages go to the gate's rule table, so the plan need not hold them twice.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Pack {
    id: String,
    #[serde(default, skip_serializing)]
    action: Option<Verdict>,
    rules: Vec<Row>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Row {
    id: String,
    #[serde(default, skip_serializing)]
    action: Option<Verdict>,
    #[serde(default, skip_serializing)]
    message: Option<String>,
    /// Whether what it finds may hold a secret.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    secret: bool,
    /// None for a rule that its check finds by itself.
    #[serde(default)]
    find: List<Finder>,
}

impl Table {
    fn rows(&self) -> impl Iterator<Item = &Row> {
        self.packs.iter().flat_map(|pack| &pack.rules)
    }

    pub fn rules(&self) -> Vec<Rule> {
        let listed = self.packs.iter().flat_map(|pack| {
            pack.rules.iter().map(|row| Rule {
                action: row.action.or(pack.action),
                message: row.message.clone(),
                ..Rule::named(&row.id)
            })
        });
        let unparsed = Rule {
            action: Some(Verdict::Warn),
            message: Some("The rules ran on what could be read, and may have missed something. Fix the syntax.".into()),
            ..Rule::named(UNPARSED)
        };
        listed.chain([unparsed]).collect()
    }

    pub fn packs(&self) -> Packs<'_> {
        self.packs
            .iter()
            .map(|pack| {
                (
                    pack.id.as_str(),
                    pack.rules.iter().map(|row| row.id.as_str()).collect(),
                )
            })
            .collect()
    }

    /// Whether any rule of `pack` reads a file at this path.
    pub fn is_read_by(&self, pack: &str, path: &str) -> bool {
        let kinds = self.kinds_of(path);
        let rows = self
            .packs
            .iter()
            .filter(|known| known.id == pack)
            .flat_map(|pack| &pack.rules);
        rows.flat_map(|row| row.find.iter())
            .any(|finder| finder.kinds().split(' ').any(|kind| kinds.contains(&kind)))
    }

    /// The kinds that a file at this path is of.
    fn kinds_of(&self, path: &str) -> Vec<&str> {
        let path = format!("/{path}");
        let fits = |glob: &str| {
            let subject = if glob.contains('/') {
                &path
            } else {
                text::base_name(&path)
            };
            shape::fits(glob, subject, !glob.contains(char::is_uppercase))
        };
        self.kinds
            .iter()
            .filter(|(_, globs)| globs.iter().any(fits))
            .map(|(kind, _)| kind.as_str())
            .collect()
    }

    /// Runs the rules that are on. `own` gives what the check finds by itself, by rule.
    pub fn judge(
        &self,
        file: &File,
        cx: &Context,
        waivers: WaiverPlace,
        own: impl FnOnce(&Reading) -> Vec<(&'static str, Spot)>,
    ) -> Hits {
        if file.is_symlink {
            return Ok(Vec::new());
        }
        let language = Language::of(file.name());
        let unescaped = (language == Some(Language::Java))
            .then(|| tokens::unescaped(file))
            .flatten();
        let file = unescaped.as_ref().unwrap_or(file);
        let code = language.map(|language| Code::read(file, language));
        let search = code.as_ref().map(|code| Search::new(code, &self.names));
        let reading = Reading::new(self, file, search.as_ref(), waivers);
        let (own, mut hits) = (own(&reading), Vec::new());
        for row in self.rows().filter(|row| cx.is_on(&row.id)) {
            let mut spots: Vec<Spot> = own
                .iter()
                .filter(|(rule, _)| *rule == row.id)
                .map(|(_, spot)| spot.clone())
                .collect();
            for finder in row.find.iter() {
                spots.extend(finder.run(&reading)?);
            }
            spots.sort_by_key(|spot| spot.line);
            spots.dedup_by(|a, b| a.line == b.line && a.key == b.key);
            hits.extend(reading.hits(&row.id, spots, row.secret));
        }
        ensure!(
            search.as_ref().is_none_or(|search| search.spend(0)),
            "{} is too tangled to follow; split it up",
            file.path
        );
        hits.extend(reading.flaw().map(|offset| {
            Hit::new(UNPARSED)
                .line(file.line_at(offset).number)
                .detail("the file does not parse from here")
                .key(UNPARSED)
                .unquoted()
        }));
        Ok(hits)
    }

    pub fn validate(&self) -> Result<()> {
        shape::validate(self.flows.values().flat_map(Flow::shapes), &self.names)?;
        shape::validate(
            self.names.values().flat_map(shape::Name::shapes),
            &self.names,
        )?;
        self.rows().try_for_each(|row| {
            ensure!(
                self.rows().filter(|other| other.id == row.id).count() == 1,
                "the rule {} is given twice",
                row.id
            );
            row.find
                .iter()
                .try_for_each(|finder| finder.validate(self))
                .with_context(|| format!("in the rule {}", row.id))
        })
    }
}
