//! What changed, as git's plumbing lists it. Only names and object ids are parsed, never patch text, so no display
//! setting or attribute can hide a line.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

use super::Git;

const RAW: [&str; 6] = ["--raw", "-z", "-r", "--no-abbrev", "-M", "--relative"];
const SYMLINK: &str = "120000";

/// One version of a file in git's object store.
#[derive(Debug, Clone)]
pub struct Blob {
    pub path: String,
    pub id: String,
    pub is_symlink: bool,
}

/// A change whose contents have not been read yet.
#[derive(Debug, Clone)]
pub struct Entry {
    pub old: Option<Blob>,
    pub new: Option<Blob>,
}

impl Entry {
    pub fn path(&self) -> &str {
        self.new
            .as_ref()
            .or(self.old.as_ref())
            .map_or("", |blob| &blob.path)
    }
}

/// A commit's changes against each of its parents.
#[derive(Debug)]
pub struct Commit {
    pub id: String,
    pub against_parents: Vec<Vec<Entry>>,
}

/// A path whose file on disk may differ from HEAD's.
#[derive(Debug)]
pub struct Dirty {
    pub path: String,
    pub location: PathBuf,
    pub committed: Option<Blob>,
}

/// Nothing for an absent side or a submodule, which has no blob.
fn blob(mode: &str, id: &str, path: &[u8]) -> Option<Blob> {
    (mode.starts_with("100") || mode == SYMLINK).then(|| Blob {
        path: String::from_utf8_lossy(path).into_owned(),
        id: id.to_owned(),
        is_symlink: mode == SYMLINK,
    })
}

/// Splits `--raw -z` output into the commit ids that head each group, and the groups' entries.
fn parse_raw(output: &[u8]) -> Result<Vec<(String, Vec<Entry>)>> {
    let mut groups = vec![(String::new(), Vec::new())];
    let mut fields = output
        .split(|byte| *byte == 0)
        .filter(|field| !field.is_empty());
    while let Some(field) = fields.next() {
        let field = String::from_utf8_lossy(field);
        let Some(record) = field.strip_prefix(':') else {
            groups.push((field.trim().to_owned(), Vec::new()));
            continue;
        };
        let [old_mode, new_mode, old_id, new_id, status] =
            record.split(' ').collect::<Vec<_>>()[..]
        else {
            bail!("git listed a change in an unknown form");
        };
        let old_path = fields
            .next()
            .context("git listed a change without a path")?;
        let new_path = if status.starts_with(['R', 'C']) {
            fields.next().unwrap_or(old_path)
        } else {
            old_path
        };
        let entry = Entry {
            old: blob(old_mode, old_id, old_path),
            new: blob(new_mode, new_id, new_path),
        };
        if let Some((_, entries)) = groups
            .last_mut()
            .filter(|_| entry.old.is_some() || entry.new.is_some())
        {
            entries.push(entry);
        }
    }
    Ok(groups)
}

fn location(path: &[u8]) -> PathBuf {
    #[cfg(unix)]
    return <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(path).into();
    #[cfg(not(unix))]
    return String::from_utf8_lossy(path).into_owned().into();
}

impl Git {
    fn entries(&self, command: &str, revisions: &[&str]) -> Result<Vec<Entry>> {
        let output = self.run(&[&[command], &RAW[..], revisions, &["--"]].concat())?;
        Ok(parse_raw(&output)?
            .into_iter()
            .flat_map(|(_, entries)| entries)
            .collect())
    }

    pub fn empty_tree(&self) -> Result<String> {
        self.text(&["hash-object", "-t", "tree", "--stdin"])
    }

    /// The index against `revision`, or against nothing before the first commit.
    pub fn staged(&self, revision: &str) -> Result<Vec<Entry>> {
        let against = |tree: &str| {
            self.entries(
                "diff-index",
                &["--cached", "--ita-invisible-in-index", tree],
            )
        };
        against(revision).or_else(|cause| {
            if self.commit_id(revision)?.is_none() {
                against(&self.empty_tree()?)
            } else {
                Err(cause)
            }
        })
    }

    pub fn between(&self, old: &str, new: &str) -> Result<Vec<Entry>> {
        self.entries("diff-tree", &[old, new])
    }

    /// Every file of a commit below these paths, as if added.
    pub fn tree_below(&self, commit: &str, paths: &[&str]) -> Result<Vec<Entry>> {
        let output = self.run(
            &[
                &["diff-tree"],
                &RAW[..],
                &[&self.empty_tree()?, commit, "--"],
                paths,
            ]
            .concat(),
        )?;
        Ok(parse_raw(&output)?
            .into_iter()
            .flat_map(|(_, entries)| entries)
            .collect())
    }

    /// The changes of each of these commits, in the order given.
    pub fn commits(&self, ids: &[String]) -> Result<Vec<Commit>> {
        let input: String = ids.iter().flat_map(|id| [id, "\n"]).collect();
        let output = self.feed(
            &[
                &["diff-tree", "--stdin", "--root", "-m", "--always"],
                &RAW[..],
            ]
            .concat(),
            input.as_bytes(),
        )?;
        let mut commits: Vec<Commit> = Vec::new();
        for (id, entries) in parse_raw(&output)?.into_iter().skip(1) {
            match commits.last_mut().filter(|merge| merge.id == id) {
                Some(merge) => merge.against_parents.push(entries),
                None => commits.push(Commit {
                    id,
                    against_parents: vec![entries],
                }),
            }
        }
        Ok(commits)
    }

    /// Every changed or untracked path that git does not ignore.
    pub fn dirty(&self) -> Result<Vec<Dirty>> {
        let output = self.whole_status(true)?;
        let top = crate::util::paths::git_root(&self.root).unwrap_or(&self.root);
        let prefix_length = self
            .root
            .strip_prefix(top)
            .map_or(0, |prefix| prefix.as_os_str().len());
        let mut dirty = Vec::new();
        for record in output.split(|byte| *byte == 0) {
            // The number of fields, and where HEAD's mode and id stand among them.
            let (field_count, head) = match record.first() {
                Some(b'1') => (9, Some((3, 6))),
                Some(b'u') => (11, Some((4, 8))),
                Some(b'?') => (2, None),
                _ => continue,
            };
            let fields: Vec<&[u8]> = record.splitn(field_count, |byte| *byte == b' ').collect();
            ensure!(
                fields.len() == field_count,
                "git status answered in an unknown form"
            );
            let path = fields[field_count - 1]
                .get(prefix_length + usize::from(prefix_length > 0)..)
                .unwrap_or_default();
            let word = |index: usize| String::from_utf8_lossy(fields[index]);
            let committed = head.and_then(|(mode, id)| blob(&word(mode), &word(id), path));
            dirty.push(Dirty {
                path: String::from_utf8_lossy(path).into_owned(),
                location: self.root.join(location(path)),
                committed,
            });
        }
        // A file removed from the index but kept on disk is listed twice; the first record knows HEAD's version.
        dirty.sort_by(|a, b| a.location.cmp(&b.location));
        dirty.dedup_by(|later, first| later.location == first.location);
        Ok(dirty)
    }

    /// Every file that git tracks or would offer to add, below these paths.
    pub fn visible_files(&self, below: &[&str]) -> Result<Vec<PathBuf>> {
        // Outside a repository, an empty one lets git apply the folder's .gitignore files all the same.
        let stand_in = (!self.is_repository())
            .then(tempfile::tempdir)
            .transpose()?;
        let git_dir = stand_in
            .as_ref()
            .map(|dir| {
                git2::Repository::init_bare(dir)
                    .map(|_| format!("--git-dir={}", dir.path().display()))
            })
            .transpose()?;
        let place: Vec<&str> = git_dir
            .iter()
            .flat_map(|git_dir| [git_dir.as_str(), "--work-tree=."])
            .collect();
        let output = self.run(
            &[
                &place[..],
                &[
                    "ls-files",
                    "-z",
                    "--cached",
                    "--others",
                    "--exclude-standard",
                    "--",
                ],
                below,
            ]
            .concat(),
        )?;
        let mut files: Vec<PathBuf> = output
            .split(|byte| *byte == 0)
            .filter(|path| !path.is_empty())
            .map(location)
            .collect();
        files.sort_unstable();
        files.dedup();
        Ok(files)
    }
}
