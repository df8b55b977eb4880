//! Findings for people, for programs, for code scanning and for GitHub's annotations. None holds a secret's text.

use std::collections::{BTreeMap, HashSet};
use std::io::Write;
use std::path::{Component, Path};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::out;
use crate::model::{Finding, Verdict};
use crate::util::paths;
use crate::util::text::{self, pretty};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Sarif,
}

/// `facts` are further top-level keys for the JSON form.
pub fn write(
    findings: &[Finding],
    format: Format,
    file: Option<&Path>,
    facts: &Value,
) -> Result<()> {
    let rendered = match format {
        Format::Text => for_people(findings, file.is_none()),
        Format::Sarif => pretty(&sarif(findings))?,
        Format::Json => {
            let mut document = facts.clone();
            (document["verdict"], document["findings"]) =
                (json!(crate::model::verdict_of(findings)), json!(findings));
            pretty(&document)?
        }
    };
    let Some(file) = file else {
        out::line(rendered.trim_end());
        return Ok(());
    };
    // In CI a pull request decides what lies at a relative path.
    let is_plain = !file.components().any(|part| part == Component::ParentDir)
        && !file
            .ancestors()
            .take(if file.is_absolute() { 1 } else { usize::MAX })
            .any(Path::is_symlink);
    ensure!(
        is_plain,
        "{} has `..` or a symbolic link in it; give a plain path",
        file.display()
    );
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut builder = tempfile::Builder::new();
    // As any new file: a later step may upload it as another user.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut staged = builder
        .tempfile_in(std::path::absolute(file)?.with_file_name(""))
        .with_context(|| format!("cannot write {}", file.display()))?;
    staged.write_all(rendered.as_bytes())?;
    staged.persist(file)?;
    Ok(())
}

fn title(finding: &Finding) -> String {
    let commit = finding
        .commit
        .as_ref()
        .map(|id| format!("in commit {}", text::clip(id, 10).trim_end_matches('.')));
    let parts = [
        Some(text::printable(&finding.rule)),
        Some(text::printable(&finding.detail)).filter(|detail| !detail.is_empty()),
        commit,
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(": ")
}

fn for_people(findings: &[Finding], styled: bool) -> String {
    // A line that one gate hid as a secret must not be quoted by another.
    let hides = |finding: &&Finding| {
        finding
            .excerpt
            .as_ref()
            .is_some_and(|excerpt| excerpt.text.contains(crate::secrets::redact::HIDDEN))
    };
    let hidden: HashSet<_> = findings
        .iter()
        .filter(hides)
        .map(|finding| (&finding.path, finding.line))
        .collect();
    let renderer = if styled {
        Renderer::styled()
    } else {
        Renderer::plain()
    };
    let mut page = String::new();
    for finding in findings {
        let level = if finding.action == Verdict::Block {
            Level::ERROR
        } else {
            Level::WARNING
        }
        .with_name(finding.action.as_str());
        let (path, advice) = (
            finding.path.as_deref().map(text::printable),
            text::printable(&text::one_line(&finding.message)),
        );
        let group = Group::with_title(level.primary_title(title(finding)).id(&finding.policy));
        let excerpt = finding
            .excerpt
            .as_ref()
            .filter(|_| hides(&finding) || !hidden.contains(&(&finding.path, finding.line)));
        let group = match (&path, finding.line, excerpt) {
            (Some(path), Some(line), Some(excerpt)) => group.element(
                Snippet::source(&excerpt.text)
                    .line_start(line)
                    .path(path)
                    .annotation(AnnotationKind::Primary.span(excerpt.span.clone())),
            ),
            (Some(path), Some(line), None) => group.element(Origin::path(path).line(line)),
            (Some(path), None, _) => group.element(Origin::path(path)),
            (None, ..) => group,
        };
        page.extend([
            renderer.render(&[group.element(Level::HELP.message(advice))]),
            "\n\n".into(),
        ]);
    }
    // A runner reads `##[...]` anywhere in a line as a command.
    page.replace("##[", "## [")
        + &if findings.is_empty() {
            "No findings.".into()
        } else {
            format!("{}.", text::count(findings.len(), "finding"))
        }
}

/// A workflow command, escaped so that no finding's text can start another.
pub fn annotation(finding: &Finding) -> String {
    let data = |text: &str| {
        text.replace('%', "%25")
            .replace('\r', "%0D")
            .replace('\n', "%0A")
            .replace("##[", "## [")
    };
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let file = finding
        .path
        .as_ref()
        .map(|path| format!("file={},", property(&path.replace('\u{1b}', "?"))))
        .unwrap_or_default();
    let line = finding
        .line
        .filter(|_| finding.path.is_some())
        .map(|line| format!("line={line},"))
        .unwrap_or_default();
    let level = if finding.action == Verdict::Block {
        "error"
    } else {
        "warning"
    };
    let advice: Vec<String> = finding.message.lines().map(text::printable).collect();
    format!(
        "::{level} {file}{line}title=chock {}::{}",
        property(&finding.policy),
        data(&format!("{}\n{}", title(finding), advice.join("\n")))
    )
}

fn sarif(findings: &[Finding]) -> Value {
    const IN_PATHS: &percent_encoding::AsciiSet = &percent_encoding::NON_ALPHANUMERIC
        .remove(b'/')
        .remove(b'.')
        .remove(b'-')
        .remove(b'_');
    let id = |finding: &Finding| format!("{}/{}", finding.policy, finding.rule);
    let rules: BTreeMap<String, &str> = findings
        .iter()
        .map(|finding| (id(finding), finding.message.as_str()))
        .collect();
    let result = |finding: &Finding| {
        let level = match finding.action {
            Verdict::Block => "error",
            Verdict::Ask => "warning",
            Verdict::Warn | Verdict::Allow => "note",
        };
        let fingerprint = text::sha256(format!("{:?}", finding.identity()));
        let mut result = json!({"ruleId": id(finding), "level": level, "message": {"text": format!("{}. {}", title(finding), finding.message)}, "partialFingerprints": {"chock/v1": fingerprint}});
        // Code scanning drops a whole upload for one result with no place, so such a result points at its policy.
        let manifest = || {
            if finding.policy == crate::model::ITSELF {
                paths::CONFIG.to_owned()
            } else {
                format!("{}/{}/manifest.yaml", paths::POLICIES, finding.policy)
            }
        };
        let uri = percent_encoding::utf8_percent_encode(
            &finding.path.clone().unwrap_or_else(manifest),
            IN_PATHS,
        )
        .to_string();
        let line = finding.line.filter(|_| finding.path.is_some()).unwrap_or(1);
        result["locations"] = json!([{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": line}}}]);
        if finding.would_action.is_some() {
            result["properties"] = json!({"rolloutHeld": true});
        }
        result
    };
    let rules: Vec<Value> = rules
        .iter()
        .map(|(id, advice)| json!({"id": id, "shortDescription": {"text": id}, "help": {"text": advice}}))
        .collect();
    let invocation =
        json!({"executionSuccessful": !findings.iter().any(|finding| finding.is_fault)});
    let driver = json!({"name": "chock", "version": env!("CARGO_PKG_VERSION"), "rules": rules});
    json!({"version": "2.1.0", "runs": [{"tool": {"driver": driver}, "invocations": [invocation], "results": findings.iter().map(result).collect::<Vec<_>>()}]})
}
