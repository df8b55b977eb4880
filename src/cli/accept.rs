//! Code from elsewhere runs only once a person has seen and accepted it.

use anyhow::{Result, ensure};

use super::{out, stop};
use crate::compile::gates;
use crate::plan::Trait;
use crate::policy::Policy;
use crate::policy::config::Config;
use crate::state::clone;
use crate::util::{private, text};

pub fn has_scripts(policy: &Policy) -> Result<bool> {
    Ok(gates::of(policy, &Config::default())?
        .iter()
        .any(|compiled| compiled.gate.is(Trait::RunsScript)))
}

/// `what` says where it is from. `vouched` holds the values of `--trust-local`. An acceptance is remembered by hash.
pub fn ensure_accepted(policy: &Policy, what: &str, vouched: &[String]) -> Result<()> {
    let (id, hash) = (policy.id(), policy.pack.hash());
    gates::of(policy, &Config::default())?;
    let memory = clone::user_records_dir()?.join("accepted-policies");
    let accepted = private::read(&memory).unwrap_or_default();
    if accepted.lines().any(|line| line == hash) {
        return Ok(());
    }
    say!("{id} is {what} that nobody has reviewed here, with the hash {hash}. Its files:");
    for (name, bytes) in &policy.pack.0 {
        say!("--- {}", text::printable(name));
        // Nothing is redacted or dropped, not even a carriage return: what is hidden here would still run.
        for line in text::decode(bytes).split_terminator('\n') {
            say!("{}", text::printable(&line.replace('\t', "    ")));
        }
    }
    stop::ensure_person(&std::env::current_dir()?, "install")?;
    let is_vouched_for = vouched
        .iter()
        .filter_map(|pin| pin.split_once('='))
        .any(|(named, hash)| named == id && policy.pack.hashes_to(hash));
    let is_accepted = is_vouched_for
        || (out::is_interactive() && out::confirm("Run this code in every session?")?);
    ensure!(
        is_accepted,
        "{id} was not accepted, so nothing was installed; without a terminal, pass --trust-local {id}={hash}"
    );
    private::write(&memory, format!("{accepted}{hash}\n").as_bytes())
}
