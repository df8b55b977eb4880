//! `java-security`: flaws in Java and Kotlin code, and in the settings, templates and builds around it.

mod dependencies;

use std::collections::{BTreeMap, HashSet};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::analyser::{Reading, Spot, Table, WaiverPlace};
use crate::check::{Check, Context, Hits, Input, Meta, Rule, Tuning};
use crate::model::File;
use crate::util::words::Words;

const REDUNDANT_IMPORT: &str = "style-redundant-import";
/// All that version 1 of the tuning file knew, as one pack.
const FIRST_RULES: &str = "java-unsafe-deserialization java-deserialization-request-stream java-jwt-unverified-parse \
    java-path-traversal-request-data java-cors-wildcard-credentials java-actuator-wildcard-exposure \
    java-sqli-mybatis-interpolation java-xss-unescaped-template";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct JavaSecurity {
    pub table: Table,
    /// By `group:artifact`, ranges written `first..fixed`.
    vulnerable: BTreeMap<String, Words>,
}

impl JavaSecurity {
    fn in_build(&self, reading: &Reading) -> Vec<(&'static str, Spot)> {
        let mut found = Vec::new();
        for dependency in dependencies::declared(reading) {
            let spot = Spot::keyed(
                dependency.line,
                &format!("{}:{}", dependency.name, dependency.version),
            );
            let ranges = self.vulnerable.get(&dependency.name);
            if dependency.is_dynamic() {
                found.push(("build-dynamic-version", spot));
            } else if ranges
                .is_some_and(|ranges| ranges.iter().any(|range| dependency.is_within(range)))
            {
                found.push(("build-vulnerable-dependency", spot));
            }
        }
        found
    }
}

/// An import that is repeated, or is of `java.lang` or the file's own package.
fn redundant_imports(reading: &Reading) -> Vec<(&'static str, Spot)> {
    let Some(search) = reading.search else {
        return Vec::new();
    };
    let (code, mut seen) = (search.code, HashSet::new());
    let name = |keyword: &usize| code.spelled(keyword + 1..code.end_of(keyword + 1, "; import"));
    let package = search.positions("package").first().map(name);
    let redundant = search.positions("import").iter().filter_map(|keyword| {
        let imported = name(keyword);
        let (from, _) = imported.rsplit_once('.')?;
        let is_redundant = from == "java.lang"
            || Some(from) == package.as_deref()
            || !seen.insert(imported.clone());
        is_redundant.then(|| {
            (
                REDUNDANT_IMPORT,
                reading.spot(code.tokens[*keyword].start, &imported),
            )
        })
    });
    redundant.collect()
}

impl Check for JavaSecurity {
    fn meta() -> Meta {
        Meta::builtin("java-security", &[Input::Files])
    }

    fn rules(&self) -> Vec<Rule> {
        self.table.rules()
    }

    fn tuning(&self) -> Option<Tuning<'_>> {
        Some(Tuning {
            file: ".chock/security.json",
            versions: vec![
                vec![("java", FIRST_RULES.split_ascii_whitespace().collect())],
                self.table.packs(),
            ],
            takes_ask: true,
            pack_wins: true,
            falls_back_to_home: true,
        })
    }

    fn file(&self, file: &File, cx: &Context) -> Hits {
        self.table
            .judge(file, cx, WaiverPlace::OnTheLine, |reading| {
                if reading.is("java") && cx.is_on(REDUNDANT_IMPORT) {
                    redundant_imports(reading)
                } else {
                    self.in_build(reading)
                }
            })
    }

    fn validate(&self) -> Result<()> {
        for range in self.vulnerable.values().flat_map(Words::iter) {
            ensure!(
                range.contains(".."),
                "`{range}` is not a range such as 1.5..1.10"
            );
        }
        self.table.validate()
    }
}
