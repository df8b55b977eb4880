//! Builds one plugin's files, for one policy or for a bundle of them. The same input gives the same bytes.

use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::formats::Format;
use crate::agents::entry::{self, Line};
use crate::agents::{self, Agent, Hooks};
use crate::compile::{coverage, gates, index, launcher};
use crate::model::{Moment, Point, Verdict};
use crate::plan::{Part, Plan, Trait};
use crate::policy::config::Config;
use crate::policy::{Pack, Policy};
use crate::util::{paths, text};

pub const LAUNCHER: &str = "scripts/launch.sh";
/// Where a plugin's gates run. Git hooks, CI and the session log need a repository that is set up.
const POINTS: [(Point, &str); 7] = [
    (Point::Shell, "shell commands"),
    (Point::Write, "file writes"),
    (Point::Read, "reads"),
    (Point::Send, "other calls"),
    (Point::Prompt, "prompts"),
    (Point::Result, "results"),
    (Point::TurnEnd, "turn end"),
];
/// Clients whose entries can say why they fail. Another may hand the line to cmd or fish.
const POSIX_CLIENTS: [&str; 2] = ["claude", "copilot"];
const NO_LAUNCHER: &str =
    "chock: this plugin cannot find its files. Install it again; VS Code needs the claude format.";
const SCHEMA: &str = "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json";
const EXTENSION: &str = "io.github.open-coder-ai";
const ICON: &str = "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 24 24\"><path d=\"M2 20h20V5z\" fill=\"#d97706\"/></svg>\n";

/// What a plugin says of itself.
pub struct Identity {
    pub name: String,
    pub title: String,
    pub version: String,
    pub description: String,
    /// Further manifest fields, left out when unknown.
    pub details: Value,
}

impl Identity {
    pub fn of(policy: &Policy) -> Self {
        let (manifest, provenance) = (
            &policy.manifest,
            policy.manifest.provenance.clone().unwrap_or_default(),
        );
        let claims = manifest
            .compliance
            .get("owasp_asi")
            .into_iter()
            .flat_map(|claims| claims.iter())
            .map(|claim| json!(claim.control().to_lowercase()));
        let mut keywords = vec![
            json!("chock"),
            json!("policy-as-code"),
            json!(manifest.artifact()),
            json!(manifest.enforcement()),
        ];
        for claim in claims {
            keywords.extend(Some(claim).filter(|claim| !keywords.contains(claim)));
        }
        let author = provenance.author.map(|name| json!({"name": name}));
        Self {
            name: policy.id().to_owned(),
            title: manifest.name().to_owned(),
            version: manifest.version().to_owned(),
            description: manifest.description(),
            details: json!({"author": author, "repository": provenance.source_repo, "license": provenance.license, "keywords": keywords}),
        }
    }
}

/// The policies' gates that a plugin can carry, with their scripts' files put into `pack`.
pub fn plan_of(policies: &[&Policy], pack: &mut Pack) -> Result<Plan> {
    let mut plan = Plan::default();
    for policy in policies {
        // One policy's scripts lie in `scripts/` itself; a bundle's members each get a folder.
        let folder = if policies.len() == 1 {
            String::new()
        } else {
            format!("{}/", policy.id())
        };
        for gates::Compiled { mut gate, spec, .. } in gates::of(policy, &Config::default())? {
            gate.at
                .retain(|point| POINTS.iter().any(|(carried, _)| carried == point));
            if gate.at.is_empty() {
                continue;
            }
            if gate.is(Trait::RunsScript) {
                let script = text::base_name(spec["params"]["script"].as_str().unwrap_or_default());
                gate.params =
                    crate::plan::unparsed(&json!({"script": format!("{folder}{script}")}))?;
                let files = policy.pack.0.iter().filter_map(|(name, bytes)| {
                    Some((name.strip_prefix("implementations/")?, bytes))
                });
                pack.0.extend(
                    files.map(|(name, bytes)| (format!("scripts/{folder}{name}"), bytes.clone())),
                );
            }
            plan.gates.push(gate);
        }
    }
    Ok(plan)
}

/// Adds the plan and the launcher, and gives the hook entries that reach them at `root`. With `fails_closed`, a call is
/// refused when the launcher or the binary is missing or crashes.
pub fn add_runtime(
    pack: &mut Pack,
    plan: &Plan,
    agent: &Agent,
    hooks: &Hooks,
    root: &str,
    fails_closed: bool,
) -> Result<Value> {
    let files = Part::ALL
        .iter()
        .map(|part| Ok((format!("scripts/{}", part.file_name()), plan.render(*part)?)))
        .collect::<Result<Vec<_>>>()?;
    for (name, text) in files.into_iter().chain([(
        LAUNCHER.to_owned(),
        launcher::for_package(agent, fails_closed),
    )]) {
        ensure!(
            pack.get(&name).is_none(),
            "a policy's own {name} would collide with the plugin's; rename it"
        );
        pack.insert(name, text);
    }
    // A prompt may be a person's `chock allow`, whatever the plan holds.
    let is_needed = |moment: Moment| match moment {
        Moment::PreTool | Moment::SessionStart | Moment::Prompt => true,
        Moment::Stop => plan.has(Point::TurnEnd),
        Moment::PostTool => plan.has(Point::Result),
    };
    // PowerShell has the plugin's folder only among its environment's variables.
    let folder = match root.strip_prefix('$') {
        Some(name) => format!("(gi env:{}).Value", name.trim_matches(['{', '}'])),
        None => format!("'{}'", root.replace('\'', "''")),
    };
    let line = |moment: Moment| {
        let run = format!(
            "sh \"{root}/{LAUNCHER}\" {} {} --package \"{root}\"",
            agent.id,
            moment.as_str()
        );
        // Without its script `sh` exits 127 or 2, and after a crash anything, while only 2 refuses.
        let (code, otherwise) = if fails_closed && moment == Moment::PreTool {
            (2, " || exit 2")
        } else {
            (1, "")
        };
        let check = if POSIX_CLIENTS.contains(&agent.id) {
            format!(
                "[ -r \"{root}/{LAUNCHER}\" ] || {{ echo '{NO_LAUNCHER}' >&2; exit {code}; }}; "
            )
        } else {
            String::new()
        };
        let arguments = format!(
            "({folder} + '/{LAUNCHER}') {} {} --package {folder}",
            agent.id,
            moment.as_str()
        );
        Line {
            posix: format!("{check}{run}{otherwise}"),
            powershell: Some(entry::through_git_in_powershell("sh", &arguments, code)),
        }
    };
    Ok(entry::document_of(hooks, is_needed, line))
}

/// What a policy does in this client's plugin, and where.
pub fn label(plan: &Plan, id: &str, hooks: Option<&Hooks>) -> (Verdict, String) {
    let verdicts: Vec<(Verdict, &str)> = hooks
        .iter()
        .flat_map(|hooks| {
            POINTS.map(|(point, place)| (coverage::in_client(plan, id, point, hooks), place))
        })
        .collect();
    let at = |verdict: Verdict| {
        verdicts
            .iter()
            .filter(|(found, _)| *found == verdict)
            .map(|(_, place)| *place)
            .collect::<Vec<_>>()
            .join(", ")
    };
    let parts = [Verdict::Block, Verdict::Ask, Verdict::Warn]
        .map(|verdict| (coverage::label(verdict), at(verdict)));
    let said: Vec<String> = parts
        .iter()
        .filter(|(_, places)| !places.is_empty())
        .map(|(label, places)| format!("{label} at {places}"))
        .collect();
    let strictest = verdicts
        .iter()
        .map(|(verdict, _)| *verdict)
        .max()
        .unwrap_or_default();
    (
        strictest,
        if said.is_empty() {
            "advisory: text only, nothing is enforced".into()
        } else {
            said.join("; ")
        },
    )
}

/// A bundle's members under the most that each does.
fn by_verdict(plan: &Plan, policies: &[&Policy], hooks: &Hooks) -> String {
    let group = |verdict: Verdict| {
        let ids = policies.iter().map(|policy| policy.id());
        let ids: Vec<&str> = ids
            .filter(|id| label(plan, id, Some(hooks)).0 == verdict)
            .collect();
        let does = if verdict == Verdict::Allow {
            "only advises"
        } else {
            coverage::label(verdict)
        };
        (!ids.is_empty()).then(|| format!("{does} with {}", ids.join(", ")))
    };
    [Verdict::Block, Verdict::Ask, Verdict::Warn, Verdict::Allow]
        .into_iter()
        .filter_map(group)
        .collect::<Vec<_>>()
        .join("; ")
}

/// How the client's hooks fail, and what it needs first.
pub fn caveats(hooks: &Hooks) -> String {
    let failure = if hooks.fail_closed.is_some() {
        "A hook that fails is set to refuse the call."
    } else {
        "The client fails open: a hook that crashes or times out lets the call run."
    };
    let trust = hooks
        .trust
        .filter(|_| hooks.is(agents::Quirk::PluginsNeedTrust))
        .map(|step| format!(" First {step}."))
        .unwrap_or_default();
    format!("It needs the chock binary, and refuses calls without it. {failure}{trust}")
}

pub fn hooks_of(format: &Format) -> Option<(&'static Agent, Hooks)> {
    let agent = agents::named(format.agent?).ok()?;
    agent.hooks.map(|hooks| {
        (
            agent,
            Hooks {
                shape: format.shape.unwrap_or(hooks.shape),
                ..hooks
            },
        )
    })
}

/// `location` is where the package will lie, for formats that can only name it by an absolute path.
pub fn build(
    format: &Format,
    identity: &Identity,
    policies: &[&Policy],
    location: &Path,
) -> Result<(Pack, Plan)> {
    let (mut pack, client) = (Pack::default(), hooks_of(format));
    let plan = if client.is_some() {
        plan_of(policies, &mut pack)?
    } else {
        Plan::default()
    };
    let hooked = client.as_ref().filter(|_| !plan.gates.is_empty());
    let (mut entries, mut statement) = (
        Value::Null,
        client.map(|_| " [Advisory in this client: text only, nothing is enforced.]".to_owned()),
    );
    if let Some((agent, hooks)) = hooked {
        let absolute = paths::slashed(location);
        ensure!(
            format.root.is_some() || !absolute.contains(['"', '\'', '$', '`', '\\', '\n', '\t']),
            "this format names its folder in a command, so the path may hold no quotes, `$` or backslashes"
        );
        entries = add_runtime(
            &mut pack,
            &plan,
            agent,
            hooks,
            format.root.unwrap_or(&absolute),
            true,
        )?;
        let what = if let [only] = policies {
            label(&plan, only.id(), Some(hooks)).1
        } else {
            by_verdict(&plan, policies, hooks)
        };
        let (title, limit) = if format.name == "copilot" {
            (
                "the GitHub Copilot CLI",
                " In VS Code it refuses every call; use the claude format there.",
            )
        } else {
            (agent.title, "")
        };
        statement = Some(format!(
            " [In {title} it {what}. {}{limit}]",
            caveats(hooks)
        ));
        pack.0.extend(
            format
                .hooks_file
                .map(|file| text::pretty(&entries).map(|json| (file.to_owned(), json.into_bytes())))
                .transpose()?,
        );
    }
    for policy in policies {
        let hooks = hooked.map(|(_, hooks)| hooks);
        pack.insert(
            format!("skills/{}/SKILL.md", policy.id()),
            skill(policy, &plan, hooks, format)?,
        );
    }
    if let Some(file) = format.manifest {
        let description = format!("{}{}", identity.description, statement.unwrap_or_default());
        pack.insert(
            file,
            text::pretty(&manifest(format, identity, &description, &entries))?,
        );
    }
    if format.name == "codex" {
        pack.insert("assets/icon.svg", ICON);
    }
    if identity.details["license"] == "Apache-2.0" {
        pack.insert("LICENSE", include_str!("../../LICENSE"));
    }
    Ok((pack, plan))
}

fn skill(policy: &Policy, plan: &Plan, hooks: Option<&Hooks>, format: &Format) -> Result<String> {
    let (manifest, (verdict, label)) = (&policy.manifest, label(plan, policy.id(), hooks));
    let mut metadata =
        json!({"chock.artifact": manifest.artifact(), "chock.enforcement": manifest.enforcement()});
    if verdict > Verdict::Allow {
        metadata["chock.hooks"] = json!(format.hooks_file.or(format.manifest));
    }
    let front_matter = serde_yaml::to_string(
        &json!({"name": policy.id(), "description": manifest.description(), "metadata": metadata}),
    )?;
    let rule = index::rule_lines(
        policy,
        plan.gates.iter().find(|gate| gate.policy == policy.id()),
    )
    .join("\n");
    let (title, description) = (
        index::inert(manifest.name()),
        index::inert(&manifest.description()),
    );
    Ok(format!(
        "---\n{front_matter}---\n\n# {title}\n\n{description}\n\n{rule}\n\nIn this client: {label}. Git hooks and CI need `chock init` in the repository.\n"
    ))
}

fn manifest(format: &Format, identity: &Identity, description: &str, entries: &Value) -> Value {
    let Identity {
        name,
        title,
        version,
        details,
        ..
    } = identity;
    let hooks = format.hooks_file.filter(|_| !entries.is_null());
    let (artifact, enforcement) = (&details["keywords"][2], &details["keywords"][3]);
    let first_sentence = identity
        .description
        .split_inclusive(". ")
        .next()
        .unwrap_or_default()
        .trim();
    let common = json!({"name": name, "version": version, "description": description});
    let dotted_hooks = hooks.map(|file| format!("./{file}"));
    let extension = without_nulls([json!({
        "manifest": format.agent.is_none().then_some(crate::policy::MANIFEST),
        "artifact": artifact,
        "enforcement": enforcement,
        "hooks": hooks,
        "coverage_without_chock": hooks.is_none().then_some("advisory"),
    })]);
    let parts = match format.name {
        "agent-plugins" | "copilot" => {
            vec![
                json!({"$schema": SCHEMA}),
                common,
                details.clone(),
                json!({"extensions": {EXTENSION: extension}}),
            ]
        }
        "codex" => {
            let interface = json!({"displayName": title, "shortDescription": first_sentence, "composerIcon": "./assets/icon.svg"});
            vec![
                common,
                details.clone(),
                json!({"interface": interface, "skills": "./skills", "hooks": dotted_hooks}),
            ]
        }
        "cursor" => vec![
            common,
            details.clone(),
            json!({"displayName": title, "category": "developer-tools", "skills": "./skills/", "hooks": dotted_hooks}),
        ],
        "devin" => vec![common, json!({"skills": "skills"})],
        "antigravity" => vec![json!({"name": name, "description": description})],
        "kimi" => vec![
            common,
            json!({"skills": "./skills/", "hooks": entries["hooks"]}),
        ],
        _ => vec![common, details.clone()],
    };
    without_nulls(parts)
}

/// The objects' fields as one object.
fn without_nulls(parts: impl IntoIterator<Item = Value>) -> Value {
    parts
        .into_iter()
        .flat_map(crate::state::log::record)
        .filter(|(_, value)| !value.is_null())
        .collect()
}
