//! Keys that have a secret's shape and are made to be sent to every visitor's browser.

use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;

/// What stands beside the key in a Firebase client's settings.
const FIREBASE_SIGNS: [&str; 4] = [
    ".firebaseapp.com",
    "messagingSenderId",
    "mobilesdk_app_id",
    "GCM_SENDER_ID",
];
/// In bytes, each way.
const REACH: usize = 600;
const MAX_CLAIMS_BYTES: usize = 1024;

pub fn is_for_browsers(text: &str, span: &Range<usize>) -> bool {
    let value = &text[span.clone()];
    let around = || {
        &text[text.floor_char_boundary(span.start.saturating_sub(REACH))
            ..text.ceil_char_boundary(span.end + REACH)]
    };
    (value.starts_with("AIza") && FIREBASE_SIGNS.iter().any(|sign| around().contains(sign)))
        || is_anonymous_token(value)
}

/// Supabase's `anon` key. Its `service_role` key differs only in that claim.
fn is_anonymous_token(value: &str) -> bool {
    let claims = value
        .strip_prefix("eyJ")
        .and_then(|rest| rest.split('.').nth(1));
    claims
        .filter(|claims| claims.len() <= MAX_CLAIMS_BYTES)
        .and_then(|claims| URL_SAFE_NO_PAD.decode(claims).ok())
        .and_then(|claims| serde_json::from_slice::<serde_json::Value>(&claims).ok())
        .is_some_and(|claims| claims["role"] == "anon")
}
