//! Git's config syntax, which `.gitmodules` shares. Includes are not followed.

use super::tree::Unreadable;

#[derive(Debug, PartialEq, Eq)]
pub struct Setting {
    /// `section.key` in lower case, without the subsection.
    pub name: String,
    pub subsection: String,
    /// `true` for a key that stands alone.
    pub value: String,
    pub line: usize,
}

pub fn settings(text: &str) -> Result<Vec<Setting>, Unreadable> {
    let (mut found, mut section, mut subsection) = (Vec::new(), String::new(), String::new());
    let mut lines = (1..).zip(text.lines());
    while let Some((line, mut rest)) = lines.next() {
        let fault = |reason: &str| Unreadable::new(line, reason);
        rest = rest.trim_start();
        if let Some(header) = rest.strip_prefix('[') {
            let (mut quoted, mut escaped) = (false, false);
            let closes = |c| {
                quoted ^= c == '"' && !escaped;
                escaped = c == '\\' && !escaped;
                c == ']' && !quoted
            };
            let (inside, after) = header
                .split_once(closes)
                .ok_or_else(|| fault("a section that is never closed"))?;
            let (name, below) = inside.split_once([' ', '\t', '.']).unwrap_or((inside, ""));
            section = crate::util::text::clip(name, 200).to_ascii_lowercase();
            subsection = crate::util::text::clip(below.trim().trim_matches('"'), 4096).into_owned();
            rest = after.trim_start();
        }
        if rest.is_empty() || rest.starts_with(['#', ';']) {
            continue;
        }
        let (key, after) = rest.split_at(
            rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '-')
                .unwrap_or(rest.len()),
        );
        let value = match after.trim_start().strip_prefix('=') {
            _ if key.is_empty() => None,
            Some(raw) => value(raw, &mut lines.by_ref().map(|(_, text)| text)),
            None => after
                .trim_start()
                .chars()
                .next()
                .is_none_or(|c| "#;".contains(c))
                .then(|| "true".to_owned()),
        };
        let value = value.ok_or_else(|| fault("not a setting"))?;
        found.push(Setting {
            name: format!("{section}.{}", key.to_ascii_lowercase()),
            subsection: subsection.clone(),
            value,
            line,
        });
    }
    Ok(found)
}

/// A backslash at the end of a line takes in the next. Nothing when a quote is left open.
fn value<'t>(first: &'t str, following: &mut impl Iterator<Item = &'t str>) -> Option<String> {
    let (mut value, mut quoted, mut chars) = (String::new(), false, first.trim_start().chars());
    while let Some(c) = chars.next() {
        match c {
            '"' => quoted = !quoted,
            '#' | ';' if !quoted => break,
            '\\' => match chars.next() {
                None => chars = following.next().unwrap_or_default().chars(),
                Some('n') => value.push('\n'),
                Some('t') => value.push('\t'),
                Some(other) => value.push(other),
            },
            _ => value.push(c),
        }
    }
    (!quoted).then(|| value.trim_end_matches(' ').to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_comments_and_continuations_are_gits() -> Result<(), Unreadable> {
        let found = settings("[Core] Pager = \"a;\" \\\r\nb # c\n[url \"x]\"]\n\tbare\n")?;
        let shown: Vec<_> = found
            .iter()
            .map(|one| (&*one.name, &*one.subsection, &*one.value, one.line))
            .collect();
        assert_eq!(
            shown,
            [("core.pager", "", "a; b", 1), ("url.bare", "x]", "true", 4)]
        );
        Ok(())
    }

    #[test]
    fn any_text_gives_lines_that_lie_in_it() {
        let pieces = ["[", "]", "\"", "\\", "\n", "a", "=", " ", "é", "#"];
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..5000 {
            let text: String = (0..random.usize(..12))
                .filter_map(|_| random.choice(pieces))
                .collect();
            assert!(
                settings(&text)
                    .unwrap_or_default()
                    .iter()
                    .all(|setting| setting.line <= text.lines().count())
            );
        }
    }
}
