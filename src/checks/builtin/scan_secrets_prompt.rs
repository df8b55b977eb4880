//! scan-secrets-prompt: a credential in what a person is about to send to the model.

use serde::{Deserialize, Serialize};

use crate::check::{Check, Context, Hit, Hits, Input, Meta, Rule};
use crate::model::Role;
use crate::secrets;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ScanSecretsPrompt {}

impl Check for ScanSecretsPrompt {
    fn meta() -> Meta {
        Meta::builtin("scan-secrets-prompt", &[Input::Prompt]).without_waiver()
    }

    fn rules(&self) -> Vec<Rule> {
        Rule::all("secret-in-prompt")
    }

    fn text(&self, _: Role, prompt: &str, _: &Context) -> Hits {
        let hit = |found: secrets::Found| Hit::new("secret-in-prompt").detail(found.what);
        Ok(secrets::recognisable(prompt).into_iter().map(hit).collect())
    }
}
