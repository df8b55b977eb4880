//! Made-up payloads in each client's own spelling, for `doctor --live`.

use serde_json::Value;

use super::Hooks;
use crate::model::Moment;

pub enum Sample {
    Shell(String),
    Write { path: String, content: String },
}

/// Each pair is for a shell call, then a write. The templates are JSON with `$name` for a value.
#[derive(Debug, Clone, Copy)]
pub struct Spelling {
    /// The default is the client's first event before a tool call.
    pub events: Option<[&'static str; 2]>,
    pub tools: [&'static str; 2],
    pub inputs: [&'static str; 2],
    pub envelope: &'static str,
}

impl Spelling {
    pub const USUAL: Self = Self {
        events: None,
        tools: ["Bash", "Write"],
        inputs: [
            r#"{"command": $line}"#,
            r#"{"file_path": $path, "content": $content}"#,
        ],
        envelope: r#"{"hook_event_name": $event, "cwd": $root, "tool_name": $tool, "tool_input": $input}"#,
    };
}

/// The event that the client would fire, and what it would send. `root` is the repository's absolute path.
pub fn payload(hooks: &Hooks, sample: &Sample, root: &str) -> (&'static str, String) {
    let (which, line, path, content) = match sample {
        Sample::Shell(line) => (0, line.as_str(), String::new(), ""),
        Sample::Write { path, content } => (1, "", format!("{root}/{path}"), content.as_str()),
    };
    let Spelling {
        events,
        tools,
        inputs,
        envelope,
    } = hooks.spelling;
    let first = hooks
        .events
        .iter()
        .find(|(_, moment)| *moment == Moment::PreTool)
        .map_or("", |(name, _)| name);
    let event = events.map_or(first, |events| events[which]);
    let values = [
        ("event", event),
        ("root", root),
        ("tool", tools[which]),
        ("line", line),
        ("path", &path),
        ("content", content),
    ];
    let fill = |piece: &str| {
        let filled = values.iter().find_map(|(name, value)| {
            Some(Value::from(*value).to_string() + piece.strip_prefix(name)?)
        });
        filled.unwrap_or_else(|| piece.to_owned())
    };
    (
        event,
        envelope
            .replace("$input", inputs[which])
            .split('$')
            .map(fill)
            .collect(),
    )
}
