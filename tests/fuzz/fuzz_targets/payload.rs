//! Any bytes as a hook's payload, read and answered as each agent.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    chock::testing::fuzz_payload(bytes);
});
