//! Keys that have a secret's shape and are made to be sent to every visitor's browser.

use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;

use super::assignment::{is_in_name, words};
use super::{behind, trailing};
use crate::util::text::listed;

/// A name is a public key's when it has every word of a row.
const NAMES: [&str; 9] = [
    "public",
    "publishable",
    "shopify storefront",
    "storefront access token",
    "algolia search",
    "typesense search",
    "search only",
    "mixpanel token",
    "facebook client token",
];
/// The same for Google's keys, which are secret for most of its services, whatever a bundler is told.
const GOOGLE_NAMES: [&str; 4] = ["firebase", "google browser", "public maps", "vite maps"];
/// Each overrules the rest of a name.
const PRIVATE: &str = "secret private admin server write master password pass pwd";
/// What opens the settings of a page's script, shortly before its key.
const WIDGETS: [&str; 4] = ["data-cf-beacon", "docsearch(", "<DocSearch", "algolia: {"];
const WIDGET_REACH: usize = 200;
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

/// `is_shapeless` says that only its name gave the value away. A vendor's secret key stays one under any name.
pub fn is_for_browsers(text: &str, span: &Range<usize>, is_shapeless: bool) -> bool {
    let value = &text[span.clone()];
    let around = || {
        &text[text.floor_char_boundary(span.start.saturating_sub(REACH))
            ..text.ceil_char_boundary(span.end + REACH)]
    };
    let lead = behind(text, span.start, 128)
        .trim_end_matches([' ', '=', ':', '"', '\'', '`', '\\', '(', '>']);
    let name = words(trailing(lead, is_in_name));
    let is_private = name.iter().any(|word| listed(PRIVATE, word));
    let is_named = |rows: &[&str]| {
        !is_private
            && rows.iter().any(|row| {
                row.split(' ')
                    .all(|word| name.iter().any(|own| own == word))
            })
    };
    if value.starts_with("AIza") {
        return is_named(&GOOGLE_NAMES)
            || FIREBASE_SIGNS.iter().any(|sign| around().contains(sign));
    }
    let above =
        &text[text.floor_char_boundary(span.start.saturating_sub(WIDGET_REACH))..span.start];
    let is_in_widget = || {
        WIDGETS
            .iter()
            .filter_map(|opening| above.rsplit_once(opening))
            .any(|(_, rest)| !rest.contains('}'))
    };
    (is_shapeless && (is_named(&NAMES) || (!is_private && is_in_widget())))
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
