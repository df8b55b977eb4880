//! The refusals that a person may lift with `chock allow CODE`, and what follows from those that were lifted.
//!
//! The store holds digests and redacted headlines, never a call's text. It lies where agents may not write.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::util::{private, time, version};

const FILE: &str = "grants.json";
const VERSION: u32 = 1;
const MAX_REFUSALS: usize = 50;
/// How long a code can be granted, and how long a grant then waits to be used.
pub const CODE_SECONDS: u64 = 24 * 3600;
pub const GRANT_SECONDS: u64 = 15 * 60;
/// No letter or digit that could be taken for another.
const ALPHABET: &[u8] = b"23456789ABCDEFGHJKMNPQRSTUVWXYZ";

/// Until when, in seconds, each of a set of findings passes. `enforce::grants` makes the names.
pub type Passes = BTreeMap<String, u64>;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Refusal {
    pub code: String,
    /// A digest of exactly what was refused.
    pub key: String,
    pub root: String,
    pub at: u64,
    pub session: Option<String>,
    /// Such as "this command".
    pub about: String,
    pub findings: Vec<Summary>,
    /// What passes later on once this has been let through, each for so many seconds.
    pub leads_to: Passes,
    /// There is nothing to try again, so the grant itself lets `leads_to` pass.
    pub is_done: bool,
    /// The client put it to the person, so the call's running shows that they approved.
    pub is_question: bool,
    pub granted: Option<u64>,
    pub used: Option<Use>,
}

/// A finding, as far as a person needs it to write an exception.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Summary {
    pub policy: String,
    pub rule: String,
    pub headline: String,
    pub path: Option<String>,
    pub command: Option<String>,
    pub host: Option<String>,
    pub is_mandatory: bool,
}

/// One act may be judged more than once: by two hook entries of a client, or again after a later git hook refused.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Use {
    pub at: u64,
    /// The hook entries that have let the call pass.
    pub entries: Vec<String>,
    /// For a commit, the size of HEAD's reflog, which grows when the commit is made.
    pub reflog: Option<u64>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Grants {
    version: u32,
    /// Oldest first.
    pub refusals: Vec<Refusal>,
    pub passes: Passes,
}

pub struct Store(PathBuf);

impl Store {
    pub fn in_folder(folder: &Path) -> Self {
        Self(folder.join(FILE))
    }

    /// A damaged store grants nothing.
    pub fn read(&self) -> Grants {
        let mut grants: Grants = private::read(&self.0)
            .and_then(|text| serde_json::from_str(&text).ok())
            .unwrap_or_default();
        let now = time::now();
        grants
            .refusals
            .retain(|refusal| now < refusal.granted.unwrap_or(refusal.at) + CODE_SECONDS);
        grants.passes.retain(|_, until| now < *until);
        grants
    }

    /// Under a lock, so that two hooks at once cannot both spend one grant.
    pub fn update<T>(&self, change: impl FnOnce(&mut Grants) -> Result<T>) -> Result<T> {
        let _held = private::lock(&self.0.with_extension("lock"))?;
        let mut grants = self.read();
        version::ensure_known(FILE, &grants.version.into(), VERSION)?;
        let result = change(&mut grants)?;
        grants.version = VERSION;
        private::write(&self.0, &serde_json::to_vec(&grants)?)?;
        Ok(result)
    }
}

impl Grants {
    /// Keeps a refusal and gives its code, which stays the same for as long as the same thing waits to be granted.
    pub fn note(&mut self, mut refusal: Refusal) -> String {
        let is_same = |earlier: &Refusal| {
            earlier.key == refusal.key
                && earlier.session == refusal.session
                && earlier.granted.is_none()
        };
        refusal.code = match self.refusals.iter().position(is_same) {
            Some(index) => self.refusals.remove(index).code,
            None => new_code(),
        };
        let code = refusal.code.clone();
        self.refusals.push(refusal);
        if self.refusals.len() > MAX_REFUSALS {
            let oldest = self
                .refusals
                .iter()
                .position(|refusal| !refusal.is_granted());
            self.refusals.remove(oldest.unwrap_or_default());
        }
        code
    }

    pub fn find(&self, code: &str) -> Option<&Refusal> {
        self.refusals
            .iter()
            .find(|refusal| refusal.code.eq_ignore_ascii_case(code))
    }

    pub fn grant(&mut self, code: &str) -> Result<Refusal> {
        let found = self
            .refusals
            .iter_mut()
            .find(|refusal| refusal.code.eq_ignore_ascii_case(code));
        let refusal = found.context("no refusal of the last day has that code")?;
        ensure!(
            refusal.used.is_none(),
            "that code has been used; the next refusal has a new one"
        );
        refusal.granted = Some(time::now());
        refusal.used = refusal.is_done.then(Use::default);
        let refusal = refusal.clone();
        if refusal.is_done {
            self.let_pass(&refusal.leads_to);
        }
        Ok(refusal)
    }

    pub fn let_pass(&mut self, lasting: &Passes) {
        self.passes.extend(
            lasting
                .iter()
                .map(|(name, seconds)| (name.clone(), time::now() + seconds)),
        );
    }
}

impl Refusal {
    pub fn is_granted(&self) -> bool {
        self.granted
            .is_some_and(|granted| time::now() < granted + GRANT_SECONDS)
    }

    /// The log's line for its grant.
    pub fn logged(&self, through: &str, approver: Option<&str>) -> serde_json::Value {
        let rules: Vec<String> = self
            .findings
            .iter()
            .map(|finding| format!("{}/{}", finding.policy, finding.rule))
            .collect();
        serde_json::json!({"event": "grant", "code": self.code, "through": through, "approver": approver, "lifts": rules})
    }
}

/// Six characters that start with a digit, so that a code is never a word or a policy's id.
fn new_code() -> String {
    let random = RandomState::new().hash_one(time::now()).to_le_bytes();
    let pick = |(index, byte): (usize, &u8)| {
        char::from(ALPHABET[usize::from(*byte) % if index == 0 { 8 } else { ALPHABET.len() }])
    };
    random[..6].iter().enumerate().map(pick).collect()
}
