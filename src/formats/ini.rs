//! INI settings with their lines. Every copy of a repeated key is kept.

use crate::model::File;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// `.npmrc`: only `=` separates, quotes are removed, `;` and `#` end a bare value, and a bare key is true.
    Npm,
    /// Python's `configparser`: `=` or `:` separates, and a line that is indented further continues the value.
    Python,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry<'f> {
    pub section: &'f str,
    pub key: String,
    pub value: String,
    pub line: usize,
}

#[derive(Debug, thiserror::Error)]
#[error("line {0} is neither a section nor a setting")]
pub struct Error(pub usize);

pub fn parse(file: &File, dialect: Dialect) -> Result<Vec<Entry<'_>>, Error> {
    let mut entries: Vec<Entry> = Vec::new();
    let (mut section, mut key_indent) = ("", None);
    for line in file.lines() {
        let text = line.text.trim();
        let indent = line.text.len() - line.text.trim_start().len();
        if text.is_empty() || text.starts_with(['#', ';']) {
            continue;
        }
        if let Some(last) = entries
            .last_mut()
            .filter(|_| key_indent.is_some_and(|of_key| indent > of_key))
        {
            last.value.extend(["\n", text]);
        } else if let Some((name, _)) = text
            .strip_prefix('[')
            .and_then(|rest| rest.rsplit_once(']'))
        {
            (section, key_indent) = (name.trim(), None);
        } else if dialect == Dialect::Npm {
            let (key, value) = text.split_once('=').unwrap_or((text, "true"));
            let key = npm_text(key).trim_end_matches("[]").to_owned();
            entries.push(Entry {
                section,
                key,
                value: npm_text(value),
                line: line.number,
            });
        } else {
            let (key, value) = text.split_once(['=', ':']).ok_or(Error(line.number))?;
            entries.push(Entry {
                section,
                key: key.trim().into(),
                value: value.trim().into(),
                line: line.number,
            });
            key_indent = Some(indent);
        }
    }
    Ok(entries)
}

fn npm_text(written: &str) -> String {
    let written = written.trim();
    let inside = |quote: char| written.strip_prefix(quote)?.strip_suffix(quote);
    if let Some(inner) = inside('"').or_else(|| inside('\'')) {
        return serde_json::from_str(written)
            .or_else(|_| serde_json::from_str(inner))
            .unwrap_or_else(|_| inner.into());
    }
    let (mut text, mut characters) = (String::new(), written.chars().peekable());
    while let Some(c) = characters.next().filter(|c| !";#".contains(*c)) {
        text.push(
            characters
                .next_if(|next| c == '\\' && ";#\\".contains(*next))
                .unwrap_or(c),
        );
    }
    text.trim().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str, dialect: Dialect) -> Result<Vec<String>, Error> {
        let file = File::new("f", text);
        Ok(parse(&file, dialect)?
            .iter()
            .map(|entry| format!("{}|{}|{}", entry.section, entry.key, entry.value))
            .collect())
    }

    #[test]
    fn each_dialect_decodes_as_its_tool_does() -> Result<(), Error> {
        let npm = "; note\na = \"f\\u0061lse\"\n  b[]=x\\;y # note\nc\n";
        assert_eq!(read(npm, Dialect::Npm)?, ["|a|false", "|b|x;y", "|c|true"]);
        assert_eq!(
            read(
                "[s]\r\na:\r\n  x\r\n\r\n  y=1\r\nb = 2\r\n",
                Dialect::Python
            )?,
            ["s|a|\nx\ny=1", "s|b|2"]
        );
        assert!(read("[s]\nstray\n", Dialect::Python).is_err());
        Ok(())
    }

    #[test]
    fn npm_reads_any_text_with_at_most_one_entry_a_line() -> Result<(), Error> {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let text: String = (0..24)
                .filter_map(|_| random.choice("a=é\\\"'[];# \n".chars().collect::<Vec<_>>()))
                .collect();
            assert!(read(&text, Dialect::Npm)?.len() <= text.lines().count());
        }
        Ok(())
    }
}
