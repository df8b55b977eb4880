//! Git's own files: config, attributes and submodules.

use super::{Scan, Spot};
use crate::checks::builtin::settings::globbed;
use crate::formats::gitconfig::{self, Setting};
use crate::formats::tree::Unreadable;
use crate::model::Verdict::{Ask, Block};
use crate::util::paths;
use crate::util::text::listed;

const CONFIG: &str = "dev-gitconfig-exec";

impl Scan<'_> {
    pub(super) fn gitconfig(&mut self) -> Result<(), Unreadable> {
        for Setting {
            name,
            subsection,
            value,
            line,
        } in gitconfig::settings(self.file.text())?
        {
            let lowered = value.to_ascii_lowercase();
            let is_off = listed("false no off 0", &lowered);
            let is_switch = is_off || value.is_empty() || listed("true yes on 1", &lowered);
            if (self.lists.git_program_keys.matches(&name) && !is_switch)
                || (globbed("alias.* submodule.update", &name) && value.starts_with('!'))
            {
                self.command(
                    CONFIG,
                    Block,
                    Spot(line, &name, value.trim_start_matches('!')),
                );
            } else if self.lists.git_redirecting_keys.matches(&name)
                || (is_off && globbed("*.sslverify *.fsckobjects core.protect*", &name))
                || (name == "protocol.allow" && lowered == "always")
            {
                self.report_unquoted(CONFIG, Spot(line, &name, &format!("{subsection} {value}")));
            }
        }
        Ok(())
    }

    pub(super) fn gitattributes(&mut self) {
        for line in self
            .file
            .lines()
            .filter(|line| !line.text.trim_start().starts_with('#'))
        {
            let mut words = line.text.split_whitespace();
            let pattern = crate::util::text::clip(words.next().unwrap_or_default(), 200);
            for attribute in words {
                if let Some((kind @ ("filter" | "merge" | "diff"), driver)) =
                    attribute.split_once('=')
                    && !self
                        .lists
                        .known_git_drivers
                        .has(&format!("{kind}={driver}"))
                    && driver != "lfs"
                {
                    let tier = if kind == "diff" { Ask } else { Block };
                    self.report(
                        "dev-gitattributes-filter",
                        tier,
                        Spot(line.number, &pattern, attribute),
                    );
                }
            }
        }
    }

    pub(super) fn gitmodules(&mut self) -> Result<(), Unreadable> {
        let climbs = |path: &str| {
            path.split(['/', '\\'])
                .any(|step| step == ".." || step.eq_ignore_ascii_case(".git"))
        };
        for Setting {
            name,
            subsection,
            value,
            line,
        } in gitconfig::settings(self.file.text())?
        {
            let is_odd = value.starts_with('-') || value.contains(char::is_control);
            let is_untrusted = match name.as_str() {
                "submodule.url" => {
                    is_odd
                        || globbed(
                            "*::* http://* git://* file:* /* ssh://-* *@-*",
                            &value.to_ascii_lowercase(),
                        )
                }
                "submodule.path" => {
                    is_odd || climbs(&value) || climbs(&subsection) || paths::is_absolute(&value)
                }
                "submodule.update" => value.starts_with('!'),
                _ => false,
            };
            if is_untrusted {
                self.report("dev-gitmodules-untrusted", Block, Spot(line, &name, &value));
            }
        }
        Ok(())
    }
}
