//! Turns a policy's gates and scripts into the plan's gates, refusing what could not work.

use anyhow::Result;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::checks::{self, Registered, scripts};
use crate::globs::Globs;
use crate::plan::{self, Gate, Loaded, Point, Rule, Verdict};
use crate::policy::Policy;
use crate::policy::config::{Config, Surface};
use crate::policy::manifest::{GateSpec, Kind, Trigger, word};
use crate::{text, yaml};

const DEFAULT_MESSAGE: &str = "This repository's policy does not allow this. Ask a person if it is needed.";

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
}

pub fn surface_of(point: Point) -> Surface {
    match point {
        Point::Shell | Point::ToolCall | Point::Prompt | Point::Write => Surface::PreToolUse,
        Point::TurnEnd => Surface::Stop,
        Point::Commit | Point::CommitMsg | Point::Push | Point::Scan => Surface::GitHook,
        Point::Ci => Surface::CiGate,
        Point::Gateway => Surface::McpGateway,
    }
}

/// Every gate of the policy, whatever the config's toggles say.
pub fn of(policy: &Policy, config: &Config) -> Result<Vec<Compiled>> {
    let declared = policy
        .manifest
        .gates()
        .map(|(path, spec)| Declared { policy, spec, path, params: spec.params.clone() }.compile(config));
    let mut gates = crate::policy::collect_all(declared)?;
    let hook = policy.manifest.hook.as_ref();
    for trigger in hook.and_then(|hook| hook.script.as_ref()).iter().flat_map(|script| script.on.iter()) {
        let fault = |message: &str| policy.document.error(&["hook", "script", "on"], message);
        let (_, point, ending) = GIT_SCRIPTS
            .iter()
            .find(|(known, ..)| known == trigger)
            .ok_or_else(|| fault("a script runs on `commit`, `push` or `commit-msg`"))?;
        let stem = format!("{}-{ending}", policy.id());
        let script = policy
            .script(&stem)
            .ok_or_else(|| fault(&format!("`{}` needs implementations/{stem}.sh or .py", word(trigger))))?;
        gates.push(script_gate(policy, scripts::GIT_EVENT, *point, &script)?);
    }
    let older_name =
        || policy.implementation("block-destructive.sh").filter(|_| policy.id() == "block-destructive-commands");
    let is_gate_program = |script: &String| gates.iter().any(|compiled| compiled.spec["params"]["script"] == **script);
    if let Some(script) = policy.script(policy.id()).or_else(older_name).filter(|script| !is_gate_program(script)) {
        gates.push(script_gate(policy, scripts::GUARD, Point::Shell, &script)?);
    }
    if hook.is_some() && gates.is_empty() {
        return Err(policy
            .document
            .error(&["hook"], "has no `gate`, `gates` or `script`, so nothing would be enforced"));
    }
    Ok(gates)
}

fn script_gate(policy: &Policy, check: &str, point: Point, script: &str) -> Result<Compiled> {
    let params = json!({"script": script});
    let gate = Gate {
        policy: policy.id().to_owned(),
        check: check.to_owned(),
        at: vec![point],
        action: Verdict::Block,
        message: DEFAULT_MESSAGE.to_owned(),
        paths: Globs::default(),
        files: Globs::default(),
        outside_repo: Globs::default(),
        tools: Globs::default(),
        waiver: None,
        loaded: Loaded::default(),
        rules: None,
        params: plan::unparsed(&params)?,
    };
    Ok(Compiled { gate, spec: json!({"kind": check, "params": params}) })
}

/// Where a kind of gate runs for one trigger. Nothing when it cannot take that trigger.
fn points(kind: Kind, trigger: Trigger) -> Option<&'static [Point]> {
    use Kind::{Builtin, Command, ContentRegex, EgressAllowlist, ForbiddenRef, Patterns, Script};
    Some(match (kind, trigger) {
        (Command, Trigger::Command | Trigger::ToolUse | Trigger::ToolCall) | (Builtin, Trigger::Command) => {
            &[Point::Shell]
        }
        (EgressAllowlist, Trigger::ToolUse | Trigger::ToolCall) => &[Point::Gateway],
        (Command | EgressAllowlist, _) => return None,
        (_, Trigger::Commit) => &[Point::Commit, Point::Ci],
        (_, Trigger::Push) => &[Point::Push],
        (ForbiddenRef, Trigger::ToolUse) => &[],
        (ContentRegex | Patterns | Builtin, Trigger::ToolUse) => &[Point::Write, Point::TurnEnd, Point::Gateway],
        (_, Trigger::ToolUse) => &[Point::Write, Point::TurnEnd],
        (ContentRegex | Script | Builtin, Trigger::ToolCall) => &[Point::ToolCall],
        (ContentRegex | Patterns | Script | Builtin, Trigger::PromptSubmit) => &[Point::Prompt],
        (Builtin, Trigger::CommitMsg) => &[Point::CommitMsg],
        _ => return None,
    })
}

/// A gate from the manifest. The params that the engine reads itself are taken out; the rest go to the check.
struct Declared<'p> {
    policy: &'p Policy,
    spec: &'p GateSpec,
    path: Vec<String>,
    params: Map<String, Value>,
}

impl Declared<'_> {
    fn fault(&self, below: &[&str], message: &str) -> anyhow::Error {
        self.policy
            .document
            .error(&self.path.iter().map(String::as_str).chain(below.iter().copied()).collect::<Vec<_>>(), message)
    }

    fn param_fault(&self, key: Option<&str>, (path, message): checks::ParamsError) -> anyhow::Error {
        self.fault(
            &["params"].into_iter().chain(key).chain(path.iter().map(String::as_str)).collect::<Vec<_>>(),
            &message,
        )
    }

    fn take<T: DeserializeOwned>(&mut self, key: &str) -> Result<Option<T>> {
        self.params
            .shift_remove(key)
            .map(|value| yaml::typed(&value).map_err(|fault| self.param_fault(Some(key), fault)))
            .transpose()
    }

    fn points(&self) -> Result<Vec<Point>> {
        let (kind, on) = (self.spec.kind, &self.spec.on);
        let mut at = if on.is_empty() && kind == Kind::Command { vec![Point::Shell] } else { Vec::new() };
        for trigger in on.iter() {
            let unfit = || self.fault(&["on"], &format!("a `{}` gate cannot run on `{}`", word(&kind), word(trigger)));
            at.extend(points(kind, *trigger).ok_or_else(unfit)?);
        }
        at.sort_unstable();
        at.dedup();
        if at.is_empty() {
            return Err(
                self.fault(&["on"], "names no event at which this gate can run, such as `on: [commit, tool_use]`")
            );
        }
        Ok(at)
    }

    fn check(&mut self) -> Result<&'static Registered> {
        let name = if self.spec.kind == Kind::Builtin {
            self.take("check")?.unwrap_or_default()
        } else {
            word(&self.spec.kind)
        };
        checks::named(&name).ok_or_else(|| {
            let hint = text::did_you_mean(&name, checks::builtins().map(|check| check.name));
            self.fault(&["params", "check"], &format!("this chock has no builtin check `{name}`{hint}"))
        })
    }

    /// Fills in what lies outside the manifest: a script's path, and refs from the config.
    fn resolve(&mut self, config: &Config) -> Result<()> {
        if self.spec.kind == Kind::Script {
            let name: String = self.take("script")?.unwrap_or_default();
            let found = self.policy.implementation(&name).filter(|_| !name.contains('/'));
            let missing = || {
                self.fault(
                    &["params", "script"],
                    "must be the bare name of a file in this policy's implementations/ folder",
                )
            };
            self.params.insert("script".into(), found.ok_or_else(missing)?.into());
        }
        if self.spec.kind == Kind::ForbiddenRef
            && let Some(key) = self.take::<String>("config_key")?
            && let refs @ [_, ..] = &config.list_at(&key)?[..]
        {
            self.params.insert("refs".into(), refs.into());
        }
        Ok(())
    }

    /// The message with each `{param}` filled in.
    fn message(&self) -> String {
        let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let mut message =
            Some(self.spec.message.trim()).filter(|message| !message.is_empty()).unwrap_or(DEFAULT_MESSAGE).to_owned();
        for (name, value) in self.params.iter().filter(|(name, _)| self.spec.message.contains(&format!("{{{name}}}"))) {
            let filled = value
                .as_array()
                .map_or_else(|| plain(value), |items| items.iter().map(plain).collect::<Vec<_>>().join("|"));
            message = message.replace(&format!("{{{name}}}"), &text::one_line(&filled));
        }
        message
    }

    fn compile(mut self, config: &Config) -> Result<Compiled> {
        let (spec, at) = (self.spec, self.points()?);
        let action = spec.action.unwrap_or(Verdict::Block);
        if action == Verdict::Allow {
            return Err(
                self.fault(&["action"], "must be `block`, `ask` or `warn`; `chock disable` switches a policy off")
            );
        }
        self.resolve(config)?;
        let (message, paths) = (self.message(), self.policy.manifest.applies_to.paths.clone());
        let mut shown =
            json!({"kind": spec.kind, "on": spec.on, "action": action, "message": message, "params": self.params});
        for (key, globs) in [("paths", &paths), ("files", &spec.files), ("outside_repo", &spec.outside_repo)] {
            if !globs.is_empty() {
                shown[key] = json!(globs);
            }
        }
        let check = self.check()?;
        let tools: Globs = self.take("tools")?.unwrap_or_default();
        if at.contains(&Point::ToolCall) == tools.is_empty() && spec.kind != Kind::EgressAllowlist {
            return Err(
                self.fault(&["params", "tools"], "`tools` and `on: [tool_call]` go together; give both or neither")
            );
        }
        let is_outside =
            |glob: &crate::globs::Glob| glob.as_str().starts_with('~') || crate::paths::is_absolute(glob.as_str());
        if !spec.outside_repo.iter().all(|glob| is_outside(glob) && at.contains(&Point::Write)) {
            return Err(
                self.fault(&["outside_repo"], "takes globs that start with `/` or `~`, on a gate with `tool_use`")
            );
        }
        let takes_waiver = matches!(spec.kind, Kind::ContentRegex | Kind::Patterns | Kind::Builtin);
        // An empty pattern would waive every line.
        self.params.retain(|key, value| key != "allowlist_pragma" || *value != "");
        let waiver = if takes_waiver { self.take("allowlist_pragma")? } else { None };
        let rules: Option<Vec<Rule>> = if spec.kind == Kind::Builtin { self.take("rules")? } else { None };
        let gate = Gate {
            policy: self.policy.id().to_owned(),
            check: check.name.to_owned(),
            params: (check.compile)(&Value::Object(std::mem::take(&mut self.params)))
                .map_err(|fault| self.param_fault(None, fault))?,
            rules: rules.map(|rules| plan::unparsed(&rules)).transpose()?,
            files: spec.files.clone(),
            outside_repo: spec.outside_repo.clone(),
            at,
            action,
            message,
            paths,
            tools,
            waiver,
            loaded: Loaded::default(),
        };
        Ok(Compiled { gate, spec: shown })
    }
}
