//! The `apply_patch` format that several agents write files with.

use anyhow::{Context, Result, bail};

use super::effect::Step;

pub const BEGIN: &str = "*** Begin Patch";
const END: &str = "*** End Patch";
/// Line comparisons for one file, past which the added lines are judged on their own.
const MAX_COMPARISONS: usize = 5_000_000;

#[derive(Debug, Default)]
pub struct Chunk {
    anchor: Option<String>,
    /// Each line with its mark: a space, `-` or `+`.
    lines: Vec<(char, String)>,
    at_end: bool,
}

impl Chunk {
    fn side(&self, other_mark: char) -> Vec<&str> {
        self.lines
            .iter()
            .filter(|(mark, _)| *mark != other_mark)
            .map(|(_, line)| line.as_str())
            .collect()
    }
}

pub fn parse(patch: &str) -> Result<Vec<(String, Step)>> {
    let mut lines = patch
        .lines()
        .zip(1..)
        .skip_while(|(line, _)| line.trim() != BEGIN)
        .skip(1);
    let (mut steps, mut moves) = (Vec::<(String, Step)>::new(), None);
    loop {
        let (line, number) = lines
            .next()
            .with_context(|| format!("the patch does not run from `{BEGIN}` to `{END}`"))?;
        // In an update, an indented marker is a line of context.
        let header = if matches!(steps.last(), Some((_, Step::Patch(_))))
            && !line.trim().ends_with("Patch")
            && !line.contains(" File: ")
        {
            line.trim_end()
        } else {
            line.trim()
        };
        let section = [
            ("*** Add File: ", Step::Write(String::new())),
            ("*** Delete File: ", Step::Delete),
            ("*** Update File: ", Step::Patch(Vec::new())),
        ]
        .into_iter()
        .find_map(|(marker, step)| Some((header.strip_prefix(marker)?.trim().to_owned(), step)));
        if header == END || section.is_some() {
            steps.extend(moves.take().into_iter().chain(section));
            if header == END {
                return Ok(steps);
            }
            continue;
        }
        match (steps.last_mut(), line.chars().next()) {
            (Some((_, Step::Write(content))), Some('+')) => content.extend([&line[1..], "\n"]),
            (Some((path, Step::Patch(_))), _) if header.starts_with("*** Move to: ") => {
                moves = Some((
                    path.clone(),
                    Step::MoveTo(header["*** Move to: ".len()..].trim().to_owned()),
                ));
            }
            (Some((_, Step::Patch(chunks))), Some('@')) if line.starts_with("@@") => {
                chunks.push(Chunk {
                    anchor: Some(line[2..].trim().to_owned()).filter(|anchor| !anchor.is_empty()),
                    ..Chunk::default()
                });
            }
            (Some((_, Step::Patch(chunks))), _) if header == "*** End of File" => chunks
                .iter_mut()
                .last()
                .into_iter()
                .for_each(|chunk| chunk.at_end = true),
            (Some((_, Step::Patch(chunks))), mark @ (Some(' ' | '-' | '+') | None)) => {
                if chunks.is_empty() {
                    chunks.push(Chunk::default());
                }
                let last = chunks.len() - 1;
                chunks[last].lines.push((
                    mark.unwrap_or(' '),
                    line.get(1..).unwrap_or_default().to_owned(),
                ));
            }
            (None, _) if header.starts_with("*** Environment ID: ") => {}
            _ if header.is_empty() => {}
            _ => bail!("line {number} of the patch is not part of the patch format"),
        }
    }
}

/// The text of the chunks before the patch and after it, with their context.
pub fn sides(chunks: &[Chunk]) -> [String; 2] {
    ['+', '-'].map(|other_mark| {
        let lines = chunks.iter().flat_map(|chunk| chunk.side(other_mark));
        lines.flat_map(|line| [line, "\n"]).collect()
    })
}

pub fn added_text(chunks: &[Chunk]) -> String {
    chunks
        .iter()
        .flat_map(|chunk| &chunk.lines)
        .filter(|(mark, _)| *mark == '+')
        .flat_map(|(_, line)| [line, "\n"])
        .collect()
}

/// Nothing when a chunk cannot be placed.
pub fn apply(text: &str, chunks: &[Chunk]) -> Option<String> {
    let lines: Vec<&str> = text.lines().collect();
    let (mut result, mut copied, mut budget) = (Vec::new(), 0, MAX_COMPARISONS);
    let mut cursor = 0;
    for chunk in chunks {
        if let Some(anchor) = &chunk.anchor {
            cursor = seek(&lines, &[anchor], cursor, &mut budget)? + 1;
        }
        let old = chunk.side('+');
        let from = if chunk.at_end || old.is_empty() {
            lines.len().checked_sub(old.len())?.max(cursor)
        } else {
            cursor
        };
        let start = seek(&lines, &old, from, &mut budget)?;
        result.extend(
            lines
                .get(copied..start)?
                .iter()
                .copied()
                .chain(chunk.side('-')),
        );
        (copied, cursor) = (start + old.len(), start + old.len());
    }
    Some(
        result
            .iter()
            .chain(&lines[copied..])
            .flat_map(|line| [line, "\n"])
            .collect(),
    )
}

/// Four passes, each more forgiving than the last.
fn seek(lines: &[&str], wanted: &[&str], from: usize, budget: &mut usize) -> Option<usize> {
    let plain = |c: char| match c {
        '\u{2010}'..='\u{2015}' | '\u{2212}' => '-',
        '\u{2018}'..='\u{201b}' => '\'',
        '\u{201c}'..='\u{201f}' => '"',
        _ if c.is_whitespace() => ' ',
        _ => c,
    };
    let same = |pass: u8, a: &str, b: &str| match pass {
        0 => a == b,
        1 => a.trim_end() == b.trim_end(),
        2 => a.trim() == b.trim(),
        _ => a.trim().chars().map(plain).eq(b.trim().chars().map(plain)),
    };
    let last = lines.len().checked_sub(wanted.len())?;
    (0..4).find_map(|pass| {
        (from..=last).find(|start| {
            wanted.iter().zip(&lines[*start..]).all(|(a, b)| {
                *budget = budget.saturating_sub(1);
                *budget > 0 && same(pass, a, b)
            })
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_generated_patch_turns_the_old_text_into_the_new() -> Result<()> {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..300 {
            let marks: Vec<char> = (0..random.usize(1..12))
                .filter_map(|_| random.choice([' ', ' ', '-', '+']))
                .chain([' '])
                .collect();
            let text = |without: char| -> String {
                marks
                    .iter()
                    .enumerate()
                    .filter(|(_, mark)| **mark != without)
                    .flat_map(|(n, _)| [n.to_string(), "\n".into()])
                    .collect()
            };
            let body: String = marks
                .iter()
                .enumerate()
                .flat_map(|(n, mark)| [format!("{mark}{n}"), "\r\n".into()])
                .collect();
            let steps = parse(&format!("{BEGIN}\n*** Update File: a\n@@\n{body}{END}\n"))?;
            let [(_, Step::Patch(chunks))] = &steps[..] else {
                bail!("not one update")
            };
            assert_eq!(apply(&text('+'), chunks), Some(text('-')));
        }
        Ok(())
    }

    #[test]
    fn a_marker_in_added_text_is_content_and_a_cut_patch_is_refused() -> Result<()> {
        let steps = parse(&format!(
            "{BEGIN}\n*** Add File: a\n+{END}\n  *** Delete File: b\n{END}"
        ))?;
        assert!(
            matches!(&steps[..], [(_, Step::Write(content)), (_, Step::Delete)] if content.trim() == END)
        );
        assert!(parse(&format!("{BEGIN}\n*** Add File: a\n+x\n")).is_err());
        Ok(())
    }
}
