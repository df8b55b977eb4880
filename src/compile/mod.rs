//! The compiler: policies and the config in, the plan and generated files out, all in memory.

pub mod gates;
