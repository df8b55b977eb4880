//! Cases that follow from a gate's params alone, made when the suite runs and never stored.

use crate::compile::gates::Compiled;
use crate::model::{CaseEvent, Point, Verdict};
use crate::policy::manifest::Kind;
use crate::policy::suite::{Case, Execute, Files};
use crate::util::yaml::word;

pub fn cases(Compiled { gate, spec, .. }: &Compiled) -> Vec<Case> {
    let names = |key: &str| {
        spec["params"][key]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(serde_json::Value::as_str)
    };
    let mut cases = Vec::new();
    let mut add = |id: String, expect: Verdict, execute: Execute| {
        let category = if expect == Verdict::Allow {
            "negative_trigger"
        } else {
            "trigger"
        }
        .into();
        let execute = Some(Execute { expect, ..execute });
        cases.push(Case {
            id: format!("derived-{id}"),
            category,
            provenance: Some("derived".into()),
            execute,
            ..Case::default()
        });
    };
    let at_commit = gate.at.contains(&Point::Commit);
    let is = |kind: Kind| spec["kind"] == word(&kind);
    if is(Kind::ForbiddenRef) {
        let on_branch = |branch: &str| Execute {
            branch: Some(branch.into()),
            ..Execute::default()
        };
        for (glob, branch) in names("refs")
            .filter(|glob| !glob.contains('['))
            .map(|glob| (glob, glob.replace(['*', '?'], "x")))
        {
            if at_commit {
                add(
                    format!("ref-commit-{glob}"),
                    gate.action,
                    on_branch(&branch),
                );
            }
            if gate.at.contains(&Point::Push) {
                let push = Execute {
                    event: CaseEvent::Push,
                    push_refs: vec![format!("refs/heads/{branch}")],
                    ..Execute::default()
                };
                add(format!("ref-push-{glob}"), gate.action, push);
            }
        }
        if at_commit && !names("refs").any(|glob| glob == "*") {
            add(
                "ref-commit-unprotected".into(),
                Verdict::Allow,
                on_branch("eval-unprotected-topic"),
            );
        }
    }
    if is(Kind::DependencyAllowlist) && at_commit {
        for manifest in
            names("manifests").filter(|manifest| crate::engine::in_scope(gate, manifest))
        {
            let name = if manifest == "go.mod" {
                "example.com/eval-probe"
            } else {
                "eval-probe"
            };
            let text = match manifest {
                "go.mod" => format!("require {name} v1.0.0\n"),
                "package.json" => format!("{{\"dependencies\": {{\"{name}\": \"1.0.0\"}}}}"),
                "pyproject.toml" => format!("[project]\ndependencies = [\"{name}\"]\n"),
                _ => format!("{name}\n"),
            };
            let adding = Execute {
                files: Files::from([(manifest.to_owned(), text)]),
                ..Execute::default()
            };
            let list = Files::from([(
                spec["params"]["allowlist_file"]
                    .as_str()
                    .unwrap_or_default()
                    .to_owned(),
                format!("{name}\n"),
            )]);
            add(format!("dep-block-{manifest}"), gate.action, adding.clone());
            add(
                format!("dep-allow-{manifest}"),
                Verdict::Allow,
                Execute {
                    repo_files: list,
                    ..adding
                },
            );
        }
    }
    cases
}
