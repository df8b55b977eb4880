//! Where work stands: which files, index entries, refs and stashes a work tree has. Paths are from its top.

use std::collections::{BTreeMap, HashSet};
use std::io::Write;
use std::path::Path;
use std::process::Stdio;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use super::{Git, succeeded};

/// More paths than this are not put on git's command line; all is listed, and narrowed here.
const MAX_PATHSPECS: usize = 200;
/// Comes first among the arguments where a user's pathspecs keep their meaning.
pub const WITH_MAGIC: &str = "--no-literal-pathspecs";
const SUBMODULE: &str = "160000";
pub const STATUS: [&str; 5] = [
    "status",
    "--porcelain=v2",
    "-z",
    "--no-renames",
    "--ignore-submodules=all",
];

/// One entry of the index or of a tree.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Version {
    pub mode: String,
    pub id: String,
    /// 1 to 3 in a conflict.
    pub stage: u8,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tracking {
    Tracked,
    Untracked,
    Ignored,
}

/// A path that `git status` lists. A folder ends in `/`.
#[derive(Debug, Clone)]
pub struct Standing {
    pub path: String,
    pub tracking: Tracking,
    pub head: Option<Version>,
    pub index: Vec<Version>,
    /// The index differs from HEAD.
    pub is_staged: bool,
    /// The file differs from the index.
    pub is_edited: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Indexed {
    pub versions: Vec<Version>,
    /// Marked assume-unchanged or skip-worktree, so `git status` never looks at the file.
    pub is_unwatched: bool,
}

#[derive(Debug)]
pub struct Difference {
    pub path: String,
    pub old: Option<Version>,
    pub new: Option<Version>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stash {
    pub id: String,
    pub message: String,
    /// How many are older.
    pub depth: usize,
}

impl Version {
    fn new(mode: &str, id: &str, stage: u8) -> Option<Self> {
        (mode != "000000").then(|| Self {
            mode: mode.into(),
            id: id.into(),
            stage,
        })
    }

    pub fn blob(id: &str) -> Self {
        Self {
            mode: "100644".into(),
            id: id.into(),
            stage: 0,
        }
    }

    pub fn is_submodule(&self) -> bool {
        self.mode == SUBMODULE
    }

    /// Whether the file's bytes are this blob, with no filter between them.
    pub fn is_of(&self, file: &Path) -> bool {
        git2::Oid::hash_file(git2::ObjectType::Blob, file).is_ok_and(|id| id.to_string() == self.id)
    }
}

fn records(output: &[u8]) -> impl Iterator<Item = std::borrow::Cow<'_, str>> {
    output
        .split(|byte| *byte == 0)
        .filter(|record| !record.is_empty())
        .map(String::from_utf8_lossy)
}

fn standing(record: &str) -> Option<Standing> {
    let untracked = |path: &str, tracking| Standing {
        path: path.into(),
        tracking,
        head: None,
        index: Vec::new(),
        is_staged: false,
        is_edited: true,
    };
    let fields: Vec<&str> = match record.split_once(' ')? {
        ("?", path) => return Some(untracked(path, Tracking::Untracked)),
        ("!", path) => return Some(untracked(path, Tracking::Ignored)),
        ("1", rest) => rest.splitn(8, ' ').collect(),
        ("u", rest) => rest.splitn(10, ' ').collect(),
        _ => return None,
    };
    let (head, index) = match fields[..] {
        [_, _, head_mode, mode, _, head_id, id, _] => (
            Version::new(head_mode, head_id, 0),
            vec![Version::new(mode, id, 0)],
        ),
        [_, _, m1, m2, m3, _, base, ours, theirs, _] => (
            Version::new(m2, ours, 0),
            vec![
                Version::new(m1, base, 1),
                Version::new(m2, ours, 2),
                Version::new(m3, theirs, 3),
            ],
        ),
        _ => return None,
    };
    Some(Standing {
        head,
        index: index.into_iter().flatten().collect(),
        is_staged: !fields[0].starts_with('.'),
        is_edited: !fields[0].ends_with('.'),
        ..untracked(fields.last()?, Tracking::Tracked)
    })
}

/// The paths as arguments, or none when there are too many, which lists everything.
fn narrowed<'p>(paths: &[&'p str]) -> Vec<&'p str> {
    let few = paths.iter().filter(|_| paths.len() <= MAX_PATHSPECS);
    few.map(|path| if path.is_empty() { "." } else { path })
        .collect()
}

/// A name as git prints it where it has no `-z`.
fn unquoted(name: &str) -> String {
    let Some(inner) = name
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'))
    else {
        return name.to_owned();
    };
    let (mut bytes, mut rest) = (Vec::new(), inner.bytes());
    while let Some(byte) = rest.next() {
        bytes.push(match (byte == b'\\').then(|| rest.next()).flatten() {
            None => byte,
            Some(first @ b'0'..=b'3') => rest
                .by_ref()
                .take(2)
                .fold(first - b'0', |sum, digit| sum << 3 | digit & 7),
            Some(letter) => b"abtnvfr"
                .iter()
                .zip(7..)
                .find(|(known, _)| **known == letter)
                .map_or(letter, |(_, code)| code),
        });
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

impl Git {
    /// Every path below the root that is changed, untracked or ignored. Ignored folders are not entered.
    pub fn standings(&self) -> Result<Vec<Standing>> {
        Ok(records(&self.whole_status(true)?)
            .filter_map(|record| standing(&record))
            .collect())
    }

    /// Every tracked path of the work tree that differs from HEAD.
    pub fn changed_anywhere(&self) -> Result<Vec<Standing>> {
        Ok(records(&self.whole_status(false)?)
            .filter_map(|record| standing(&record))
            .collect())
    }

    /// The tracked paths among these pathspecs that differ from HEAD.
    pub fn changed(&self, pathspecs: &[&str], is_literal: bool) -> Result<Vec<Standing>> {
        let magic = &[WITH_MAGIC][usize::from(is_literal)..];
        let pathspecs = if is_literal {
            narrowed(pathspecs)
        } else {
            pathspecs.to_vec()
        };
        let output =
            self.run(&[magic, &STATUS, &["--untracked-files=no", "--"], &pathspecs].concat())?;
        Ok(records(&output)
            .filter_map(|record| standing(&record))
            .collect())
    }

    /// The index entries at or below these paths, and perhaps others.
    pub fn indexed(&self, paths: &[&str]) -> Result<BTreeMap<String, Indexed>> {
        let mut found: BTreeMap<String, Indexed> = BTreeMap::new();
        if paths.is_empty() {
            return Ok(found);
        }
        for record in records(
            &self.run(&[&["ls-files", "-z", "-s", "-v", "--"], &narrowed(paths)[..]].concat())?,
        ) {
            let (fields, path) = record
                .split_once('\t')
                .context("git listed the index in an unknown form")?;
            let [tag, mode, id, stage] = fields.split(' ').collect::<Vec<_>>()[..] else {
                bail!("git listed the index in an unknown form");
            };
            let entry = found.entry(path.to_owned()).or_default();
            entry
                .versions
                .extend(Version::new(mode, id, stage.parse()?));
            entry.is_unwatched = !matches!(tag, "H" | "M");
        }
        Ok(found)
    }

    /// The paths among these pathspecs that are marked assume-unchanged, which git overwrites without a look.
    pub fn assumed_unchanged(&self, pathspecs: &[&str]) -> Result<Vec<String>> {
        let output = self.run(
            &[
                &[WITH_MAGIC, "ls-files", "-z", "-v", "--full-name", "--"],
                pathspecs,
            ]
            .concat(),
        )?;
        let marked = output
            .split(|byte| *byte == 0)
            .filter_map(|record| record.strip_prefix(b"h "));
        Ok(marked
            .map(|path| String::from_utf8_lossy(path).into_owned())
            .collect())
    }

    /// Those of these paths that git ignores.
    pub fn ignored(&self, paths: &[&str]) -> Result<HashSet<String>> {
        if paths.is_empty() {
            return Ok(HashSet::new());
        }
        let input: String = paths.iter().flat_map(|path| ["./", path, "\0"]).collect();
        let args = [WITH_MAGIC, "check-ignore", "-z", "--stdin"];
        let output = self
            .command(&args)
            .stdin(Stdio::piped())
            .spawn()
            .and_then(|mut child| {
                let stdin = child.stdin.take();
                std::thread::scope(|scope| {
                    scope.spawn(move || stdin.map(|mut stdin| stdin.write_all(input.as_bytes())));
                    child.wait_with_output()
                })
            });
        if output
            .as_ref()
            .is_ok_and(|output| output.status.code() == Some(1))
        {
            return Ok(HashSet::new());
        }
        Ok(records(&succeeded(&args, output)?)
            .map(|path| path.strip_prefix("./").unwrap_or(&path).to_owned())
            .collect())
    }

    /// What a command of the `diff-index` family lists, given its arguments up to `--`.
    pub fn differences(&self, command: &[&str], pathspecs: &[&str]) -> Result<Vec<Difference>> {
        let args = [
            &[WITH_MAGIC],
            &command[..1],
            &["--raw", "-z", "-r", "--no-abbrev", "--no-renames"],
            &command[1..],
            &["--"],
            pathspecs,
        ]
        .concat();
        let output = self.run(&args)?;
        let fields: Vec<_> = records(&output).collect();
        let difference = |pair: &[std::borrow::Cow<str>]| match pair[0]
            .trim_start_matches(':')
            .split(' ')
            .collect::<Vec<_>>()[..]
        {
            [old_mode, mode, old_id, id, _] => Ok(Difference {
                path: pair[1].to_string(),
                old: Version::new(old_mode, old_id, 0),
                new: Version::new(mode, id, 0),
            }),
            _ => bail!("git listed a change in an unknown form"),
        };
        fields.chunks_exact(2).map(difference).collect()
    }

    /// What `git clean` would remove with these options, from the folder that it runs in.
    pub fn cleanable(&self, options: &[&str], pathspecs: &[&str]) -> Result<Vec<String>> {
        let args = [
            &[WITH_MAGIC, "clean", "--dry-run"],
            options,
            &["--"],
            pathspecs,
        ]
        .concat();
        let output = succeeded(&args, self.command(&args).env("LC_ALL", "C").output())?;
        Ok(String::from_utf8_lossy(&output)
            .lines()
            .filter_map(|line| line.strip_prefix("Would remove "))
            .map(unquoted)
            .collect())
    }

    /// Ids by full name, with `HEAD` among them once it has a commit.
    pub fn refs(&self, only_branches: bool) -> Result<BTreeMap<String, String>> {
        let listed = self
            .ask(&["show-ref", "--head", "--heads"][..2 + usize::from(only_branches)])?
            .unwrap_or_default();
        Ok(listed
            .lines()
            .filter_map(|line| line.split_once(' '))
            .map(|(id, name)| (name.to_owned(), id.to_owned()))
            .collect())
    }

    /// The oldest first.
    pub fn stashes(&self) -> Result<Vec<Stash>> {
        let is_possible = |dir: std::path::PathBuf| {
            dir.join("logs/refs/stash").exists() || dir.join("reftable").exists()
        };
        if !self.common_dir().is_some_and(is_possible) {
            return Ok(Vec::new());
        }
        let listed = self.text(&["stash", "list", "--no-show-signature", "--format=%H %gs"])?;
        let entries = listed.lines().rev().filter_map(|line| line.split_once(' '));
        Ok(entries
            .enumerate()
            .map(|(depth, (id, message))| Stash {
                id: id.into(),
                message: message.into(),
                depth,
            })
            .collect())
    }

    /// The commits that `tips` reach and `others` do not.
    pub fn only_from<'i>(
        &self,
        tips: impl IntoIterator<Item = &'i String>,
        others: impl IntoIterator<Item = &'i String>,
    ) -> Result<Vec<String>> {
        let listed = self.feed(
            &["rev-list", "--ignore-missing", "--stdin"],
            revisions(tips, others).as_bytes(),
        )?;
        Ok(String::from_utf8_lossy(&listed)
            .lines()
            .map(str::to_owned)
            .collect())
    }

    /// As `only_from`, a pack of all their objects. Nothing when there are none.
    pub fn pack<'i>(
        &self,
        tips: impl IntoIterator<Item = &'i String>,
        others: impl IntoIterator<Item = &'i String>,
    ) -> Result<Option<Vec<u8>>> {
        let pack = self.feed(
            &["pack-objects", "-q", "--revs", "--stdout", "--window=0"],
            revisions(tips, others).as_bytes(),
        )?;
        // The header ends with the number of objects.
        Ok(Some(pack).filter(|pack| pack.get(8..12) != Some(&[0; 4])))
    }

    /// Sets the index entries of these paths, of which none removes one. `file` is another index to use.
    pub fn set_index<'e>(
        &self,
        entries: impl IntoIterator<Item = (&'e String, &'e [Version])>,
        file: Option<&Path>,
    ) -> Result<()> {
        let nothing = "0".repeat(self.empty_tree()?.len());
        let (mut removals, mut additions) = (Vec::new(), Vec::new());
        for (path, versions) in entries {
            write!(removals, "0 {nothing} 0\t{path}\0")?;
            for Version { mode, id, stage } in versions {
                write!(additions, "{mode} {id} {stage}\t{path}\0")?;
            }
        }
        let mut input = tempfile::tempfile()?;
        input.write_all(&[removals, additions].concat())?;
        std::io::Seek::rewind(&mut input)?;
        let args = ["update-index", "--add", "--replace", "-z", "--index-info"];
        succeeded(
            &args,
            self.command(&args)
                .envs(file.map(|file| ("GIT_INDEX_FILE", file)))
                .stdin(input)
                .output(),
        )
        .map(drop)
    }

    /// Writes these versions below `folder`, through the same filters as a checkout.
    pub fn check_out(&self, versions: &BTreeMap<String, Version>, folder: &Path) -> Result<()> {
        let index = folder.with_extension("index");
        self.set_index(
            versions
                .iter()
                .map(|(path, version)| (path, std::slice::from_ref(version))),
            Some(&index),
        )?;
        let prefix = format!("--prefix={}/", folder.display());
        let args = ["checkout-index", "--all", &prefix];
        succeeded(
            &args,
            self.command(&args).env("GIT_INDEX_FILE", &index).output(),
        )
        .map(drop)
    }
}

fn revisions<'i>(
    tips: impl IntoIterator<Item = &'i String>,
    others: impl IntoIterator<Item = &'i String>,
) -> String {
    let wanted = tips.into_iter().flat_map(|id| ["", id, "\n"]);
    wanted
        .chain(others.into_iter().flat_map(|id| ["^", id, "\n"]))
        .collect()
}
