//! Credential files that must be parsed: JSON, kubeconfig, XML settings and notebooks.

use super::{content, credential, is_literal, keys};
use crate::check::Hit;
use crate::formats::tree::{self, Node};
use crate::formats::xml::Document;
use crate::model::File;
use crate::secrets;
use crate::secrets::assignment::Assignment;
use crate::secrets::generated::Thresholds;
use crate::util::text::listed;

/// The strings that make a JSON text look like each kind of credential file.
const JSON_SHAPES: [&[&str]; 12] = [
    &["\"service_account\"", "\"private_key\""],
    &["\"authorized_user\"", "\"refresh_token\""],
    &["\"client_secret\"", "\"installed\""],
    &["\"client_secret\"", "\"web\""],
    &["\"terraform_version\"", "\"lineage\""],
    &["\"auths\""],
    &["\"http-basic\""],
    &["\"github-oauth\""],
    &["\"gitlab-oauth\""],
    &["\"gitlab-token\""],
    &["\"bitbucket-oauth\""],
    &["\"encryptedPassword\"", "\"logins\""],
];
const COMPOSER_KEYS: &str =
    "http-basic github-oauth gitlab-oauth gitlab-token bitbucket-oauth bearer";
const KUBE_SECRETS: &str =
    "token client-key-data password client-secret refresh-token id-token access-token";

fn unreadable(file: &File, what: &str) -> Vec<Hit> {
    vec![Hit::new("unreadable").detail(what).key(content(file))]
}

/// A hit for each literal that a map gives to one of these space-separated keys, repeated keys included.
fn literals(map: &Node, keys: &str, what: &str, hits: &mut Vec<Hit>) {
    let entries = map
        .entries()
        .iter()
        .filter(|entry| listed(keys, &entry.key) && is_literal(entry.node.text()));
    hits.extend(entries.map(|entry| credential(what, entry.line, entry.node.text())));
}

fn is_json(file: &File) -> bool {
    let start = file.text().trim_start();
    let is_opened = || start.lines().any(|line| line.starts_with('{'));
    start.starts_with('{')
        || (start.starts_with('[') && start[1..].trim_start().starts_with('{'))
        || (start.starts_with('/') && !secrets::is_source_code(file.name()) && is_opened())
}

pub fn json(file: &File) -> Vec<Hit> {
    let text = file.text();
    if !is_json(file) {
        return Vec::new();
    }
    let holds = |mark: &&str| memchr::memmem::find(text.as_bytes(), mark.as_bytes()).is_some();
    let is_shaped = JSON_SHAPES.iter().any(|marks| marks.iter().all(holds));
    // An escaped letter can disguise any of the marks.
    if !is_shaped
        && !["\"bearer\"", "\\u005", "\\u006", "\\u007"]
            .iter()
            .any(holds)
    {
        return Vec::new();
    }
    let read = |text: &str| {
        let mut hits = Vec::new();
        tree::json(text)
            .ok()?
            .walk(&mut |_, node| in_json_object(node, &mut hits));
        Some(hits)
    };
    let one_a_line = || {
        let lines = file.lines().map(|line| {
            Some(
                read(line.text)?
                    .into_iter()
                    .map(move |hit| hit.line(line.number)),
            )
        });
        Some(
            lines
                .collect::<Option<Vec<_>>>()?
                .into_iter()
                .flatten()
                .collect(),
        )
    };
    let is_template = text.trim_start().starts_with("{{") || text.trim_start().starts_with("{%");
    read(text).or_else(one_a_line).unwrap_or_else(|| {
        if is_shaped && !is_template {
            unreadable(file, "JSON that looks like a credential file")
        } else {
            Vec::new()
        }
    })
}

fn in_json_object(object: &Node, hits: &mut Vec<Hit>) {
    let is_of_type = |name: &str| object.all("type").any(|kind| kind.text() == name);
    if is_of_type("service_account") {
        let keys = object
            .all("private_key")
            .filter_map(|key| Some((key.line, keys::key_material(key.text())?)));
        hits.extend(
            keys.map(|(line, material)| credential("a service account's key", line, &material)),
        );
    }
    if is_of_type("authorized_user") {
        literals(object, "refresh_token", "a user's refresh token", hits);
    }
    if ["terraform_version", "lineage", "serial"]
        .iter()
        .all(|key| object.get(key).as_str().is_some())
    {
        hits.push(
            Hit::new("secret-store")
                .detail("Terraform state")
                .key(object.canonical()),
        );
    }
    for entry in object.entries() {
        let (key, by_host) = (&*entry.key, entry.node.entries());
        match key {
            "installed" | "web" => literals(
                &entry.node,
                "client_secret",
                "an OAuth client's secret",
                hits,
            ),
            "auths" => {
                for host in by_host {
                    literals(
                        &host.node,
                        "auth password identitytoken registrytoken",
                        "a container registry login",
                        hits,
                    );
                }
            }
            "logins" => {
                for login in entry.node.items() {
                    literals(login, "encryptedPassword", "a browser's saved login", hits);
                }
            }
            _ if !by_host.is_empty() && listed(COMPOSER_KEYS, key) => {
                for host in by_host
                    .iter()
                    .filter(|host| host.key.contains('.') || key != "bearer")
                {
                    literals(
                        &host.node,
                        "password token consumer-secret",
                        "a Composer login",
                        hits,
                    );
                    if is_literal(host.node.text()) && host.key.contains('.') {
                        hits.push(credential("a Composer login", host.line, host.node.text()));
                    }
                }
            }
            _ => {}
        }
    }
}

pub fn kubeconfig(file: &File) -> Vec<Hit> {
    let text = file.text();
    let declares_kind = memchr::memmem::find_iter(text.as_bytes(), "kind").any(|at| {
        let rest = text[at + "kind".len()..].trim_start_matches(['"', '\'', ':', ' ', '\t']);
        secrets::leading(rest, |byte| byte.is_ascii_alphanumeric()) == "Config"
    });
    if !declares_kind || !text.contains("user") || secrets::is_source_code(file.name()) {
        return Vec::new();
    }
    let parsed = tree::json(text)
        .map(|root| vec![root])
        .or_else(|_| tree::yaml(text).map(|yaml| yaml.documents));
    let Ok(documents) = parsed else {
        // Prose and templates never parse, so there only a value counts.
        let is_quoting = text.contains("{{") || text.contains("```");
        let mut has_value = false;
        Assignment::each_telling(text, |pair| {
            has_value |= listed(KUBE_SECRETS, pair.name) && is_literal(pair.value)
        });
        return if has_value || !is_quoting {
            unreadable(file, "a kubeconfig")
        } else {
            Vec::new()
        };
    };
    let mut hits = Vec::new();
    for config in documents
        .iter()
        .filter(|root| root.all("kind").any(|kind| kind.text() == "Config"))
    {
        for users in config.all("users") {
            users.walk(&mut |_, node| literals(node, KUBE_SECRETS, "a cluster login", &mut hits));
        }
    }
    hits
}

/// The settings of `NuGet` and Maven.
pub fn xml(file: &File) -> Vec<Hit> {
    let is_settings = file.text().trim_start().starts_with('<')
        && file.mentions(&["cleartextpassword", "<settings"]);
    let Some(document) = is_settings.then(|| Document::parse(file).ok()).flatten() else {
        return Vec::new();
    };
    let is_maven = document
        .elements()
        .next()
        .is_some_and(|root| root.is("settings"));
    let hits = document.elements().filter_map(|element| {
        let (what, value) = if element
            .attribute("key")
            .is_some_and(|key| key.eq_ignore_ascii_case("ClearTextPassword"))
        {
            ("a NuGet password", element.attribute("value")?)
        } else {
            let is_encrypted = element.text().starts_with('{') && element.text().ends_with('}');
            (is_maven && element.is("password passphrase") && !is_encrypted)
                .then_some(("a Maven password", element.text()))?
        };
        is_literal(value).then(|| credential(what, element.line(), value))
    });
    hits.collect()
}

pub fn notebook(file: &File, thresholds: &Thresholds) -> Vec<Hit> {
    let (Ok(root), mut hits) = (tree::json(file.text()), Vec::new()) else {
        return Vec::new();
    };
    root.walk(&mut |path, node| {
        let is_output =
            path.contains(&"outputs") && !path.iter().any(|key| key.starts_with("image/"));
        if let Some(text) = node.as_str().filter(|_| is_output) {
            let generated = thresholds
                .find(text, false)
                .into_iter()
                .map(|span| text[span].to_owned());
            let known = secrets::find(&File::new("", text))
                .into_iter()
                .map(|secret| secret.value);
            let hit = |value| {
                Hit::new("notebook-output")
                    .detail("a secret-like value in a cell's output")
                    .line(node.line)
                    .key(value)
            };
            hits.extend(generated.chain(known).map(hit));
        }
    });
    hits
}
