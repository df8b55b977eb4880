//! The stage that applies exceptions, for every policy at every hook point.

use serde_json::json;

use super::{Case, Edge, record};
use crate::model::{Finding, Verdict};
use crate::policy::config::Config;
use crate::policy::exception::Exception;
use crate::state::{exceptions as stored, log};
use crate::util::paths;

/// A finding that only moved is old, unless an exception covered it where it was and does not where it is.
pub(super) fn drop_moved(case: &mut Case) {
    if case.findings.iter().all(|it| it.moved_from.is_none()) {
        return;
    }
    let ([own, global], root) = (of_both(case), paths::slashed(&case.route.root));
    case.findings.retain(|finding| {
        let left_behind = |exception: &Exception| {
            let before = Finding {
                path: finding.moved_from.clone(),
                ..finding.clone()
            };
            exception.covers(&before, &root) && !exception.covers(finding, &root)
        };
        let exceptions = if finding.is_global { &global } else { &own };
        finding.moved_from.is_none() || exceptions.iter().any(left_behind)
    });
}

/// The repository's and the machine's. No repository can lift what was installed as a package.
fn of_both(case: &Case) -> [Vec<Exception>; 2] {
    if case.request.edge == Edge::Eval || case.route.package().is_some() {
        return Default::default();
    }
    let global = case
        .route
        .global_root
        .as_deref()
        .map(Config::on_disk_or_strictest)
        .unwrap_or_default();
    [in_force(case), global.exceptions().cloned().collect()]
}

/// The config is read only when there is a finding to lift.
pub(super) fn apply(case: &mut Case) {
    if !case.findings.iter().any(Finding::is_liftable) {
        return;
    }
    let ([exceptions, global], root) = (of_both(case), paths::slashed(&case.route.root));
    let (mut lifted, mut used) = (Vec::new(), Vec::new());
    for finding in &mut case.findings {
        let covering = if finding.is_global {
            &global
        } else {
            &exceptions
        }
        .iter()
        .filter(|exception| exception.action < finding.action && exception.covers(finding, &root));
        if let Some(exception) = covering.min_by_key(|exception| exception.action) {
            lifted.push(finding.clone());
            used.push(exception.digest());
            finding.action = exception.action;
        }
    }
    case.findings
        .retain(|finding| finding.action > Verdict::Allow);
    if !lifted.is_empty() {
        let fields = json!({"verdict": "allow", "reason": "override", "override": "exception"});
        case.lines
            .extend(record::lines(&case.cx, &lifted, &log::record(fields)));
        if let Some(folder) = case.route.records_dir().ok().filter(|_| case.mode.is_live) {
            // Like the log, this never changes a verdict.
            let _ = stored::note_used(&folder, used);
        }
    }
}

/// An agent cannot write its own: it gets those that HEAD has too, and the person's.
fn in_force(case: &Case) -> Vec<Exception> {
    if let Some(config) = case.request.config {
        return config.exceptions().cloned().collect();
    }
    let mut exceptions: Vec<Exception> = Config::on_disk_or_strictest(case.cx.root())
        .exceptions()
        .cloned()
        .collect();
    if case.cx.is_agent() && !exceptions.is_empty() {
        let digests: Vec<String> = super::committed_config(&case.cx)
            .exceptions()
            .map(Exception::digest)
            .collect();
        exceptions.retain(|exception| digests.contains(&exception.digest()));
    }
    exceptions.extend(
        case.route
            .records_dir()
            .and_then(|folder| stored::personal(&folder))
            .unwrap_or_default(),
    );
    exceptions
}
