//! The rule about the images of a job's container and services.

use super::{Scan, unbraced};
use crate::formats::tree::Node;
use crate::util::text::base_name;

fn floats(image: &str) -> bool {
    let tag = base_name(image).split_once(':').map(|(_, tag)| tag);
    !image.is_empty() && !image.contains("@sha256:") && tag.is_none_or(|tag| tag == "latest")
}

/// The values that an image may have: itself, or those of the matrix key that it reads.
fn values<'n, 't>(image: &'n Node<'t>, job: &'n Node<'t>) -> Vec<&'n Node<'t>> {
    let Some(key) = unbraced(image)
        .strip_prefix("matrix.")
        .filter(|_| image.text().contains("${{"))
    else {
        return vec![image];
    };
    let matrix = job.at(&["strategy", "matrix"]);
    let tables = std::iter::once(matrix).chain(matrix.get("include").items());
    let keys: Vec<&str> = key.split('.').collect();
    tables
        .flat_map(|table| table.get(keys[0]).one_or_many())
        .map(|value| value.at(&keys[1..]))
        .collect()
}

impl Scan<'_> {
    pub(super) fn images(&mut self, job: &Node) {
        let services = job
            .all("services")
            .flat_map(Node::entries)
            .map(|service| &service.node);
        for container in job.all("container").chain(services) {
            let image = if container.is_map() {
                container.get("image")
            } else {
                container
            };
            let named = values(image, job)
                .into_iter()
                .map(|value| value.text().trim());
            for name in named.filter(|name| !name.contains("${{") && floats(name)) {
                self.report("gha-unpinned-image", image.line, name);
            }
        }
    }
}
