//! opaque-blob-guard: finds data that no reviewer can read in the folders that reviewers skim, and build steps that
//! unpack such data and run it.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use crate::check::{Check, Context, Hit, Hits, Input, Meta, Rule};
use crate::model::{Change, File};
use crate::pattern::Pattern;
use crate::secrets::values::entropy;
use crate::util::list::List;
use crate::util::words::Words;
use crate::util::{paths, text};

const ALLOWLIST: &str = ".chock/blob-allowlist.txt";
const WRAPPER_JAR: &str = "gradle/wrapper/gradle-wrapper.jar";
const WINDOW_BYTES: usize = 16 << 10;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OpaqueBlobs {
    /// By format: space-separated leading bytes in hex, where `.` is any digit and `257:` starts at that offset.
    signatures: BTreeMap<String, Words>,
    /// The signatures of media, which are dense by nature.
    media: Words,
    dense_over_bytes: usize,
    dense_bits_per_byte: f64,
}

impl Check for OpaqueBlobs {
    fn meta() -> Meta {
        Meta::builtin("opaque-blobs", &[Input::Files]).formerly(&["opaque_blobs"])
    }

    fn rules(&self) -> Vec<Rule> {
        Rule::all("binary-format dense-data outside-link wrapper-jar")
    }

    fn file(&self, file: &File, cx: &Context) -> Hits {
        let hit = if file.is_symlink {
            leaving_link(file)
        } else {
            self.opaque(file)
        };
        unless_listed(
            hit.map(|hit| hit.key(file.bytes())).into_iter().collect(),
            file,
            cx,
        )
    }

    /// The wrapper's jar changes for one good reason: a new Gradle version, which comes with a new checksum.
    fn changes(&self, changes: &[&Change], cx: &Context) -> Hits {
        let mut hits = Vec::new();
        for change in changes {
            let Some(jar) = change.new.as_ref().filter(|file| is_wrapper_jar(file)) else {
                continue;
            };
            let properties = format!("{}properties", jar.path.trim_end_matches("jar"));
            let is_upgrade = changes
                .iter()
                .any(|other| other.path() == properties && has_new_checksum(other));
            if !is_upgrade
                && change
                    .old
                    .as_ref()
                    .is_none_or(|old| old.bytes() != jar.bytes())
            {
                let hit = Hit::new("wrapper-jar").path(&jar.path).key(jar.bytes());
                hits.extend(unless_listed(
                    vec![hit.detail("changed with no new distributionSha256Sum")],
                    jar,
                    cx,
                )?);
            }
        }
        Ok(hits)
    }

    fn validate(&self) -> Result<()> {
        for signature in self
            .signatures
            .values()
            .chain([&self.media])
            .flat_map(|list| list.split_whitespace())
        {
            let digits = placed(signature).1;
            let is_hex = !digits.is_empty()
                && digits
                    .bytes()
                    .all(|digit| b"0123456789abcdef.".contains(&digit));
            ensure!(
                is_hex && digits.len().is_multiple_of(2),
                "`{signature}` is not whole bytes in lower-case hex"
            );
        }
        Ok(())
    }
}

impl OpaqueBlobs {
    fn opaque(&self, file: &File) -> Option<Hit> {
        let bytes = Some(file.bytes()).filter(|_| !is_wrapper_jar(file))?;
        if let Some((format, _)) = self
            .signatures
            .iter()
            .find(|(_, signatures)| begins_as(bytes, signatures))
        {
            return Some(Hit::new("binary-format").detail(format!("begins as {format} data")));
        }
        let is_dense = bytes.len() > self.dense_over_bytes
            && !begins_as(bytes, &self.media)
            && bytes
                .chunks(WINDOW_BYTES)
                .any(|window| entropy(window) >= self.dense_bits_per_byte);
        is_dense.then(|| Hit::new("dense-data").detail("looks compressed or encrypted"))
    }
}

fn placed(signature: &str) -> (usize, &str) {
    signature
        .split_once(':')
        .and_then(|(offset, digits)| Some((offset.parse().ok()?, digits)))
        .unwrap_or((0, signature))
}

fn begins_as(bytes: &[u8], signatures: &str) -> bool {
    signatures
        .split_whitespace()
        .map(placed)
        .any(|(offset, digits)| {
            let found = bytes
                .get(offset..)
                .and_then(|rest| rest.get(..digits.len() / 2))
                .map(hex::encode);
            found.is_some_and(|found| {
                digits
                    .bytes()
                    .zip(found.bytes())
                    .all(|(digit, found)| digit == b'.' || digit == found)
            })
        })
}

fn leaving_link(link: &File) -> Option<Hit> {
    let folder = link.path.rsplit_once('/').map_or("", |(folder, _)| folder);
    let target = paths::join(folder, &link.text().replace('\\', "/"));
    (paths::is_absolute(&target) || paths::below("..", &target).is_some()).then(|| {
        Hit::new("outside-link").detail(format!("links to {}", text::printable(link.text())))
    })
}

fn is_wrapper_jar(file: &File) -> bool {
    file.path
        .strip_suffix(WRAPPER_JAR)
        .is_some_and(|folder| folder.is_empty() || folder.ends_with('/'))
}

fn is_digest(text: &str) -> bool {
    text.len() == 64 && text.bytes().all(|digit| digit.is_ascii_hexdigit())
}

fn has_new_checksum(properties: &Change) -> bool {
    let checksum = |file: Option<&File>| {
        let settings = file?
            .lines()
            .filter_map(|line| line.text.split_once(['=', ':']));
        let (_, value) = settings
            .filter(|(key, _)| key.trim() == "distributionSha256Sum")
            .last()?;
        is_digest(value.trim()).then(|| value.trim().to_ascii_lowercase())
    };
    checksum(properties.new.as_ref())
        .is_some_and(|new| Some(new) != checksum(properties.old.as_ref()))
}

/// Drops the hits of a file whose digest and path the allowlist has. One bad line voids the list.
fn unless_listed(hits: Vec<Hit>, file: &File, cx: &Context) -> Hits {
    let Some(list) = (if hits.is_empty() {
        None
    } else {
        cx.trusted(ALLOWLIST)?
    }) else {
        return Ok(hits);
    };
    let own_digest = text::sha256(file.bytes());
    let mut is_listed = false;
    for line in list
        .lines()
        .filter(|line| !line.text.trim().is_empty() && !line.text.trim_start().starts_with('#'))
    {
        let Some((digest, path)) = line
            .text
            .trim()
            .split_once(char::is_whitespace)
            .filter(|entry| is_digest(entry.0))
        else {
            let why = format!(
                "{ALLOWLIST} is ignored, as line {} is no entry",
                line.number
            );
            return Ok(hits
                .into_iter()
                .map(|hit| Hit {
                    detail: format!("{}; {why}", hit.detail),
                    ..hit
                })
                .collect());
        };
        is_listed |= digest.eq_ignore_ascii_case(&own_digest) && path.trim_start() == file.path;
    }
    Ok(if is_listed { Vec::new() } else { hits })
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OpaqueBuildSteps {
    /// By rule. They are matched against a line joined with its continuations.
    steps: BTreeMap<String, List<Pattern>>,
}

impl Check for OpaqueBuildSteps {
    fn meta() -> Meta {
        Meta::builtin("opaque-build-steps", &[Input::Files]).formerly(&["opaque_build_steps"])
    }

    fn rules(&self) -> Vec<Rule> {
        Rule::with_configured(Vec::new(), self.steps.keys().map(|id| Rule::named(id)))
    }

    fn file(&self, file: &File, cx: &Context) -> Hits {
        let is_comment = |line: &str| {
            line.trim_start().starts_with('#') || line.trim_start().starts_with("dnl ")
        };
        let (mut hits, mut lines) = (
            Vec::new(),
            file.lines().filter(|line| !is_comment(line.text)),
        );
        while let Some(first) = lines.next() {
            let mut step = first.text.trim().to_owned();
            while step.ends_with(['\\', '|'])
                && let Some(next) = lines.next()
            {
                step.truncate(step.trim_end_matches('\\').len());
                step.extend([" ", next.text.trim()]);
            }
            for (rule, patterns) in &self.steps {
                if !patterns.spans(&step)?.is_empty() {
                    hits.push(
                        Hit::new(rule)
                            .line(first.number)
                            .key(text::one_line(&step))
                            .detail("a build step"),
                    );
                    break;
                }
            }
        }
        unless_listed(hits, file, cx)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dense_data_is_opaque_unless_it_is_small_or_media() {
        let check = OpaqueBlobs {
            signatures: [("tar".into(), "3:75.3".into())].into(),
            media: "89504e47".into(),
            dense_over_bytes: 102_400,
            dense_bits_per_byte: 7.5,
        };
        let mut random = fastrand::Rng::with_seed(7);
        let noise: Vec<u8> = std::iter::repeat_with(|| random.u8(..))
            .take(40_000)
            .collect();
        let padded = [vec![b'a'; 70_000], noise.clone()].concat();
        let rule = |bytes: &[u8]| {
            check
                .opaque(&File::new("tests/a", bytes))
                .map(|hit| hit.rule)
        };
        assert_eq!(rule(&padded).as_deref(), Some("dense-data"));
        assert_eq!(rule(b"abcustar").as_deref(), Some("binary-format"));
        for plain in [
            noise,
            [b"\x89PNG", &padded[..]].concat(),
            vec![b'a'; 200_000],
            b"abcu".to_vec(),
        ] {
            assert_eq!(rule(&plain), None);
        }
    }

    #[test]
    fn only_a_link_that_leaves_the_repository_is_found() {
        for (target, leaves) in [
            ("../../src/a", false),
            ("..data", false),
            ("../../../a", true),
            ("/srv/a", true),
        ] {
            assert_eq!(
                leaving_link(&File::new("tests/data/link", target)).is_some(),
                leaves,
                "{target}"
            );
        }
    }
}
