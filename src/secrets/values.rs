//! What a value is when it is not a credential: a reference, a placeholder, a path, a name or an expression.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::{after, generated, leading};
use crate::util::text::{entries_like, listed};

pub fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-'
}

pub const fn is_base64(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'+' || byte == b'/'
}

pub fn has_digit(value: &str) -> bool {
    value.bytes().any(|byte| byte.is_ascii_digit())
}

fn starts_with_any(value: &str, prefixes: &str) -> bool {
    entries_like(prefixes, value).any(|prefix| after(value, prefix).is_some())
}

/// A variable, a template's slot, or the address of a secret that is kept elsewhere.
pub fn is_reference(value: &str) -> bool {
    const STARTS: &str = "$ \\$ `$ {{ {% %( %{ #{ < [[ (( ENC[ ENC( EJ[ encrypted: {cipher} vault: file: arn:aws: op:// projects/ @Microsoft.KeyVault @env: \
        secretKeyRef var. local. data. module. each. self. env. env( env[ env: getenv environ os.environ os.getenv \
        process.env import.meta.env System.getenv Deno.env std::env";
    let encloses_name = |open: char, close: char| {
        let inside = value
            .strip_prefix(open)
            .and_then(|rest| rest.split_once(close));
        inside.is_some_and(|(name, _)| {
            name.bytes()
                .all(|byte| is_word(byte) || b".[]()!:".contains(&byte))
        })
    };
    // A YAML alias, or a parameter of SQL.
    let is_marked_name = value
        .strip_prefix(['*', ':'])
        .is_some_and(|name| is_snake_case(name.trim_end_matches([',', ';', ')'])));
    starts_with_any(value, STARTS)
        || encloses_name('{', '}')
        || is_marked_name
        || ['%', '@']
            .into_iter()
            .any(|mark| encloses_name(mark, mark) && value.ends_with(mark))
}

pub fn is_uuid(value: &str) -> bool {
    value.split('-').map(str::len).eq([8, 4, 4, 4, 12])
        && value
            .bytes()
            .all(|byte| byte.is_ascii_hexdigit() || byte == b'-')
}

/// What SOPS, Jasypt, ejson, dotenvx, Spring, Vault, KMS, OpenSSL, Fernet or Sealed Secrets make of a secret, or a
/// password's hash.
pub fn is_ciphertext(value: &str) -> bool {
    const STARTS: &str = "ENC[ ENC( EJ[ encrypted: {cipher} vault:v AQICAH U2FsdGVkX1 gAAAAA pbkdf2_ pbkdf2: scrypt: $2a$ $2b$ $2y$ $argon2";
    let is_sealed =
        value.len() >= 200 && matches!(value.as_bytes(), [b'A', b'g' | b'Q', b'A'..=b'D', ..]);
    is_sealed || entries_like(STARTS, value).any(|start| value.starts_with(start))
}

/// A key that is made to be handed out.
pub fn is_public_key(value: &str) -> bool {
    const STARTS: &str = "pk_live_ pk_test_ pk.eyJ pk-lf- phc_ sb_publishable_ FLWPUBK NRJS- age1 ssh-rsa ssh-ed25519 ecdsa-sha2- \
        pk_prod_ pk_sandbox_ pkey_ pubkey- public-token- rzp_live_ rzp_test_ appl_ goog_ amzn_ rcb_";
    let is_datadogs = value.len() == 35 && value.strip_prefix("pub").is_some_and(generated::is_hex);
    is_datadogs || entries_like(STARTS, value).any(|start| value.starts_with(start))
}

/// Words that say that the value is for tests or development only, or is still to be replaced.
fn is_notice(value: &str) -> bool {
    const PHRASES: [&str; 12] = [
        "-do-not-use-",
        "-not-for-prod",
        "-change-me-",
        "-changeme-",
        "-change-this-",
        "-change-in-prod",
        "-replace-me-",
        "-replace-this-",
        "-replace-with-",
        "-goes-here-",
        "-your-",
        "-dev-only-",
    ];
    let joined = format!("-{}-", value.to_ascii_lowercase().replace('_', "-"));
    let is_for_tests = (joined.starts_with("-test-") || joined.starts_with("-mock-"))
        && !value.contains(char::is_uppercase);
    (is_for_tests || PHRASES.iter().any(|phrase| joined.contains(phrase)))
        && joined.split('-').all(|part| part.len() <= 12)
}

/// The words of a value that is nothing but plain words and small numbers, in lower case.
fn phrase(value: &str) -> Option<Vec<String>> {
    let is_plain = |part: &str| {
        let letters = part.trim_end_matches(|c: char| c.is_ascii_digit());
        let is_in = |case: fn(&u8) -> bool| letters.as_bytes().iter().all(case);
        part.len() <= 14
            && part.len() - letters.len() <= 3
            && (is_in(u8::is_ascii_lowercase) || is_in(u8::is_ascii_uppercase))
    };
    let parts = value.split(['-', '_', ' ', '.']);
    parts
        .map(|part| is_plain(part).then(|| part.to_ascii_lowercase()))
        .collect()
}

/// A phrase that says what to put there or where to get it. A passphrase is words too, but not these.
fn is_instruction(value: &str) -> bool {
    const WORDS: &str = "choose pick generate generated create run get obtain ask copy paste put set fill enter insert \
        provide use replace change must should least minimum characters chars bytes random strong secure openssl \
        here this from dashboard";
    phrase(value)
        .is_some_and(|words| words.len() >= 3 && words.iter().any(|word| listed(WORDS, word)))
}

/// Characters that mostly count up or repeat, as `0123456789abcdef`, `a1b2c3d4` and the nil UUID do.
fn is_counted(value: &str) -> bool {
    let bytes: Vec<u8> = value.bytes().filter(u8::is_ascii_alphanumeric).collect();
    let counts = |stride: usize| {
        let steps = bytes
            .windows(stride + 1)
            .filter(|run| run[stride].wrapping_sub(run[0]) <= 1);
        steps.count() * 3 >= (bytes.len() - stride) * 2
    };
    bytes.len() >= 12 && (counts(1) || counts(2))
}

/// What someone wrote in place of a value, in any kind of file.
pub fn is_stand_in(value: &str) -> bool {
    is_placeholder(value)
        || is_notice(value)
        || is_instruction(value)
        || is_counted(value)
        || listed(
            "password secret token apikey api-key api_key",
            &value.to_ascii_lowercase(),
        )
}

/// What stands in for a value in a template or a manual, though elsewhere it may be a weak secret.
pub fn is_sample(value: &str) -> bool {
    let lowered = value.to_ascii_lowercase();
    let names_itself = ["password", "secret"]
        .iter()
        .any(|word| lowered.contains(word));
    is_counted(value)
        || (names_itself && generated::is_pronounceable(value))
        || phrase(value).is_some_and(|words| {
            words.len() >= 3
                && words
                    .iter()
                    .any(|word| listed("password secret token key", word))
        })
}

/// The line of text that a short value holds in base64.
pub fn decoded(value: &str) -> Option<String> {
    let bytes = (value.len() <= 128).then(|| BASE64_STANDARD.decode(value).ok())??;
    let line = bytes.trim_ascii_end();
    let is_text = !line.is_empty() && line.iter().all(|byte| (b' '..=b'~').contains(byte));
    is_text.then(|| String::from_utf8_lossy(line).into_owned())
}

/// As a package whose name ends in `password` has.
pub fn is_version(value: &str) -> bool {
    let numbers = value
        .trim_start_matches(['^', '~', '>', '=', 'v'])
        .split(['-', '+'])
        .next()
        .unwrap_or_default();
    numbers.split('.').count() == 3
        && numbers
            .split('.')
            .all(|number| number.parse::<u16>().is_ok())
}

/// A route, an action's name or a tokeniser's marker, such as `/auth/reset-password` and `[END_OF_TEXT]`.
pub fn is_label(value: &str) -> bool {
    let is_wordy = |part: &str| {
        part.bytes().all(|byte| byte.is_ascii_alphabetic())
            || matches!(part.as_bytes(), [b'v', digit] if digit.is_ascii_digit())
    };
    let lowered = value.to_ascii_lowercase();
    let is_route = is_url(value)
        || (value.contains('/')
            && ["passw", "token", "secret"]
                .iter()
                .any(|word| lowered.contains(word)));
    let is_marker = value
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'))
        .is_some_and(is_upper_snake);
    is_marker || (is_route && lowered.split(['/', '_', '-', ':', '.']).all(is_wordy))
}

/// A mask, or a word such as `your` that stands alone or leads a phrase.
pub fn is_placeholder(value: &str) -> bool {
    const WORDS: &str = "your my example sample dummy fake placeholder changeme change_me change-me replaceme \
        replace_me replace-me redacted [redacted] todo none null insert enter";
    let is_phrase = |rest: &str| {
        rest.is_empty() || (rest.starts_with(['_', '-', '.', ' ']) && !has_digit(rest))
    };
    let is_prompt = after(value, "your").is_some()
        && value.to_ascii_lowercase().ends_with("here")
        && !has_digit(value);
    is_prompt
        || starts_with_any(value, "*** ... …")
        || value.starts_with(super::marker::OPENING)
        || value.bytes().all(|byte| b"xX-_".contains(&byte))
        || entries_like(WORDS, value)
            .filter_map(|word| after(value, word))
            .any(is_phrase)
}

/// Whether a word anywhere in the value says that it is made up.
pub fn mentions_placeholder(value: &str) -> bool {
    const WORDS: &str = "example sample placeholder changeme change_me change-me dummy redacted notreal your_ your- \
        insert_ insert- replaceme replace_me replace-me xxxx **** lorem foobar todo";
    let lowered = value.to_ascii_lowercase();
    WORDS
        .split_ascii_whitespace()
        .any(|word| lowered.contains(word))
}

pub fn is_url(value: &str) -> bool {
    let scheme = leading(value, |byte| {
        byte.is_ascii_alphanumeric() || b"+.-:".contains(&byte)
    });
    scheme.ends_with(':') && value[scheme.len()..].starts_with("//")
}

pub fn is_path(value: &str) -> bool {
    const FOLDERS: &str = "etc run var home usr opt tmp srv mnt root users secret secrets vault path app dev proc data \
        config certs keys private";
    let folder = value
        .strip_prefix('/')
        .and_then(|rest| rest.split_once('/'));
    starts_with_any(value, "./ ../ ~/ .\\ ..\\")
        || matches!(value.as_bytes(), [drive, b':', b'/' | b'\\', ..] if drive.is_ascii_alphabetic())
        || folder.is_some_and(|(folder, _)| listed(FOLDERS, &folder.to_ascii_lowercase()))
}

/// The name of a key or settings file.
pub fn is_file_name(value: &str) -> bool {
    const EXTENSIONS: &str = "pem key crt cer der pub p8 p12 pfx ppk jks keystore gpg asc json yaml yml toml ini conf \
        cfg env txt properties xml";
    value.rsplit_once('.').is_some_and(|(stem, extension)| {
        listed(EXTENSIONS, extension)
            && stem
                .bytes()
                .all(|byte| is_word(byte) || b"./\\".contains(&byte))
    })
}

pub fn is_upper_snake(value: &str) -> bool {
    value.contains('_')
        && !value.starts_with(|c: char| c.is_ascii_digit())
        && value
            .bytes()
            .all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_')
}

/// An identifier in either case with underscores, and too few digits to be generated.
pub fn is_snake_case(value: &str) -> bool {
    let is_part = |part: &str| {
        part.bytes().all(|byte| byte.is_ascii_alphanumeric())
            && part.bytes().filter(u8::is_ascii_digit).count() <= 3
    };
    value.contains('_')
        && value.split('_').all(is_part)
        && !(value.contains(char::is_uppercase) && value.contains(char::is_lowercase))
}

/// Whether `code` starts with a whole call, subscript or generic type, or with a chain of members that has no digit.
pub fn is_expression(code: &str) -> bool {
    let code = code.trim_start_matches(['&', '*', '!', '@', '$']);
    let (mut depth, mut has_brackets, mut previous, mut end) = (0_usize, false, b' ', code.len());
    for (index, byte) in code.bytes().enumerate() {
        match byte {
            b'>' if previous == b'-' || previous == b'=' => {}
            b'(' | b'[' | b'<' => (depth, has_brackets) = (depth + 1, true),
            b')' | b']' | b'>' if depth > 0 => depth -= 1,
            _ if depth > 0 => {}
            b' ' | b'\t' | b',' | b';' | b')' | b']' | b'}' | b'"' | b'\'' | b'`' | b'|' => {
                end = index;
                break;
            }
            b'.' | b'?' | b'!' | b':' | b'-' => {}
            _ if is_word(byte) && !b")]".contains(&previous) => {}
            _ => return false,
        }
        previous = byte;
    }
    let chain = &code[..end];
    let goes_on_below = depth == 0 || code.trim_end().ends_with(['(', '[', '{', ',']);
    let starts_with_name = leading(chain, is_word).starts_with(|c: char| !c.is_ascii_digit());
    let has_members = [".", "::", "->"]
        .iter()
        .any(|joint| chain.trim_end_matches('.').contains(joint));
    starts_with_name
        && if has_brackets {
            goes_on_below
        } else {
            has_members && !has_digit(chain)
        }
}

/// Shannon entropy, in bits for each byte.
pub fn entropy(value: &[u8]) -> f64 {
    let mut counts = [0_u32; 256];
    for byte in value {
        counts[usize::from(*byte)] += 1;
    }
    let total = f64::from(counts.iter().sum::<u32>());
    let shares = counts
        .into_iter()
        .filter(|count| *count > 0)
        .map(|count| f64::from(count) / total);
    shares.map(|share| -share * share.log2()).sum()
}
