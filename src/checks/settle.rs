//! Fits a gate's params and rules to this release's check, whether they come from a manifest or from an earlier plan.

use std::cell::LazyCell;

use serde_json::{Map, Value};

use super::Registered;
use crate::check::{Family, Rule, Trait};
use crate::pattern::Form;
use crate::plan::{self, Gate};
use crate::policy::catalog;
use crate::util::yaml::{self, Misfit};

/// Fills in the gate's params, rule table, inputs and traits. `listed` is a builtin's `rules`, as the manifest has them.
pub fn settle(
    gate: &mut Gate,
    check: &Registered,
    mut params: Map<String, Value>,
    listed: &[Rule],
) -> Result<(), Misfit> {
    let meta = (check.meta)();
    let (written_for, policy) = (gate.params_version, gate.policy.clone());
    if written_for < meta.params_version {
        (check.upgrade)(&mut params, written_for);
    }
    let usual = LazyCell::new(|| {
        if meta.family == Family::Builtin {
            in_catalog(check, &policy)
        } else {
            Value::Null
        }
    });
    let mut params = Value::Object(params);
    let (loaded, stored) = loop {
        match (check.read)(&params) {
            Ok(read) => break read,
            Err(misfit) => fill(&mut params, &misfit, &usual).ok_or(misfit)?,
        }
    };
    let mut rules = loaded.rules();
    for rule in &mut rules {
        let newer = || {
            yaml::typed::<Vec<Rule>>(&usual["rules"])
                .ok()?
                .into_iter()
                .find(|known| known.id == rule.id)
        };
        let given = listed.iter().find(|known| known.id == rule.id).cloned();
        let given = given
            .or_else(|| (rule.since > written_for).then(newer)?)
            .unwrap_or_default();
        let action = [rule.action, given.action].into_iter().flatten().min();
        rule.action = action.filter(|action| *action < gate.action);
        rule.message = rule.message.take().or(given.message);
    }
    let derived = [
        (Trait::FindsSecrets, loaded.finds_secrets()),
        (Trait::RunsScript, meta.family == Family::Script),
        (Trait::Mandatory, gate.is(Trait::Mandatory)),
    ];
    gate.traits = meta
        .traits
        .iter()
        .copied()
        .chain(
            derived
                .iter()
                .filter(|(_, holds)| *holds)
                .map(|(name, _)| *name),
        )
        .collect();
    gate.rules = (!rules.is_empty())
        .then(|| plan::unparsed(&rules))
        .transpose()
        .map_err(Misfit::whole)?;
    (gate.check, gate.takes) = (meta.name.to_owned(), meta.inputs.to_vec());
    (gate.params_version, gate.params) = (meta.params_version, stored);
    Ok(())
}

/// Gives a param that is missing the catalog's value. An empty list in its place would silently judge less.
fn fill(
    params: &mut Value,
    misfit: &Misfit,
    usual: &LazyCell<Value, impl FnOnce() -> Value>,
) -> Option<()> {
    let (key, place) = (
        misfit.missing_key()?,
        misfit
            .path
            .iter()
            .flat_map(|step| ["/", step])
            .collect::<String>(),
    );
    let value = usual.pointer(&place)?.get(key)?.clone();
    params
        .pointer_mut(&place)?
        .as_object_mut()?
        .insert(key.to_owned(), value)
        .is_none()
        .then_some(())
}

/// The params that the catalog gives a builtin, by preference in the policy of this id.
fn in_catalog(check: &Registered, policy: &str) -> Value {
    let name = (check.meta)().name;
    let params_in = |id: &str| {
        let policy = catalog::policy(id).ok()?;
        let (_, gate) = policy
            .manifest
            .gates()
            .find(|(_, gate)| gate.params.get("check").is_some_and(|used| used == name))?;
        Some(Value::Object(gate.params.clone()))
    };
    [policy, name]
        .into_iter()
        .chain(catalog::ids())
        .find_map(params_in)
        .unwrap_or_default()
}

/// Brings a gate that an earlier release compiled up to date. One that does not fit is left to fail when it is run, and
/// is taken to apply as widely as it could.
pub fn upgrade(gate: &mut Gate) {
    let check = super::named(&gate.check);
    let is_current = |check: &&Registered| {
        !gate.takes.is_empty() && gate.params_version >= (check.meta)().params_version
    };
    if check.as_ref().map_or(!gate.takes.is_empty(), is_current) {
        return;
    }
    let mut attempt = |check: &Registered| {
        let (params, listed) = (
            serde_json::from_str(gate.params.get()).ok()?,
            gate.rules().ok()?,
        );
        Form::Plan
            .read(|| settle(gate, check, params, &listed))
            .ok()
    };
    if check.and_then(&mut attempt).is_none() {
        gate.takes = check
            .map_or(&plan::Input::ALL[..], |check| (check.meta)().inputs)
            .to_vec();
        gate.traits = vec![Trait::FindsSecrets, Trait::RunsScript];
    }
}
