//! The one type that every edge's input becomes.

use super::Input;
use crate::model::{Access, Change, CommitMessage, RefUpdate, Role, ToolCall};
use crate::shell::CommandLine;

#[derive(Clone, Copy)]
pub enum Event<'a> {
    Command(&'a CommandLine),
    Files(&'a [Change]),
    /// The act of committing, or a pull request, on this branch. Its files are an event of their own.
    Commit(Option<&'a str>),
    CommitMessage(&'a CommitMessage),
    Push(&'a [RefUpdate]),
    ToolCall(&'a ToolCall),
    Access(&'a Access),
    Text(Role, &'a str),
}

impl Event<'_> {
    pub fn input(self) -> Input {
        match self {
            Self::Command(_) => Input::Command,
            Self::Files(_) => Input::Files,
            Self::Commit(_) => Input::Commit,
            Self::CommitMessage(_) => Input::CommitMessage,
            Self::Push(_) => Input::Push,
            Self::ToolCall(_) => Input::ToolCall,
            Self::Access(_) => Input::Access,
            Self::Text(Role::Prompt, _) => Input::Prompt,
            Self::Text(..) => Input::ToolText,
        }
    }
}
