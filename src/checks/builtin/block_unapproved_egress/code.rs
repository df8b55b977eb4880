//! Inline code whose every request goes to this machine, such as a one-line health check.

use crate::formats::hosts::{self, Host};
use crate::util::text::listed;

/// Functions and modules whose calls take a URL first.
const CLIENTS: &str = "fetch axios requests httpx urlopen urlretrieve Request";
const VERBS: &str = "get post put patch delete head options";
/// Each sends a request elsewhere than its URL says.
const DETOURS: &str = "proxy proxies ProxyHandler build_opener dispatcher baseURL";
/// Other clients' ways to call a URL, each as the call that is known here.
const SPELLINGS: [(&str, &str); 9] = [
    ("require('http').get(", "fetch("),
    ("require(\"http\").get(", "fetch("),
    ("require('node:http').get(", "fetch("),
    ("require(\"node:http\").get(", "fetch("),
    ("Net::HTTP.get(URI(", "fetch("),
    ("Net::HTTP.get_response(URI(", "fetch("),
    ("require 'net/http'", ""),
    ("require \"net/http\"", ""),
    ("file_get_contents(", "fetch("),
];
/// How many variables a URL is followed through.
const MAX_STEPS: usize = 3;
/// Each call searches the code for its variables, so longer code is not followed.
const MAX_BYTES: usize = 16 << 10;

/// The code with the URL clients' names taken out, when it calls one and every call is to loopback. What else in it
/// uses the network is then still there to be found.
pub fn without_local_requests(code: &str) -> Option<String> {
    if code.len() > MAX_BYTES {
        return None;
    }
    let code = &SPELLINGS
        .iter()
        .fold(code.to_owned(), |code, (spelling, known)| {
            code.replace(spelling, known)
        });
    let (mut kept, mut copied, mut calls) = (String::new(), 0, 0);
    for (at, name) in names(code) {
        let after = &code[at + name.len()..];
        if listed(DETOURS, name) {
            return None;
        } else if listed(CLIENTS, name) {
            let member = after.strip_prefix('.').map(leading_name);
            let call = member
                .filter(|verb| listed(VERBS, verb))
                .map_or(after, |verb| &after[1 + verb.len()..]);
            match call.trim_start().strip_prefix('(') {
                Some(arguments) if is_local(arguments, code, MAX_STEPS) => calls += 1,
                None if member == Some("exceptions") || is_imported(&code[..at], after) => {}
                _ => return None,
            }
        } else if name != "urllib" {
            continue;
        }
        kept.extend([&code[copied..at], "local"]);
        copied = at + name.len();
    }
    (calls > 0).then(|| kept + &code[copied..])
}

fn is_name_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

fn leading_name(text: &str) -> &str {
    text.split(|c| !is_name_character(c)).next().unwrap_or("")
}

fn names(code: &str) -> impl Iterator<Item = (usize, &str)> {
    code.char_indices()
        .filter(|(at, c)| is_name_character(*c) && !code[..*at].ends_with(is_name_character))
        .map(|(at, _)| (at, leading_name(&code[at..])))
}

/// Under its own name, so that its calls can be seen.
fn is_imported(before: &str, after: &str) -> bool {
    let statement = before.rsplit([';', '\n']).next().unwrap_or("").trim_start();
    (statement.starts_with("import ") || statement.starts_with("from urllib"))
        && !after.starts_with(" as ")
}

/// Whether the expression at the start of `text` is a URL on this machine.
fn is_local(text: &str, code: &str, steps: usize) -> bool {
    let text = text.trim_start();
    let Some(string) = text
        .strip_prefix('f')
        .unwrap_or(text)
        .strip_prefix(['"', '\'', '`'])
    else {
        // A request object's own URL is judged where it is made.
        let is_request = text.split_once('(').is_some_and(|(callee, _)| {
            listed("Request request.Request urllib.request.Request", callee)
        });
        return is_request || is_local_variable(leading_name(text), code, steps);
    };
    let (url, after) = string.split_once(['"', '\'', '`']).unwrap_or((string, ""));
    if let Some(filled) = url.trim_start_matches('$').strip_prefix('{') {
        return filled.split_once('}').is_some_and(|(name, rest)| {
            !rest.starts_with(['.', '@']) && is_local_variable(name, code, steps)
        });
    }
    let authority = &url[hosts::authority_span(url)];
    let (name, _) = hosts::split_port(authority);
    let name_goes_on = url.ends_with(name) && after.trim_start().starts_with('+');
    hosts::scheme(url).is_some()
        && !authority.contains('@')
        && !name_goes_on
        && Host::is_plain_loopback(name)
}

fn is_local_variable(variable: &str, code: &str, steps: usize) -> bool {
    let mut values = names(code)
        .filter(|(_, name)| *name == variable)
        .filter_map(|(at, name)| code[at + name.len()..].trim_start().strip_prefix('='))
        .filter(|value| !value.starts_with('='));
    // One value only, so that the work cannot branch.
    steps > 0
        && values
            .next()
            .is_some_and(|value| values.next().is_none() && is_local(value, code, steps - 1))
}
