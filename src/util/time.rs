//! The clock, and times as people type them. Days are in UTC.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// Seconds since 1970.
pub fn now() -> u64 {
    SystemTime::now()
        .duration_since(UNIX_EPOCH)
        .map_or(0, |since| since.as_secs())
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
        .or_else(|| iso_time(typed))
        .ok_or_else(|| "give an age such as 7d or 24h, or a date such as 2027-03-01".to_owned())
}

fn iso_time(given: &str) -> Option<SystemTime> {
    let zone_at = given
        .rfind(['Z', '+', '-'])
        .filter(|at| *at >= "2026-01-31".len());
    let (clock, zone) = given.split_at(zone_at.unwrap_or(given.len()));
    let time = ["", ":00", "T00:00:00"]
        .iter()
        .find_map(|rest| humantime::parse_rfc3339_weak(&format!("{clock}{rest}")).ok())?;
    if matches!(zone, "" | "Z") {
        return Some(time);
    }
    let digits = zone.strip_prefix(['+', '-'])?.replace(':', "");
    let (hours, minutes) = if digits.len() == 2 {
        (digits.as_str(), "00")
    } else {
        digits.split_at_checked(2)?
    };
    let below = |limit: u64, part: &str| {
        part.parse::<u64>()
            .ok()
            .filter(|number| part.len() == 2 && *number < limit)
    };
    let offset = Duration::from_mins(below(24, hours)? * 60 + below(60, minutes)?);
    if zone.starts_with('+') {
        time.checked_sub(offset)
    } else {
        time.checked_add(offset)
    }
}
