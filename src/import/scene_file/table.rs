//! Reading TOML so that each error names its line, and a misspelling the nearest right word.

use std::{
    cell::RefCell,
    fmt::Display,
    ops::{Range, RangeInclusive},
};

use anyhow::{Result, anyhow};
use glam::{Vec3, Vec4};
use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use crate::{
    error::Error,
    scene::{
        color::from_codes,
        names::printable,
        origins::Address,
        settings::{Choice, parse},
    },
};

/// For colours that may be brighter than white, as a light's: none is meant to be brighter than this.
pub const BRIGHTEST_TINT: f32 = 16.0;

/// A TOML value that knows where in its file it stands.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    /// The whole file, which errors quote from.
    text: &'a str,
    toml: &'a Spanned<DeValue<'a>>,
}

/// It remembers which keys were asked for, and so knows which of its own are misspelt.
pub struct Table<'a> {
    /// The table itself, as a value.
    whole: Value<'a>,
    entries: &'a DeTable<'a>,
    asked: RefCell<Vec<String>>,
}

fn error_at(text: &str, span: Range<usize>, message: impl Display) -> anyhow::Error {
    let number = text.bytes().take(span.start).filter(|&byte| byte == b'\n').count();
    let line: String = text.lines().nth(number).unwrap_or_default().trim().chars().take(80).collect();
    anyhow!("line {} ({line}): {message}", number + 1)
}

pub fn parse_document(text: &str) -> Result<Spanned<DeValue<'_>>> {
    let table = DeTable::parse(text).map_err(|error| error_at(text, error.span().unwrap_or(0..0), error.message()))?;
    Ok(Spanned::new(0..0, DeValue::Table(table.into_inner())))
}

fn no_such<'a>(kind: &str, wanted: &str, known: impl Iterator<Item = &'a str>) -> String {
    let distance = |name: &str| strsim::damerau_levenshtein(&wanted.to_lowercase(), &name.to_lowercase());
    match known.filter(|name| !name.is_empty()).min_by_key(|&name| distance(name)) {
        Some(nearest) => format!("there is no {kind} {wanted:?}; did you mean {nearest:?}?"),
        None => format!("there is no {kind} {wanted:?}"),
    }
}

fn is_byte(number: f32) -> bool {
    number.fract() == 0.0 && (0.0..=255.0).contains(&number)
}

/// Whole numbers up to 255 are taken for sRGB if one of them is past `brightest`. Others are linear already.
fn linear_color(numbers: Vec3, brightest: f32) -> Vec3 {
    if numbers.max_element() > brightest && numbers.to_array().into_iter().all(is_byte) {
        return from_codes(numbers.as_u8vec3().into());
    }
    numbers.max(Vec3::ZERO)
}

impl<'a> Value<'a> {
    pub fn new(text: &'a str, toml: &'a Spanned<DeValue<'a>>) -> Self {
        Self { text, toml }
    }

    pub fn error(self, message: impl Display) -> anyhow::Error {
        error_at(self.text, self.toml.span(), message)
    }

    /// Puts this value's line in front of a failure.
    pub fn blame<T>(self, result: Result<T>) -> Result<T> {
        result.map_err(|cause| {
            let cause = Error::from(cause);
            cause.kind().because(self.error(cause.to_string()))
        })
    }

    pub fn text(self) -> Result<&'a str> {
        self.toml.get_ref().as_str().ok_or_else(|| self.error("expected text in quotes"))
    }

    pub fn flag(self) -> Result<bool> {
        self.toml.get_ref().as_bool().ok_or_else(|| self.error("expected true or false"))
    }

    pub fn double(self) -> Result<f64> {
        let number = match self.toml.get_ref() {
            DeValue::Integer(integer) => {
                i64::from_str_radix(integer.as_str(), integer.radix()).ok().map(|whole| whole as f64)
            }
            DeValue::Float(float) => float.as_str().parse().ok(),
            _ => None,
        };
        number.filter(|number| number.abs() <= 1e18).ok_or_else(|| self.error("expected a number"))
    }

    pub fn number(self) -> Result<f32> {
        self.double().map(|number| number as f32)
    }

    pub fn within(self, low: f32, high: f32) -> Result<f32> {
        self.within_limits(low..=high)
    }

    pub fn within_limits(self, limits: RangeInclusive<f32>) -> Result<f32> {
        let number = self.number()?;
        if !limits.contains(&number) {
            return Err(self.error(format!("expected a number from {} to {}", limits.start(), limits.end())));
        }
        Ok(number)
    }

    /// The items of an array, or else the value itself.
    pub fn items(self) -> Vec<Self> {
        match self.toml.get_ref().as_array() {
            Some(items) => items.iter().map(|toml| Self { toml, ..self }).collect(),
            None => vec![self],
        }
    }

    /// One number stands for all of them.
    pub fn doubles<const N: usize>(self) -> Result<[f64; N]> {
        if !self.toml.get_ref().is_array() {
            return Ok([self.double()?; N]);
        }
        let numbers = self.items().into_iter().map(Self::double).collect::<Result<Vec<_>>>()?;
        numbers.try_into().map_err(|_| self.error(format!("expected {N} numbers")))
    }

    pub fn vector(self) -> Result<Vec3> {
        self.doubles().map(|numbers| glam::DVec3::from(numbers).as_vec3())
    }

    /// sRGB as "RRGGBB", or linear numbers. Whole numbers that go past `brightest` are sRGB too, from 0 to 255.
    pub fn color(self, brightest: f32) -> Result<Vec3> {
        if let Ok(text) = self.text() {
            return self.blame(parse::color(text)).map(from_codes);
        }
        // Without its quotes, 808080 is a number to TOML, and so is 0xe07040.
        let typed = &self.text[self.toml.span()];
        let hex = match typed.strip_prefix("0x") {
            Some(digits) => Some(digits),
            None if brightest.is_finite() => Some(typed),
            // With no limit on brightness, six digits may well be meant as a number.
            None => None,
        };
        if let Some(hex) = hex
            && hex.len() == 6
            && let Ok(codes) = parse::color(hex)
        {
            return Ok(from_codes(codes));
        }
        Ok(linear_color(self.vector()?, brightest))
    }

    /// A reflectance and its alpha, which is out of 255 if it is a whole number past 1.
    pub fn color_with_alpha(self) -> Result<Vec4> {
        let numbers = glam::DVec4::from(self.doubles()?).as_vec4();
        let alpha = if numbers.w > 1.0 && is_byte(numbers.w) { numbers.w / 255.0 } else { numbers.w };
        Ok(linear_color(numbers.truncate(), 1.0).extend(alpha))
    }

    pub fn tint(self) -> Result<Vec3> {
        self.color(BRIGHTEST_TINT)
    }

    /// The place of `name` among `known`.
    pub fn find<'b>(self, kind: &str, name: &str, known: impl Iterator<Item = &'b str> + Clone) -> Result<usize> {
        known
            .clone()
            .position(|known_name| printable(known_name) == printable(name))
            .ok_or_else(|| self.error(no_such(kind, name, known)))
    }

    pub fn choice<T: Choice>(self) -> Result<T> {
        let names = T::ALL.iter().map(|option| option.name());
        let index = self.find("choice", self.text()?, names)?;
        Ok(T::ALL[index])
    }

    /// As it would be typed on the command line.
    pub fn as_typed(self, separator: &str) -> Result<String> {
        let words = self.items().into_iter().map(Self::as_word).collect::<Result<Vec<_>>>()?;
        Ok(words.join(separator))
    }

    fn as_word(self) -> Result<String> {
        if let Ok(text) = self.text() {
            return Ok(text.to_owned());
        }
        match self.flag() {
            Ok(true) => Ok("on".to_owned()),
            Ok(false) => Ok("off".to_owned()),
            Err(_) => Ok(self.double()?.to_string()),
        }
    }

    pub fn is_table(self) -> bool {
        self.toml.get_ref().is_table()
    }

    /// A table whose keys are names, in the file's order.
    pub fn entries(self) -> Result<Vec<(&'a str, Self)>> {
        let table = self.toml.get_ref().as_table().ok_or_else(|| self.error("expected a table"))?;
        let mut entries: Vec<_> = table.iter().map(|(key, toml)| (&**key.get_ref(), Self { toml, ..self })).collect();
        entries.sort_by_key(|(_, value)| value.toml.span().start);
        Ok(entries)
    }

    /// Reads a table, and then refuses any key that `read` did not ask for.
    pub fn table<T>(self, read: impl FnOnce(&Table<'a>) -> Result<T>) -> Result<T> {
        let entries = self.toml.get_ref().as_table().ok_or_else(|| self.error("expected a table"))?;
        let table = Table { whole: self, entries, asked: RefCell::default() };
        let result = read(&table)?;
        if let Some(unknown) = entries.keys().find(|key| !table.was_asked_for(key.get_ref())) {
            let message = no_such("key", unknown.get_ref(), table.asked.borrow().iter().map(String::as_str));
            return Err(error_at(self.text, unknown.span(), message));
        }
        Ok(result)
    }
}

impl<'a> Table<'a> {
    /// Puts this table's first line in front of a failure.
    pub fn blame<T>(&self, result: Result<T>) -> Result<T> {
        self.whole.blame(result)
    }

    pub fn get(&self, key: &str) -> Option<Value<'a>> {
        self.asked.borrow_mut().push(key.to_owned());
        self.entries.get(key).map(|toml| Value { toml, ..self.whole })
    }

    fn was_asked_for(&self, key: &str) -> bool {
        self.asked.borrow().iter().any(|asked| asked == key)
    }

    /// A key that must be there. If it is not, an unknown key that is nearly the same gets the blame.
    pub fn need(&self, key: &str) -> Result<Value<'a>> {
        if let Some(value) = self.get(key) {
            return Ok(value);
        }
        for other in self.entries.keys() {
            let name: &str = other.get_ref();
            if strsim::damerau_levenshtein(name, key) <= 2 && !self.was_asked_for(name) {
                return Err(error_at(self.whole.text, other.span(), no_such("key", name, [key].into_iter())));
            }
        }
        Err(self.whole.error(format!("it needs the key {key:?}")))
    }

    pub fn read<T>(&self, key: &str, convert: impl FnOnce(Value<'a>) -> Result<T>) -> Result<Option<T>> {
        self.get(key).map(convert).transpose()
    }

    /// Leaves `field` as it is if the key is missing.
    pub fn set<T>(&self, key: &str, field: &mut T, convert: impl FnOnce(Value<'a>) -> Result<T>) -> Result<()> {
        if let Some(value) = self.get(key) {
            *field = convert(value)?;
        }
        Ok(())
    }

    /// Each table of an array of them.
    pub fn each(&self, key: &'static str, mut read: impl FnMut(&Self, &Address) -> Result<()>) -> Result<()> {
        let Some(array) = self.get(key) else { return Ok(()) };
        for (index, item) in array.items().into_iter().enumerate() {
            item.table(|table| read(table, &Address::Entry(key, index)))?;
        }
        Ok(())
    }

    /// The [`entries`](Value::entries) of the table at `key`; none if it is missing.
    pub fn named(&self, key: &str) -> Result<Vec<(&'a str, Value<'a>)>> {
        self.read(key, Value::entries).map(Option::unwrap_or_default)
    }
}
