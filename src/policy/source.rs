//! Where other machines get the chock binary. It is never installed by name: on public registries that name is not ours.

use anyhow::{Result, ensure};

use super::config::Config;

#[derive(Debug, Clone)]
pub struct Source {
    pub url: String,
    pub revision: Option<String>,
}

impl Source {
    /// `URL` or `URL@REVISION`. It goes into a script and a workflow, so only plain characters are accepted.
    pub fn parse(text: &str) -> Result<Self> {
        let is_plain = text
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "@:/._-+~%".contains(c));
        ensure!(
            is_plain && !text.starts_with('-'),
            "a source is a git URL with an optional @REVISION, without spaces or quotes"
        );
        let whole = match text.split_once(':') {
            Some((host, path)) if !path.starts_with("//") && host.contains('@') => {
                format!("ssh://{host}/{path}")
            }
            _ => text.to_owned(),
        };
        let (authority, path) = whole
            .split_once("://")
            .map(|(_, rest)| rest.split_at(rest.find('/').unwrap_or(rest.len())))
            .unwrap_or_default();
        ensure!(
            !path.is_empty(),
            "a source is a git URL, such as https://HOST/OWNER/REPOSITORY@REVISION"
        );
        let has_login = authority
            .split_once('@')
            .is_some_and(|(user, _)| user.contains(':') || !whole.starts_with("ssh://"));
        ensure!(
            !has_login,
            "a source is committed, so it must not hold a login; use a credential helper"
        );
        let revision = path.split_once('@').map(|(_, revision)| revision);
        ensure!(
            revision.is_none_or(|revision| !revision.is_empty() && !revision.starts_with('-')),
            "the revision after @ is not one"
        );
        let url = &whole[..whole.len() - revision.map_or(0, |revision| revision.len() + 1)];
        Ok(Self {
            url: url.to_owned(),
            revision: revision.map(str::to_owned),
        })
    }

    pub fn configured(config: &Config) -> Result<Option<Self>> {
        let parse = |text: &str| {
            Self::parse(text)
                .map_err(|cause| config.document.error(&["ci", "source"], &cause.to_string()))
        };
        config.settings.ci.source.as_deref().map(parse).transpose()
    }

    /// The origin of the checkout that this binary was built in, when that is a remote URL.
    pub fn built_from() -> Option<Self> {
        Self::parse(option_env!("CHOCK_BUILT_FROM")?).ok()
    }

    pub fn cargo_flags(&self) -> String {
        format!(
            "--git {}{}",
            self.url,
            self.revision
                .as_ref()
                .map(|revision| format!(" --rev {revision}"))
                .unwrap_or_default()
        )
    }
}

impl std::fmt::Display for Source {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(
            formatter,
            "{}{}",
            self.url,
            self.revision
                .as_ref()
                .map(|revision| format!("@{revision}"))
                .unwrap_or_default()
        )
    }
}
