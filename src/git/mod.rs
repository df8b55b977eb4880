//! Asking git. The `git` program answers everything about the index, status and ranges, because only it understands
//! every repository format and honours the index file that a hook is given.

mod blobs;
mod changes;
mod unfinished;
mod work;

use std::collections::HashMap;
use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::{Context, Result, bail};

use crate::model::File;
use crate::util::{paths, text};
pub use changes::{Blob, Commit, Dirty, Entry};
pub use work::{Difference, Standing, Stash, Tracking, Version};

/// Variables by which a hook's git points at its own repository.
const REDIRECTS: [&str; 9] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_NAMESPACE",
    "GIT_PREFIX",
    "GIT_CONFIG_PARAMETERS",
];

/// What has been found out already.
#[derive(Debug, Default)]
struct Known {
    /// By git's arguments.
    answers: Mutex<HashMap<String, Output>>,
    git_dir: OnceLock<Option<PathBuf>>,
    common_dir: OnceLock<Option<PathBuf>>,
}

#[derive(Debug, Clone)]
pub struct Git {
    pub root: PathBuf,
    in_hook: bool,
    /// See `at_one_moment`.
    known: Option<Arc<Known>>,
}

impl Git {
    /// The repository at `root`, whatever the environment points at.
    pub fn at(root: impl Into<PathBuf>) -> Self {
        Self {
            root: root.into(),
            in_hook: false,
            known: None,
        }
    }

    /// The repository as the git that runs this hook sees it, temporary index included.
    pub fn in_hook(root: impl Into<PathBuf>) -> Self {
        Self {
            root: root.into(),
            in_hook: true,
            known: None,
        }
    }

    /// For a process that changes nothing in the work tree, such as an agent's hook: git is asked each question once.
    pub fn at_one_moment(self) -> Self {
        Self {
            known: Some(Arc::default()),
            ..self
        }
    }

    /// With untracked and ignored files it is of the root; without them, of the whole work tree.
    fn whole_status(&self, with_untracked: bool) -> Result<Vec<u8>> {
        let extent: &[&str] = if with_untracked {
            &["--untracked-files=all", "--ignored=matching", "."]
        } else {
            &["--untracked-files=no"]
        };
        self.run(&[&work::STATUS[..], extent].concat())
    }

    fn once<T: Clone>(&self, slot: fn(&Known) -> &OnceLock<T>, find: impl FnOnce() -> T) -> T {
        match &self.known {
            Some(known) => slot(known).get_or_init(find).clone(),
            None => find(),
        }
    }

    fn output(&self, args: &[&str]) -> std::io::Result<Output> {
        let (key, answers) = (args.join("\0"), || self.known.as_ref()?.answers.lock().ok());
        if let Some(known) = answers().and_then(|answers| answers.get(&key).cloned()) {
            return Ok(known);
        }
        let output = self.command(args).output()?;
        if let Some(mut answers) = answers() {
            answers.insert(key, output.clone());
        }
        Ok(output)
    }

    pub fn is_repository(&self) -> bool {
        paths::git_root(&self.root).is_some()
    }

    /// A child process in the root whose git commands reach this repository.
    pub fn child(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.root);
        if !self.in_hook {
            for name in REDIRECTS {
                command.env_remove(name);
            }
        }
        command
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut command = self.child("git");
        command
            .args([
                "--literal-pathspecs",
                "--no-optional-locks",
                "--no-replace-objects",
            ])
            .args(args);
        command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub fn run(&self, args: &[&str]) -> Result<Vec<u8>> {
        succeeded(args, self.output(args))
    }

    pub fn feed(&self, args: &[&str], input: &[u8]) -> Result<Vec<u8>> {
        let output = self
            .command(args)
            .stdin(Stdio::piped())
            .spawn()
            .and_then(|mut child| {
                let stdin = child.stdin.take();
                std::thread::scope(|scope| {
                    // Git answers while it reads, so writing needs its own thread. A failed write shows in git's status.
                    scope.spawn(move || stdin.map(|mut stdin| stdin.write_all(input)));
                    child.wait_with_output()
                })
            });
        succeeded(args, output)
    }

    pub fn text(&self, args: &[&str]) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.run(args)?)
            .trim_end_matches(['\r', '\n'])
            .to_owned())
    }

    /// For questions that git answers "no" to with exit 1, and fails on with any other code.
    pub fn ask(&self, args: &[&str]) -> Result<Option<String>> {
        match self.output(args) {
            Ok(output) if output.status.code() == Some(1) => Ok(None),
            other => Ok(Some(
                String::from_utf8_lossy(&succeeded(args, other)?)
                    .trim_end()
                    .to_owned(),
            )),
        }
    }

    /// The commit that `revision` names, if any.
    pub fn commit_id(&self, revision: &str) -> Result<Option<String>> {
        self.ask(&[
            "rev-parse",
            "-q",
            "--verify",
            "--end-of-options",
            &format!("{revision}^{{commit}}"),
        ])
    }

    /// The checked-out branch, unborn or not. Nothing on a detached HEAD.
    pub fn branch(&self) -> Result<Option<String>> {
        // This spares each commit a process. A repository with another store of refs has a name here that no branch can.
        let head = self
            .git_dir()
            .and_then(|dir| std::fs::read_to_string(dir.join("HEAD")).ok());
        let named = head
            .as_deref()
            .and_then(|head| head.trim_end().strip_prefix("ref: refs/heads/"));
        let is_plain = |name: &&str| {
            !name.starts_with('.')
                && self
                    .common_dir()
                    .and_then(|dir| std::fs::read(dir.join("refs/heads").join(name)).ok())
                    .is_some_and(|id| !id.starts_with(b"ref:"))
        };
        if let Some(name) = named.filter(is_plain) {
            return Ok(Some(name.to_owned()));
        }
        Ok(self
            .ask(&["symbolic-ref", "-q", "HEAD"])?
            .and_then(|name| Some(name.strip_prefix("refs/heads/")?.to_owned())))
    }

    pub fn config(&self, key: &str) -> Result<Option<String>> {
        self.ask(&["config", "--get", key])
    }

    /// Each remote's fetch and push URLs.
    pub fn remote_urls(&self) -> Result<Vec<String>> {
        let listed = self
            .ask(&["config", "--get-regexp", r"^remote\..*\.(url|pushurl)$"])?
            .unwrap_or_default();
        Ok(listed
            .lines()
            .filter_map(|line| Some(line.split_once(' ')?.1.to_owned()))
            .collect())
    }

    /// This work tree's own git folder, found without starting git.
    pub fn git_dir(&self) -> Option<PathBuf> {
        self.once(
            |known| &known.git_dir,
            || {
                let top = paths::git_root(&self.root)?;
                let dot_git = top.join(".git");
                match std::fs::read_to_string(&dot_git) {
                    Ok(link) => Some(top.join(link.strip_prefix("gitdir:")?.trim())),
                    Err(_) => Some(dot_git),
                }
            },
        )
    }

    /// The commits that an unfinished merge is bringing in.
    pub fn merge_heads(&self) -> Vec<String> {
        let ids = self
            .git_dir()
            .and_then(|dir| std::fs::read_to_string(dir.join("MERGE_HEAD")).ok());
        ids.unwrap_or_default().lines().map(str::to_owned).collect()
    }

    /// The git folder that all linked work trees share.
    pub fn common_dir(&self) -> Option<PathBuf> {
        self.once(
            |known| &known.common_dir,
            || {
                let own = self.git_dir()?;
                let common = std::fs::read_to_string(own.join("commondir"))
                    .map_or_else(|_| own.clone(), |link| own.join(link.trim()));
                Some(paths::resolve_links(&common))
            },
        )
    }

    /// Whether the ignore files cover this absolute path. False when that cannot be told.
    pub fn ignores(&self, path: &Path) -> bool {
        let repository = git2::Repository::discover(&self.root);
        repository.is_ok_and(|repository| repository.is_path_ignored(path).unwrap_or(false))
    }

    /// The file as HEAD has it. Nothing when HEAD lacks it, or there is no commit or no repository.
    pub fn committed(&self, path: &str) -> Result<Option<File>> {
        if !self.is_repository() || paths::is_absolute(path) {
            return Ok(None);
        }
        // In process this saves a spawn, but libgit2 cannot open every repository and fetches no missing blob.
        let in_process = || -> Result<Option<Vec<u8>>, git2::Error> {
            let repository = git2::Repository::open(&self.root)?;
            match repository.head()?.peel_to_tree()?.get_path(Path::new(path)) {
                Err(cause) if cause.code() == git2::ErrorCode::NotFound => Ok(None),
                entry => Ok(Some(repository.find_blob(entry?.id())?.content().to_vec())),
            }
        };
        in_process().map_or_else(
            |_| self.file_at("HEAD", path),
            |bytes| Ok(bytes.map(|bytes| File::new(path, bytes))),
        )
    }

    /// The file as `revision` has it; the empty revision is the index.
    pub fn file_at(&self, revision: &str, path: &str) -> Result<Option<File>> {
        let Some(id) = self.ask(&[
            "rev-parse",
            "-q",
            "--verify",
            &format!("{revision}:./{path}"),
        ])?
        else {
            return Ok(None);
        };
        Ok(Some(File::new(path, self.run(&["cat-file", "blob", &id])?)))
    }
}

fn succeeded(args: &[&str], output: std::io::Result<Output>) -> Result<Vec<u8>> {
    let output = output.context("cannot run git; install it or put it on PATH")?;
    if !output.status.success() {
        let verb = args
            .iter()
            .find(|arg| !arg.starts_with('-') && !arg.contains('='))
            .unwrap_or(&"");
        bail!(
            "git {verb} failed: {}",
            text::one_line(&String::from_utf8_lossy(&output.stderr))
        );
    }
    Ok(output.stdout)
}
