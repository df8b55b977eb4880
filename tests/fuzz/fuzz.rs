//! One binary for all targets, so that the library is linked once. `FUZZ` names the target.
#![no_main]

use std::sync::LazyLock;

use chock::testing::fuzz;

static TARGET: LazyLock<fn(&[u8])> =
    LazyLock::new(
        || match std::env::var("FUZZ").unwrap_or_default().as_str() {
            "shell" => fuzz::shell,
            "patch" => fuzz::patch,
            "payload" => fuzz::payload,
            "manifest" => fuzz::manifest,
            "transcript" => fuzz::transcript,
            "result" => fuzz::result,
            "exceptions" => fuzz::exceptions,
            "save" => fuzz::save,
            "analysers" => fuzz::analysers,
            other => panic!("FUZZ is `{other}`, which is no function of src/testing/fuzz.rs"),
        },
    );

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| TARGET(bytes));
