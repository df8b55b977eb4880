//! Any bytes as a manifest, loaded and compiled.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    chock::testing::fuzz_manifest(bytes);
});
