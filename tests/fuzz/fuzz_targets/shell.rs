//! Any line, through the shell model and every guard of the catalog.
#![no_main]

use std::sync::LazyLock;

use chock::checks::{Actor, Context};
use chock::engine::{self, Event};
use chock::plan::{Plan, Point};
use chock::policy::{catalog, config::Config};

static PLAN: LazyLock<Plan> = LazyLock::new(|| {
    let policies = catalog::policies().unwrap();
    let gates = policies.iter().flat_map(|policy| chock::compile::gates::of(policy, &Config::default()).unwrap());
    Plan { gates: gates.map(|compiled| compiled.gate).collect(), ..Plan::default() }
});

libfuzzer_sys::fuzz_target!(|line: &str| {
    let cx = Context::new(chock::git::Git::at("/nonexistent/repo"), Point::Shell, Actor::Agent("fuzz".into()));
    engine::judge(&PLAN, Event::Command(&engine::read_command(line, cx.root(), &cx).unwrap()), &cx);
});
