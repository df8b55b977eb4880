//! What `policies.overrides` changes in a policy's gates, so that its pack can stay as it came.

use anyhow::Result;
use serde_json::{Map, Value};

use super::gates::Compiled;
use super::sets;
use crate::model::{Rollout, Verdict};
use crate::plan::Trait;
use crate::policy::config::Config;
use crate::policy::exception::Exception;
use crate::policy::{Policy, catalog};
use crate::util::text;

const ONLY_TIGHTER: &str = "this policy is mandatory, so it can only be tightened; an exception can name a path or a command";

pub fn error(policy: &Policy, config: &Config, below: &[&str], message: &str) -> anyhow::Error {
    config.document.error(
        &[&["policies", "overrides", policy.id()], below].concat(),
        message,
    )
}

/// Tunes the params of the policy's gate at `index`, and gives the names of those that it changed. A param goes to each
/// gate that has it, or else to the first.
pub fn params(
    policy: &Policy,
    config: &Config,
    index: usize,
    params: &mut Map<String, Value>,
) -> Result<Vec<String>> {
    let mut changed = Vec::new();
    let layers = config.overrides_of(policy.id());
    for (layer, (name, change)) in
        layers.flat_map(|(layer, chosen)| chosen.params.iter().map(move |param| (layer, param)))
    {
        let fault = |message: &str| error(policy, layer, &["params", name], message);
        let has_it = |policy: &Policy| {
            policy
                .manifest
                .gates()
                .map(|(_, gate)| gate.params.get(name).cloned())
                .collect::<Vec<_>>()
        };
        // A pack from an earlier release lacks the params that came later.
        let values = Some(has_it(policy)).filter(|values| values.iter().any(Option::is_some));
        let values = values
            .or_else(|| Some(has_it(&catalog::policy(policy.id()).ok()?)))
            .unwrap_or_default();
        let usual = values.get(index).cloned().flatten();
        if usual.is_none() && (index > 0 || values.iter().any(Option::is_some)) {
            continue;
        }
        if policy.manifest.mandatory.0 {
            return Err(fault(ONLY_TIGHTER));
        } else if text::listed("check script", name) {
            return Err(fault(
                "this says which check the gate is, so it cannot be tuned",
            ));
        }
        let value = params.entry(name).or_insert(usual.unwrap_or_default());
        sets::expand(value, config);
        apply(value, change).map_err(fault)?;
        changed.push(name.clone());
    }
    Ok(changed)
}

fn apply(value: &mut Value, change: &Value) -> Result<(), &'static str> {
    let is_edit = |fields: &Map<String, Value>| {
        !fields.is_empty() && fields.keys().all(|key| key == "add" || key == "remove")
    };
    match (value, change) {
        (value, Value::Object(fields)) if is_edit(fields) => *value = edited(value, change)?,
        (Value::Object(old), Value::Object(fields)) => {
            for (key, change) in fields {
                apply(old.entry(key).or_insert(Value::Null), change)?;
            }
        }
        (value, _) => *value = change.clone(),
    }
    Ok(())
}

/// A list written as one string stays one, since only its check knows whether a space ends an item.
fn edited(list: &Value, change: &Value) -> Result<Value, &'static str> {
    let given = |key: &str| match &change[key] {
        Value::Array(items) => items.clone(),
        Value::Null => Vec::new(),
        item => vec![item.clone()],
    };
    let separator = list
        .as_str()
        .map(|words| if words.contains(',') { ", " } else { " " });
    let mut items = match list {
        Value::Array(items) => items.clone(),
        Value::Null => Vec::new(),
        Value::String(words) if words.contains(',') => {
            words.split(',').map(|item| item.trim().into()).collect()
        }
        Value::String(words) => words.split_whitespace().map(Value::from).collect(),
        _ => return Err("this param is not a list; give it a value instead of `add` and `remove`"),
    };
    let removed = given("remove");
    items.retain(|item| {
        !removed.contains(item) && !item.get("id").is_some_and(|id| removed.contains(id))
    });
    let is_one_item = items.len() < 2;
    for item in given("add") {
        if !items.contains(&item) {
            items.push(item);
        }
    }
    let words: Option<Vec<&str>> = items.iter().map(Value::as_str).collect();
    Ok(match separator.zip(words).filter(|_| !is_one_item) {
        Some((separator, words)) => words.join(separator).into(),
        None => items.into(),
    })
}

/// Gives the gates the config's actions and level. What it cannot have is a flaw of the first gate.
pub fn actions(policy: &Policy, config: &Config, gates: &mut [Compiled]) -> Result<()> {
    let is_mandatory = policy.manifest.mandatory.0;
    for Compiled { gate, .. } in gates.iter_mut().filter(|_| is_mandatory) {
        gate.traits.push(Trait::Mandatory);
        gate.floor = config.floor_of(policy.id());
    }
    let mut flaws = Vec::new();
    for (index, exception) in config
        .settings
        .exceptions
        .iter()
        .enumerate()
        .filter(|(_, exception)| exception.policy == policy.id())
    {
        flaws.extend(
            misfit(policy, gates, exception).map(|flaw| config.exception_error(index, &flaw)),
        );
    }
    for (config, chosen) in config.overrides_of(policy.id()) {
        for (id, action) in &chosen.rules {
            let refused = match unknown_rule(gates, id) {
                None => set_action(gates, id, *action, is_mandatory)?,
                unknown => unknown,
            };
            flaws.extend(refused.map(|flaw| error(policy, config, &["rules", id], &flaw)));
        }
        match chosen.rollout {
            None => {}
            Some(level) if is_mandatory && level < Rollout::Enforce => {
                flaws.push(error(policy, config, &["rollout"], ONLY_TIGHTER))
            }
            level => gates.iter_mut().for_each(|compiled| {
                compiled.gate.rollout = level.filter(|level| *level < Rollout::Enforce)
            }),
        }
    }
    if let Some(first) = gates.first_mut() {
        first.flaws.extend(flaws.iter().map(ToString::to_string));
    }
    Ok(())
}

/// Gives the reason when it does not.
fn set_action(
    gates: &mut [Compiled],
    id: &str,
    action: Verdict,
    only_tighter: bool,
) -> Result<Option<String>> {
    for Compiled { gate, .. } in gates {
        let now = gate
            .rules()?
            .iter()
            .filter(|rule| rule.id == id)
            .map(|rule| gate.action_of(rule))
            .max();
        match now.or(gate.is(Trait::RunsScript).then_some(gate.action)) {
            Some(now) if only_tighter && action < now => return Ok(Some(ONLY_TIGHTER.into())),
            Some(_) => _ = gate.tuned.insert(id.to_owned(), action),
            None => {}
        }
    }
    Ok(None)
}

/// A script may name any rule.
fn unknown_rule(gates: &[Compiled], id: &str) -> Option<String> {
    let rules = gates
        .iter()
        .flat_map(|compiled| compiled.gate.rules().unwrap_or_default());
    let ids: Vec<String> = rules.map(|rule| rule.id).collect();
    let is_known = ids.iter().any(|known| known == id)
        || gates
            .iter()
            .any(|compiled| compiled.gate.is(Trait::RunsScript));
    let hint = Some(text::did_you_mean(id, ids.iter().map(String::as_str)))
        .filter(|hint| !hint.is_empty());
    (!is_known).then(|| {
        format!(
            "this policy has no rule `{id}`{}",
            hint.unwrap_or_else(|| format!("; it has {}", text::clip(&ids.join(", "), 400)))
        )
    })
}

pub fn ensure_fits(policy: &Policy, config: &Config, exception: &Exception) -> Result<()> {
    misfit(
        policy,
        &super::gates::despite_flaws(policy, config)?,
        exception,
    )
    .map_or(Ok(()), |flaw| Err(anyhow::anyhow!(flaw)))
}

fn misfit(policy: &Policy, gates: &[Compiled], exception: &Exception) -> Option<String> {
    if policy.manifest.mandatory.0 && !exception.is_narrow() {
        return Some(format!(
            "{} is mandatory, so an exception to it must name a path or a command",
            policy.id()
        ));
    }
    unknown_rule(gates, exception.rule.as_ref()?)
}
