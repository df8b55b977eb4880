//! `xargs` and `parallel`, which run a command for each of their inputs.

use super::{Launch, leading};
use crate::shell::{Args, Command, Syntax, Word};
use crate::util::text::{listed, shell_quote};

/// When the jobs would come to more text than this, all inputs are given to one.
const MAX_JOB_BYTES: usize = 1 << 20;
const PLACEHOLDER: &str = "{}";

/// The lines on standard input, when the shell line shows all of them.
fn lines(command: &Command) -> Option<Vec<Word>> {
    let text = command
        .stdin
        .as_deref()
        .filter(|text| text.is_literal() && command.piped_from.len() <= 1)?;
    Some(
        text.text
            .split(['\n', '\0'])
            .filter(|line| !line.is_empty())
            .map(Word::literal)
            .collect(),
    )
}

fn replaced(word: &Word, marker: &str, value: &Word) -> Word {
    let (mut filled, mut from) = (Word::default(), 0);
    for (at, _) in word.text.match_indices(marker) {
        filled.push(&word.slice(from..at));
        filled.push(value);
        from = at + marker.len();
    }
    filled.push(&word.slice(from..word.text.len()));
    filled
}

/// Whether a job for each input keeps the work in proportion to the line.
fn fits(template: &[Word], inputs: &[Word]) -> bool {
    let bytes = |words: &[Word]| words.iter().map(|word| word.text.len() + 1).sum::<usize>();
    bytes(template).saturating_mul(bytes(inputs)) <= MAX_JOB_BYTES
}

fn fed(launch: Launch) -> Launch {
    Launch {
        consumes_stdin: true,
        ..launch
    }
}

pub fn xargs(command: &Command) -> Vec<Launch> {
    let args = leading("xargs", &command.args);
    let (template, spellings) = (&args.operands, "-I -i -J --replace");
    let marker = args
        .value(spellings)
        .map(|word| word.text.as_str())
        .filter(|marker| !marker.is_empty());
    let marker = marker.unwrap_or(PLACEHOLDER);
    let jobs: Vec<Vec<Word>> = match lines(command) {
        _ if template.is_empty() => Vec::new(),
        Some(inputs) if args.has(spellings) && !inputs.is_empty() && fits(template, &inputs) => {
            let job = |input| {
                template
                    .iter()
                    .map(|word| replaced(word, marker, input))
                    .collect()
            };
            inputs.iter().map(job).collect()
        }
        Some(inputs) if args.has("-0 --null -d --delimiter") || args.has(spellings) => {
            vec![[template.clone(), inputs].concat()]
        }
        _ if args.has(spellings) => vec![template.clone()],
        _ => {
            let typed = command.stdin.as_deref().filter(|text| text.is_literal());
            let inputs = typed
                .into_iter()
                .flat_map(|text| text.text.split_whitespace().map(Word::literal));
            vec![template.iter().cloned().chain(inputs).collect()]
        }
    };
    jobs.iter()
        .filter_map(|job| Launch::words(job))
        .map(fed)
        .collect()
}

pub fn parallel(command: &Command) -> Vec<Launch> {
    let args = leading("parallel", &command.args);
    if args.has("--dry-run --dryrun --version --help") {
        return Vec::new();
    }
    let mut parts = args.operands.split(|word| word.text.starts_with(":::"));
    let template = parts.next().unwrap_or_default();
    let lists: Vec<&[Word]> = parts.collect();
    // After `::::` stand files of inputs, not inputs.
    let inputs = match args
        .operands
        .iter()
        .any(|word| word.text.starts_with("::::"))
    {
        true => None,
        false if lists.is_empty() => lines(command),
        false => Some(lists.concat()),
    };
    let jobs: Vec<Launch> = match inputs {
        inputs if template.is_empty() => inputs.iter().flatten().map(Launch::script).collect(),
        Some(inputs) if fits(template, &inputs) => (inputs.chunks(1))
            .filter_map(|input| job(&args, template, input))
            .collect(),
        inputs => Vec::from_iter(job(&args, template, &inputs.unwrap_or_default())),
    };
    jobs.into_iter().map(fed).collect()
}

/// One input fills the placeholders. Several are all appended, and none leaves the template as it is.
fn job(args: &Args, template: &[Word], inputs: &[Word]) -> Option<Launch> {
    let is_code = !args.has("-q --quote")
        && (template.first()?.text.contains(' ')
            || template
                .iter()
                .any(|word| listed("| ; && || > >>", &word.text)));
    let quoted = |input: &Word| {
        if is_code && input.is_literal() && !input.is_glob && !input.text.starts_with('~') {
            Word::literal(shell_quote(&input.text))
        } else {
            input.clone()
        }
    };
    let own = args
        .value("-I")
        .map(|word| word.text.as_str())
        .filter(|marker| !marker.is_empty());
    let markers = [own.unwrap_or(PLACEHOLDER), "{1}", "{2}", "{3}", "{.}"];
    let is_marked = |marker: &&str| template.iter().any(|word| word.text.contains(marker));
    let words: Vec<Word> = match inputs {
        [input] if markers.iter().any(is_marked) => {
            let input = quoted(input);
            // One marker a word, so that an input's own text is never filled in again.
            let fill = |word: &Word| {
                let marker = markers.iter().find(|marker| word.text.contains(**marker));
                marker.map_or_else(|| word.clone(), |marker| replaced(word, marker, &input))
            };
            template.iter().map(fill).collect()
        }
        _ => template
            .iter()
            .cloned()
            .chain(inputs.iter().map(quoted))
            .collect(),
    };
    if is_code {
        Launch::code(&words, Syntax::Posix)
    } else {
        Launch::words(&words)
    }
}
