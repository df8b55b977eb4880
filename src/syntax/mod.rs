//! Source code for the analysers: its tokens, shapes to find among them, its outline, and the flow of data through it.
//! Markup and settings files have tolerant readers of their own.
//!
//! Tokens are cheap and any text has them, so they are the trigger. Only a file whose tokens match a rule is parsed.

mod brackets;
pub mod comments;
pub mod flow;
mod lexer;
pub mod markup;
pub mod outline;
pub mod search;
pub mod settings;
pub mod shape;
pub mod tokens;
mod tree;
