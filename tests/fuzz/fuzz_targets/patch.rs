//! Any text as an `apply_patch` call, parsed and applied.
#![no_main]

libfuzzer_sys::fuzz_target!(|patch: &str| {
    chock::testing::fuzz_patch(patch);
});
