//! The working directory, as `cd` and its kin change it.

use std::path::Path;
use std::rc::Rc;

use super::{Command, Word};
use crate::util::text::{base_name, listed};

/// Only so many commands are searched for one that makes a folder. After more, it is taken to be there.
const MAX_EARLIER: usize = 256;

/// Nothing stands for a folder that is not known.
#[derive(Clone, Default)]
pub struct Folders {
    pub current: Option<Rc<str>>,
    previous: Option<Rc<str>>,
    pushed: Option<Rc<str>>,
    /// Where the shell still is, after a `cd` that fails. What is chained to that `cd` does not run there.
    stayed_in: Option<Rc<str>>,
}

pub fn known_dir(command: &Command, word: &Word) -> Option<Rc<str>> {
    Some(command.path(word))
        .filter(|path| !path.contains('$') && path.len() <= super::MAX_PATH_BYTES)
        .map(Into::into)
}

/// Whether it is not on the disk, and none of these commands names it.
fn is_missing(folder: &str, earlier: &[Command]) -> bool {
    let may_make = |command: &Command| {
        let mut words = command.args.iter();
        !command.is("cd ls echo test [") && words.any(|word| word.text.contains(base_name(folder)))
    };
    earlier.len() <= MAX_EARLIER
        && !folder.contains(['*', '?'])
        && !Path::new(folder).is_dir()
        && !earlier.iter().any(may_make)
}

impl Folders {
    pub fn at(dir: &str) -> Self {
        Self {
            current: Some(dir.into()),
            ..Self::default()
        }
    }

    /// Given the `earlier` commands, it asks the disk whether the move would fail.
    pub fn follow(&mut self, command: &Command, earlier: Option<&[Command]>) {
        let target = || {
            let mut words = command.args.iter();
            words.rfind(|arg| arg.text == "-" || !arg.text.starts_with('-'))
        };
        let dir = match command.name.as_str() {
            "popd" | "pop-location" => self.pushed.take(),
            "cd" | "pushd" | "chdir" | "set-location" | "push-location" | "sl" => match target() {
                Some(word) if word.text == "-" => self.previous.clone(),
                Some(word) => known_dir(command, word),
                None => Some(command.origin().home.as_str().into()),
            },
            _ => return,
        };
        if listed("pushd push-location", &command.name) {
            self.pushed.clone_from(&self.current);
        }
        if let Some((dir, earlier)) = dir.as_deref().zip(earlier)
            && !self.is_lost()
            && is_missing(dir, earlier)
        {
            self.stayed_in.clone_from(&self.current);
        }
        self.previous = std::mem::replace(&mut self.current, dir);
    }

    pub fn is_lost(&self) -> bool {
        self.stayed_in.is_some()
    }

    /// At the end of the statement in which a `cd` failed.
    pub fn recover(&mut self) {
        if self.is_lost() {
            self.current = self.stayed_in.take();
        }
    }
}
