//! Where a command's output goes: to the model, into a file, or to a program that uses it.

use super::files::Budget;
use super::scripts;
use super::sieve::Sieve;
use crate::checks::builtin::scan_secrets_outbound::{destinations, is_loopback};
use crate::secrets::vendors;
use crate::shell::{Command, CommandLine, RedirectKind, Word};
use crate::util::text::listed;

pub const ECHOES: &str = "echo printf print write-output write-host";
/// Programs that pass their input on in some form. Any other is taken to use it, as `docker login` does.
const FILTERS: &str = "cat tee head tail sort uniq tac less more nl grep egrep fgrep rg sed gsed awk gawk cut tr rev fold \
    column paste base64 base32 xxd od hexdump strings jq yq bat xargs fmt python python3 node perl ruby";
/// Programs whose tokens are for one vendor.
const VENDORS: [(&str, &str); 5] = [
    ("gh", "a GitHub token"),
    ("glab", "a GitLab token"),
    ("gcloud", "a Google token"),
    ("az", "an Azure token"),
    ("heroku", "a Heroku key"),
];

#[derive(Clone, Copy)]
pub struct Output<'a> {
    pub script: &'a CommandLine,
    index: usize,
    budget: &'a Budget,
}

impl<'a> Output<'a> {
    pub fn of(script: &'a CommandLine, index: usize, budget: &'a Budget) -> Self {
        Self {
            script,
            index,
            budget,
        }
    }

    pub fn command(&self) -> &'a Command {
        &self.script.commands[self.index]
    }

    /// The later stages of its pipeline, in order.
    fn stages(self) -> impl Iterator<Item = Self> {
        let later = self.script.commands.iter().enumerate().skip(self.index + 1);
        let fed = later.filter(move |(_, stage)| {
            stage.piped_from.contains(&self.index) && (!stage.launches || stage.is("xargs"))
        });
        fed.map(move |(index, _)| Self { index, ..self })
    }

    /// The file that it goes to. A redirect does not say which stream it takes, so a lone one counts only on a line that
    /// sends no errors to a file.
    pub fn file(&self) -> Option<&'a Word> {
        let written = self
            .command()
            .redirects
            .iter()
            .filter(|redirect| redirect.kind != RedirectKind::Read);
        let targets: Vec<&Word> = written.map(|redirect| &redirect.target).collect();
        let text = &self.script.text;
        let takes_errors = || {
            text.match_indices("2>")
                .any(|(at, _)| !text[at + 2..].starts_with('&'))
        };
        let is_screen = |word: &&Word| word.text.starts_with("/dev/") && word.text != "/dev/null";
        let real = targets
            .iter()
            .find(|word| word.text != "/dev/null")
            .or(targets.first());
        let is_output =
            !targets.is_empty() && self.budget.spend() && (targets.len() > 1 || !takes_errors());
        real.copied()
            .filter(|_| is_output && !targets.iter().any(is_screen))
    }

    /// What is left of a file of settings once this command and its pipeline have had it.
    pub fn sieve(&self) -> Sieve {
        // What `find` selects is read by the command that it runs.
        let runs = self
            .script
            .commands
            .get(self.index + 1)
            .filter(|next| self.command().is("find") && next.parent == Some(self.index));
        let command = runs.unwrap_or(self.command());
        // A loop's redirect stands after its body, as a command with no name.
        let looped = (command.name.is_empty() && self.budget.spend())
            .then(|| scripts::read_loop(self.script.upstream(command)));
        self.after(looped.flatten().unwrap_or_else(|| Sieve::of(command)))
    }

    /// As `sieve`, for a command that itself prints `NAME=value` lines.
    pub fn sieve_of_settings(&self) -> Sieve {
        self.after(Sieve::All)
    }

    fn after(&self, own: Sieve) -> Sieve {
        let stages = self.budget.spend().then(|| self.stages());
        stages
            .into_iter()
            .flatten()
            .fold(own, |sieve, stage| sieve.then(Sieve::of(stage.command())))
    }

    /// Whether a secret that this command prints would reach the model, or a host that is not its vendor's.
    pub fn is_exposed(&self, network_clients: &str) -> bool {
        if !self.budget.spend() {
            return true;
        }
        let mut last = *self;
        for stage in self.stages() {
            let command = stage.command();
            if command.is(network_clients) {
                return !self.belongs_at(command);
            }
            let hides = matches!(Sieve::of(command), Sieve::Nothing) || keeps_a_prefix(command);
            if last.file().is_some()
                || hides
                || !(command.is(FILTERS) || command.is(ECHOES) || command.name.is_empty())
            {
                return false;
            }
            last = stage;
        }
        if last.file().is_some() {
            return false;
        }
        let captures = |word: &Word| {
            self.script
                .sources(word)
                .any(|source| std::ptr::eq(source, last.command()))
        };
        let mut is_captured = false;
        for (index, user) in self.script.commands.iter().enumerate().skip(last.index + 1) {
            let is_argument = user.args.iter().chain(user.stdin.as_deref()).any(captures);
            is_captured |= is_argument || user.sets.iter().any(|(_, value)| captures(value));
            let repeats = (user.is(ECHOES) || listed("cat tee base64", &user.name)) && is_argument;
            if (repeats && Self { index, ..*self }.is_exposed(network_clients))
                || (is_argument && user.is(network_clients) && !self.belongs_at(user))
            {
                return true;
            }
        }
        !is_captured
    }

    fn belongs_at(&self, client: &Command) -> bool {
        let vendor = VENDORS
            .iter()
            .find(|(program, _)| *program == self.command().name);
        let domains = vendor
            .and_then(|(_, what)| vendors::domains_of(what))
            .unwrap_or_default();
        // Where a variable's value may go is the egress guard's question.
        self.command().is(ECHOES)
            || destinations(client, &[]).iter().all(|host| {
                host.as_ref().is_some_and(|host| {
                    is_loopback(host)
                        || domains
                            .split_whitespace()
                            .any(|domain| host.is_within(domain))
                })
            })
    }
}

/// As `cut -c1-4` and `head -c 6` do, to tell one key from another.
fn keeps_a_prefix(command: &Command) -> bool {
    const MAX_CHARACTERS: usize = 12;
    let length = || {
        let args = command.parse_with("-c -b");
        let range = args.value("-c -b")?.text.as_str();
        let end = if command.is("cut") {
            range.strip_prefix("1-").or(range.strip_prefix('-'))?
        } else {
            range
        };
        end.parse::<usize>().ok()
    };
    command.is("cut head") && length().is_some_and(|length| length <= MAX_CHARACTERS)
}
