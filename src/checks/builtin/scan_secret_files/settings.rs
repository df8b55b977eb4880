//! Credential files that are read a line at a time. They are found inside other text too, so none need parse whole.

use super::{credential, is_literal};
use crate::check::Hit;
use crate::model::{File, Line};
use crate::secrets::assignment::{self, Assignment};
use crate::secrets::{self, values};
use crate::util::text::listed;

fn is_comment(line: &str) -> bool {
    let line = line.trim_start();
    line.starts_with(['#', ';']) || line.starts_with("// ")
}

fn unquoted(value: &str) -> &str {
    let value = value.trim();
    match value.chars().next() {
        Some(quote @ ('"' | '\'')) => value[1..].split(quote).next().unwrap_or_default(),
        _ => value.split(" #").next().unwrap_or_default().trim_end(),
    }
}

/// A hit for each line that is no comment and in which `pick` finds a literal.
fn each_line<'f>(
    file: &'f File,
    what: &str,
    mut pick: impl FnMut(&'f str) -> Option<&'f str>,
) -> Vec<Hit> {
    let hit = |line: Line<'f>| {
        pick(line.text.trim())
            .filter(|value| is_literal(value))
            .map(|value| credential(what, line.number, value))
    };
    file.lines()
        .filter(|line| !is_comment(line.text))
        .filter_map(hit)
        .collect()
}

/// A hit for each assignment outside comments that has a literal value and passes `test`.
fn each_assignment(file: &File, what: &str, test: impl Fn(&Assignment, &str) -> bool) -> Vec<Hit> {
    let mut hits = Vec::new();
    Assignment::each_telling(file.text(), |assigned| {
        let value = match assigned {
            Assignment {
                is_quoted: true,
                value,
                ..
            } => value,
            _ if assigned.is_in_string() => {
                assigned.value.split([';', '&']).next().unwrap_or_default()
            }
            _ => unquoted(assigned.rest).trim_end_matches([',', '}', ' ']),
        };
        let line = file.line_at(assigned.start);
        if test(&assigned, value) && is_literal(value) && !is_comment(line.text) {
            hits.push(credential(what, line.number, value));
        }
    });
    hits
}

pub fn secret_pairs(file: &File, is_code: bool) -> Vec<Hit> {
    each_assignment(
        file,
        "a secret's name with a literal value",
        |assigned, value| {
            let is_plain = value.parse::<f64>().is_ok()
                || listed(
                    "disabled required optional undefined",
                    &value.to_ascii_lowercase(),
                )
                || (values::is_url(value) && !value.contains('@'))
                || values::is_path(value)
                || values::is_file_name(value)
                || (!assigned.is_quoted
                    && (is_code || value.starts_with(['{', '[', '!', '*', '&'])));
            value.len() >= 8 && !is_plain && assignment::is_secret_name(assigned.name)
        },
    )
}

/// Files whose name says where their secret stands.
pub fn by_name(file: &File, name: &str) -> Vec<Hit> {
    let in_credentials = || file.path.rsplit('/').nth(1) == Some("credentials");
    match name.trim_start_matches(['.', '_']) {
        "terraformrc" | "terraform.rc" | "credentials.tfrc.json" => {
            each_assignment(file, "a Terraform token", |assigned, _| {
                assigned.name == "token"
            })
        }
        "local_settings.py" => each_assignment(file, "a Django secret", |assigned, _| {
            assigned.is_quoted
                && (assigned.name.ends_with("SECRET_KEY") || assigned.name.ends_with("PASSWORD"))
        }),
        "pgpass" | "pgpass.conf" => each_line(file, "a PostgreSQL password", |line| {
            let mut separators = line
                .match_indices(':')
                .filter(|(at, _)| !line[..*at].ends_with('\\'));
            separators.nth(3).map(|(at, _)| &line[at + 1..])
        }),
        "pypirc" => pypirc(file),
        "npmrc" => npmrc(file),
        "netrc" => netrc(file),
        _ if name == "master.key"
            || (name.rsplit('.').next() == Some("key") && in_credentials()) =>
        {
            let is_key =
                |line: &&str| line.len() == 32 && line.bytes().all(|byte| byte.is_ascii_hexdigit());
            each_line(file, "a Rails master key", |line| Some(line).filter(is_key))
        }
        _ => Vec::new(),
    }
}

fn is_named(file: &File, name: &str) -> bool {
    file.name().to_ascii_lowercase().ends_with(name)
}

fn setting(line: &str) -> Option<(&str, &str)> {
    line.split_once(['=', ':'])
        .map(|(key, value)| (key.trim(), unquoted(value)))
}

pub fn aws(file: &File) -> Vec<Hit> {
    let (is_code, mut in_section) = (secrets::is_source_code(file.name()), false);
    each_line(file, "an AWS secret", |line| {
        in_section |= line.starts_with('[') && line.ends_with(']');
        let (key, value) = setting(line)?;
        let is_key = listed(
            "aws_secret_access_key aws_session_token",
            &key.to_ascii_lowercase(),
        ) && (in_section || key.starts_with('a'));
        let is_encoded = value.len() >= 16
            && value
                .bytes()
                .all(|byte| values::is_word(byte) || b"+/=".contains(&byte));
        (is_key && is_encoded && (!is_code || values::has_digit(value))).then_some(value)
    })
}

pub fn pypirc(file: &File) -> Vec<Hit> {
    let mut is_pypirc = is_named(file, "pypirc");
    each_line(file, "a package index password", |line| {
        is_pypirc |= listed("[pypi] [testpypi] [distutils]", line);
        setting(line)
            .filter(|(key, _)| is_pypirc && key.eq_ignore_ascii_case("password"))
            .map(|(_, value)| value)
    })
}

pub fn npmrc(file: &File) -> Vec<Hit> {
    let is_npmrc = is_named(file, "npmrc");
    each_line(file, "an npm login", |line| {
        let (key, value) = line.split_once('=')?;
        let field = key.trim().rsplit(':').next()?.to_ascii_lowercase();
        (listed("_authtoken _auth _password", &field) && (is_npmrc || key.starts_with("//")))
            .then(|| unquoted(value))
    })
}

/// Keywords and their values, over any number of lines. Under another name an entry must start its line.
pub fn netrc(file: &File) -> Vec<Hit> {
    if !file.text().contains("password") {
        return Vec::new();
    }
    let (is_netrc, mut hits, mut in_entry, mut keyword) =
        (is_named(file, "netrc"), Vec::new(), false, None);
    for line in file.lines().filter(|line| !is_comment(line.text)) {
        for (index, word) in line.text.split_whitespace().enumerate() {
            match keyword.take() {
                Some("password") if is_literal(unquoted(word)) => {
                    hits.push(credential("a netrc password", line.number, word))
                }
                Some(_) => {}
                None => {
                    let is_field = listed("machine login account password port protocol", word);
                    in_entry =
                        is_netrc || (in_entry && is_field) || (index == 0 && word == "machine");
                    if !in_entry {
                        break;
                    }
                    keyword = is_field.then_some(word);
                }
            }
        }
    }
    hits
}

/// Under another name, every line must be a URL with a login.
pub fn git_credentials(file: &File) -> Vec<Hit> {
    fn password(line: &str) -> Option<&str> {
        let is_url =
            line.starts_with("http") && values::is_url(line) && !line.contains(char::is_whitespace);
        let authority = is_url.then(|| line.split('/').nth(2))??;
        let (login, _) = authority
            .rsplit_once('@')
            .filter(|(login, _)| !login.contains(['\\', '#', '?']))?;
        Some(login.split_once(':')?.1)
    }
    let mut lines = file
        .text()
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && !is_comment(line));
    if is_named(file, "git-credentials")
        || file.path.ends_with("git/credentials")
        || lines.all(|line| password(line).is_some())
    {
        each_line(file, "a stored git login", password)
    } else {
        Vec::new()
    }
}

pub fn wordpress(file: &File) -> Vec<Hit> {
    const NAMES: &str = "DB_PASSWORD AUTH_KEY SECURE_AUTH_KEY LOGGED_IN_KEY NONCE_KEY AUTH_SALT SECURE_AUTH_SALT \
        LOGGED_IN_SALT NONCE_SALT";
    each_line(file, "a WordPress secret", |line| {
        let call = line
            .trim_start_matches("<?php")
            .trim_start()
            .strip_prefix("define")?
            .trim_start();
        let (name, value) = call.strip_prefix('(')?.split_once(',')?;
        (listed(NAMES, unquoted(name)) && value.trim_start().starts_with(['"', '\'']))
            .then(|| unquoted(value))
    })
}
