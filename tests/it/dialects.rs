//! Each client's own words: a literal payload and the literal reply, for every agent at every moment that it is wired to.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::Value;

use crate::sandbox::{KEY, Sandbox, leak};

/// `dialects.yaml` says what the fields hold.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Exchange {
    agents: String,
    at: String,
    sends: String,
    gets: String,
    #[serde(default)]
    exit: i32,
}

/// Whether `reply` is `expected`, in which `…` stands for any text.
fn fits(reply: &Value, expected: &Value) -> bool {
    match (reply, expected) {
        (Value::String(text), Value::String(pattern)) => {
            let parts: Vec<String> = pattern.split('…').map(regex::escape).collect();
            let pattern = regex::Regex::new(&format!("(?s)^{}$", parts.join(".*")));
            pattern.unwrap().is_match(text)
        }
        (Value::Array(items), Value::Array(wanted)) => {
            items.len() == wanted.len() && items.iter().zip(wanted).all(|(a, b)| fits(a, b))
        }
        (Value::Object(fields), Value::Object(wanted)) => {
            fields.len() == wanted.len() && wanted.iter().all(|(key, it)| fits(&reply[key], it))
        }
        _ => reply == expected,
    }
}

#[test]
fn every_agent_is_answered_in_its_own_words_at_every_moment() {
    let repo = Sandbox::with(
        "block-no-verify scan-secrets scan-secrets-prompt block-secret-store-reads redact-secrets",
    );
    repo.policy(
        "careful",
        "hook: {gate: {kind: command, message: Ask first., params: {rules: [{id: deploy, program: deploy, action: ask}]}}}",
    )
    .ok();
    repo.write(".env", format!("TOKEN={KEY}\n"));
    repo.commit_unchecked();
    let exchanges: Vec<Exchange> = serde_yaml::from_str(include_str!("dialects.yaml")).unwrap();
    let (mut covered, mut wrong) = (BTreeSet::new(), Vec::new());
    for (index, exchange) in exchanges.iter().enumerate() {
        for agent in exchange.agents.split(' ') {
            let (moment, state) = exchange.at.split_once(' ').unwrap_or((&exchange.at, ""));
            repo.write(
                "app.py",
                if state == "with a leak" {
                    leak()
                } else {
                    String::new()
                },
            );
            let payload = exchange
                .sends
                .replace("$KEY", KEY)
                .replace("$SESSION", &format!("{agent}-{index}"))
                .replace("$ROOT", repo.repo.to_str().unwrap());
            let run = repo.feed(&format!("chock hook {agent} {moment}"), payload);
            let as_json = |text: &str| serde_json::from_str(text).unwrap_or(Value::from(text));
            let shown = if exchange.exit == 0 {
                &run.stdout
            } else {
                &run.said
            };
            if run.code != exchange.exit
                || run.said.contains(KEY)
                || !fits(&as_json(shown), &as_json(&exchange.gets))
            {
                wrong.push(format!(
                    "{agent}: {}\n  exit {}: {shown}",
                    exchange.sends, run.code
                ));
            }
            covered.insert((agent, moment));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert_eq!(covered, chock::testing::wired_moments().collect());
}
