//! Rules about what the workflow's token may do.

use super::{Scan, own};
use crate::formats::tree::Node;

fn is_write(level: &Node) -> bool {
    level.text().trim().eq_ignore_ascii_case("write")
}

/// Whether the job cannot ask for an OIDC token, so that whatever it publishes goes out under a stored one.
pub fn lacks_identity(root: &Node, job: &Node) -> bool {
    let granted = own(job, "permissions").or_else(|| own(root, "permissions"));
    !granted.is_some_and(|granted| {
        granted.text().trim() == "write-all" || is_write(granted.get("id-token"))
    })
}

impl Scan<'_> {
    pub(super) fn permissions(&mut self, holder: &Node) {
        for permissions in holder.all("permissions") {
            match permissions.text().trim().to_ascii_lowercase().as_str() {
                all @ "write-all" => {
                    self.report("gha-excessive-permissions", permissions.line, all)
                }
                all @ "read-all" => self.warn("gha-broad-permissions", permissions.line, all),
                _ => {}
            }
            // Under `pull_request` a fork's run gets no write scope, whatever the file says.
            let is_for_outsiders = self.under("pull_request_target issue_comment");
            if let Some(level) = permissions
                .all("id-token")
                .find(|level| is_for_outsiders && is_write(level))
            {
                self.report("gha-excessive-permissions", level.line, "id-token: write");
            }
        }
    }

    /// A write scope at the top goes to every job that sets none of its own. With one such job it is only misplaced.
    pub(super) fn shared_permissions(&mut self, root: &Node) {
        let jobs = root.all("jobs").flat_map(Node::entries);
        let heirs = jobs
            .filter(|job| own(&job.node, "permissions").is_none())
            .count();
        let is_shared = root.get("jobs").entries().len() > 1;
        for scope in root.all("permissions").flat_map(Node::entries) {
            if is_shared && is_write(&scope.node) {
                self.report(
                    "gha-broad-permissions",
                    scope.line,
                    &format!("{}: write", scope.key),
                );
                if heirs < 2 {
                    self.soften_last();
                }
            }
        }
    }
}
