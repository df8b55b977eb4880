//! Any bytes as a manifest, loaded and compiled.
#![no_main]

use chock::policy::{MANIFEST, Pack, Policy, config::Config};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(policy) = Policy::new("fuzzed".into(), Pack([(MANIFEST.to_owned(), bytes.to_vec())].into())) {
        let _ = chock::compile::gates::of(&policy, &Config::default());
    }
});
