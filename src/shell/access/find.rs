//! What a `find` expression does, and to which files.

use super::{COPIERS, DELETERS, MODE_CHANGERS, MOVERS, Reach, Use, WRITERS};
use crate::shell::{Word, is_shell};
use crate::util::text::{base_name, listed};

const ACTIONS: &str = "-exec -execdir -ok -okdir";
/// With more names or starting points than this, the names are not worth telling apart.
const MAX_NAMES: usize = 64;

/// The starting points and the expression.
pub fn split(words: &[Word]) -> (Vec<Word>, &[Word]) {
    let words = &words[words
        .iter()
        .take_while(|word| listed("-H -L -P -E -O1 -O2 -O3 --", &word.text))
        .count()..];
    let (starts, expression) = words.split_at(
        words
            .iter()
            .take_while(|word| !word.text.starts_with(['-', '(', '!']))
            .count(),
    );
    (
        if starts.is_empty() {
            vec![Word::literal(".")]
        } else {
            starts.to_vec()
        },
        expression,
    )
}

/// The starting points, how far below them it reaches, and what it does there.
pub fn read(words: &[Word]) -> (Vec<Word>, Reach, Vec<Use>) {
    let (starts, expression) = split(words);
    let (mut tests, mut uses) = (Vec::new(), Vec::new());
    let mut rest = expression.iter().map(|word| word.text.as_str());
    while let Some(word) = rest.next() {
        let how = if listed(ACTIONS, word) {
            Some(use_by(
                &rest
                    .by_ref()
                    .take_while(|word| !listed("; +", word))
                    .collect::<Vec<_>>(),
            ))
        } else {
            tests.push(word);
            (word == "-delete").then_some(Use::Delete)
        };
        uses.extend(how.filter(|how| !uses.contains(how)));
    }
    let names = names(&tests).filter(|names| names.len().max(starts.len()) <= MAX_NAMES);
    (starts, names.map_or(Reach::Tree, Reach::Named), uses)
}

/// One glob for each alternative of the expression. Nothing when one of them may select any file.
fn names(tests: &[&str]) -> Option<Vec<String>> {
    let alternatives = tests.split(|test| listed("-o -or ,", test));
    let selecting =
        alternatives.filter(|tests| !tests.contains(&"-prune") && !tests.contains(&"-empty"));
    let name_in = |tests: &[&str]| {
        // What follows a negated group says nothing certain.
        let certain = tests
            .windows(2)
            .position(|pair| listed("! -not", pair[0]) && pair[1] == "(");
        let is_name = |at: &usize| {
            listed("-name -iname -path -ipath -wholename", tests[*at])
                && (*at == 0 || !listed("! -not", tests[at - 1]))
        };
        let at = (0..certain.unwrap_or(tests.len())).find(is_name)?;
        tests
            .get(at + 1)
            .filter(|name| name.len() <= super::MAX_PATH_BYTES)
            .map(ToString::to_string)
    };
    let names: Vec<String> = selecting.map(name_in).collect::<Option<_>>()?;
    // `-name x -prune -exec rm` acts on what it prunes.
    if names.is_empty() && !tests.contains(&"-empty") {
        name_in(tests).map(|name| vec![name])
    } else {
        Some(names)
    }
}

/// What the command of an `-exec` does to the files that it is given.
pub fn use_by(action: &[&str]) -> Use {
    let is_prefix =
        |word: &&&str| listed("sudo doas env command nice git", word) || word.starts_with('-');
    let action = &action[action.iter().take_while(is_prefix).count()..];
    let program = action.first().map_or("", |program| base_name(program));
    let words: Vec<&str> = action
        .iter()
        .flat_map(|word| word.split([' ', ';', '&', '|', '\n']))
        .collect();
    let runs = |programs: &str| {
        listed(programs, program)
            || (is_shell(program) && words.iter().any(|word| listed(programs, word)))
    };
    let in_place = |word: &&str| {
        word.starts_with("--in-place")
            || word.strip_prefix('-').is_some_and(|flags| {
                flags
                    .split('.')
                    .next()
                    .is_some_and(|flags| flags.len() < 5 && flags.contains('i'))
            })
    };
    if runs(DELETERS) || runs(MOVERS) {
        Use::Delete
    } else if runs(WRITERS)
        || (runs("sed gsed perl ruby yq") && words.iter().any(in_place))
        || (runs(COPIERS) && action.last() == Some(&"{}"))
        || (is_shell(program) && words.iter().any(|word| listed("> >>", word)))
    {
        Use::Write
    } else if runs(MODE_CHANGERS) || runs("touch") {
        Use::Touch
    } else {
        Use::Read
    }
}
