//! Readers for what checks judge: hosts, structured files and prose. They know no policy and make no finding.

pub mod actions;
pub mod bicep;
pub mod gitconfig;
pub mod hosts;
pub mod mcp;

pub mod dockerfile;
pub mod ini;
pub mod lexed;
pub mod outline;
pub mod packages;
pub mod prose;
pub mod source;
pub mod tree;
pub mod xml;
