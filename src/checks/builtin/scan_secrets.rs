//! scan-secrets: credentials in a file's text, and files that exist to hold them.

use serde::{Deserialize, Serialize};

use crate::check::{Check, Context, Hit, Hits, Input, Meta, Rule};
use crate::model::File;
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
        let by_path = self.is_secret_file(file).then(|| {
            let content = if file.is_binary() {
                file.bytes().to_vec()
            } else {
                file.text().replace('\r', "").into()
            };
            Hit::new("secret-file")
                .detail("a file of a kind that holds credentials")
                .key(content)
        });
        let in_text = secrets::find(file).into_iter().map(|secret| {
            Hit::new(secret.rule)
                .detail(secret.what)
                .line(secret.line)
                .span(secret.span)
                .key(secret.value)
        });
        Ok(by_path.into_iter().chain(in_text).collect())
    }

    fn finds_secrets(&self) -> bool {
        true
    }
}
