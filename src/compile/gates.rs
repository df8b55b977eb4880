//! Turns a policy's gates and scripts into the plan's gates, refusing what could not work.

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::{sets, tuning};
use crate::check::{Family, Meta};
use crate::checks::settle::settle;
use crate::checks::{self, Registered, scripts};
use crate::model::{Point, Trigger, Verdict};
use crate::pattern::Form;
use crate::plan::{Gate, Input, Rule};
use crate::policy::Policy;
use crate::policy::config::Config;
use crate::policy::manifest::{GateSpec, Kind};
use crate::util::globs::Globs;
use crate::util::text;
use crate::util::version::TooNew;
use crate::util::yaml::{self, Misfit, word};

const DEFAULT_MESSAGE: &str =
    "This repository's policy does not allow this. Ask a person if it is needed.";

/// Each git event that a script can take, with the ending of the script's name.
pub const GIT_SCRIPTS: [(Trigger, Point, &str); 3] = [
    (Trigger::Commit, Point::Commit, "pre-commit"),
    (Trigger::Push, Point::Push, "pre-push"),
    (Trigger::CommitMsg, Point::CommitMsg, "commit-msg"),
];

/// A gate of the plan, and its settings as the manifest spells them, for `gate.json`.
#[derive(Debug, Clone)]
pub struct Compiled {
    pub gate: Gate,
    pub spec: Value,
    /// What the manifest says and the gate cannot do. `of` fails on these.
    pub flaws: Vec<String>,
}

/// Every gate of the policy, whatever the config's toggles say.
pub fn of(policy: &Policy, config: &Config) -> Result<Vec<Compiled>> {
    let gates = despite_flaws(policy, config)?;
    let flaws: Vec<&str> = gates
        .iter()
        .flat_map(|compiled| &compiled.flaws)
        .map(String::as_str)
        .collect();
    anyhow::ensure!(flaws.is_empty(), flaws.join("\n"));
    Ok(gates)
}

/// As `of`, for a pull request's base: if its flaws failed, the pull request that mends them could not pass.
pub fn despite_flaws(policy: &Policy, config: &Config) -> Result<Vec<Compiled>> {
    let declared = policy
        .manifest
        .gates()
        .enumerate()
        .map(|(index, (path, spec))| {
            Declared {
                policy,
                spec,
                path,
                index,
                params: spec.params.clone(),
                flaws: Vec::new(),
            }
            .compile(config)
        });
    let mut gates = crate::policy::collect_all(declared)?;
    let hook = policy.manifest.hook.as_ref();
    for trigger in hook
        .and_then(|hook| hook.script.as_ref())
        .iter()
        .flat_map(|script| script.on.iter())
    {
        let fault = |message: &str| policy.document.error(&["hook", "script", "on"], message);
        let (_, point, ending) = GIT_SCRIPTS
            .iter()
            .find(|(known, ..)| known == trigger)
            .ok_or_else(|| fault("a script runs on `commit`, `push` or `commit-msg`"))?;
        let stem = format!("{}-{ending}", policy.id());
        let script = policy.script(&stem).ok_or_else(|| {
            fault(&format!(
                "`{}` needs implementations/{stem}.sh or .py",
                word(trigger)
            ))
        })?;
        gates.push(script_gate(policy, scripts::GIT_EVENT, *point, &script)?);
    }
    let older_name = || {
        policy
            .implementation("block-destructive.sh")
            .filter(|_| policy.id() == "block-destructive-commands")
    };
    let is_gate_program = |script: &String| {
        gates
            .iter()
            .any(|compiled| compiled.spec["params"]["script"] == **script)
    };
    if let Some(script) = policy
        .script(policy.id())
        .or_else(older_name)
        .filter(|script| !is_gate_program(script))
    {
        gates.push(script_gate(policy, scripts::GUARD, Point::Shell, &script)?);
    }
    if hook.is_some() && gates.is_empty() {
        return Err(policy.document.error(
            &["hook"],
            "has no `gate`, `gates` or `script`, so nothing would be enforced",
        ));
    }
    tuning::actions(policy, config, &mut gates)?;
    Ok(gates)
}

fn script_gate(policy: &Policy, name: &str, point: Point, script: &str) -> Result<Compiled> {
    let params = Map::from_iter([("script".to_owned(), script.into())]);
    let spec = json!({"kind": name, "params": params});
    let mut gate = Gate::new(
        policy.id(),
        name,
        vec![point],
        Verdict::Block,
        DEFAULT_MESSAGE.to_owned(),
    );
    settle(
        &mut gate,
        checks::named(name).context("no such script runner")?,
        params,
        &[],
    )?;
    Ok(Compiled {
        gate,
        spec,
        flaws: Vec::new(),
    })
}

/// A gate from the manifest. The params that the engine reads itself are taken out; the rest go to the check.
struct Declared<'p> {
    policy: &'p Policy,
    spec: &'p GateSpec,
    path: Vec<String>,
    /// Among the policy's gates.
    index: usize,
    params: Map<String, Value>,
    flaws: Vec<String>,
}

impl Declared<'_> {
    fn fault(&self, below: &[&str], message: &str) -> anyhow::Error {
        self.policy.document.error(
            &self
                .path
                .iter()
                .map(String::as_str)
                .chain(below.iter().copied())
                .collect::<Vec<_>>(),
            message,
        )
    }

    fn param_fault(&self, key: Option<&str>, Misfit { path, message }: Misfit) -> anyhow::Error {
        self.fault(
            &["params"]
                .into_iter()
                .chain(key)
                .chain(path.iter().map(String::as_str))
                .collect::<Vec<_>>(),
            &message,
        )
    }

    fn take<T: DeserializeOwned>(&mut self, key: &str) -> Result<Option<T>> {
        self.params
            .shift_remove(key)
            .map(|value| yaml::typed(&value).map_err(|fault| self.param_fault(Some(key), fault)))
            .transpose()
    }

    fn flaw(&mut self, below: &[&str], message: &str) {
        self.flaws.push(self.fault(below, message).to_string());
    }

    fn points(&mut self, meta: &Meta) -> Result<Vec<Point>> {
        let on = &self.spec.on;
        let mut at = match self.spec.kind {
            Kind::Command if on.is_empty() => vec![Point::Shell],
            Kind::Paths if on.is_empty() => checks::kinds::paths::POINTS.into(),
            _ => Vec::new(),
        };
        for trigger in on.iter() {
            let Some(points) = meta.points(*trigger) else {
                let fits = Trigger::ALL.iter().filter(|other| {
                    meta.points(**other)
                        .is_some_and(|points| !points.is_empty())
                });
                let fits = fits.map(word).collect::<Vec<_>>().join(", ");
                self.flaw(
                    &["on"],
                    &format!(
                        "a `{}` gate cannot run on `{}`; it takes {fits}",
                        meta.name,
                        word(trigger)
                    ),
                );
                continue;
            };
            at.extend(points);
        }
        at.sort_unstable();
        at.dedup();
        if at.is_empty() && self.flaws.is_empty() {
            return Err(self.fault(
                &["on"],
                "names no event at which this gate can run, such as `on: [commit, tool_use]`",
            ));
        }
        Ok(at)
    }

    /// A builtin's `rules` may only name what its check can find, and each once.
    fn check_rule_ids(&mut self, listed: &[Rule], gate: &Gate) -> Result<()> {
        let declared = gate.rules()?;
        let ids = || declared.iter().map(|rule| rule.id.as_str());
        for (index, Rule { id, .. }) in listed.iter().enumerate() {
            let place = ["params", "rules", &index.to_string(), "id"];
            if listed[..index].iter().any(|earlier| earlier.id == *id) {
                self.flaw(
                    &place,
                    &format!("`{id}` is listed twice, and only the first would count; keep one"),
                );
            } else if ids().all(|known| known != id) {
                let hint = Some(text::did_you_mean(id, ids())).filter(|hint| !hint.is_empty());
                let hint = hint.unwrap_or_else(|| {
                    format!("; it has {}", ids().collect::<Vec<_>>().join(", "))
                });
                self.flaw(&place, &format!("{} has no rule `{id}`{hint}", gate.check));
            }
        }
        Ok(())
    }

    fn check(&mut self) -> Result<&'static Registered> {
        let name = if self.spec.kind == Kind::Builtin {
            self.take("check")?.unwrap_or_default()
        } else {
            word(&self.spec.kind)
        };
        let builtins = || checks::of_family(Family::Builtin).map(|check| (check.meta)().name);
        let unknown = format!(
            "this chock has no builtin check `{name}`{}",
            text::did_you_mean(&name, builtins())
        );
        let check =
            checks::named(&name).ok_or_else(|| self.fault(&["params", "check"], &unknown))?;
        if self.spec.kind == Kind::Builtin && (check.meta)().family != Family::Builtin {
            self.flaw(
                &["params", "check"],
                &format!(
                    "{unknown}; give the gate its own `kind`, and keep a script in implementations/"
                ),
            );
        }
        Ok(check)
    }

    /// Fills in what lies outside the manifest: a script's path, and refs from the config.
    fn resolve(&mut self, config: &Config) -> Result<()> {
        if self.spec.kind == Kind::Script {
            let name: String = self.take("script")?.unwrap_or_default();
            let found = self
                .policy
                .implementation(&name)
                .filter(|_| !name.contains('/'));
            let missing = || {
                self.fault(
                    &["params", "script"],
                    "must be the bare name of a file in this policy's implementations/ folder",
                )
            };
            self.params
                .insert("script".into(), found.ok_or_else(missing)?.into());
        }
        if matches!(self.spec.kind, Kind::ForbiddenRef | Kind::Builtin)
            && let Some(key) = self.take::<String>("config_key")?
            && let refs @ [_, ..] = &config.list_at(&key)?[..]
        {
            self.params.insert("refs".into(), refs.into());
        }
        Ok(())
    }

    /// The message with each `{param}` filled in.
    fn message(&self) -> String {
        let plain = |value: &Value| {
            value
                .as_str()
                .map_or_else(|| value.to_string(), str::to_owned)
        };
        let mut message = Some(self.spec.message.trim())
            .filter(|message| !message.is_empty())
            .unwrap_or(DEFAULT_MESSAGE)
            .to_owned();
        for (name, value) in self
            .params
            .iter()
            .filter(|(name, _)| self.spec.message.contains(&format!("{{{name}}}")))
        {
            let filled = value.as_array().map_or_else(
                || plain(value),
                |items| items.iter().map(plain).collect::<Vec<_>>().join("|"),
            );
            message = message.replace(&format!("{{{name}}}"), &text::one_line(&filled));
        }
        message
    }

    /// Whether `tools`, `outside_repo` and `files` suit the points at which the gate runs.
    fn check_scope(&mut self, meta: &Meta, at: &[Point], tools: &Globs) -> Result<()> {
        let spec = self.spec;
        if at.contains(&Point::ToolCall) == tools.is_empty()
            && spec.kind != Kind::EgressAllowlist
            && self.flaws.is_empty()
        {
            return Err(self.fault(
                &["params", "tools"],
                "`tools` and `on: [tool_call]` go together; give both or neither",
            ));
        }
        let is_outside = |glob: &crate::util::globs::Glob| {
            glob.as_str().starts_with('~') || crate::util::paths::is_absolute(glob.as_str())
        };
        if !spec
            .outside_repo
            .iter()
            .all(|glob| is_outside(glob) && at.contains(&Point::Write))
        {
            return Err(self.fault(
                &["outside_repo"],
                "takes globs that start with `/` or `~`, on a gate with `tool_use`",
            ));
        }
        if !spec.files.is_empty() && !meta.inputs.contains(&Input::Files) {
            self.flaw(&["files"], &format!("a `{}` gate judges no files, so this narrows nothing; remove it, or use a rule's `reads` and `writes`", meta.name));
        }
        Ok(())
    }

    fn compile(mut self, config: &Config) -> Result<Compiled> {
        let spec = self.spec;
        let action = spec.action.unwrap_or(Verdict::Block);
        if action == Verdict::Allow {
            return Err(self.fault(
                &["action"],
                "must be `block`, `ask` or `warn`; `chock disable` switches a policy off",
            ));
        }
        self.resolve(config)?;
        let tuned = tuning::params(self.policy, config, self.index, &mut self.params)?;
        let (message, paths) = (
            self.message(),
            self.policy.manifest.applies_to.paths.clone(),
        );
        let mut shown = json!({"kind": spec.kind, "on": spec.on, "action": action, "message": message, "params": self.params});
        for (key, globs) in [
            ("paths", &paths),
            ("files", &spec.files),
            ("outside_repo", &spec.outside_repo),
        ] {
            if !globs.is_empty() {
                shown[key] = json!(globs);
            }
        }
        let check = self.check()?;
        let meta = (check.meta)();
        let at = self.points(&meta)?;
        let tools: Globs = self.take("tools")?.unwrap_or_default();
        self.check_scope(&meta, &at, &tools)?;
        // An empty pattern would waive every line.
        self.params
            .retain(|key, value| key != "allowlist_pragma" || *value != "");
        let waiver = if meta.takes_waiver {
            self.take("allowlist_pragma")?
        } else {
            None
        };
        let listed: Vec<Rule> = if meta.family == Family::Builtin {
            self.take("rules")?.unwrap_or_default()
        } else {
            Vec::new()
        };
        let params_version = spec.params_version.unwrap_or(1);
        if params_version > meta.params_version {
            return Err(self.fault(&["params_version"], &TooNew("this gate".into()).to_string()));
        }
        let mut gate = Gate {
            files: spec.files.clone(),
            // A `paths` rule names the places outside the repository that it is about.
            outside_repo: if spec.kind == Kind::Paths {
                Globs::anywhere()
            } else {
                spec.outside_repo.clone()
            },
            paths,
            tools,
            waiver,
            params_version,
            ..Gate::new(self.policy.id(), meta.name, at, action, message)
        };
        let mut params = std::mem::take(&mut self.params);
        params
            .values_mut()
            .for_each(|value| sets::expand(value, config));
        let settled = settle(&mut gate, check, params.clone(), &listed);
        if let Err(misfit) = settled {
            if let Some(name) = tuned
                .iter()
                .find(|name| misfit.path.first().is_none_or(|first| first == *name))
            {
                return Err(tuning::error(
                    self.policy,
                    config,
                    &["params", name],
                    &misfit.message,
                ));
            }
            // A pattern in the plan's own spelling is only a flaw.
            let fault = self.param_fault(None, misfit);
            if Form::Plan
                .read(|| settle(&mut gate, check, params, &listed))
                .is_err()
            {
                return Err(fault);
            }
            // It was never checked, and may fail on every file.
            gate.at.clear();
            self.flaws.push(fault.to_string());
        }
        self.check_rule_ids(&listed, &gate)?;
        Ok(Compiled {
            gate,
            spec: shown,
            flaws: self.flaws,
        })
    }
}
