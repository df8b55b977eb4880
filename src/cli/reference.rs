//! Reference text that is generated from the code and the catalog: JSON Schemas, and the docs pages that a test keeps current.

use std::fmt::Write;

use anyhow::Result;
use clap::{CommandFactory, ValueEnum};
use schemars::schema_for;
use serde_json::{Value, json};

use super::Cli;
use crate::agents::AGENTS;
use crate::agents::entry::TIMEOUT_SECONDS;
use crate::checks::kinds;
use crate::compile::{coverage, gates};
use crate::model::{Moment, Point, Verdict};
use crate::plan::Plan;
use crate::policy::config::{Config, Settings};
use crate::policy::manifest::Manifest;
use crate::policy::suite::{self, Case, SuiteFile};
use crate::policy::{Policy, catalog};
use crate::secrets::redact;
use crate::util::text;

const NOTICE: &str =
    "<!-- Generated. Run `UPDATE_DOCS=1 cargo test generated_pages` after changing its source. -->";
const PLACES: [(Point, &str); 10] = [
    (Point::Shell, "shell commands"),
    (Point::ToolCall, "tool calls"),
    (Point::Prompt, "prompts"),
    (Point::Write, "agent writes"),
    (Point::TurnEnd, "turn end"),
    (Point::Commit, "commit"),
    (Point::CommitMsg, "commit messages"),
    (Point::Push, "push"),
    (Point::Ci, "CI"),
    (Point::Gateway, "the gateway"),
];

#[derive(Debug, Clone, Copy, ValueEnum)]
pub enum SchemaOf {
    Manifest,
    Config,
    Suite,
}

pub fn schema(file: SchemaOf) -> Value {
    let mut generator = schemars::SchemaGenerator::default();
    let params = [
        (
            "command",
            generator.subschema_for::<kinds::command::CommandRules>(),
        ),
        ("paths", generator.subschema_for::<kinds::paths::Paths>()),
        (
            "patterns",
            generator.subschema_for::<kinds::patterns::Patterns>(),
        ),
        (
            "content_regex",
            generator.subschema_for::<kinds::content_regex::ContentRegex>(),
        ),
        (
            "forbidden_ref",
            generator.subschema_for::<kinds::forbidden_ref::ForbiddenRef>(),
        ),
        (
            "dependency_allowlist",
            generator.subschema_for::<kinds::dependency_allowlist::DependencyAllowlist>(),
        ),
        (
            "test_integrity",
            generator.subschema_for::<kinds::test_integrity::TestIntegrity>(),
        ),
        (
            "egress_allowlist",
            generator.subschema_for::<kinds::egress_allowlist::EgressAllowlist>(),
        ),
    ];
    match file {
        SchemaOf::Config => schema_for!(Settings).to_value(),
        SchemaOf::Suite => schema_for!(SuiteFile).to_value(),
        SchemaOf::Manifest => {
            let mut schema = generator.into_root_schema_for::<Manifest>().to_value();
            let by_kind = params.map(|(kind, params)| json!({"if": {"properties": {"kind": {"const": kind}}}, "then": {"properties": {"params": params}}}));
            schema["$defs"]["GateSpec"]["allOf"] = json!(by_kind);
            // The engine reads these params itself, so the kinds' own types lack them.
            let shared = [
                ("Patterns", "allowlist_pragma"),
                ("ContentRegex", "allowlist_pragma"),
                ("ContentRegex", "tools"),
                ("ForbiddenRef", "config_key"),
            ];
            for (kind, key) in shared {
                schema["$defs"][kind]["properties"][key] =
                    json!({"type": if key == "tools" { "array" } else { "string" }});
            }
            schema
        }
    }
}

fn plan_of(policy: &Policy) -> Result<Plan> {
    Ok(Plan {
        gates: gates::of(policy, &Config::default())?
            .into_iter()
            .map(|compiled| compiled.gate)
            .collect(),
        ..Plan::default()
    })
}

/// The strictest thing that a policy does anywhere.
pub fn label(policy: &Policy) -> Result<&'static str> {
    Ok(coverage::label(coverage::strictest(
        &plan_of(policy)?,
        policy.id(),
        &PLACES.map(|(point, _)| point),
    )))
}

fn example(case: &Case) -> Option<String> {
    let execute = case.execute.as_ref()?;
    let file = execute
        .writes
        .as_ref()
        .unwrap_or(&execute.files)
        .iter()
        .next()
        .filter(|_| execute.branch.is_none());
    let shown = |text: &str| {
        text.lines()
            .take(8)
            .map(|line| {
                format!(
                    "    {}\n",
                    text::printable(&text::clip(
                        &redact::redact(&line.replace('\t', "    ")),
                        110
                    ))
                )
                .replace("     \n", "\n")
            })
            .collect::<String>()
    };
    Some(match (&execute.command, file) {
        (Some(command), _) => format!("\n\n{}", shown(command)),
        (_, Some((path, content))) if !content.trim().is_empty() => {
            format!(" in `{}`\n\n{}", text::printable(path), shown(content))
        }
        _ => format!(
            " {}\n",
            case.prompt
                .as_str()
                .map_or_else(|| case.id.replace('-', " "), text::one_line)
        ),
    })
}

/// One policy's entry in the reference, which is also what `chock list ID` prints.
pub fn policy_section(policy: &Policy) -> Result<String> {
    let (plan, (summary, misses), cases) = (
        plan_of(policy)?,
        policy.manifest.summary_and_misses(),
        suite::cases_of(policy)?.unwrap_or_default(),
    );
    let places: Vec<&str> = PLACES
        .iter()
        .filter(|(point, _)| plan.has(*point))
        .map(|(_, place)| *place)
        .collect();
    let places = if places.is_empty() {
        "rule text only".to_owned()
    } else {
        format!("at {}", places.join(", "))
    };
    let mut section = format!(
        "## {}\n\n{}. Label: {}; {places}.\n\n{summary}\n",
        policy.id(),
        policy.manifest.name(),
        label(policy)?
    );
    if let Some(rule) = policy
        .manifest
        .rule
        .as_ref()
        .filter(|_| plan.gates.is_empty())
    {
        write!(section, "\n> {}\n", text::one_line(&rule.text))?;
    }
    let expecting = |verdict: Verdict| {
        cases.iter().find(|case| {
            case.execute
                .as_ref()
                .is_some_and(|execute| execute.expect == verdict)
        })
    };
    let stopped = [
        (Verdict::Block, "Refused"),
        (Verdict::Ask, "Asked"),
        (Verdict::Warn, "Warned"),
    ]
    .into_iter()
    .find_map(|(verdict, word)| Some((word, expecting(verdict)?)));
    for (word, case) in stopped
        .into_iter()
        .chain(expecting(Verdict::Allow).map(|case| ("Allowed", case)))
    {
        write!(section, "\n{word}:{}", example(case).unwrap_or_default())?;
    }
    Ok(section
        + &misses
            .map(|misses| format!("\nMisses: {misses}\n"))
            .unwrap_or_default())
}

pub fn policies_page() -> Result<String> {
    let mut page = format!(
        "{NOTICE}\n\n# Policy reference\n\n`chock add ID` installs a policy and `chock add --preset NAME` a preset. The label is the strictest thing that a\npolicy does; many have rules that only ask or warn. The examples come from the eval suites, which are model-written.\n\n"
    );
    page.push_str("[The analysers](analysers.md) describes java-security, agentic-code-security and no-a11y-regression.\n\n| Preset | Policies |\n|---|---|\n");
    for preset in catalog::presets()? {
        writeln!(
            page,
            "| `{}` | {} |",
            preset.id,
            preset
                .members
                .iter()
                .map(|id| format!("[{id}](#{id})"))
                .collect::<Vec<_>>()
                .join(", ")
        )?;
    }
    catalog::policies()?.iter().try_fold(page, |page, policy| {
        Ok(format!("{page}\n{}", policy_section(policy)?))
    })
}

/// `catalog/registry.yaml`, by which the catalog folder also serves as a `--from` source.
pub fn catalog_registry() -> Result<String> {
    let entry = |policy: &Policy| {
        let manifest = &policy.manifest;
        Ok(
            json!({"id": policy.id(), "path": policy.dir, "version": manifest.version(), "artifact": manifest.artifact(), "enforcement": manifest.enforcement(), "mandatory": manifest.mandatory, "label": label(policy)?}),
        )
    };
    let policies = catalog::policies()?
        .iter()
        .map(entry)
        .collect::<Result<Vec<_>>>()?;
    Ok(format!(
        "# Generated from the manifests by `UPDATE_DOCS=1 cargo test generated_pages`.\n{}",
        serde_yaml::to_string(&json!({"catalog": "chock", "policies": policies}))?
    ))
}

pub fn agents_page() -> Result<String> {
    let mut page = format!(
        "{NOTICE}\n\n# Agent reference\n\n[Agents](agents.md) explains these columns.\n\n| Agent | Hook file | Events | Asks | If the hook crashes | Timeout | Evidence |\n|---|---|---|---|---|---|---|\n"
    );
    for agent in AGENTS {
        let name = format!("`{}` {}", agent.id, agent.title);
        let Some(hooks) = agent.hooks else {
            writeln!(
                page,
                "| {name} | none: rule text, git hooks and CI | | | | | not run in the client |"
            )?;
            continue;
        };
        let events = hooks
            .events
            .iter()
            .map(|(event, _)| *event)
            .collect::<Vec<_>>()
            .join(", ")
            + if hooks.has(Moment::Stop) {
                ""
            } else {
                "; no turn end"
            };
        let failure = hooks.fail_closed.map_or_else(
            || {
                if hooks.fails_closed() {
                    "refuses"
                } else {
                    "fails open"
                }
                .to_owned()
            },
            |(key, _)| format!("refuses (`{key}`)"),
        );
        let has_timeout =
            !hooks.timeout.0.is_empty() || matches!(hooks.shape, crate::agents::Shape::Plugin(_));
        let timeout = if has_timeout {
            format!("{TIMEOUT_SECONDS} s")
        } else {
            "the client's own".into()
        };
        let evidence = hooks.run_in.map_or_else(
            || "not run in the client".into(),
            |version| format!("run in the client, {version}"),
        );
        writeln!(
            page,
            "| {name} | `{}` | {events} | {} | {failure} | {timeout} | {evidence} |",
            hooks.file,
            if hooks.asks { "yes" } else { "refuses instead" }
        )?;
    }
    page.push_str(&sight_section()?);
    page.push_str("\n## Before the hooks run\n\n");
    for (agent, step) in AGENTS
        .iter()
        .filter_map(|agent| Some((agent, agent.hooks?.trust?)))
    {
        writeln!(page, "- {}: {step}.", agent.title)?;
    }
    Ok(page)
}

fn sight_section() -> Result<String> {
    let mut section = String::from(
        "\n## Reads, prompts and results\n\n| Agent | Reads | Prompts | A result with a secret | How this is known | Gaps |\n|---|---|---|---|---|---|\n",
    );
    for (agent, hooks) in AGENTS
        .iter()
        .filter_map(|agent| Some((agent, agent.hooks?)))
    {
        let (covers, sight) = (hooks.covers().join(" | "), hooks.sight);
        let (basis, gaps) = (sight.basis.words(), sight.gaps.join(" "));
        writeln!(section, "| `{}` | {covers} | {basis} | {gaps} |", agent.id)?;
    }
    Ok(section)
}

pub fn cli_page() -> Result<String> {
    let mut page = format!(
        "{NOTICE}\n\n# Command line\n\nExit codes: 0 is success, warnings included; 1 is a finding or a failed operation; 2 is bad usage, a refusal, or\n\"could not decide\". Every command finds the repository's root from any folder inside it.\n"
    );
    let mut top = Cli::command().term_width(110).disable_help_subcommand(true);
    top.build();
    let mut pending: Vec<clap::Command> = top.get_subcommands().cloned().collect();
    pending.reverse();
    while let Some(mut command) = pending.pop().map(|command| command.term_width(110)) {
        if !command.is_hide_set() {
            let help: String = command
                .render_help()
                .to_string()
                .lines()
                .flat_map(|line| [line.trim_end(), "\n"])
                .collect();
            write!(
                page,
                "\n## {}\n\n```text\n{help}```\n",
                command.get_bin_name().unwrap_or_default()
            )?;
            pending.extend(
                command
                    .get_subcommands()
                    .cloned()
                    .collect::<Vec<_>>()
                    .into_iter()
                    .rev(),
            );
        }
    }
    Ok(page)
}
