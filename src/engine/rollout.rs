//! The rollout level, which caps file and ref gates while a team tries its policies out.

use anyhow::Result;

use super::Finding;
use crate::change::File;
use crate::checks::Context;
use crate::paths;
use crate::plan::{Point, Rollout, Verdict};

impl Rollout {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Observe => "observe",
            Self::Ask => "ask",
            Self::Enforce => "enforce",
        }
    }

    /// The log's field for a level that lowers verdicts.
    pub fn logged(self) -> Option<(String, serde_json::Value)> {
        (self != Self::Enforce).then(|| ("rollout".to_owned(), self.as_str().into()))
    }

    fn named(name: &str) -> Option<Self> {
        [Self::Observe, Self::Ask, Self::Enforce]
            .into_iter()
            .find(|level| level.as_str().eq_ignore_ascii_case(name.trim()))
    }

    /// The level in a config file. Anything but one clear top-level line in a regular file means `enforce`.
    pub fn in_config(config: Option<&File>) -> Self {
        let lines = config.filter(|config| !config.is_symlink).into_iter().flat_map(File::lines);
        match lines.filter_map(|line| line.text.strip_prefix("rollout:")).collect::<Vec<_>>()[..] {
            [value] => Self::named(value.split('#').next().unwrap_or_default().trim().trim_matches(['"', '\'']))
                .unwrap_or_default(),
            _ => Self::Enforce,
        }
    }

    /// An agent cannot lower its own level by editing the config: HEAD's holds too.
    pub fn in_force(cx: &Context) -> Result<Self> {
        let working = Self::in_config(File::read(&cx.root().join(paths::CONFIG), paths::CONFIG)?.as_ref());
        if cx.is_agent() && working < Self::Enforce {
            return Ok(working.max(Self::in_config(cx.committed(paths::CONFIG)?.as_deref())));
        }
        let chosen = cx.persons_variable("CHOCK_ROLLOUT").filter(|_| cx.point != Point::Ci);
        Ok(chosen.as_deref().and_then(Self::named).unwrap_or(working))
    }

    pub fn ceiling(self) -> Verdict {
        match self {
            Self::Observe => Verdict::Warn,
            Self::Ask => Verdict::Ask,
            Self::Enforce => Verdict::Block,
        }
    }

    pub fn cap(self, findings: &mut [Finding]) {
        let ceiling = self.ceiling();
        for finding in findings.iter_mut().filter(|finding| finding.follows_rollout && finding.action > ceiling) {
            finding.would_action = Some(std::mem::replace(&mut finding.action, ceiling));
        }
    }
}

/// Caps the findings at the level in force, and gives that level. The config is read only when there is a finding to cap.
pub fn apply(findings: &mut [Finding], cx: &Context) -> Rollout {
    let is_needed = findings.iter().any(|finding| finding.follows_rollout);
    let level = if is_needed { Rollout::in_force(cx).unwrap_or_default() } else { Rollout::Enforce };
    level.cap(findings);
    level
}

/// Where nobody can be asked, at turn end and in CI, a question is a warning.
pub fn asks_to_warnings(findings: &mut [Finding]) {
    for finding in findings.iter_mut().filter(|finding| finding.action == Verdict::Ask) {
        finding.action = Verdict::Warn;
    }
}
