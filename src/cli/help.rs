//! The first page of help, with the commands in groups.

use std::fmt::Write;

use clap::Command;

/// A command that is in none of these goes under `REST`.
const GROUPS: [(&str, &str); 4] = [
    (
        "Every day",
        "init status allow undo explain sync doctor update",
    ),
    (
        "Policies",
        "list add remove enable disable new check eval scan replay",
    ),
    ("What happened", "report incident stop resume"),
    (
        "Beyond one repository",
        "install bundle gateway emit plugin marketplace uninstall",
    ),
];
const REST: &str = "More";

pub fn grouped(cli: Command) -> Command {
    let shown: Vec<&Command> = cli
        .get_subcommands()
        .filter(|command| !command.is_hide_set())
        .collect();
    let named = |names: &str| {
        names
            .split(' ')
            .filter_map(|name| {
                shown
                    .iter()
                    .copied()
                    .find(|command| command.get_name() == name)
            })
            .collect()
    };
    let is_grouped = |command: &&Command| {
        GROUPS
            .iter()
            .any(|(_, names)| crate::util::text::listed(names, command.get_name()))
    };
    let rest: Vec<&Command> = shown
        .iter()
        .copied()
        .filter(|command| !is_grouped(command))
        .collect();
    let (style, mut page) = (*cli.get_styles().get_header(), String::new());
    for (title, commands) in GROUPS
        .map(|(title, names)| (title, named(names)))
        .into_iter()
        .chain([(REST, rest)])
    {
        let _ = writeln!(page, "\n{style}{title}:{style:#}");
        for command in commands {
            let _ = writeln!(
                page,
                "  {:16}{}",
                command.get_name(),
                command.get_about().unwrap_or_default()
            );
        }
    }
    cli.help_template(format!("{{about}}\n\n{{usage-heading}} {{usage}}\n{page}\n{style}Options:{style:#}\n{{options}}{{after-help}}"))
}
