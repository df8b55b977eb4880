//! The report as one page that loads nothing and runs no script. The template escapes every name.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::data::{Counts, Data, sum};
use super::totals::{Totals, most};
use crate::util::time;

/// Policies with a colour of their own in the chart of days. The rest share one.
const COLOURED: usize = 5;
const MAX_DAYS: u64 = 400;
const MAX_BARS: usize = 12;

/// With a comma between thousands.
fn number(count: u64) -> String {
    let digits = count.to_string();
    let groups: Vec<_> = digits
        .as_bytes()
        .rchunks(3)
        .rev()
        .map(String::from_utf8_lossy)
        .collect();
    groups.join(",")
}

fn share(part: u64, whole: u64) -> String {
    let tenths = u128::from(part) * 1000 / u128::from(whole.max(1));
    format!("{}.{}%", tenths / 10, tenths % 10)
}

pub fn render(data: &Data, totals: &Totals) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { "chock report" }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                h1 { "What chock did" }
                p.note { (totals.period(data)) " A stop is a call, commit or push that was refused or asked about. The charts count it for each policy that stopped it." }
                div.figures {
                    @for (count, label) in totals.headline() { div { b { (number(count)) } (label) } }
                }
                section { h2 { "Stops by day" } (days(totals)) }
                div.pair {
                    section { h2 { "Stops by policy" } (bars(&totals.all.stops)) }
                    section { h2 { "Rules most often lifted" } (lifted(totals)) }
                }
                section { h2 { "Exceptions about to expire" } (expiring(totals)) }
                section { h2 { "Repositories" } (repositories(totals)) }
            }
        }
    };
    page.into_string()
}

/// A column for each day, quiet ones included, stacked by policy.
fn days(totals: &Totals) -> Markup {
    let seconds = |day: &String| {
        Some(
            time::day(day)?
                .duration_since(std::time::UNIX_EPOCH)
                .ok()?
                .as_secs()
                / 86_400,
        )
    };
    let (first, last) = (
        totals.days.keys().next().and_then(seconds),
        totals.days.keys().next_back().and_then(seconds),
    );
    let range = first.zip(last).into_iter().flat_map(|(first, last)| {
        first
            .max(last.saturating_sub(MAX_DAYS))
            .min(last.saturating_sub(6))..=last
    });
    let days: Vec<String> = range
        .map(|day| time::stamp(day * 86_400)[..10].to_owned())
        .collect();
    let (coloured, none) = (most(&totals.all.stops, COLOURED), Counts::new());
    let stops = |day: &String| totals.days.get(day).map_or(&none, |tally| &tally.stops);
    let highest = days.iter().map(|day| sum(stops(day))).max().unwrap_or(0);
    let parts = |day: &String| {
        let mut parts: Vec<u64> = coloured
            .iter()
            .map(|(policy, _)| stops(day).get(*policy).copied().unwrap_or(0))
            .collect();
        parts.push(
            parts
                .iter()
                .fold(sum(stops(day)), |rest, part| rest.saturating_sub(*part)),
        );
        parts
    };
    html! {
        @if highest == 0 { p.note { "Nothing was stopped." } } @else {
            p.axis { span { "Most in a day: " (number(highest)) } }
            div.days role="img" aria-label="Stops on each day, by policy" {
                @for day in &days {
                    div title=(format!("{day}: {} stopped", sum(stops(day)))) {
                        @for (index, part) in parts(day).into_iter().enumerate().filter(|(_, part)| *part > 0) {
                            i class=(format!("c{index}")) style=(format!("height:{}", share(part, highest))) {}
                        }
                    }
                }
            }
            p.axis { span { (days[0]) } span { (days[days.len() - 1]) } }
            ul.legend {
                @for (index, (policy, _)) in coloured.iter().enumerate() { li { i class=(format!("c{index}")) {} (policy) } }
                @if totals.all.stops.len() > COLOURED { li { i.c5 {} "others" } }
            }
        }
    }
}

fn bars(counts: &Counts) -> Markup {
    let rows = most(counts, MAX_BARS);
    html! {
        @if rows.is_empty() { p.note { "Nothing was stopped." } }
        @for (index, (name, count)) in rows.iter().enumerate() {
            div.bar {
                span { (name) } b { (number(*count)) }
                i class=(format!("c{}", index.min(COLOURED))) style=(format!("width:{}", share(*count, rows[0].1))) {}
            }
        }
    }
}

fn lifted(totals: &Totals) -> Markup {
    let rows = most(&totals.all.lifted, MAX_BARS);
    html! {
        @if rows.is_empty() { p.note { "No stop was lifted." } } @else {
            p.note { "A rule that people often lift is probably wrong for your work. Tune it, or give it an exception." }
            table {
                tr { th { "Rule" } th.n { "Lifted" } th.n { "Stops" } }
                @for (rule, count) in rows {
                    tr { td { (rule) } td.n { (number(count)) } td.n { (number(totals.all.stops_by_rule.get(rule).copied().unwrap_or(0))) } }
                }
            }
        }
    }
}

fn expiring(totals: &Totals) -> Markup {
    html! {
        @if totals.expiring.is_empty() { p.note { "None ends within 30 days." } } @else {
            table {
                tr { th { "Repository" } th { "Exception" } th.n { "Last day" } }
                @for (name, exception, until) in &totals.expiring {
                    tr { td { (name) } td { (exception) } td.n.bad[*until < time::today()] { (until) } }
                }
            }
        }
    }
}

fn repositories(totals: &Totals) -> Markup {
    let troubled = totals
        .repositories
        .iter()
        .filter(|repository| repository.needs_attention())
        .count();
    html! {
        p.note { (troubled) " of " (totals.repositories.len()) " behind or unwired." }
        table {
            tr { th { "Repository" } th { "State" } th.wide { "CI gate" } th.n { "Calls" } th.n { "Stops" } th.n.wide { "Data begins" } }
            @for repository in &totals.repositories {
                tr {
                    td { (repository.name) }
                    td.bad[repository.needs_attention()] { (repository.state()) }
                    td.wide { @if repository.has_ci { "yes" } @else { "no" } }
                    td.n { (number(repository.tally.calls)) }
                    td.n { (number(repository.tally.stopped)) }
                    td.n.wide { (repository.begins.as_deref().and_then(|time| time.get(..10)).unwrap_or("-")) }
                }
            }
        }
    }
}
