//! scan-secrets: credentials in a file's text, and files that exist to hold them.

use serde::{Deserialize, Serialize};

use crate::check::{Check, Context, Hit, Hits, Input, Meta, Rule};
use crate::model::{Change, File, Point};
use crate::secrets;
use crate::util::globs::Globs;
use crate::util::words::Words;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ScanSecrets {
    /// File globs for what is refused whatever it holds.
    secret_files: Globs,
    /// Last suffixes that make such a file a template.
    template_suffixes: Words,
}

impl ScanSecrets {
    fn is_secret_file(&self, file: &File) -> bool {
        let name = file.name().to_ascii_lowercase();
        // `test.env.js` is a module, and is judged by its text.
        let is_module = || !name.starts_with(".env") && secrets::is_source_code(&name);
        self.secret_files.selects_file_any_case(&file.path)
            && !name
                .rsplit('.')
                .next()
                .is_some_and(|suffix| self.template_suffixes.has(suffix))
            && !is_module()
    }
}

/// A file of variables is often tracked for its harmless settings, unlike a key store.
fn is_env(file: &File) -> bool {
    let name = file.name().to_ascii_lowercase();
    name.split('.').skip(1).any(|suffix| suffix == "env")
}

/// SOPS, dotenvx and dotenv-vault write env files that are meant to be committed, and other tools encrypt the whole
/// file. A value left in the clear is still found by its text.
fn is_encrypted(file: &File) -> bool {
    const HEADERS: [&str; 8] = [
        "$ANSIBLE_VAULT;",
        "-----BEGIN PGP MESSAGE",
        "-----BEGIN AGE ENCRYPTED",
        "age-encryption.org/",
        "\0GITCRYPT",
        "Salted__",
        "U2FsdGVkX1",
        "eyJpdiI6",
    ];
    HEADERS
        .iter()
        .any(|header| file.bytes().starts_with(header.as_bytes()))
        || file.mentions(&["=enc[", "=encrypted:", "=\"encrypted:"])
        || (file.name() == ".env.vault" && file.mentions(&["dotenv_vault"]))
}

fn by_name(file: &File) -> Hit {
    let content = if file.is_binary() {
        file.bytes().to_vec()
    } else {
        file.text().replace('\r', "").into()
    };
    Hit::new("secret-file")
        .detail("a file of a kind that holds credentials")
        .key(content)
}

impl Check for ScanSecrets {
    fn meta() -> Meta {
        Meta::builtin("scan-secrets", &[Input::Files])
    }

    fn rules(&self) -> Vec<Rule> {
        Rule::all(
            "secret-file vendor-token private-key named-value url-login authorization-header \
                 command-password",
        )
    }

    fn file(&self, file: &File, _: &Context) -> Hits {
        let by_path = (self.is_secret_file(file) && !is_env(file)).then(|| by_name(file));
        let in_text = secrets::find(file).into_iter().map(|secret| {
            Hit::new(secret.rule)
                .detail(secret.what)
                .line(secret.line)
                .span(secret.span)
                .key(secret.value)
        });
        Ok(by_path.into_iter().chain(in_text).collect())
    }

    /// An env file is refused by name only when it is about to join the repository.
    fn change(&self, change: &Change, cx: &Context) -> Hits {
        let is_secret_env = |file: &&File| is_env(file) && self.is_secret_file(file);
        let was_there = change.old.iter().any(|old| is_secret_env(&old));
        let added = change.new.as_ref().filter(is_secret_env);
        let added = added
            .filter(|file| !was_there && !is_encrypted(file))
            .filter(|file| {
                cx.point != Point::Write || !cx.git.ignores(&cx.root().join(&file.path))
            });
        Ok(Vec::from_iter(added.map(by_name)))
    }

    fn finds_secrets(&self) -> bool {
        true
    }
}
