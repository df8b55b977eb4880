//! Commands and one-line programs that print the environment, or a variable that holds a secret.

use super::BlockSecretStoreReads;
use super::files::Found;
use super::flow::{ECHOES, Output};
use super::sieve::Sieve;
use crate::secrets::values::is_word;
use crate::secrets::{assignment, behind, leading};
use crate::shell::{Command, Place, Source, Word, inline_code};
use crate::util::text::listed;

/// How each language reaches the environment. A longer spelling comes before its own start.
const ACCESSORS: [&str; 12] = [
    "os.environ.get",
    "os.environ",
    "os.getenv",
    "process.env",
    "Deno.env.get",
    "Bun.env",
    "ENV.fetch",
    "ENVIRON",
    "$ENV",
    "ENV",
    "getenv",
    "dotenv_values",
];
/// Parts of a name that only look like a secret's.
const LOOKALIKES: &str = "TOKENIZER APPLICATION_CREDENTIALS CACHE_KEY SORT_KEY PARTITION_KEY FOREIGN_KEY IDEMPOTENCY_KEY \
    ROUTING_KEY OBJECT_KEY PROJECT_KEY ISSUE_KEY TICKET_KEY";
const PRINTS: [&str; 6] = ["print", "console.", "puts", "stdout.write", "echo", "say "];
/// What may stand between the start of a print and a value that it prints as it is.
const LEAD_INS: [&str; 15] = [
    "print(",
    "log(",
    "error(",
    "info(",
    "dir(",
    "write(",
    "dict(",
    "dumps(",
    "stringify(",
    "print",
    "puts",
    "echo",
    ",",
    "+",
    "{",
];

pub(super) fn echoed_names(command: &Command) -> impl Iterator<Item = &str> {
    let arguments = command.args.iter().filter(|_| command.is(ECHOES));
    let input = command
        .stdin
        .as_deref()
        .filter(|_| command.is("cat base64") && command.piped_from.is_empty());
    let expansions = arguments.chain(input).flat_map(|word| &word.expansions);
    expansions.filter_map(|expansion| match &expansion.source {
        Source::Variable(name) => Some(name.as_str()),
        _ => None,
    })
}

impl BlockSecretStoreReads {
    fn is_secret_variable(&self, name: &str) -> bool {
        // PowerShell writes `$env:NAME`.
        let name = name.rsplit(':').next().unwrap_or(name);
        let upper = name.to_uppercase();
        let is_harmless = || {
            let parts = LOOKALIKES.split_whitespace();
            let rest = parts.fold(upper.clone(), |rest, part| rest.replace(part, ""));
            let mut words = upper.split('_');
            !self.secret_variables.matches(&rest)
                || words.any(|word| listed("PUBLIC PUBLISHABLE PUB", word))
                || upper.contains("TOKENS")
                || assignment::is_description(name)
        };
        self.secret_variables.matches(&upper) && !is_harmless()
    }

    /// Whether it may print a variable that its words do not name.
    pub(super) fn may_print_any(&self, command: &Command) -> bool {
        let reads_environment = |code: &&Word| {
            PRINTS.iter().any(|print| code.text.contains(print))
                && ACCESSORS.iter().any(|name| code.text.contains(name))
        };
        let traces = || command.parsed().has("-x -v") || command.parsed().operand(0) == "xtrace";
        (command.is("set sh bash zsh") && traces())
            || command.is("printenv")
            || self.prints_environment(command)
            || inline_code(command).iter().any(reads_environment)
    }

    fn prints_environment(&self, command: &Command) -> bool {
        let args = || command.parsed();
        let shows_secret = || {
            let names = &args().operands;
            names.is_empty() || names.iter().any(|name| self.is_secret_variable(&name.text))
        };
        match command.name.as_str() {
            "env" => {
                !command.launches
                    && command.code.is_none()
                    && !args().has("-i --ignore-environment --help --version")
            }
            "printenv" => shows_secret(),
            "set" => command.args.is_empty(),
            "jq" => listed("env $ENV", args().operand(0)),
            // Only BSD's options, which have no dash, spell it `e`. The letters after `o` name columns.
            "ps" => command.args.first().is_some_and(|first| {
                leading(&first.text, |byte| b"aefhjlmruvwxSTc".contains(&byte)).contains('e')
            }),
            "export" | "declare" | "typeset" => {
                (args().has("-p") || args().operands.is_empty())
                    && !args().has("-f -F")
                    && shows_secret()
            }
            "get-childitem" | "gci" | "dir" | "ls" => command
                .args
                .iter()
                .any(|arg| listed("env: env:/ env:*", &arg.text.to_lowercase())),
            _ => false,
        }
    }

    /// Lower-case names are a script's own variables, such as a loop's `$token`.
    fn echoed<'c>(&self, command: &'c Command) -> Option<&'c str> {
        if command.is("jq yq") {
            let filter = command.parsed().operand(0).trim_end_matches(')');
            let mut starts = ["env.", "$ENV.", "env(", "strenv("].iter();
            let name = starts.find_map(|start| filter.strip_prefix(start))?;
            return (name.bytes().all(is_word) && self.is_secret_variable(name)).then_some(name);
        }
        let mut names = echoed_names(command);
        names.find(|name| name.contains(char::is_uppercase) && self.is_secret_variable(name))
    }

    /// The variable that code prints. Empty for the whole environment.
    fn printed_by<'w>(&self, code: &'w Word, prints_result: bool) -> Option<&'w str> {
        let text = &code.text;
        let loops = text.contains("os.environ.items()")
            && !text.contains(" if ")
            && ["print(k, v", "print(k,v", "{v}", "{value}"]
                .iter()
                .any(|shown| text.contains(shown));
        if loops {
            return Some("");
        }
        let starts = text
            .match_indices(['o', 'p', 'g', 'd', 'D', 'B', 'E', '$'])
            .map(|(at, _)| at);
        starts
            .filter(|at| crate::secrets::starts_word(text, *at))
            .find_map(|at| {
                let rest = ACCESSORS
                    .iter()
                    .find_map(|accessor| text[at..].strip_prefix(accessor))?;
                let statement = behind(text, at, 200).rsplit(';').next()?.trim_end();
                let is_printed = PRINTS.iter().any(|print| statement.contains(print))
                    && LEAD_INS.iter().any(|lead| statement.ends_with(lead));
                if !(is_printed || (prints_result && at == 0))
                    || rest.bytes().next().is_some_and(is_word)
                {
                    return None;
                }
                let opened = rest.trim_start_matches(['.', '[', '(', '{', '"', '\'']);
                let name = if opened.len() < rest.len() {
                    leading(opened, is_word)
                } else {
                    ""
                };
                // A test, a length or a few characters give nothing away.
                let after =
                    opened[name.len()..].trim_start_matches(['"', '\'', ']', ')', '}', ' ']);
                let is_derived = ["?", "=", "!", ".", "[", "&&", "is ", "if ", "and "]
                    .iter()
                    .any(|sign| after.starts_with(sign));
                (!is_derived && (name.is_empty() || self.is_secret_variable(name))).then_some(name)
            })
    }

    pub(super) fn printed_variable(&self, output: &Output, code: &[&Word]) -> Option<Found> {
        let command = output.command();
        let prints_result =
            !code.is_empty() && command.is("node bun") && command.parsed().has("-p --print");
        let program = command
            .args
            .iter()
            .filter(|_| command.name.ends_with("awk"));
        let mut programs = code.iter().copied().chain(program);
        let named = self
            .echoed(command)
            .or_else(|| programs.find_map(|code| self.printed_by(code, prints_result)));
        let found = match named {
            Some("") => ("environment", ""),
            Some(name) => ("secret-variable", name),
            None if self.prints_environment(command) => {
                // A copy of the whole environment is as good as showing it, so only a filter excuses this.
                let is_one = command.is("printenv") && !command.args.is_empty();
                let is_shown = if is_one {
                    output.is_exposed(&self.network_clients)
                } else {
                    match output.sieve_of_settings() {
                        // Elsewhere one looks up a setting, and has no other way to.
                        Sieve::Lines(query) if command.place != Place::Local => {
                            query.seeks_secrets()
                        }
                        sieve => sieve.may_show_values(),
                    }
                };
                return is_shown.then(|| ("environment", String::new()));
            }
            None => return None,
        };
        output
            .is_exposed(&self.network_clients)
            .then(|| (found.0, found.1.to_owned()))
    }
}
