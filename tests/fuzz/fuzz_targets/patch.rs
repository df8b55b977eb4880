//! Any text as an `apply_patch` call, parsed and applied.
#![no_main]

use std::path::Path;

use chock::agents::action::{self, Action};

libfuzzer_sys::fuzz_target!(|patch: &str| {
    if let Ok(Action::Files(steps)) = action::of(&chock::checks::ToolCall { tool: "apply_patch".into(), input: patch.into() }) {
        let root = Path::new("/nonexistent/repo");
        let _ = action::changes(&steps, root, root, false);
    }
});
