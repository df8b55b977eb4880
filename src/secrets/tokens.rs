//! Tokens that are known by their vendor's prefix and shape.

use super::values::{has_digit, is_base64, is_word};
use super::{Search, ahead, behind, leading, starts_word};
use Part::{AtLeast, Exactly, Label, Text};
use Place::{Anywhere, Plausible, WordStart};

const RULE: &str = "vendor-token";

/// The key id and secret that AWS prints in its documentation.
const PUBLISHED_EXAMPLES: [&str; 2] = [
    "AKIAIOSFODNN7EXAMPLE",
    "wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY",
];

type Class = fn(u8) -> bool;

const ALNUM: Class = |byte| byte.is_ascii_alphanumeric();
const DIGIT: Class = |byte| byte.is_ascii_digit();
const HEX: Class = |byte| byte.is_ascii_hexdigit();
const WORD: Class = is_word;
const BASE64: Class = is_base64;
const ENCODED: Class = |byte| is_word(byte) || b"+/=".contains(&byte);
const DOTTED: Class = |byte| is_word(byte) || b".=".contains(&byte);

enum Part {
    AtLeast(usize, Class),
    /// With no further letter or digit after it.
    Exactly(usize, Class),
    /// One of these space-separated texts.
    Text(&'static str),
    /// An optional name and its dot.
    Label,
}

#[derive(Clone, Copy)]
enum Place {
    /// In any case and inside any word: the prefix occurs nowhere else.
    Anywhere,
    /// As `WordStart`, and in another case or inside a word when it looks generated: `task-` and `keyJson.` do not.
    Plausible,
    /// As written, at the start of a word.
    WordStart,
}

pub struct Token {
    what: &'static str,
    pub prefixes: &'static str,
    place: Place,
    shape: &'static [Part],
}

const fn token(
    what: &'static str,
    prefixes: &'static str,
    place: Place,
    shape: &'static [Part],
) -> Token {
    Token {
        what,
        prefixes,
        place,
        shape,
    }
}

#[rustfmt::skip]
pub static TOKENS: &[Token] = &[
    token("an AWS access key id", "AKIA ASIA", Plausible, &[AtLeast(16, ALNUM)]),
    token("a GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_", Anywhere, &[AtLeast(36, ALNUM)]),
    token("a GitHub token", "github_pat_", Anywhere, &[AtLeast(22, WORD)]),
    token("a Slack token", "xoxb- xoxp- xoxa- xoxs-", Anywhere, &[AtLeast(10, WORD)]),
    token("a Slack token", "xoxe- xoxr- xoxe.xoxb- xoxe.xoxp-", WordStart, &[AtLeast(10, WORD)]),
    token("a Slack token", "xapp-", WordStart, &[Exactly(1, DIGIT), Text("-"), AtLeast(10, WORD)]),
    token("a Slack webhook", "hooks.slack.com/", WordStart,
        &[Text("services/ workflows/ triggers/"), AtLeast(8, ALNUM), Text("/"), AtLeast(16, ENCODED)]),
    token("a Stripe live key", "sk_live_ rk_live_", Plausible, &[AtLeast(16, ALNUM)]),
    token("a model provider's key", "sk-proj- sk-ant-", Plausible, &[AtLeast(20, WORD)]),
    token("a model provider's key", "sk-svcacct- sk-admin-", WordStart, &[AtLeast(20, WORD)]),
    token("a model provider's key", "sk-", Plausible, &[AtLeast(20, ALNUM)]),
    token("a Google API key", "AIza", Plausible, &[AtLeast(35, WORD)]),
    token("a Google OAuth token", "ya29.", WordStart, &[AtLeast(20, WORD)]),
    token("an npm token", "npm_", Anywhere, &[AtLeast(36, ALNUM)]),
    token("a SendGrid key", "SG.", Plausible, &[AtLeast(16, WORD), Text("."), AtLeast(16, WORD)]),
    token("a JSON web token", "eyJ", Plausible, &[AtLeast(1, WORD), Text("."), AtLeast(1, WORD), Text("."), AtLeast(1, WORD)]),
    token("an Azure storage key", "AccountKey=", Anywhere, &[AtLeast(86, BASE64), Text("==")]),
    token("a GitLab token", "glpat- gldt- glrt- glrtr- glcbt- glptt- glft- glimt- glagent- gloas- glsoat- glffct- glwt-",
        WordStart, &[AtLeast(20, WORD)]),
    token("a GitLab token", "GR1348941", WordStart, &[AtLeast(20, WORD)]),
    token("a Hugging Face token", "hf_", WordStart, &[Exactly(34, ALNUM)]),
    token("a Hugging Face token", "api_org_", WordStart, &[Exactly(34, ALNUM)]),
    token("a Twilio key", "SK", WordStart, &[Exactly(32, HEX)]),
    token("a Databricks token", "dapi", WordStart, &[Exactly(32, HEX)]),
    token("a Doppler token", "dp.", WordStart, &[Text("pt. st. sa. said. ct. scim. audit."), Label, AtLeast(40, ALNUM)]),
    token("a Pulumi token", "pul-", WordStart, &[Exactly(40, HEX)]),
    token("a Vault token", "hvs. hvb. hvr.", WordStart, &[AtLeast(24, WORD)]),
    token("a Shopify token", "shpat_ shpca_ shppa_ shpss_", WordStart, &[AtLeast(32, HEX)]),
    token("a Sentry token", "sntryu_ sntrys_ sntrya_ sntryi_", WordStart, &[AtLeast(40, ENCODED)]),
    token("a Grafana token", "glsa_", WordStart, &[Exactly(32, ALNUM), Text("_"), AtLeast(8, HEX)]),
    token("a Grafana token", "glc_", WordStart, &[AtLeast(32, BASE64)]),
    token("a DigitalOcean token", "dop_v1_ doo_v1_ dor_v1_", WordStart, &[AtLeast(64, HEX)]),
    token("a Linear key", "lin_api_ lin_oauth_", WordStart, &[AtLeast(40, ALNUM)]),
    token("a Notion token", "ntn_", WordStart, &[AtLeast(40, ALNUM)]),
    token("a Notion token", "secret_", WordStart, &[Exactly(43, ALNUM)]),
    token("a Perplexity key", "pplx-", WordStart, &[AtLeast(48, ALNUM)]),
    token("a PlanetScale token", "pscale_", WordStart, &[Text("tkn_ oauth_ pw_"), AtLeast(32, DOTTED)]),
    token("a Postman key", "PMAK-", WordStart, &[Exactly(24, HEX), Text("-"), AtLeast(34, HEX)]),
    token("a Heroku key", "HRKU-", WordStart, &[AtLeast(36, WORD)]),
    token("a PyPI token", "pypi-", WordStart, &[AtLeast(85, WORD)]),
    token("a RubyGems key", "rubygems_", WordStart, &[AtLeast(48, HEX)]),
];

pub fn is_published_example(value: &str) -> bool {
    PUBLISHED_EXAMPLES.contains(&value)
}

impl Part {
    /// How much of the start of `text` this part is.
    fn length(&self, text: &str) -> Option<usize> {
        let bytes = text.as_bytes();
        match *self {
            AtLeast(least, class) => {
                Some(leading(text, class).len()).filter(|length| *length >= least)
            }
            Exactly(length, class) => (bytes.get(..length)?.iter().copied().all(class)
                && !bytes.get(length).is_some_and(u8::is_ascii_alphanumeric))
            .then_some(length),
            Text(choices) => choices
                .split(' ')
                .find(|choice| text.starts_with(choice))
                .map(str::len),
            Label => {
                let label = leading(ahead(text, 0, 36), WORD).len();
                Some(if bytes.get(label) == Some(&b'.') {
                    label + 1
                } else {
                    0
                })
            }
        }
    }
}

impl Token {
    pub(super) fn read(&self, search: &mut Search, prefix: &str, at: usize) -> usize {
        let (text, body) = (search.text, at + prefix.len());
        let (as_written, at_word_start) = (text[at..].starts_with(prefix), starts_word(text, at));
        let is_plain = as_written && at_word_start;
        let may_be = match self.place {
            Anywhere => true,
            Plausible => as_written || at_word_start,
            WordStart => is_plain,
        };
        if !may_be {
            return at;
        }
        let (mut end, mut first_part_end) = (body, None);
        for part in self.shape {
            // A later prefix inside the first run would fail at the same place.
            let Some(length) = part.length(&text[end..]) else {
                return first_part_end.unwrap_or(at);
            };
            end += length;
            first_part_end.get_or_insert(end);
        }
        if matches!(self.place, Plausible)
            && !is_plain
            && !self.looks_generated(text, prefix, body..end)
        {
            return first_part_end.unwrap_or(end);
        }
        search.report(RULE, self.what, at..end, true);
        end
    }

    fn looks_generated(&self, text: &str, prefix: &str, body: std::ops::Range<usize>) -> bool {
        let (at, value) = (body.start - prefix.len(), &text[body.clone()]);
        let (has_upper, has_lower) = (
            value.contains(char::is_uppercase),
            value.contains(char::is_lowercase),
        );
        let fits_its_kind = match self.shape {
            // Encoded data holds any four letters sooner or later, but seldom just a key's length from its end.
            [AtLeast(length, _)] if prefix.bytes().all(ALNUM) => {
                value.len() == *length
                    && !text[body.end..].starts_with(['+', '/', '='])
                    && (prefix.contains(char::is_lowercase) || !(has_upper && has_lower))
            }
            [AtLeast(..)] => starts_word(text, at) || has_upper,
            _ => {
                value.split('.').all(|part| part.len() >= 10)
                    && value.bytes().filter(u8::is_ascii_digit).count() > 2
            }
        };
        fits_its_kind && has_digit(value)
    }
}

/// An Azure shared access signature, whose parameters come in any order.
pub(super) fn signed_url(search: &mut Search, at: usize) -> usize {
    const REACH: usize = 1024;
    let start = at + "sig=".len();
    let end = start + leading(&search.text[start..], |byte| ENCODED(byte) || byte == b'%').len();
    if end - start >= 40 {
        let is_break = |c: char| c.is_whitespace() || c == '"' || c == '\'';
        let before = behind(search.text, at, REACH).rsplit(is_break).take(1);
        let query = before.chain(ahead(search.text, end, REACH).split(is_break).take(1));
        let parameters: Vec<&str> = query
            .flat_map(|side| side.split(['?', '&', ';', '=']))
            .collect();
        let has = |name: &str, test: fn(&str) -> bool| {
            parameters
                .windows(2)
                .any(|pair| pair[0].eq_ignore_ascii_case(name) && test(pair[1]))
        };
        let is_sure = has("sv", |date| leading(date, DIGIT).len() == 4) && has("se", |_| true);
        search.report(
            RULE,
            "an Azure shared access signature",
            start..end,
            is_sure,
        );
    }
    end
}
