//! Text to the values of settings. Each error says what was expected.

use std::{fmt::Debug, ops::RangeInclusive, str::FromStr};

use anyhow::{Context, Result, bail, ensure};
use glam::{DVec3, UVec2};

use super::{Background, Choice, Environment};

pub fn choice<T: Choice>(text: &str) -> Result<T> {
    T::ALL.iter().copied().find(|option| option.name().eq_ignore_ascii_case(text)).with_context(|| {
        let names: Vec<_> = T::ALL.iter().map(|option| option.name()).collect();
        format!("expected {}", names.join(" or "))
    })
}

pub fn switch(text: &str) -> Result<bool> {
    match text {
        "on" => Ok(true),
        "off" => Ok(false),
        _ => bail!("expected on or off"),
    }
}

pub fn text(text: &str) -> Result<String> {
    Ok(text.to_owned())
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
    move |text| (text != word).then(|| parse(text).map_err(|error| anyhow::anyhow!("{error}, or {word}"))).transpose()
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
        "none" => Environment::None,
        "studio" => Environment::Studio,
        "dusk" => Environment::Dusk,
        path => Environment::File(path.into()),
    })
}

pub fn color(text: &str) -> Result<[u8; 3]> {
    let hex = text.trim_start_matches('#');
    ensure!(hex.len() == 6 && hex.bytes().all(|digit| digit.is_ascii_hexdigit()), "expected a colour such as 202428");
    let [_, red, green, blue] = u32::from_str_radix(hex, 16)?.to_be_bytes();
    Ok([red, green, blue])
}

pub fn background(text: &str) -> Result<Background> {
    match text {
        "environment" => Ok(Background::Environment),
        "transparent" => Ok(Background::Transparent),
        _ => color(text).map(Background::Color).map_err(|error| anyhow::anyhow!("{error}, environment or transparent")),
    }
}
