//! One function for each fuzz target. None may panic or hang, whatever it is given.

use std::path::Path;

use super::decide;
use crate::agents::payload::Payload;
use crate::agents::transcript::Transcript;
use crate::agents::{AGENTS, effect, reply};
use crate::check::Event;
use crate::compile::gates;
use crate::enforce::Subject;
use crate::model::{Change, File, Finding, Moment, Point, ToolCall, Verdict};
use crate::policy::config::Config;
use crate::policy::{MANIFEST, Pack, Policy};
use crate::state::undo::Save;

const ROOT: &str = "/nonexistent/repo";

/// The engine turns a check's panic into a refusal, so the fuzzer's own panic hook is what reports it.
pub fn shell(bytes: &[u8]) {
    super::judge_line(&String::from_utf8_lossy(bytes), ROOT.as_ref());
}

/// Loads and compiles any bytes as a manifest.
pub fn manifest(bytes: &[u8]) {
    if let Ok(policy) = Policy::new(
        "fuzzed".into(),
        Pack([(MANIFEST.to_owned(), bytes.to_vec())].into()),
    ) {
        let _ = gates::of(&policy, &Config::default());
    }
}

/// Parses and applies any text as a patch.
pub fn patch(bytes: &[u8]) {
    if let Ok(effects) = effect::of(&ToolCall {
        tool: "apply_patch".into(),
        input: String::from_utf8_lossy(bytes).into(),
    }) {
        let root = Path::new(ROOT);
        let _ = effect::changes(&effects, root, root, false);
    }
}

/// Reads any bytes as a hook's payload, and answers them as one of the agents.
pub fn payload(bytes: &[u8]) {
    let Ok(payload) = Payload::parse(bytes) else {
        return;
    };
    let _ = (
        payload.directory(),
        payload.session(),
        payload.call_failed(),
        payload.call().and_then(|call| effect::of(&call)),
    );
    let sender = payload.sender(&AGENTS[bytes.len() % AGENTS.len()]);
    if let Ok(Some(moment)) = payload.moment(sender, Moment::PreTool) {
        reply::render(sender, moment, &payload, Verdict::Ask, "a reason");
    }
}

pub fn transcript(bytes: &[u8]) {
    let mut transcript = Transcript::default();
    bytes
        .split(|byte| *byte == b'\n')
        .for_each(|line| transcript.take(line));
    transcript
        .calls
        .iter()
        .for_each(|recorded| drop(effect::of(&recorded.call)));
}

/// Judges and redacts any text, or any JSON, as a tool's result.
pub fn result(bytes: &[u8]) {
    let result =
        &serde_json::from_slice(bytes).unwrap_or_else(|_| String::from_utf8_lossy(bytes).into());
    let call = &ToolCall::shell("Bash", "make");
    decide(Subject::Result { call, result }, ROOT.as_ref());
}

/// Reads any bytes as a config, and holds its exceptions against a finding.
pub fn exceptions(bytes: &[u8]) {
    let config = Config::parse(bytes).unwrap_or_default();
    for exception in config.exceptions() {
        let mut finding = Finding {
            policy: exception.policy.clone(),
            path: Some("src/a.py".into()),
            ..Finding::default()
        };
        finding
            .cause
            .commands
            .push("kubectl delete -f k8s/dev/app.yaml".into());
        let _ = (
            exception.covers(&finding, ROOT),
            exception.target(),
            exception.digest(),
        );
    }
}

/// Reads any bytes as a save of the undo store, and lists it.
pub fn save(bytes: &[u8]) {
    if let Ok(save) = serde_json::from_slice::<Save>(bytes) {
        let _ = (
            save.names(),
            humantime::format_rfc3339_seconds(save.time()).to_string(),
        );
    }
}

/// Judges any bytes as a new file in one of the analysers' languages. The first byte picks it.
pub fn analysers(bytes: &[u8]) {
    const NAMES: [&str; 8] = [
        "A.java",
        "a.py",
        "a.ts",
        "a.tsx",
        "a.html",
        "a.vue",
        "pom.xml",
        "application.yml",
    ];
    if let Some((pick, text)) = bytes.split_first() {
        let name = NAMES[usize::from(*pick) % NAMES.len()];
        let versions =
            [&text[..text.len() / 2], text].map(|text| Some(File::new(name, text.to_vec())));
        let [old, new] = versions;
        decide(
            Subject::Event(Point::Write, Event::Files(&[Change::new(old, new)])),
            ROOT.as_ref(),
        );
    }
}
