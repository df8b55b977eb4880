//! Passwords in URLs, and credentials in `Authorization` headers.

use super::values::{self, has_digit, is_word};
use super::{Search, after, ahead, leading};
use crate::util::text::listed;

const REACH: usize = 2048;

pub(super) fn url(search: &mut Search, at: usize) -> usize {
    let start = at + "://".len();
    let authority = leading(&search.text[start..], |byte| {
        byte > b' ' && !b"/\"`<>".contains(&byte)
    });
    let Some((login, hosts)) = authority.rsplit_once('@') else {
        return at;
    };
    // Forges take a token as the user's name. So do error trackers, whose key is public.
    let name = leading(login, is_word);
    if name.len() >= 20 && has_digit(name) {
        search.report(
            "url-login",
            "a token in a URL",
            start..start + name.len(),
            false,
        );
    }
    // The colon of a shell default, as in `${USER:-app}`, starts no password.
    let variable = login
        .strip_prefix("${")
        .and_then(|rest| rest.find('}'))
        .map_or(0, |end| end + 2);
    let Some((user, password)) = login[variable..]
        .find(':')
        .map(|colon| (&login[..variable + colon], &login[variable + colon + 1..]))
        .filter(|(_, password)| !password.is_empty())
    else {
        return at;
    };
    if !values::is_reference(password) {
        let hosts = leading(hosts, |byte| is_word(byte) || b".,:[]${}%".contains(&byte));
        let is_sure = password.len() >= 3
            && password != user
            && !is_stand_in(password)
            // The sample login of database manuals.
            && login != "scott:tiger"
            && !login.contains(['\\', '#', '?', '\'', '['])
            && !hosts.trim_end_matches([',', '.']).split(',').all(|host| is_local(host) || is_example(host));
        search.report(
            "url-login",
            "a password in a URL",
            start + user.len() + 1..start + login.len(),
            is_sure,
        );
    }
    start + authority.len() - 1
}

fn is_stand_in(password: &str) -> bool {
    const WORDS: &str = "pass password passwd pwd secret foo foobar bar baz changeme token example dummy redacted placeholder";
    password.starts_with(['{', '%', '*'])
        || after(password, "xxx").is_some()
        || listed(WORDS, &password.to_ascii_lowercase())
        || password.starts_with("...")
        || (values::is_placeholder(password) && after(password, "my").is_none())
}

fn without_port(host: &str) -> String {
    let bracketed = host
        .strip_prefix('[')
        .and_then(|rest| rest.split(']').next());
    let name = bracketed.or_else(|| {
        host.split([':', ']', '}'])
            .next()
            .filter(|name| !name.is_empty())
    });
    name.unwrap_or(host).to_ascii_lowercase()
}

/// Whether a host, with or without a port, is this machine.
pub(super) fn is_local(host: &str) -> bool {
    let host = without_port(host);
    host == "localhost"
        || host
            .parse::<std::net::IpAddr>()
            .is_ok_and(|ip| ip.is_loopback() || ip.is_unspecified())
}

fn is_example(host: &str) -> bool {
    let dotted = format!(".{}", without_port(host));
    listed(". .host .hostname", &dotted)
        || [
            ".example.com",
            ".example.org",
            ".example.net",
            ".example.test",
            ".example",
        ]
        .iter()
        .any(|domain| dotted.ends_with(domain))
}

pub(super) fn header(search: &mut Search, at: usize) -> usize {
    let name_end = at + "authorization".len();
    let line = ahead(search.text, name_end, REACH);
    let joint = leading(line, |byte| b" \t\"'`\\]):=>,(".contains(&byte));
    let opened = &line[joint.len()..];
    let opened = ["f\"", "f'", "b\"", "b'", "[\""]
        .iter()
        .find_map(|prefix| opened.strip_prefix(prefix))
        .unwrap_or(opened);
    let scheme = leading(opened, is_word).to_ascii_lowercase();
    let spaced = &opened[scheme.len()..];
    if joint.trim().is_empty() && !listed("bearer basic token", &scheme)
        || !spaced.starts_with([' ', '\t'])
    {
        return at;
    }
    let start = name_end + line.len() - spaced.trim_start().len();
    let value = leading(&search.text[start..], |byte| {
        is_word(byte) || b".~+/=".contains(&byte)
    });
    let is_prose = value
        .bytes()
        .all(|byte| byte.is_ascii_lowercase() || b".-".contains(&byte));
    if is_prose && !(joint.contains(':') && listed("bearer basic token", &scheme))
        || value.is_empty()
    {
        return at;
    }
    let is_sure = listed("bearer basic token", &scheme)
        && value.len() >= 12
        && (has_digit(value) || (scheme == "basic" && !is_prose))
        && !(values::is_reference(value)
            || values::is_placeholder(value)
            || values::is_upper_snake(value));
    search.report(
        "authorization-header",
        "a credential in an Authorization header",
        start..start + value.len(),
        is_sure,
    );
    start + value.len()
}
