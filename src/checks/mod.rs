//! Every check, and the registry that finds one by its name.

pub mod builtin;
mod disk;
pub mod kinds;
pub mod scripts;
pub mod settle;

use std::sync::LazyLock;

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::check::{Check, Family, Meta};
use crate::pattern::Form;
use crate::plan::{self, Unparsed};
use crate::util::lazy;
use crate::util::yaml::{self, Misfit};

/// A check as read from a manifest, and its params as a plan holds them.
type Read = (Box<dyn Check>, Unparsed);

/// One row of the registry.
pub struct Registered {
    pub meta: fn() -> Meta,
    /// From a plan's params.
    pub load: fn(&'static str) -> Result<Box<dyn Check>>,
    read: fn(&Value) -> Result<Read, Misfit>,
    upgrade: fn(&mut Map<String, Value>, u32),
}

impl Registered {
    const fn of<C: Check + Serialize + DeserializeOwned + 'static>() -> Self {
        Self {
            meta: C::meta,
            load: |params| Ok(Box::new(Form::Plan.read(|| lazy::read::<C>(params))?)),
            read: |params| {
                let check: C = yaml::typed(params)?;
                check.validate().map_err(Misfit::whole)?;
                let params = plan::unparsed(&check).map_err(Misfit::whole)?;
                Ok((Box::new(check), params))
            },
            upgrade: C::upgrade,
        }
    }
}

pub fn all() -> impl Iterator<Item = &'static Registered> {
    kinds::CHECKS
        .iter()
        .chain(builtin::CHECKS)
        .chain(scripts::CHECKS)
}

pub fn of_family(family: Family) -> impl Iterator<Item = &'static Registered> {
    all().filter(move |check| (check.meta)().family == family)
}

pub fn named(name: &str) -> Option<&'static Registered> {
    // A hook looks up every gate, and a `Meta` is not free to make.
    static NAMES: LazyLock<Vec<(&str, &[&str])>> = LazyLock::new(|| {
        all()
            .map(|check| (check.meta)())
            .map(|meta| (meta.name, meta.aliases))
            .collect()
    });
    all().nth(
        NAMES
            .iter()
            .position(|(own, aliases)| *own == name || aliases.contains(&name))?,
    )
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_two_checks_share_a_name() {
        let metas = super::all().map(|check| (check.meta)());
        let mut names: Vec<&str> = metas
            .flat_map(|meta| [&[meta.name], meta.aliases].concat())
            .collect();
        let count = names.len();
        names.sort_unstable();
        names.dedup();
        assert_eq!(names.len(), count);
    }
}
