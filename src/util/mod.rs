//! Text, paths, the environment and lists. Nothing here knows about policies.

pub mod env;
pub mod globs;
pub mod lazy;
pub mod list;
pub mod paths;
pub mod private;
pub mod text;
pub mod time;
pub mod version;
pub mod words;
pub mod yaml;
