//! Readers for what checks judge: hosts, structured files and prose. They know no policy and make no finding.

pub mod hosts;

pub mod tree;
