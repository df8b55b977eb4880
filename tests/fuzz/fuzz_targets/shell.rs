//! Any line, through the shell model and every guard of the catalog.
#![no_main]

libfuzzer_sys::fuzz_target!(|line: &str| {
    chock::testing::judge_line(line, "/nonexistent/repo".as_ref());
});
