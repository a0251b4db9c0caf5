//! Errors that say where in the file they are, as in `meshes[3].primitives[0].indices`.

use std::fmt::{self, Display};

use anyhow::{Context, Result, anyhow, ensure};
use gltf::json::validation::Checked;

#[derive(Debug)]
struct PlacedError {
    /// A path of keys and indices into the JSON.
    place: String,
    cause: anyhow::Error,
}

impl Display for PlacedError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}: {:#}", self.place, self.cause)
    }
}

impl std::error::Error for PlacedError {}

pub trait Place<T>: Sized {
    /// Puts a key in front of the error's place.
    fn at(self, key: impl Display) -> Result<T>;

    fn in_entry(self, list: &str, index: usize) -> Result<T> {
        self.at(format_args!("{list}[{index}]"))
    }

    /// For an entry that is referred to, whose place is no part of the referrer's.
    fn in_referred(self, list: &str, index: usize) -> Result<T> {
        self.in_entry(list, index).map_err(|error| anyhow!("{error}"))
    }
}

impl<T> Place<T> for Result<T> {
    fn at(self, key: impl Display) -> Result<T> {
        self.map_err(|error| match error.downcast() {
            Ok(PlacedError { place, cause }) => PlacedError { place: format!("{key}.{place}"), cause }.into(),
            Err(cause) => PlacedError { place: key.to_string(), cause }.into(),
        })
    }
}

/// `name` is what the file calls the list.
pub fn lookup<'a, T>(list: &'a [T], index: usize, name: &str) -> Result<&'a T> {
    list.get(index).with_context(|| format!("{name}[{index}] does not exist; there are {}", list.len()))
}

/// Converts each entry of a list. An error gets the entry's place.
pub fn each<T, U>(list: &[T], name: &str, mut convert: impl FnMut(&T) -> Result<U>) -> Result<Vec<U>> {
    list.iter().enumerate().map(|(index, item)| convert(item).in_entry(name, index)).collect()
}

pub fn valid<T: Copy>(value: Checked<T>, key: &str) -> Result<T> {
    match value {
        Checked::Valid(value) => Ok(value),
        Checked::Invalid => Err(anyhow!("it is not a value that glTF defines")).at(key),
    }
}

/// JSON numbers beyond the range of `f32` parse as infinite.
pub fn finite(numbers: impl IntoIterator<Item = f32>) -> Result<()> {
    ensure!(numbers.into_iter().all(f32::is_finite), "a number in it is not finite");
    Ok(())
}

/// `None` if it runs past the end.
pub fn span(bytes: &[u8], offset: u64, length: u64) -> Option<&[u8]> {
    let offset = usize::try_from(offset).ok()?;
    let length = usize::try_from(length).ok()?;
    bytes.get(offset..)?.get(..length)
}
