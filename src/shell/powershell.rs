//! Tells PowerShell from bash in a line whose shell the client does not name.

use super::{Command, Source, Syntax, Word};
use crate::util::text::listed;

const VERBS: &str = "add clear copy get invoke move new out register remove rename select set start stop tee unblock write";

/// `$name = value`, which means nothing in bash.
pub fn is_assignment(command: &Command) -> bool {
    matches!(command.program.sole_expansion(), Some(Source::Variable(_)))
        && command
            .args
            .first()
            .is_some_and(|sign| listed("= +=", &sign.text))
}

pub fn is_likely(command: &Command) -> bool {
    let program = &command.program.text;
    let is_cmdlet = || {
        command
            .name
            .split_once('-')
            .is_some_and(|(verb, _)| listed(VERBS, verb))
            && !program.contains('.')
    };
    let has_parameter = || {
        command
            .args
            .iter()
            .any(|arg| listed("-Recurse -LiteralPath -OutFile", &arg.text))
    };
    let names_env = |word: &Word| {
        word.expansions.iter().any(|expansion| {
            word.text
                .get(expansion.span.start..=expansion.span.end)
                .is_some_and(|text| text.eq_ignore_ascii_case("$env:"))
        })
    };
    command.syntax == Syntax::Posix
        && (command.is("iex iwr irm")
            || is_assignment(command)
            || (program.starts_with('[') && program.contains("]::"))
            || is_cmdlet()
            || has_parameter()
            || std::iter::once(&command.program)
                .chain(&command.args)
                .any(names_env))
}

/// In Windows PowerShell `curl` and `wget` are other names for a cmdlet, which its parameters give away.
pub fn unaliased(name: String, args: &[Word]) -> String {
    let options = || {
        args.iter()
            .map(|arg| arg.text.as_str())
            .filter(|arg| arg.starts_with('-'))
    };
    let is_cmdlet = listed("curl wget", &name)
        && options().any(|option| listed("-Uri -Method -Body -InFile -OutFile", option))
        && options().all(|option| option.len() > 3 && !option.starts_with("--"));
    if is_cmdlet { "iwr".into() } else { name }
}
