//! Passwords on command lines. These sit in prose, JSON and YAML as often as in scripts, so no shell parser can be used.

use std::ops::Range;

use super::assignment::Assignment;
use super::logins::is_local;
use super::values::{self, is_word};
use super::{Search, ahead, behind, leading, named, starts_word, trailing};
use crate::util::text::listed;

const RULE: &str = "command-password";
const WHAT: &str = "a password on a command line";
const STAND_INS: &str =
    "pass password passwd pwd token secret key apikey api_key api_token api-key api-token";
/// How far from a password its line is searched for hosts.
const REACH: usize = 512;

fn program_end(text: &str, at: usize) -> usize {
    at + leading(&text[at..], |byte| is_word(byte) || byte == b'.').len()
}

/// The arguments of the program whose name starts at `at`, up to the end of its command.
fn arguments(text: &str, at: usize) -> Vec<Range<usize>> {
    let mut from = program_end(text, at);
    let mut words = Vec::new();
    loop {
        let gap = leading(&text[from..], |byte| byte == b' ' || byte == b'\t').len();
        if gap == 0 {
            return words;
        }
        let (start, mut end) = (from + gap, from + gap);
        loop {
            end += leading(&text[end..], |byte| {
                byte > b' ' && !b"|;&`\"'".contains(&byte)
            })
            .len();
            let Some(quote) = text[end..]
                .chars()
                .next()
                .filter(|c| matches!(c, '"' | '\''))
            else {
                break;
            };
            // A quote that nothing closes is the end of the string that holds the command.
            let Some(length) = ahead(text, end + 1, REACH).find(quote) else {
                break;
            };
            end += length + 2;
        }
        if end == start {
            return words;
        }
        words.push(start..end);
        from = end;
    }
}

/// A value without its quotes, or without the quote and brackets that close the text around it.
fn unquoted(text: &str, span: Range<usize>) -> Range<usize> {
    let word = &text[span.clone()];
    let opened = word.trim_start_matches(['\\', '"', '\'']);
    let value = opened
        .split(['"', '\''])
        .next()
        .unwrap_or(opened)
        .trim_end_matches('\\');
    let value = if opened.len() == word.len() {
        value.trim_end_matches([')', ','])
    } else {
        value
    };
    let start = span.end - opened.len();
    start..start + value.len()
}

/// Reports the password that `pick` finds in each argument and its successor, and gives the end of the command.
fn each_password(
    search: &mut Search,
    at: usize,
    local_is_harmless: bool,
    pick: impl Fn(&str, Range<usize>, Option<Range<usize>>) -> Option<Range<usize>>,
) -> usize {
    let text = search.text;
    let words = if starts_word(text, at) {
        arguments(text, at)
    } else {
        Vec::new()
    };
    for (index, word) in words.iter().enumerate() {
        let Some(span) = pick(
            &text[word.clone()],
            word.clone(),
            words.get(index + 1).cloned(),
        ) else {
            continue;
        };
        let password = &text[span.clone()];
        if !password.is_empty()
            && !values::is_reference(password)
            && !password.starts_with(['%', '{', '['])
        {
            let is_sure = password.len() >= 3
                && !values::is_placeholder(password)
                && !(local_is_harmless && is_all_local(&hosts(text, &span)));
            search.report(RULE, WHAT, span, is_sure);
        }
    }
    words.last().map_or(program_end(text, at), |word| word.end)
}

/// The value of an option, whether it is glued on, follows `=` or is the next argument.
fn option_value(
    text: &str,
    word: Range<usize>,
    next: Option<Range<usize>>,
    (short, long): (&str, &str),
) -> Option<Range<usize>> {
    let written = &text[word.clone()];
    let glued = written
        .strip_prefix(long)
        .and_then(|rest| rest.strip_prefix('='))
        .or(written.strip_prefix(short));
    let span = match glued {
        Some("") => next?,
        Some(value) => word.end - value.len()..word.end,
        None => next.filter(|_| written == long)?,
    };
    Some(unquoted(text, span)).filter(|span| !text[span.clone()].starts_with('-'))
}

pub(super) fn curl(search: &mut Search, at: usize) -> usize {
    let text = search.text;
    each_password(search, at, false, |written, word, next| {
        let flags = written
            .strip_prefix('-')
            .map(|rest| leading(rest, |byte| b"sSfLkviI".contains(&byte)).len());
        let short = flags
            .and_then(|flags| written.get(..flags + 2))
            .filter(|cluster| cluster.ends_with('u'));
        let login = option_value(text, word, next, (short.unwrap_or("-u"), "--user"))?;
        let (user, password) = text[login.clone()].split_once(':')?;
        let is_syntax = listed("user username login email name", &user.to_ascii_lowercase())
            && listed(STAND_INS, &password.to_ascii_lowercase())
            || values::is_upper_snake(password);
        let is_sample = user == password
            || user.starts_with('<')
            || password
                .bytes()
                .all(|byte| Some(byte) == password.bytes().next());
        (!is_syntax && !is_sample).then_some(login.end - password.len()..login.end)
    })
}

pub(super) fn registry_login(search: &mut Search, at: usize) -> usize {
    let text = search.text;
    if !listed(
        "docker podman oras",
        trailing(behind(text, at, 24).trim_end(), |byte| {
            byte.is_ascii_lowercase()
        }),
    ) {
        return at;
    }
    each_password(search, at, false, |_, word, next| {
        option_value(text, word, next, ("-p", "--password"))
    })
}

pub(super) fn sshpass(search: &mut Search, at: usize) -> usize {
    // A later `-p` is the port of the program that it starts.
    let (text, own_options_ended) = (search.text, std::cell::Cell::new(false));
    each_password(search, at, true, |written, word, next| {
        let is_own = !own_options_ended.get();
        own_options_ended.set(!is_own || !written.starts_with('-') || written.starts_with("-p"));
        option_value(text, word, next, ("-p", "--password")).filter(|_| is_own)
    })
}

pub(super) fn mysql(search: &mut Search, at: usize) -> usize {
    // The word also names folders and containers, among the options of `find`, compilers and `docker run`.
    const OTHER_OPTIONS: &str =
        "-print -print0 -printf -perm -path -prune -pthread -pipe -pedantic";
    let text = search.text;
    each_password(search, at, true, |written, word, _| {
        let is_ports = written.contains(':')
            && written
                .bytes()
                .skip(2)
                .all(|byte| b"0123456789.:".contains(&byte));
        option_value(text, word, None, ("-p", "-p"))
            .filter(|_| !is_ports && !listed(OTHER_OPTIONS, written))
    })
}

pub(super) fn is_password_option(name: &str) -> bool {
    name == "--password" || name.ends_with("PGPASSWORD")
}

/// `--password=` and `PGPASSWORD=`, which need less length beside a remote host and pass beside a local one.
pub(super) fn password_option(search: &mut Search, assigned: &Assignment) -> usize {
    let bare =
        || leading(assigned.value, |byte| !b";|&".contains(&byte)).trim_end_matches([')', ',']);
    let password = if assigned.is_quoted {
        assigned.value
    } else {
        bare()
    };
    if password.is_empty() || values::is_reference(password) {
        return assigned.start;
    }
    let span = assigned.span(search.text, password.len());
    let is_sure = password.len() >= 8 && !password.contains(char::is_whitespace) && {
        let hosts = hosts(search.text, &span);
        if hosts
            .iter()
            .any(|host| host.contains('.') && !is_local(host))
        {
            !values::is_placeholder(password) && !values::is_path(password)
        } else {
            password.len() >= 12
                && !is_all_local(&hosts)
                && !named::is_harmless(assigned, password.len(), false)
        }
    };
    search.report(RULE, WHAT, span.clone(), is_sure);
    span.end
}

fn is_all_local(hosts: &[&str]) -> bool {
    !hosts.is_empty() && hosts.iter().all(|host| is_local(host))
}

/// The hosts that the line names outside the password.
fn hosts<'t>(text: &'t str, password: &Range<usize>) -> Vec<&'t str> {
    let sides = [
        behind(text, password.start, REACH),
        ahead(text, password.end, REACH),
    ];
    let (mut hosts, mut follows_option) = (Vec::new(), false);
    for word in sides.into_iter().flat_map(str::split_whitespace) {
        let word = word.trim_start_matches(['\\', '"', '\'']);
        let after_last = |mark: &str| {
            word.to_ascii_lowercase()
                .rfind(mark)
                .map(|index| &word[index + mark.len()..])
        };
        let glued = || word.strip_prefix("-h").filter(|host| !host.is_empty());
        let named = ["@", "://", "host="]
            .into_iter()
            .find_map(after_last)
            .or_else(glued);
        let host = named
            .or(follows_option.then_some(word))
            .map(|host| host.trim_start_matches(['\\', '"', '\'']));
        hosts.extend(
            host.map(|host| leading(host, |byte| is_word(byte) || b".:[]".contains(&byte))),
        );
        follows_option = listed("-h --host", word);
    }
    hosts
}
