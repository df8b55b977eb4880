//! scan-secret-files: whole files that are key stores or credential files, known by their name or by their shape.

mod documents;
mod keys;
mod settings;

use serde::{Deserialize, Serialize};

use crate::check::{Check, Context, Hit, Hits, Input, Meta, Rule};
use crate::model::{File, Verdict};
use crate::secrets::anchors::Anchors;
use crate::secrets::generated::Thresholds;
use crate::secrets::{self, values};
use crate::util::globs::Globs;
use crate::util::words::Words;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ScanSecretFiles {
    /// File globs for what is refused unless it is blank.
    stores: Globs,
    /// File globs for settings in which no secret's name may have a literal value.
    settings: Globs,
    /// Last suffixes that make a settings file a template.
    template_suffixes: Words,
    /// Where a finding asks rather than blocks, since it is often made up: file globs, and folders at any depth.
    ask_in_files: Globs,
    ask_in_folders: Words,
    notebook_outputs: Thresholds,
}

type Reader = fn(&File) -> Vec<Hit>;

/// Each reader, after the literals without which it would find nothing under an ordinary name.
const SHAPES: [(&str, Reader); 8] = [
    ("-----begin", keys::pem_blocks),
    ("putty-user-key-file-", keys::putty),
    ("aws_secret_access_key aws_session_token", settings::aws),
    ("[pypi] [testpypi] [distutils]", settings::pypirc),
    (":_auth :_password", settings::npmrc),
    ("machine", settings::netrc),
    (
        "db_password auth_key auth_salt logged_in_ nonce_key nonce_salt",
        settings::wordpress,
    ),
    ("kind: kind\"", documents::kubeconfig),
];

static LITERALS: Anchors = {
    let (mut anchors, mut row) = (Anchors::new(&[]), 0);
    while row < SHAPES.len() {
        anchors.add(SHAPES[row].0);
        row += 1;
    }
    anchors
};

/// A glob in lower case matches in any case; `Cookies` matches only as written.
fn selects(globs: &Globs, path: &str) -> bool {
    globs.selects_file(path) || globs.selects_file(&path.to_ascii_lowercase())
}

/// A value that someone filled in.
fn is_literal(value: &str) -> bool {
    let lowered = value.to_ascii_lowercase();
    !(value.chars().all(|c| value.starts_with(c))
        || values::is_reference(value)
        || values::mentions_placeholder(value)
        || ["...", "password_here", "unique phrase"]
            .iter()
            .any(|word| lowered.contains(word)))
}

fn credential(what: &str, line: usize, value: &str) -> Hit {
    Hit::new("credential").detail(what).line(line).key(value)
}

/// A key for a finding that is the whole file.
fn content(file: &File) -> Vec<u8> {
    if file.is_binary() {
        file.bytes().to_vec()
    } else {
        file.text().replace('\r', "").trim().into()
    }
}

impl ScanSecretFiles {
    fn by_shape(file: &File) -> Vec<Hit> {
        let mut hits = Vec::from_iter(keys::binary_store(file));
        LITERALS.scan(file.text(), |row, _, _| {
            hits.extend(SHAPES[row].1(file));
            usize::MAX
        });
        hits.extend(
            documents::json(file)
                .into_iter()
                .chain(documents::xml(file))
                .chain(settings::git_credentials(file)),
        );
        hits
    }

    fn only_asks(&self, path: &str) -> bool {
        selects(&self.ask_in_files, path)
            || path
                .to_ascii_lowercase()
                .rsplit('/')
                .skip(1)
                .any(|folder| self.ask_in_folders.has(folder))
    }
}

impl Check for ScanSecretFiles {
    fn meta() -> Meta {
        Meta::builtin("scan-secret-files", &[Input::Files])
    }

    fn rules(&self) -> Vec<Rule> {
        Rule::all(
            "secret-store private-key credential unreadable encrypted-key keyless-store \
                 notebook-output",
        )
    }

    fn file(&self, file: &File, _: &Context) -> Hits {
        if file.is_symlink {
            return Ok(Vec::new());
        }
        let (name, mut hits) = (file.name().to_ascii_lowercase(), Self::by_shape(file));
        // What the content shows, such as that a key is encrypted, beats the name.
        if hits.is_empty() && selects(&self.stores, &file.path) && !file.text().trim().is_empty() {
            hits.push(
                Hit::new("secret-store")
                    .detail("a file of a kind that holds keys or logins")
                    .key(content(file)),
            );
        }
        let suffix = name.rsplit(['.', '_', '-']).next().unwrap_or_default();
        if selects(&self.settings, &file.path) && !self.template_suffixes.has(suffix) {
            hits.extend(settings::secret_pairs(file, secrets::is_source_code(&name)));
        }
        hits.extend(settings::by_name(file, &name));
        if suffix == "ipynb" {
            hits.extend(documents::notebook(file, &self.notebook_outputs));
        }
        // A file that its name and its shape both give away has been read twice.
        let mut seen = std::collections::HashSet::new();
        hits.retain(|hit| seen.insert((hit.line_number(), hit.key.clone())));
        if !hits.is_empty() && self.only_asks(&file.path) {
            hits = hits
                .into_iter()
                .map(|hit| hit.at_most(Verdict::Ask))
                .collect();
        }
        Ok(hits)
    }

    fn finds_secrets(&self) -> bool {
        true
    }
}
