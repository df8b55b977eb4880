//! Which line each line stands under, by indentation alone, so that one reading serves code, YAML, TOML and INI.

use crate::model::File;

/// Each line's parent, by line number. 0 stands for the top of the file, and is the parent of every blank line.
pub fn parents(file: &File) -> Vec<usize> {
    let mut parents = vec![0];
    let mut open: Vec<(usize, usize)> = Vec::new();
    for line in file.lines() {
        let text = line.text.trim_start();
        // A list's entries may stand level with their key, and a section's keys level with its header.
        let depth = match line.text.len() - text.len() {
            0 if text.starts_with('[') => 0,
            indent => 1 + indent * 2 + usize::from(text.starts_with("- ") || is_quoted_entry(text)),
        };
        if text.is_empty() {
            parents.push(0);
            continue;
        }
        open.truncate(open.partition_point(|(_, outer)| *outer < depth));
        parents.push(open.last().map_or(0, |(number, _)| *number));
        open.push((line.number, depth));
    }
    parents
}

fn is_quoted_entry(text: &str) -> bool {
    text.starts_with(['"', '\'']) && !text.contains("\":") && !text.contains("':")
}

/// For each line, the nearest line that `is_wanted` among itself and those it stands under; 0 when there is none.
pub fn nearest(parents: &[usize], mut is_wanted: impl FnMut(usize) -> bool) -> Vec<usize> {
    let mut nearest = vec![0; parents.len()];
    for number in 1..parents.len() {
        nearest[number] = if is_wanted(number) {
            number
        } else {
            nearest[parents[number]]
        };
    }
    nearest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entries_stand_under_their_key_even_when_level_with_it() {
        let yaml = parents(&File::new(
            "f",
            "steps:\n- run: a\n\n  name: b\n- run: c\nenv: d\n",
        ));
        assert_eq!(yaml, [0, 0, 1, 0, 2, 1, 0]);
        assert_eq!(nearest(&yaml, |number| number == 2), [0, 0, 2, 0, 2, 0, 0]);
        assert_eq!(
            parents(&File::new("f", "[a]\nb = [\n'c',\n]\n[d]\n")),
            [0, 0, 1, 2, 1, 0]
        );
    }
}
