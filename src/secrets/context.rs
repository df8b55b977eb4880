//! Values that are credentials because they look generated and something beside them says what they are for: a name in
//! any case style, the argument before them, or the XML element around them.

use std::ops::Range;

use super::assignment::{self, Assignment};
use super::values::{self, is_word};
use super::{Search, ahead, behind, generated, leading, named, trailing, vendors};
use crate::util::text::listed;

const MIN_LENGTH: usize = 16;
const MIN_PASSWORD_LENGTH: usize = 8;
const REACH: usize = 600;
const QUOTES: [char; 3] = ['"', '\'', '`'];

const PASSWORDS: &str = "password passwd passphrase pass pwd";
const SECRETS: &str = "token secret apikey secretkey accesskey authtoken apitoken accesstoken";
const KINDS_OF_KEY: &str = "api access secret private priv signing encryption master client consumer app application \
    license service admin auth subscription deploy hmac";
/// Before `token`, `secret` or `key`, each makes it a position, an identifier or something meant to be seen.
const NOT_SECRET: &str = "public publishable pub site anon page next prev previous continuation cursor pagination sync \
    delta change resume lease lock cancel cancellation idempotency request csrf xsrf verification hashed hash encrypted \
    sealed expected shared fake dummy mock example sample test invalid bad wrong";
/// Services whose keys have no prefix, and are sometimes UUIDs.
const SERVICES: &str = "heroku hubspot snyk datadog dd algolia mailgun postmark twilio okta sonar codecov coveralls \
    cloudflare fastly discord telegram twitch twitter zendesk pagerduty opsgenie splunk launchdarkly railway kucoin \
    messagebird sendbird squarespace mistral cohere deepl rapidapi azure openai";

fn is_public(words: &[String]) -> bool {
    words.iter().any(|word| listed(NOT_SECRET, word))
}

/// Whether `value` is a credential under this name.
pub(super) fn tells(name: &str, value: &str) -> bool {
    if value.len() < MIN_LENGTH || !generated::looks_random(value) {
        return false;
    }
    let mut words = assignment::words(name);
    words.pop_if(|last| listed("prod production staging dev live value", last));
    let Some((last, before)) = words.split_last() else {
        return false;
    };
    let names_service = before.iter().any(|word| listed(SERVICES, word));
    let is_key = last == "key"
        && (names_service || before.last().is_some_and(|kind| listed(KINDS_OF_KEY, kind)));
    let is_telling = is_key || listed(SECRETS, last) || listed(PASSWORDS, last);
    // Most tokens that are UUIDs name a session, a job or a request.
    let is_id = values::is_uuid(value)
        && last == "token"
        && !names_service
        && !before.iter().any(|word| listed("api auth access", word));
    is_telling && !is_id && !is_public(before) && !generated::is_explained(value)
}

/// The string that starts `text`, and how far in its content begins.
fn string_at(text: &str) -> Option<(usize, &str)> {
    let quote = text.chars().next().filter(|c| QUOTES.contains(c))?;
    Some((1, text[1..].split_once(quote)?.0))
}

/// Where the value stands that goes with the name ending at `name_end`, in forms that have no assignment's operator.
fn beside(text: &str, name_start: usize, name_end: usize) -> Option<Range<usize>> {
    let window = &text[name_end..text.floor_char_boundary(name_end + REACH)];
    let opened = window.trim_start_matches(QUOTES);
    let is_quoted = opened.len() < window.len();
    let before = behind(
        text,
        name_start - usize::from(is_quoted && text[..name_start].ends_with(QUOTES)),
        16,
    );
    let is_named = || {
        [
            "key=", "name=", "name:", "name\":", "key:", "key\":", "Name=",
        ]
        .iter()
        .any(|label| before.trim_end().ends_with(label))
    };
    let rest = match opened.bytes().next()? {
        // `<apiToken>value</apiToken>`, or `<entry key="apiToken">value</entry>`.
        b'>' if before.ends_with('<') || (is_quoted && is_named()) => opened[1..].trim_start(),
        // `name="apiToken" value="..."`, and the same as two keys of a map.
        _ if is_named() => opened
            .trim_start_matches([',', ' ', '\t', '\r', '\n', '"'])
            .strip_prefix("value")?
            .trim_start_matches('"')
            .strip_prefix([':', '='])?
            .trim_start_matches(' '),
        // `setenv("API_TOKEN", "...")`. In a list, the next string would be just another item.
        b',' if is_quoted && before.trim_end().ends_with('(') => {
            Some(opened[1..].trim_start()).filter(|rest| rest.starts_with(QUOTES))?
        }
        _ => return None,
    };
    let bare = || {
        (
            0,
            leading(rest, |byte| byte > b' ' && !b"<\"'`".contains(&byte)),
        )
    };
    let (offset, value) = string_at(rest).unwrap_or_else(bare);
    let start = name_end + window.len() - rest.len() + offset;
    Some(start..start + value.len())
}

/// The value of a name that nothing is assigned to.
pub(super) fn unassigned(text: &str, name_end: usize) -> Option<Range<usize>> {
    if !b"\"'`>\r\n".contains(text.as_bytes().get(name_end)?) {
        return None;
    }
    let name = trailing(behind(text, name_end, 96), |byte| {
        is_word(byte) || byte == b'.'
    });
    beside(text, name_end - name.len(), name_end).filter(|span| tells(name, &text[span.clone()]))
}

/// The length of an assigned value that its name tells of.
pub(super) fn assigned(assigned: &Assignment) -> Option<usize> {
    let value = if assigned.is_quoted {
        assigned.value
    } else {
        leading(assigned.value, |byte| {
            is_word(byte) || b"/+=~.".contains(&byte)
        })
        .trim_end_matches('.')
    };
    tells(assigned.name, value).then_some(value.len())
}

/// Terraform's passwords make real accounts, so a shorter one counts there than in a test's source.
pub(super) fn is_short_password(assigned: &Assignment) -> bool {
    let value = assigned.value;
    assigned.is_quoted
        && assigned.name.ends_with("password")
        && value.len() >= MIN_PASSWORD_LENGTH
        && values::has_digit(value)
        && !value.contains([' ', '$'])
        && !value.to_ascii_lowercase().contains("passw")
        && !values::mentions_placeholder(value)
}

/// AWS secret keys and session tokens have no prefix, but always the same few names.
pub(super) fn aws_secret(search: &mut Search, at: usize) -> usize {
    let text = search.text;
    let name_end = at + leading(&text[at..], is_word).len();
    let line = ahead(text, name_end, 16);
    let start = name_end + leading(line, |byte| b" \t\"'\\:=>".contains(&byte)).len();
    let value = leading(&text[start..], |byte| {
        values::is_base64(byte) || byte == b'='
    });
    let fits = value.len() == 40 || (value.len() >= 100 && value.contains(['+', '/']));
    if fits
        && start > name_end
        && generated::looks_random(value)
        && value.contains(char::is_uppercase)
        && !value.contains("EXAMPLE")
    {
        search.report(
            named::RULE,
            vendors::AWS_SECRET,
            start..start + value.len(),
            true,
        );
    }
    start + value.len()
}
