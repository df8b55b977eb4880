//! Values that are credentials because they look generated and a name, in any case style, says what they are for.

use super::assignment::{self, Assignment};
use super::values::{self, is_word};
use super::{Search, ahead, generated, leading, named, vendors};
use crate::util::text::listed;

const MIN_LENGTH: usize = 16;
const MIN_PASSWORD_LENGTH: usize = 8;

const PASSWORDS: &str = "password passwd passphrase pass pwd";
const SECRETS: &str = "token secret apikey secretkey accesskey authtoken apitoken accesstoken";
const KINDS_OF_KEY: &str = "api access secret private priv signing encryption master client consumer app application \
    license service admin auth subscription deploy hmac";
/// Before `token`, `secret` or `key`, each makes it a position, an identifier or something meant to be seen.
const NOT_SECRET: &str = "public publishable pub site anon page next prev previous continuation cursor pagination sync \
    delta change resume lease lock cancel cancellation idempotency request csrf xsrf verification hashed hash encrypted \
    sealed expected shared fake dummy mock example sample test invalid bad wrong";
/// Services whose keys have no prefix, and are sometimes UUIDs.
pub(super) const SERVICES: &str = "heroku hubspot snyk datadog dd algolia mailgun postmark twilio okta sonar codecov coveralls \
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
pub(super) fn is_short_password(name: &str, value: &str) -> bool {
    name.ends_with("password")
        && value.len() >= MIN_PASSWORD_LENGTH
        && values::has_digit(value)
        && !value.contains([' ', '$'])
        && !value.to_ascii_lowercase().contains("passw")
        && !values::mentions_placeholder(value)
        && !values::is_stand_in(value)
}

/// AWS secret keys and session tokens have no prefix, but always the same few names.
pub(super) fn aws_secret(search: &mut Search, at: usize) -> usize {
    aws_secret_after(search, at + leading(&search.text[at..], is_word).len())
}

/// The secret key that follows its name, or its id as in the file that AWS's console hands out.
pub(super) fn aws_secret_after(search: &mut Search, name_end: usize) -> usize {
    let text = search.text;
    let line = ahead(text, name_end, 16);
    let start = name_end + leading(line, |byte| b" \t\"'\\:=>,".contains(&byte)).len();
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
