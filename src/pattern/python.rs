//! Rewrites the corners of Python's regex syntax that Rust's engines reject or read differently.

use std::iter::Peekable;
use std::str::Chars;

pub fn translate(source: &str) -> String {
    let mut out = String::with_capacity(source.len());
    let mut chars = source.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '\\' => escape(&mut chars, &mut out),
            '[' => class(&mut chars, &mut out),
            '(' if chars.peek() == Some(&'?') => group_flags(&mut chars, &mut out),
            _ => out.push(c),
        }
    }
    out
}

fn escape(chars: &mut Peekable<Chars>, out: &mut String) {
    let code_point = |code: u32| format!("\\x{{{code:x}}}");
    match chars.next() {
        Some('Z') => out.push_str("\\z"),
        Some(literal @ ('<' | '>')) => out.push(literal),
        // Three digits are octal, and fewer a back-reference, unless the first is 0.
        Some(first @ '0'..='3')
            if first == '0'
                || chars
                    .clone()
                    .take(2)
                    .filter(|digit| digit.is_digit(8))
                    .count()
                    == 2 =>
        {
            let digits =
                (0..2).map_while(|_| chars.next_if(|digit| digit.is_digit(8))?.to_digit(8));
            out.push_str(&code_point(
                digits.fold(first.to_digit(8).unwrap_or(0), |code, digit| {
                    code * 8 + digit
                }),
            ));
        }
        Some('u') => {
            let digits: String = chars.by_ref().take(4).collect();
            match u32::from_str_radix(&digits, 16) {
                // Decoded text never holds a surrogate, so any character that it never holds either will do.
                Ok(0xd800..=0xdfff) => out.push_str(&code_point(0x10_ffff)),
                _ => out.extend(["\\u", &digits]),
            }
        }
        other => out.extend(std::iter::once('\\').chain(other)),
    }
}

/// Python has neither nested classes nor set operators.
fn class(chars: &mut Peekable<Chars>, out: &mut String) {
    out.push('[');
    out.extend(chars.next_if_eq(&'^'));
    let mut first = true;
    while let Some(c) = chars.next() {
        if c == ']' && !first {
            return out.push(']');
        }
        first = false;
        class_member(c, chars, out);
        let mut ahead = chars.clone();
        if let (Some('-'), Some(end)) = (ahead.next(), ahead.next())
            && end != ']'
        {
            *chars = ahead;
            // A dash beside `\w` and its kin is a literal in practice.
            let beside_set = ["\\w", "\\d", "\\s"].iter().any(|set| out.ends_with(set));
            out.push_str(if beside_set { "\\-" } else { "-" });
            class_member(end, chars, out);
        }
    }
}

fn class_member(c: char, chars: &mut Peekable<Chars>, out: &mut String) {
    match c {
        '\\' => escape(chars, out),
        '[' | ']' | '&' | '~' | '-' => out.extend(['\\', c]),
        _ => out.push(c),
    }
}

/// Drops `a`, `u` and `L`, which choose a character set and have no counterpart.
fn group_flags(chars: &mut Peekable<Chars>, out: &mut String) {
    chars.next();
    let flags: String =
        std::iter::from_fn(|| chars.next_if(|flag| "aiLmsux".contains(*flag))).collect();
    let kept = flags.replace(['a', 'u', 'L'], "");
    if !(kept.is_empty() && !flags.is_empty() && chars.next_if_eq(&')').is_some()) {
        out.extend(["(?", &kept]);
    }
}
