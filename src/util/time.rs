//! The clock, and times as people type them. Days are in UTC.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// Seconds since 1970.
pub fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_secs())
}

pub fn stamp(seconds: u64) -> String {
    humantime::format_rfc3339_seconds(UNIX_EPOCH + Duration::from_secs(seconds)).to_string()
}

/// Such as `2027-03-01`, which sorts as text.
pub fn today() -> String {
    stamp(now())[..10].to_owned()
}

/// The start of a day such as `2027-03-01`.
pub fn day(date: &str) -> Option<SystemTime> {
    humantime::parse_rfc3339(&format!("{date}T00:00:00Z")).ok()
}

/// An age such as `7d` or `24h`, a bare number of days, a date, or a date and time.
pub fn moment(typed: &str) -> Result<SystemTime, String> {
    let typed = typed.trim();
    let age = match typed.parse::<f64>() {
        Ok(days) => Duration::try_from_secs_f64(days * 86_400.0).ok(),
        Err(_) => humantime::parse_duration(typed).ok(),
    };
    age.map(|age| SystemTime::now().checked_sub(age).unwrap_or(UNIX_EPOCH))
        .or_else(|| day(typed))
        .or_else(|| humantime::parse_rfc3339_weak(typed).ok())
        .ok_or_else(|| "give an age such as 7d or 24h, or a date such as 2027-03-01".to_owned())
}
