//! The plan: all that `compile` tells the engine. Hooks read it and never a manifest.

mod gate;
mod lines;
mod unparsed;

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;

use crate::model::{File, Point};
use crate::pattern::Form;
use crate::util::version;
pub use gate::{Gate, Input, Rule, Trait};
pub use unparsed::{Unparsed, unparsed};

const VERSION: u32 = 2;

/// The plan is stored in two files, so that a shell call does not pay for reading the file gates.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Calls,
    Changes,
}

impl Part {
    pub const ALL: [Self; 2] = [Self::Calls, Self::Changes];

    pub fn of(point: Point) -> Self {
        if point.moment().is_some() && !matches!(point, Point::Write | Point::TurnEnd) {
            Self::Calls
        } else {
            Self::Changes
        }
    }

    pub fn file_name(self) -> &'static str {
        match self {
            Self::Calls => "plan.calls.json",
            Self::Changes => "plan.changes.json",
        }
    }
}

#[derive(Debug, Clone, Default, Deserialize)]
pub struct Plan {
    pub gates: Vec<Gate>,
    /// The config's `agent_commit_env`, so that a fault in the config cannot turn an agent into a person.
    #[serde(default)]
    pub agent_variables: Vec<String>,
    /// The version of chock that the repository pins.
    #[serde(default)]
    pub needs: Option<String>,
    /// The folder that the paths of policy scripts start from.
    #[serde(skip)]
    pub script_root: PathBuf,
}

impl Plan {
    pub fn new(gates: Vec<Gate>, script_root: &Path) -> Self {
        Self {
            gates,
            script_root: script_root.to_owned(),
            ..Self::default()
        }
    }

    /// The plan as it was written, which may be by an earlier release: `engine::read_plan` brings that up to date.
    pub fn stored(dir: &Path, script_root: &Path, part: Part) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            version: serde_json::Value,
        }
        let name = format!("the compiled plan {}", part.file_name());
        let bytes = read_bounded(&dir.join(part.file_name()))
            .with_context(|| format!("cannot read {name}"))?;
        let text = &*File::new("", bytes).into_text().leak();
        // A clone may have put a link to any file here, so an error gives the place and quotes nothing.
        let damaged =
            |cause: serde_json::Error| anyhow!("{name} is damaged at line {}", cause.line());
        if !text.starts_with(&Self::opening()) {
            let Versioned { version } = serde_json::from_str(text).map_err(damaged)?;
            version::ensure_known(&name, &version, VERSION)?;
        }
        let plan = Form::Plan
            .read(|| lines::read(text).map_or_else(|| serde_json::from_str(text), Ok))
            .map_err(damaged)?;
        Ok(Self {
            script_root: script_root.to_owned(),
            ..plan
        })
    }

    /// As hooks would read it back, index and all.
    pub fn into_stored(self) -> Result<Self> {
        let mut gates = Vec::new();
        for part in Part::ALL {
            let stored =
                Form::Plan.read(|| Some(lines::read(self.render(part).ok()?.leak())?.gates));
            gates.extend(stored.context("the plan does not read back")?);
        }
        Ok(Self { gates, ..self })
    }

    fn opening() -> String {
        format!("{{\"version\":{VERSION},")
    }

    /// See `lines`.
    pub fn render(&self, part: Part) -> Result<String> {
        let mut lines = Vec::new();
        for gate in &self.gates {
            let at: Vec<Point> = gate
                .at
                .iter()
                .copied()
                .filter(|point| Part::of(*point) == part)
                .collect();
            if !at.is_empty() {
                lines.push(lines::of_gate(&Gate { at, ..gate.clone() })?);
            }
        }
        let variables = serde_json::to_string(&self.agent_variables)?;
        let needs = self
            .needs
            .as_ref()
            .map(|version| format!("\"needs\":\"{version}\","))
            .unwrap_or_default();
        Ok(format!(
            "{}{needs}\"agent_variables\":{variables},\"gates\":[{}\n]}}\n",
            Self::opening(),
            lines.join(",")
        ))
    }

    pub fn at(&self, point: Point) -> impl Iterator<Item = &Gate> {
        self.gates.iter().filter(move |gate| gate.runs_at(point))
    }

    pub fn has(&self, point: Point) -> bool {
        self.at(point).next().is_some()
    }

    pub fn only(&self, keep: impl Fn(&Gate) -> bool) -> Self {
        Self {
            gates: self
                .gates
                .iter()
                .filter(|gate| keep(gate))
                .cloned()
                .collect(),
            agent_variables: self.agent_variables.clone(),
            needs: self.needs.clone(),
            script_root: self.script_root.clone(),
        }
    }
}

fn read_bounded(file: &Path) -> Result<Vec<u8>> {
    const MAX_BYTES: u64 = 256 << 20;
    let handle = std::fs::File::open(file)?;
    let found = handle.metadata()?;
    ensure!(
        found.is_file() && found.len() <= MAX_BYTES,
        "it is not a regular file of at most {} MiB",
        MAX_BYTES >> 20
    );
    let mut bytes = Vec::new();
    (&handle).read_to_end(&mut bytes)?;
    Ok(bytes)
}
