//! The plan's layout: plain JSON, with each gate on three lines. The first says where the gate runs and on which files,
//! and is all that a hook parses of a gate with nothing in its scope. The other two hold its rules and its params.
//!
//! The index is by line rather than by byte, so it holds in a checkout with CRLF. A plan in any other layout, such as
//! a formatter's or an earlier release's, is parsed whole.

use super::{Gate, Plan, Unparsed};
use crate::util::lazy;

const RULES: &str = "\"rules\":";
const PARAMS: &str = "\"params\":";
const BARE_END: &str = "\"params\":null}";

/// With a line break before it and none after.
pub fn of_gate(gate: &Gate) -> serde_json::Result<String> {
    let params = lazy::indexed(&serde_json::from_str(gate.params.get())?);
    let head = serde_json::to_string(&Gate {
        checksum: Some(crc32fast::hash(params.as_bytes())),
        rules: None,
        params: Unparsed::default(),
        ..gate.clone()
    })?;
    let rules = gate.rules.unwrap_or_default().get();
    Ok(format!(
        "\n{}\n{RULES}{rules},\n{PARAMS}{params}}}",
        head.trim_end_matches(BARE_END)
    ))
}

/// Nothing unless the whole text is laid out as `of_gate` and `Plan::render` write it.
pub fn read(text: &'static str) -> Option<Plan> {
    let mut start = 0;
    let mut lines = memchr::memchr_iter(b'\n', text.as_bytes())
        .map(|end| text[std::mem::replace(&mut start, end + 1)..end].trim_end_matches('\r'));
    let mut plan: Plan = serde_json::from_str(&[lines.next()?, "]}"].concat()).ok()?;
    loop {
        let head = lines.next()?;
        if head == "]}" {
            return (lines.next().is_none() && text.ends_with('\n')).then_some(plan);
        }
        let rules = lines.next()?.strip_prefix(RULES)?.strip_suffix(',')?;
        let params = lines
            .next()?
            .strip_prefix(PARAMS)?
            .trim_end_matches(',')
            .strip_suffix('}')?;
        let gate = serde_json::from_str(&[head.strip_suffix(',')?, "}"].concat()).ok()?;
        plan.gates.push(Gate {
            rules: (rules != "null").then_some(Unparsed(rules)),
            params: Unparsed(params),
            ..gate
        });
    }
}
