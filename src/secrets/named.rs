//! Values that are credentials because of the name they are given.

use super::assignment::Assignment;
use super::values::{self, has_digit, is_word};
use super::{Language, Search, apart, commands, context, generated, leading};

pub const RULE: &str = "named-value";

/// How a name ends, in lower case and without its separators.
const ENDINGS: &str = "password passwd passphrase apikey accesskey secretkey secretkeybase accesskeybase privatekey \
    signingkey encryptionkey masterkey clientsecret consumersecret jwtsecret webhooksecret appsecret sessionsecret \
    signingsecret cookiesecret authtoken accesstoken refreshtoken apitoken bearertoken bottoken";
const VARIABLE_ENDINGS: &str = "_TOKEN _SECRET _PASS _PWD";
/// Names whose long values need no digit or symbol.
const LOOSE_WHEN_QUOTED: &str = "apikey secretkey authtoken";
const LOOSE_WHEN_BARE: &str = "apikey apitoken secretkey secrettoken authkey authtoken";
/// A bare value with one of these in it names a type or a variable.
const TYPE_WORDS: [&str; 8] = [
    "Key", "Token", "Secret", "Passw", "Type", "Str", "Bytes", "Cred",
];

fn names_a_type(value: &str) -> bool {
    TYPE_WORDS.iter().any(|word| value.contains(word))
}

fn ends_with_any(name: &str, endings: &str) -> bool {
    endings
        .split_ascii_whitespace()
        .any(|ending| name.ends_with(ending))
}

pub(super) fn value(search: &mut Search, at: usize) -> usize {
    let (name_end, assigned) = Assignment::around(search.text, at);
    let Some(assigned) = assigned else {
        return apart::unassigned(search, name_end).map_or(name_end, |span| report(search, span));
    };
    // A default is for development, unless it was generated.
    if let Some(span) = assigned.shell_default() {
        let is_real = context::tells(assigned.name, &search.text[span.clone()]);
        return if is_real {
            report(search, span)
        } else {
            name_end
        };
    }
    if assigned.is_tight && assigned.operator == "=" && commands::is_password_option(assigned.name)
    {
        return commands::password_option(search, &assigned);
    }
    let length = if assigned.value.len() < 12 {
        None
    } else {
        let mut name = assigned.name.to_ascii_lowercase();
        name.retain(|c| c.is_ascii_alphanumeric());
        let is_telling =
            ends_with_any(&name, ENDINGS) || ends_with_any(assigned.name, VARIABLE_ENDINGS);
        if assigned.is_quoted {
            quoted(&assigned, &name, is_telling)
        } else {
            bare(&assigned, &name, is_telling)
        }
    };
    let is_short_password = || {
        search.language == Language::Terraform
            && assigned.is_quoted
            && context::is_short_password(assigned.name, assigned.value)
    };
    let length = length
        .or_else(|| {
            context::assigned(&assigned)
                .filter(|length| assigned.is_quoted || !names_a_type(&assigned.value[..*length]))
        })
        .or_else(|| is_short_password().then_some(assigned.value.len()))
        .filter(|length| !is_harmless(&assigned, *length, search.language == Language::Code));
    length
        .map(|length| assigned.span(search.text, length))
        .or_else(|| apart::deferred(search.text, &assigned))
        .map_or(name_end, |span| report(search, span))
}

pub(super) fn report(search: &mut Search, span: std::ops::Range<usize>) -> usize {
    search.report(
        RULE,
        "a value assigned to a credential's name",
        span.clone(),
        true,
    );
    span.end
}

/// The length of a quoted value that is long and varied enough for its name.
fn quoted(assigned: &Assignment, name: &str, is_telling: bool) -> Option<usize> {
    let value = assigned.value;
    let is_varied = value.bytes().any(|byte| {
        byte.is_ascii_digit() || (byte.is_ascii_punctuation() && !b"._-".contains(&byte))
    });
    let is_long_key =
        ends_with_any(name, LOOSE_WHEN_QUOTED) && value.len() >= 20 && value.bytes().all(is_word);
    let is_loose = assigned.is_direct
        && assigned.operator == "="
        && (is_long_key || name.ends_with("password"));
    let is_one_word = value.chars().count() >= 12 && !value.contains(char::is_whitespace);
    (is_one_word && ((is_telling && is_varied) || is_loose)).then_some(value.len())
}

fn bare(assigned: &Assignment, name: &str, is_telling: bool) -> Option<usize> {
    let is_loose = assigned.is_direct && matches!(assigned.operator, "=" | ":");
    let password =
        leading(assigned.value, |byte| !b"${}".contains(&byte)).trim_end_matches([',', ';', ')']);
    if is_loose
        && name.ends_with("password")
        && password.chars().count() >= 12
        && !password.starts_with(|c: char| !c.is_ascii())
    {
        return Some(password.len());
    }
    let encoded = leading(assigned.value, |byte| {
        is_word(byte) || b"/+=~".contains(&byte)
    });
    let is_varied = encoded.len() >= 16 && has_digit(encoded) && !names_a_type(encoded);
    let is_long_key =
        is_loose && ends_with_any(name, LOOSE_WHEN_BARE) && leading(encoded, is_word).len() >= 20;
    ((is_telling && is_varied) || is_long_key).then_some(encoded.len())
}

/// Such as `X509RequestOptions`: a digit does not make these a value.
fn is_camel_case(name: &str) -> bool {
    name.matches(char::is_uppercase).count() >= 2
        && name.contains(char::is_lowercase)
        && generated::is_pronounceable(name)
}

pub(super) fn is_harmless(assigned: &Assignment, length: usize, is_code: bool) -> bool {
    let value = &assigned.value[..length];
    if values::is_reference(assigned.value)
        || values::is_stand_in(value)
        || values::decoded(value)
            .is_some_and(|plain| values::is_stand_in(&plain) || values::is_reference(&plain))
        || values::is_path(value)
        || values::is_version(value)
        || values::is_label(value)
        || values::is_ciphertext(assigned.value)
        || values::is_public_key(value)
        || value.to_ascii_lowercase().contains("xxxxxx")
        || super::tokens::is_prefixed_filler(value)
    {
        return true;
    }
    if assigned.is_quoted {
        // In `"?token="+token)` the quote closes a string, and code follows.
        let is_joined = is_code && value.starts_with('+') && assigned.rest.len() == value.len();
        return is_joined || values::is_upper_snake(value) || values::is_file_name(value);
    }
    // Code that is quoted whole, as in a source map, has escapes for line ends.
    let value = value.split("\\n").next().unwrap_or(value);
    let head = value.split([',', ';', ')', '&']).next().unwrap_or(value);
    let is_variable = || {
        let is_generated = has_digit(head)
            && !head.contains(['.', '(', '[', '|', '?'])
            && head.len() >= 12
            && !is_camel_case(head)
            && !head.contains("::");
        !(is_generated || assigned.is_in_string())
            || (is_generated && assigned.rest[head.len()..].starts_with('.'))
    };
    values::is_snake_case(head)
        || (head.len() >= 3 && values::is_placeholder(head))
        || (value.len() < length && head.len() < 12)
        || values::is_expression(assigned.rest.split("\\n").next().unwrap_or_default())
        || (is_code && is_variable())
}
