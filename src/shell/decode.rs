//! Text that a line spells in an encoding: backslash escapes, `printf` formats, base64 and hexadecimal.

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use super::{Command, Word};
use crate::util::text::listed;

/// A format is filled in only while the result stays in proportion to the line.
const MAX_FORMATTED_BYTES: usize = 1 << 20;

/// With the backslash escapes that C, `printf` and most scripting languages share replaced. Others stay as they are.
pub fn unescaped(word: Word) -> Word {
    if !word.text.contains('\\') {
        return word;
    }
    let (mut plain, mut from, mut at) = (Word::default(), 0, 0);
    while let Some(offset) = word.text[at..].find('\\') {
        at += offset + 1;
        if let Some((c, length)) = escape(&word.text[at..]) {
            plain.push(&word.slice(from..at - 1));
            plain.text.push(c);
            at += length;
            from = at;
        }
    }
    plain.push(&word.slice(from..word.text.len()));
    plain
}

/// The character that the text after a backslash stands for, and how many bytes spell it.
fn escape(text: &str) -> Option<(char, usize)> {
    let number = |skipped: usize, most: usize, radix: u32| {
        let digits = text[skipped..]
            .chars()
            .take(most)
            .take_while(|c| c.is_digit(radix))
            .count();
        let code = u32::from_str_radix(&text[skipped..skipped + digits], radix).ok()?;
        Some((char::from_u32(code)?, skipped + digits))
    };
    match text.chars().next()? {
        'n' => Some(('\n', 1)),
        't' => Some(('\t', 1)),
        c @ ('\\' | '"' | '\'' | '`') => Some((c, 1)),
        'x' => number(1, 2, 16),
        'u' => number(1, 4, 16),
        '0'..='7' => number(0, 3, 8),
        _ => None,
    }
}

/// What `printf` makes of a format whose only conversions are `%s` and `%b`. The format is used again for further values.
pub fn formatted(format: &Word, values: &[Word]) -> Option<Word> {
    let places: Vec<usize> = format.text.match_indices('%').map(|(at, _)| at).collect();
    let rounds = values.len().div_ceil(places.len().max(1)).max(1);
    if format.text.starts_with('-')
        || places
            .iter()
            .any(|at| !format.text[at + 1..].starts_with(['s', 'b']))
        || (places.is_empty() && !values.is_empty())
        || (rounds > 1 && rounds.saturating_mul(format.text.len()) > MAX_FORMATTED_BYTES)
    {
        return None;
    }
    let (mut text, mut values) = (Word::default(), values.iter().cloned());
    for _ in 0..rounds {
        let mut from = 0;
        for at in &places {
            text.push(&unescaped(format.slice(from..*at)));
            let value = values.next().unwrap_or_default();
            text.push(&if format.text[*at..].starts_with("%b") {
                unescaped(value)
            } else {
                value
            });
            from = at + 2;
        }
        text.push(&unescaped(format.slice(from..format.text.len())));
    }
    Some(text)
}

/// In either alphabet, padded or not.
fn base64_bytes(text: &str) -> Option<Vec<u8>> {
    let config = GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true);
    let compact: String = text.split_whitespace().collect();
    GeneralPurpose::new(&base64::alphabet::STANDARD, config)
        .decode(compact.replace('-', "+").replace('_', "/"))
        .ok()
}

#[derive(Clone, Copy)]
enum Encoding {
    Base64,
    Hex,
    Reversed,
    /// One that is not undone here.
    Other,
}

impl Command {
    fn encoding(&self) -> Option<Encoding> {
        let has = |spellings: &str| self.args.iter().any(|word| listed(spellings, &word.text));
        let decodes = || {
            self.parsed()
                .has("-d -D --d[ecode] --decompress --uncompress")
        };
        match self.name.as_str() {
            "base64" | "gbase64" if decodes() => Some(Encoding::Base64),
            "basenc" if decodes() && has("--base64 --base64url") => Some(Encoding::Base64),
            "basenc" if decodes() && has("--base16") => Some(Encoding::Hex),
            "openssl" if has("-d") && has("base64 -base64 -a") && !has("-k -K -pass -kfile") => {
                Some(Encoding::Base64)
            }
            "xxd" if self.parsed().has("-r") => Some(Encoding::Hex),
            "rev" => Some(Encoding::Reversed),
            "openssl" if has("-d") => Some(Encoding::Other),
            "base32" | "basenc" | "gzip" | "bzip2" | "xz" | "zstd" | "lz4" | "brotli"
                if decodes() =>
            {
                Some(Encoding::Other)
            }
            "uudecode" | "b64decode" | "gunzip" | "zcat" | "gzcat" | "bunzip2" | "bzcat"
            | "unxz" | "xzcat" | "zstdcat" | "rot13" => Some(Encoding::Other),
            "certutil" if has("-decode -decodehex") => Some(Encoding::Other),
            "tr" if self
                .args
                .iter()
                .any(|word| word.text.to_lowercase().contains("n-za-m")) =>
            {
                Some(Encoding::Other)
            }
            _ => None,
        }
    }

    /// The code in PowerShell's `-EncodedCommand`, which may be cut short as far as `-e`. Empty when it is not spelt out.
    pub fn encoded_code(&self) -> Option<Word> {
        let is_option = |option: &str| {
            option == "-ec" || (option.len() > 1 && "-encodedcommand".starts_with(option))
        };
        let own = self
            .args
            .iter()
            .take_while(|word| !listed("-c -command -f -file", &word.text.to_lowercase()));
        let at = self
            .is("pwsh powershell")
            .then_some(own)?
            .position(|word| is_option(&word.text.to_lowercase()))?;
        let bytes = base64_bytes(&self.args.get(at + 1)?.text).unwrap_or_default();
        Some(Word::literal(encoding_rs::UTF_16LE.decode(&bytes).0))
    }

    /// Whether it turns text that a person cannot read at sight into its plain form.
    pub fn is_decoder(&self) -> bool {
        self.encoding().is_some()
    }

    /// What a decoder prints, when the line shows its input.
    pub(super) fn decoded(&self) -> Option<Word> {
        let input = &self.stdin.as_deref().filter(|text| text.is_literal())?.text;
        let bytes = match self.encoding()? {
            Encoding::Base64 => base64_bytes(input)?,
            Encoding::Hex => hex::decode(input.split_whitespace().collect::<String>()).ok()?,
            Encoding::Reversed => {
                let lines: Vec<String> = input
                    .lines()
                    .map(|line| line.chars().rev().collect())
                    .collect();
                lines.join("\n").into_bytes()
            }
            Encoding::Other => return None,
        };
        let names_file = self
            .parsed()
            .operands
            .iter()
            .any(|word| !listed("- base64 enc", &word.text));
        String::from_utf8(bytes)
            .ok()
            .filter(|_| !names_file)
            .map(Word::literal)
    }
}
