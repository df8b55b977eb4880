//! Keeps an agent's undo from writing what its other tools may not.

use super::preview::sides;
use crate::check::Event;
use crate::enforce::{self, Edge, Request, Route, Subject};
use crate::model::{Actor, Change, File, Point, Verdict};
use crate::state::undo::{Node, Part, Store};
use crate::util::paths;
use crate::util::text::listed;

/// What these policies keep an agent from writing, it does not restore either.
const GUARDS: &str = "protect-agent-config protect-ci-workflows";

/// Takes out of the parts what this actor may not write, and gives its names.
pub fn withhold(route: &Route, store: &Store, parts: &mut [Part]) -> Vec<String> {
    let actor = enforce::actor(&route.root);
    let mut withheld = Vec::new();
    for part in parts.iter_mut().filter(|_| actor != Actor::Person) {
        let (top, root) = (store.tree(&part.tree), paths::slashed(&route.root));
        // Another tree's files are judged as if they were this one's, which has the same policies.
        let prefix = paths::below(&paths::slashed(&top), &root)
            .unwrap_or_default()
            .to_owned();
        let name = |path: &str| paths::below(&prefix, path).unwrap_or(path).to_owned();
        let change = |(path, node): (&String, &Node)| {
            let [old, new] = sides(store, &top, path, node)
                .map(|side| side.map(|file| File::new(name(path), file.bytes())));
            (old.is_some() || new.is_some()).then(|| Change::new(old, new))
        };
        let changes: Vec<Change> = part.files.iter().filter_map(change).collect();
        let request = Request::new(
            Edge::Explain,
            route,
            actor.clone(),
            Subject::Event(Point::Write, Event::Files(&changes)),
        );
        let findings = enforce::decide(&request).findings;
        let guarded = findings.iter().filter(|finding| {
            finding.action >= Verdict::Ask
                && (finding.protects_chock || listed(GUARDS, &finding.policy))
        });
        let guarded: Vec<&String> = guarded
            .filter_map(|finding| finding.path.as_ref())
            .collect();
        let is_protected = |path: &String| {
            guarded.contains(&&name(path))
                || name(path).starts_with(".chock/")
                || name(path) == paths::LOCK
        };
        withheld.extend(
            part.files
                .extract_if(.., |path, _| is_protected(path))
                .map(|(path, _)| path),
        );
        part.index.retain(|path, _| !is_protected(path));
    }
    withheld
}
