//! The second route: policies packaged as an agent's plugin, with no repository set up. A package carries its compiled
//! plan and its skill, and calls the installed chock.

pub mod bundle;
pub mod formats;
pub mod managed;
pub mod marketplace;
pub mod package;
pub mod selection;
pub mod toggles;
