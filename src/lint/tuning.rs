//! The rules that a pull request lowers in a tuning file, such as `.chock/security.json`.

use anyhow::Result;

use crate::checks;
use crate::git::Git;
use crate::model::File;
use crate::pattern::Form;
use crate::plan::Plan;
use crate::util::paths;

/// Each with the file's path. Both sides are read with the base's gates, so a rule that a file leaves out has its default.
pub fn loosened(base: &Plan, commit: &str, git: &Git) -> Result<Vec<(&'static str, String)>> {
    let mut found = Vec::new();
    for gate in &base.gates {
        let loaded = checks::named(&gate.check)
            .and_then(|check| Form::Plan.read(|| (check.load)(gate.params_text())).ok());
        let Some(tuning) = loaded.as_ref().and_then(|check| check.tuning()) else {
            continue;
        };
        let before = tuning.applied(gate, git.file_at(commit, tuning.file)?.as_ref());
        let before = before.or_else(|_| tuning.applied(gate, None))?;
        let now = File::read(
            &paths::resolve_links(&git.root.join(tuning.file)),
            tuning.file,
        )?;
        let after = match tuning.applied(gate, now.as_ref()) {
            Ok(after) => after,
            Err(cause) => {
                found.push((
                    tuning.file,
                    format!("it cannot be used: {}", cause.root_cause()),
                ));
                continue;
            }
        };
        let lowered = before
            .iter()
            .zip(after)
            .filter(|(before, after)| after.action < before.action);
        found.extend(lowered.map(|(_, rule)| {
            (
                tuning.file,
                format!(
                    "{} is lowered to {}",
                    rule.id,
                    rule.action.unwrap_or_default().as_str()
                ),
            )
        }));
    }
    found.dedup();
    Ok(found)
}
