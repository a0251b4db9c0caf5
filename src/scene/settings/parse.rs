//! Text to the values of settings. Each error says what was expected.

use std::{fmt::Debug, ops::RangeInclusive, str::FromStr};

use anyhow::{Context, Result, bail};
use glam::{DVec3, UVec2};

use super::{Background, Choice, Environment};
use crate::scene::names::printable;

/// `off` also stands for a choice named `none`, and `on` for one named `auto`.
pub fn choice<T: Choice>(text: &str) -> Result<T> {
    let named = |name: &str| T::ALL.iter().copied().find(|option| option.name().eq_ignore_ascii_case(name));
    if let Some(option) = named(text) {
        return Ok(option);
    }
    if let Ok(is_on) = switch(text)
        && let Some(option) = named(if is_on { "auto" } else { "none" })
    {
        return Ok(option);
    }
    let names: Vec<_> = T::ALL.iter().map(|option| option.name()).collect();
    bail!("expected {}", names.join(" or "))
}

pub fn switch(text: &str) -> Result<bool> {
    match text.to_ascii_lowercase().as_str() {
        "on" | "true" | "yes" | "1" => Ok(true),
        "off" | "false" | "no" | "0" => Ok(false),
        _ => bail!("expected on or off"),
    }
}

/// The name of something in a scene.
pub fn name(text: &str) -> Result<String> {
    Ok(printable(text))
}

pub fn within<T: FromStr + PartialOrd + Debug>(range: RangeInclusive<T>) -> impl Fn(&str) -> Result<T> {
    move |text| {
        let number = text.parse().ok().filter(|number| range.contains(number));
        number.with_context(|| format!("expected a number from {:?} to {:?}", range.start(), range.end()))
    }
}

pub fn some<T>(parse: impl Fn(&str) -> Result<T>) -> impl Fn(&str) -> Result<Option<T>> {
    move |text| parse(text).map(Some)
}

/// `word` stands for `None`.
pub fn word_or<T>(word: &str, parse: impl Fn(&str) -> Result<T>) -> impl Fn(&str) -> Result<Option<T>> {
    move |text| {
        if text.eq_ignore_ascii_case(word) {
            return Ok(None);
        }
        parse(text).map(Some).map_err(|error| anyhow::anyhow!("{error}, or {word}"))
    }
}

fn list<T: FromStr, const N: usize>(text: &str, separators: &[char]) -> Option<[T; N]> {
    let items: Option<Vec<T>> = text.split(separators).map(|item| item.trim().parse().ok()).collect();
    items?.try_into().ok()
}

pub fn size(text: &str) -> Result<UVec2> {
    let size = list(text, &['x', 'X', '×']).map(UVec2::from_array).filter(|size| size.min_element() > 0);
    size.context("expected a width and height such as 1280x720")
}

pub fn point(text: &str) -> Result<DVec3> {
    let point = list(text, &[',']).map(DVec3::from_array).filter(|point| point.as_vec3().is_finite());
    point.context("expected three numbers such as 0,1.5,-2")
}

pub fn environment(text: &str) -> Result<Environment> {
    Ok(match text {
        "none" | "off" | "false" => Environment::None,
        "studio" => Environment::Studio,
        "dusk" => Environment::Dusk,
        path => Environment::File(path.into()),
    })
}

/// sRGB as `RRGGBB` or `RGB`, perhaps after a `#`, or as three numbers up to 255.
pub fn color(text: &str) -> Result<[u8; 3]> {
    if let Some(codes) = list(text, &[',']) {
        return Ok(codes);
    }
    let digits: Option<Vec<u8>> =
        text.trim_start_matches('#').chars().map(|digit| Some(digit.to_digit(16)? as u8)).collect();
    match digits.unwrap_or_default()[..] {
        // A lone digit stands for itself twice: f is ff.
        [red, green, blue] => Ok([red, green, blue].map(|digit| 17 * digit)),
        [r1, r0, g1, g0, b1, b0] => Ok([16 * r1 + r0, 16 * g1 + g0, 16 * b1 + b0]),
        _ => bail!("expected a colour such as 202428"),
    }
}

pub fn background(text: &str) -> Result<Background> {
    match text.to_ascii_lowercase().as_str() {
        "environment" => Ok(Background::Environment),
        "transparent" => Ok(Background::Transparent),
        _ => color(text).map(Background::Color).map_err(|error| anyhow::anyhow!("{error}, environment or transparent")),
    }
}
