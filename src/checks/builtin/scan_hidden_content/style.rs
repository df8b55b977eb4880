//! As much of CSS as it takes to tell that text cannot be seen.

use std::collections::HashMap;

use color::{Rgba8, Srgb};

/// Values by property, in lower case.
pub type Style = HashMap<String, String>;

pub const WHITE: Rgba8 = Rgba8 {
    r: 255,
    g: 255,
    b: 255,
    a: 255,
};

/// The properties that bear on whether text shows. Keeping no others bounds the size of a `Style`.
const PROPERTIES: &str = "display visibility opacity fill-opacity font-size font color fill stroke background \
    background-color background-image left right top bottom text-indent margin-left margin-top transform clip clip-path \
    overflow width height max-width max-height";
const OFF_SCREEN_PIXELS: f32 = -500.0;

pub fn declare(style: &mut Style, property: &str, value: &str) {
    let property = property.trim().to_ascii_lowercase();
    if crate::util::text::listed(PROPERTIES, &property) {
        let value = value.split('!').next().unwrap_or_default().trim();
        style.insert(
            property,
            crate::util::text::clip(value, 200).to_ascii_lowercase(),
        );
    }
}

pub fn declare_all(style: &mut Style, declarations: &str) {
    for (property, value) in without_comments(declarations)
        .split(';')
        .filter_map(|each| each.split_once(':'))
    {
        declare(style, property, value);
    }
}

fn without_comments(css: &str) -> String {
    let mut pieces = css.split("/*");
    pieces
        .next()
        .into_iter()
        .chain(pieces.filter_map(|piece| Some(piece.split_once("*/")?.1)))
        .collect()
}

/// Adds a style sheet's rules, by selector. Those inside an at-rule hold only sometimes, and are left out.
pub fn read_sheet(sheet: &mut HashMap<String, Style>, css: &str) {
    let css = without_comments(css);
    let (mut depth, mut selectors) = (0_usize, "");
    for piece in css.split_inclusive(['{', '}']) {
        if let Some(opening) = piece.strip_suffix('{') {
            selectors = if depth == 0 {
                opening.rsplit(';').next().unwrap_or_default()
            } else {
                ""
            };
            depth += 1;
        } else {
            let mut style = Style::new();
            declare_all(&mut style, piece.trim_end_matches('}'));
            for selector in std::mem::take(&mut selectors).split(',') {
                sheet
                    .entry(selector.trim().to_owned())
                    .or_default()
                    .extend(style.clone());
            }
            depth = depth.saturating_sub(1);
        }
    }
}

/// What `url()` and `@import` name.
pub fn sources(css: &str) -> Vec<String> {
    let lowered = css.to_ascii_lowercase();
    let mut sources = Vec::new();
    for opener in ["url(", "@import"] {
        let mut read_to = 0;
        for (at, _) in lowered.match_indices(opener) {
            if at >= read_to {
                let rest = css[at + opener.len()..].trim_start_matches([' ', '"', '\'']);
                let url = rest
                    .split([')', '"', '\'', ' ', '\n'])
                    .next()
                    .unwrap_or_default();
                read_to = css.len() - rest.len() + url.len();
                sources.push(url.to_owned());
            }
        }
    }
    sources
}

/// Nothing for a value that is not one plain colour.
pub fn colour(value: &str) -> Option<Rgba8> {
    let parsed = color::parse_color(value).or_else(|_| color::parse_color(&format!("#{value}")));
    Some(parsed.ok()?.to_alpha_color::<Srgb>().to_rgba8())
}

/// A length, roughly, taking the font to be 16 pixels and the screen 1,000.
fn pixels(value: &str) -> Option<f32> {
    let number = value
        .trim()
        .trim_end_matches(|c: char| c.is_ascii_alphabetic() || c == '%');
    let scale = match &value.trim()[number.len()..] {
        "em" | "rem" | "%" => 16.0,
        "vw" | "vh" => 10.0,
        _ => 1.0,
    };
    Some(number.parse::<f32>().ok()? * scale)
}

/// The arguments of each call in a value such as `rect(0, 0, 0, 0)`, with the function's name.
fn calls(value: &str) -> impl Iterator<Item = (&str, Vec<f32>)> {
    let calls = value.split(')').filter_map(|call| call.split_once('('));
    calls.map(|(name, arguments)| {
        (
            name.trim(),
            arguments.split([',', ' ']).filter_map(pixels).collect(),
        )
    })
}

/// How a style hides an element with all that is in it, if it does.
pub fn concealment(style: &Style) -> Option<&'static str> {
    let value = |property: &str| style.get(property).map_or("", String::as_str);
    let at_most = |properties: &str, limit: f32| {
        properties
            .split(' ')
            .any(|property| pixels(value(property)).is_some_and(|length| length <= limit))
    };
    let shapes = || {
        ["transform", "clip", "clip-path"]
            .into_iter()
            .flat_map(|property| calls(value(property)))
    };
    let is_moved_away = shapes()
        .any(|(name, by)| name.starts_with("translate") && by.iter().any(|by| by.abs() >= 5000.0));
    let is_cut_away = shapes().any(|(name, lengths)| match (name, &lengths[..]) {
        ("rect", [_, ..]) => lengths.iter().all(|length| *length <= 1.0),
        ("circle" | "scale", [size, ..]) => *size == 0.0,
        ("inset", [inset]) => value("clip-path").contains('%') && *inset >= 50.0 * 16.0,
        _ => false,
    });
    let is_boxed_in = matches!(value("overflow"), "hidden" | "clip")
        && at_most("width height max-width max-height", 1.0);
    [
        (value("display") == "none", "is not displayed"),
        (
            matches!(value("visibility"), "hidden" | "collapse"),
            "is invisible",
        ),
        (at_most("opacity fill-opacity", 0.0), "is transparent"),
        (
            is_moved_away
                || at_most(
                    "left right top bottom text-indent margin-left margin-top",
                    OFF_SCREEN_PIXELS,
                ),
            "is off the screen",
        ),
        (is_cut_away || is_boxed_in, "is clipped away"),
    ]
    .into_iter()
    .find_map(|(holds, how)| holds.then_some(how))
}

/// Whether the style's font is too small to read. Nothing when it sets no size.
pub fn has_tiny_font(style: &Style) -> Option<bool> {
    let size = style
        .get("font-size")
        .map(String::as_str)
        .or_else(|| style.get("font")?.split(['/', ' ']).next())?;
    Some(pixels(size).is_some_and(|pixels| if size.ends_with('%') { pixels / 100.0 } else { pixels } <= 1.0))
}
