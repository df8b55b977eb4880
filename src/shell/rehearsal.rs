//! Commands that only say what they would do: help, versions and dry runs.

use super::{Args, Command, Opt, Syntax, Word};
use crate::util::text::listed;

const DRY_RUN: &str = "--dry-run --dryrun --dryRun --dry_run --dry -dry-run -whatif --what-if --pretend --preview-only --noop --no-act";
const NOT_DRY_RUN: &str = "--no-dr[y-run] --no-dryrun";
const OFF: &str = "false f 0 none no off $false";

/// Programs, or `program:subcommand`, and their own ways to spell a dry run.
const DRY_RUNS: &[(&str, &str)] = &[
    (
        "git:push git:clean git:prune git:reflog git:rm git:worktree",
        "-n --dr[y-run]",
    ),
    ("git:filter-repo", "--analyze"),
    (
        "rsync rclone gsutil s3cmd zfs zpool sfdisk wipefs rake rails make just task restic borg mke2fs mkfs.ext2 mkfs.ext3 mkfs.ext4 mkntfs mkfs.ntfs",
        "-n",
    ),
    ("mkfs.xfs", "-N"),
    (
        "rake rails",
        "-T -D -P -W --tasks --describe --prereqs --where",
    ),
    ("gradle gradlew", "-m"),
    ("just task", "--show --summary --list"),
    ("pg_restore", "-l --list"),
    ("sgdisk", "-P"),
    ("rsync", "--list-only"),
    ("lvremove vgremove pvremove lvreduce", "-t --test"),
    (
        "ansible ansible-playbook",
        "-C --check --syntax-check --list-tasks --list-hosts",
    ),
    ("alembic", "--sql"),
    ("manage.py django-admin", "--plan --check"),
    ("console doctrine", "--dump-sql"),
    ("prisma", "--create-only"),
    ("sam", "--no-execute-changeset"),
    ("cdk aws-cdk", "--no-execute"),
    ("aws", "--generate-cli-skeleton --no-execute-changeset"),
    ("mc mcli", "--fake"),
];

/// `-h` is something else to them.
const SHORT_H_IS_NOT_HELP: &str = "poweroff rsync chown chgrp ln cp du ls sudo";
/// They have no dry run, and go ahead when told of one.
const IGNORE_DRY_RUN: &str = "cdk aws-cdk";
/// On some systems these act on their first arguments before they meet a later option.
const ACT_AT_ONCE: &str =
    "kill killall pkill chmod chattr crontab install rm mv shutdown reboot halt";

impl Command {
    pub fn is_rehearsal(&self) -> bool {
        if self.is(ACT_AT_ONCE) {
            let is_help = |first: &Word| {
                listed("--help --version", &first.text)
                    || (first.text == "-h" && self.is("pkill killall crontab"))
            };
            return self.args.first().is_some_and(is_help)
                || (self.syntax == Syntax::PowerShell
                    && (self.args.iter()).any(|word| word.text.eq_ignore_ascii_case("-whatif")));
        }
        if self.is("robocopy xcopy") {
            let mut switches = self
                .args
                .iter()
                .filter_map(|word| word.text.strip_prefix('/'));
            return switches.any(|name| listed("l L ?", name.trim_start_matches('/')));
        }
        let args = self.parsed();
        self.asks_for_help(args) || self.is_dry_run(args)
    }

    fn asks_for_help(&self, args: &Args) -> bool {
        // Where more follows, `-h` may be a host and `--version` the one to install.
        let is_last = |spelling: &str| {
            args.before_dashes.is_none()
                && self.args.last().is_some_and(|word| word.text == spelling)
                && args.options.last().is_some_and(|option| {
                    option.value.is_none() && spelling.ends_with(&option.name[1..])
                })
        };
        // Go's programs spell it with one dash, which is read here as a cluster of letters.
        let is_cluster = || {
            args.has("-h")
                && !self.is(SHORT_H_IS_NOT_HELP)
                && self.args.iter().any(|word| word.text == "-help")
        };
        args.has("--help")
            || is_cluster()
            || args.operand(0) == "help"
            || (self.is("aws gcloud")
                && args.operands.last().is_some_and(|word| word.text == "help")
                && args.options.is_empty())
            || (args.has("-help") || is_last("-?") || args.operand(0) == "/?")
            || (is_last("-h") && !self.is(SHORT_H_IS_NOT_HELP))
            || (is_last("--version") && args.operands.len() <= 1)
    }

    /// The last mention decides.
    fn is_dry_run(&self, args: &Args) -> bool {
        let subcommand = format!("{}:{}", self.name, args.operand(0));
        let own = DRY_RUNS
            .iter()
            .filter(|(programs, _)| self.is(programs) || listed(programs, &subcommand));
        // A PowerShell parameter may be cut short, and `-d` is not `-dry-run`.
        let is_usual =
            |option: &Opt| option.name.len() > 4 && (option.is(DRY_RUN) || option.is(NOT_DRY_RUN));
        let is_on = |last: &Opt| match &last.value {
            Some(value) => value.is_literal() && !listed(OFF, &value.text.to_lowercase()),
            None => !last.is(NOT_DRY_RUN) && args.operand(last.position) != "false",
        };
        // npm keeps the option for itself, and runs the script all the same.
        let is_ignored = self.is(IGNORE_DRY_RUN) || listed("npm:run npm:run-script", &subcommand);
        let is_mention = |option: &&Opt| {
            own.clone().any(|(_, spellings)| option.is(spellings))
                || (!is_ignored && is_usual(option))
        };
        args.options.iter().rfind(is_mention).is_some_and(is_on)
    }
}
