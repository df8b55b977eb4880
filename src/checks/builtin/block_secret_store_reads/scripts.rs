//! How much of a file of settings a short sed, awk or Perl script, a `read` loop or a line of code lets through.

use super::search::{Query, from_basic};
use super::sieve::Sieve;
use crate::secrets::values::is_word;
use crate::secrets::{behind, leading};
use crate::shell::{Command, Source, Word};
use crate::util::text::listed;

/// Calls that write the file that they are given, test for it, or load it into the environment.
const UNSHOWN_AFTER: &str = "writeFile( writeFileSync( appendFile( appendFileSync( File.write( file_put_contents( \
    set_key( exists( existsSync( exist?( isfile( file_exists( load_dotenv( loadEnvFile( config({path: \
    list(dotenv_values( sorted(dotenv_values(";
const UNSHOWN_BEFORE: &str = ").write_text( ).exists( ).is_file( ).touch( ).keys()";
const WRITING_MODES: &str = "a w x ab wb at wt";
const BEFORE_THE_SIGN: &str = ".split(=)[0] .split(=,1)[0] .partition(=)[0]";

/// The text up to the first `mark` with no backslash before it, and what follows that.
fn until(text: &str, mark: char) -> Option<(&str, &str)> {
    let mut is_escaped = false;
    text.split_once(|c| {
        let ends = c == mark && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        ends
    })
}

/// Also for `perl -p`, whose `s` is sed's.
pub fn sed(command: &Command) -> Option<Sieve> {
    let args = command.parsed();
    let (is_perl, is_quiet) = (command.is("perl"), args.has("-n --quiet --silent"));
    let mut scripts: Vec<&Word> = args.values("-e --expression").collect();
    scripts.extend(args.operands.first().filter(|_| scripts.is_empty()));
    if args.has("-f --file -i --in-place -z -0")
        || scripts.iter().any(|script| !script.is_literal())
        || (is_perl && !(args.has("-p") && args.has("-e")))
    {
        return None;
    }
    let is_extended = is_perl || args.has("-E -r --regexp-extended");
    let lines = |pattern: &str, inverts, may_cut| {
        let basic = (!is_extended).then(|| from_basic(pattern));
        Sieve::Lines(Query::of_script(
            basic.as_deref().unwrap_or(pattern),
            inverts,
            may_cut,
        ))
    };
    let mut steps = Vec::new();
    for mut rest in scripts.iter().map(|script| script.text.trim()) {
        while !rest.is_empty() {
            let address = rest.strip_prefix('/').and_then(|rest| until(rest, '/'));
            rest = address.map_or(rest, |(_, after)| after.trim_start());
            let mut change = None;
            if let Some(after) = rest.strip_prefix('s') {
                let mark = after.chars().next()?;
                let (pattern, after) = until(&after[mark.len_utf8()..], mark)?;
                let (replacement, after) = until(after, mark)?;
                (change, rest) = (Some((pattern, replacement)), after);
            }
            let (verb, next) = rest.split_once([';', '\n']).unwrap_or((rest, ""));
            let verb = verb.trim().trim_matches('g');
            rest = next.trim_start();
            steps.push(match (address, change, verb, is_quiet) {
                (_, Some(change), "p", true) if drops_value(change) => Sieve::Names,
                (None, Some(change), "", false) if drops_value(change) => {
                    if takes_any_name(change.0) {
                        Sieve::Names
                    } else {
                        lines(change.0, true, false)
                    }
                }
                (Some((pattern, _)), _, "p", true)
                | (None, Some((pattern, _)), "p", true)
                | (Some((pattern, _)), None, "!d", false) => {
                    lines(pattern, false, change.is_some())
                }
                (Some((pattern, _)), None, "d", false) => lines(pattern, true, false),
                _ => return None,
            });
        }
    }
    // Under `-n` each step prints by itself.
    let is_chain = !is_quiet || steps.len() == 1;
    steps.into_iter().reduce(Sieve::then).filter(|_| is_chain)
}

/// As `s/=.*//` and `s/^(\w+)=.*/\1/` do.
fn drops_value((pattern, replacement): (&str, &str)) -> bool {
    let pattern = pattern.trim_end_matches('$');
    let kept = ["..*", ".*", ".+", ".\\+"]
        .iter()
        .find_map(|rest| pattern.strip_suffix(rest));
    let repeats = |part: &str| !part.starts_with(|c: char| ('1'..='9').contains(&c));
    kept.is_some_and(|kept| {
        let value = kept.rsplit_once('=').map(|(_, value)| value);
        kept.ends_with(['=', ')']) && value.is_some_and(|value| !value.contains(['*', '+']))
    }) && !replacement.contains('&')
        && !replacement.contains("\\0")
        && !replacement.split('$').skip(1).any(repeats)
        // A greedy group would run on to an `=` within the value.
        && !pattern.contains("(.*")
}

fn takes_any_name(pattern: &str) -> bool {
    let classes = ["A-Za-z", "A-Z", "a-z", "\\w", "\\s"];
    let rest = classes
        .iter()
        .fold(pattern.to_owned(), |rest, class| rest.replace(class, ""));
    !rest.contains(char::is_alphabetic)
}

/// Each condition of an awk program, with its action when it has one. The strings of an action are left out.
fn rules(program: &str) -> Option<Vec<(&str, Option<String>)>> {
    let (mut rules, mut action, mut depth) = (Vec::new(), String::new(), 0_usize);
    let (mut start, mut end, mut rest) = (0, 0, program);
    while let Some(c) = rest.chars().next() {
        let at = program.len() - rest.len();
        rest = &rest[c.len_utf8()..];
        match (c, depth) {
            ('"', _) | ('/', 0) => {
                rest = until(rest, c)?.1;
                action.push('"');
            }
            ('{', 0) => (depth, end, action) = (1, at, String::new()),
            ('}', 1) => {
                rules.push((program[start..end].trim(), Some(action.clone())));
                (depth, start) = (0, at + 1);
            }
            (';' | '\n', 0) => {
                rules.push((program[start..at].trim(), None));
                start = at + 1;
            }
            _ => {
                depth = (depth + usize::from(c == '{')).checked_sub(usize::from(c == '}'))?;
                action.push(c);
            }
        }
    }
    rules.push((program[start..].trim(), None));
    rules.retain(|(condition, action)| !condition.is_empty() || action.is_some());
    Some(rules)
}

/// The fields that awk code may show, `0` for the line. One that is only compared or measured is not shown.
fn shown_fields(code: &str) -> impl Iterator<Item = &str> {
    let prints_line = code.split("print").skip(1).any(|after| {
        let after = after.trim_start_matches([' ', '\t', '(']);
        after.is_empty() || after.starts_with([';', '}', '\n', '>', '|', ')'])
    });
    let fields = code.match_indices('$').filter_map(move |(at, _)| {
        let field = leading(&code[at + 1..], is_word);
        let after = code[at + 1 + field.len()..].trim_start();
        let is_tested = ["==", "!=", "~", "!~", "?"]
            .iter()
            .any(|sign| after.starts_with(sign))
            || (after.starts_with(')')
                && ["length(", "if(", "if ("]
                    .iter()
                    .any(|call| code[..at].ends_with(call)));
        (!is_tested).then_some(field)
    });
    fields.chain(prints_line.then_some("0"))
}

pub fn awk(command: &Command) -> Option<Sieve> {
    let args = command.parsed();
    let word = args.operands.first().filter(|word| word.is_literal())?;
    let program = word.text.as_str();
    let mut names =
        (command.args.iter()).flat_map(|arg| arg.text.split(|c: char| !c.is_alphabetic()));
    let is_unusual =
        names.any(|name| listed("getline system sub gsub RS RT FIELDWIDTHS FPAT", name));
    if is_unusual || args.has("-f --file -i --include") {
        return None;
    }
    let is_set = |options, text| args.values(options).any(|value| value.text == text);
    let packed = program.replace("OFS", "").replace(' ', "");
    let splits_at_sign = match packed.matches("FS=").count() {
        0 => is_set("-F --field-separator", "=") || is_set("-v --assign", "FS=="),
        count => count == 1 && packed.starts_with("BEGIN{FS=\"=\""),
    };
    let (mut shows_names, mut showing) = (false, Vec::new());
    for (condition, action) in rules(program)? {
        // A condition may keep a field for its action, as `(v = $2)` and `split($0, parts)` do.
        let keeps = condition.contains(',') || {
            let signs = ["==", "!=", ">=", "<="];
            let code = condition.split(['/', '"']).step_by(2).collect::<String>();
            let rest = signs.iter().fold(code, |code, sign| code.replace(sign, ""));
            rest.contains('=')
        };
        if keeps {
            return None;
        }
        let action = action.unwrap_or_else(|| "print".into());
        shows_names |= shown_fields(&action).next().is_some();
        if shown_fields(&action).any(|field| field != "1" || !splits_at_sign) {
            showing.push((condition, action.contains('$')));
        }
    }
    match showing[..] {
        [] if shows_names => Some(Sieve::Names),
        [] => Some(Sieve::Nothing),
        [(condition, may_cut)] => chosen(condition, splits_at_sign, may_cut),
        _ => None,
    }
}

fn chosen(condition: &str, splits_at_sign: bool, may_cut: bool) -> Option<Sieve> {
    let whole = |text: &'_ str, mark| {
        let (inner, after) = until(text.trim_start().strip_prefix(mark)?, mark)?;
        after.is_empty().then(|| inner.to_owned())
    };
    let (pattern, inverts) = match condition.strip_prefix("$1").map(str::trim_start) {
        Some(test) if splits_at_sign => match test.strip_prefix("==") {
            Some(name) => (format!("^{}=", regex::escape(&whole(name, '"')?)), false),
            None => (
                whole(test.strip_prefix('~')?, '/')?.replace('$', "="),
                false,
            ),
        },
        _ => match condition.strip_prefix('!') {
            Some(negated) => (whole(negated, '/')?, true),
            None => (whole(condition, '/')?, false),
        },
    };
    Some(Sieve::Lines(Query::of_script(&pattern, inverts, may_cut)))
}

/// The commands of `while IFS== read name value; do ...; done`.
pub fn read_loop(body: &[Command]) -> Option<Sieve> {
    let (read, others) = body.split_first()?;
    let splits_at_sign = read.var("IFS").is_some_and(|signs| signs.text == "=");
    let [name, _, ..] = &read.parsed().operands[..] else {
        return None;
    };
    let is_name = |word: &Word| {
        let mut sources = word.expansions.iter().map(|expansion| &expansion.source);
        sources.all(|source| matches!(source, Source::Variable(shown) if *shown == name.text))
    };
    let hides_value = |command: &Command| {
        command.is("[ [[ test continue break true :")
            || (command.is("echo printf") && command.args.iter().all(is_name))
    };
    let is_plain = read.is("read") && read.parsed().options.iter().all(|it| it.is("-r"));
    (is_plain && splits_at_sign && others.iter().all(hides_value)).then_some(Sieve::Names)
}

/// For the file whose name stands at `start..end` of another language's code.
pub fn mention(code: &str, start: usize, end: usize) -> Sieve {
    let packed = |text: &str| text.replace([' ', '"', '\''], "");
    let before = packed(behind(code, start, 120));
    let after = packed(&code[end..code.floor_char_boundary(end + 40)]);
    let mode = after.strip_prefix(",mode=").or(after.strip_prefix(','));
    let is_written = before.ends_with("open(")
        && mode
            .and_then(|mode| mode.split([',', ')']).next())
            .is_some_and(|mode| listed(WRITING_MODES, mode));
    let takes_names = || {
        let (item, line) = before.strip_suffix("inopen(")?.rsplit_once("for")?;
        let mut spellings = BEFORE_THE_SIGN.split(' ');
        let head = spellings.find_map(|ending| item.strip_suffix(ending))?;
        Some(head.strip_suffix(line)?.ends_with(['[', '(', '{']))
    };
    if is_written
        || (UNSHOWN_AFTER.split_whitespace()).any(|call| before.ends_with(call))
            && (!before.ends_with("dotenv_values(") || after.starts_with("))"))
        || UNSHOWN_BEFORE
            .split(' ')
            .any(|call| after.starts_with(call))
    {
        Sieve::Nothing
    } else if takes_names() == Some(true) {
        Sieve::Names
    } else {
        Sieve::All
    }
}
