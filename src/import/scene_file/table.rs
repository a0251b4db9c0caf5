//! Reading TOML so that each error names its line, and a misspelling the nearest right word.

use std::{cell::RefCell, fmt::Display, ops::Range};

use anyhow::{Result, anyhow};
use glam::{Vec3, Vec4};
use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use crate::scene::{
    color::from_codes,
    names::printable,
    origins::Address,
    settings::{Choice, parse},
};

/// For colours that may be brighter than white, as a light's: none is meant to be brighter than this.
pub const BRIGHTEST_TINT: f32 = 16.0;

#[derive(Clone, Copy)]
pub struct Value<'a> {
    text: &'a str,
    toml: &'a Spanned<DeValue<'a>>,
}

/// It remembers which keys were asked for, and so knows which of its own are misspelt.
pub struct Table<'a> {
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
    let nearest = known
        .filter(|it| !it.is_empty())
        .min_by_key(|it| strsim::damerau_levenshtein(&wanted.to_lowercase(), &it.to_lowercase()));
    format!("there is no {kind} {wanted:?}{}", nearest.map_or(String::new(), |it| format!("; did you mean {it:?}?")))
}

fn is_code(number: f32) -> bool {
    number.fract() == 0.0 && (0.0..=255.0).contains(&number)
}

fn linear_color(numbers: Vec3, brightest: f32) -> Vec3 {
    if numbers.max_element() > brightest && numbers.to_array().into_iter().all(is_code) {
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
        result.map_err(|error| self.error(format!("{error:#}")))
    }

    pub fn text(self) -> Result<&'a str> {
        self.toml.get_ref().as_str().ok_or_else(|| self.error("expected text in quotes"))
    }

    pub fn flag(self) -> Result<bool> {
        self.toml.get_ref().as_bool().ok_or_else(|| self.error("expected true or false"))
    }

    pub fn double(self) -> Result<f64> {
        let number = match self.toml.get_ref() {
            DeValue::Integer(it) => i64::from_str_radix(it.as_str(), it.radix()).ok().map(|whole| whole as f64),
            DeValue::Float(it) => it.as_str().parse().ok(),
            _ => None,
        };
        number.filter(|number| number.abs() <= 1e18).ok_or_else(|| self.error("expected a number"))
    }

    pub fn number(self) -> Result<f32> {
        self.double().map(|number| number as f32)
    }

    pub fn within(self, low: f32, high: f32) -> Result<f32> {
        Some(self.number()?)
            .filter(|it| (low..=high).contains(it))
            .ok_or_else(|| self.error(format!("expected a number from {low} to {high}")))
    }

    /// The items of an array, or else the value itself.
    pub fn items(self) -> Vec<Self> {
        self.toml
            .get_ref()
            .as_array()
            .map_or(vec![self], |items| items.iter().map(|toml| Self { toml, ..self }).collect())
    }

    /// One number stands for all of them.
    pub fn doubles<const N: usize>(self) -> Result<[f64; N]> {
        let numbers = self.items().into_iter().map(Self::double).collect::<Result<Vec<_>>>()?;
        let numbers = if self.toml.get_ref().is_array() { numbers } else { vec![numbers[0]; N] };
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
        let hex = typed.strip_prefix("0x").or(brightest.is_finite().then_some(typed)).filter(|hex| hex.len() == 6);
        match hex.and_then(|hex| parse::color(hex).ok()) {
            Some(codes) => Ok(from_codes(codes)),
            None => Ok(linear_color(self.vector()?, brightest)),
        }
    }

    /// A reflectance and its alpha, which is out of 255 if it is a whole number past 1.
    pub fn color_with_alpha(self) -> Result<Vec4> {
        let numbers = glam::DVec4::from(self.doubles()?).as_vec4();
        let alpha = if numbers.w > 1.0 && is_code(numbers.w) { numbers.w / 255.0 } else { numbers.w };
        Ok(linear_color(numbers.truncate(), 1.0).extend(alpha))
    }

    pub fn tint(self) -> Result<Vec3> {
        self.color(BRIGHTEST_TINT)
    }

    /// The place of `name` among `known`.
    pub fn find<'b>(self, kind: &str, name: &str, known: impl Iterator<Item = &'b str> + Clone) -> Result<usize> {
        known
            .clone()
            .position(|it| printable(it) == printable(name))
            .ok_or_else(|| self.error(no_such(kind, name, known)))
    }

    pub fn choice<T: Choice>(self) -> Result<T> {
        Ok(T::ALL[self.find("choice", self.text()?, T::ALL.iter().map(|it| it.name()))?])
    }

    /// As it would be typed on the command line.
    pub fn as_typed(self, separator: &str) -> Result<String> {
        let word = |it: Self| {
            it.text()
                .map(str::to_owned)
                .or_else(|_| it.flag().map(|on| if on { "on" } else { "off" }.to_owned()))
                .or_else(|_| it.double().map(|it| it.to_string()))
        };
        Ok(self.items().into_iter().map(word).collect::<Result<Vec<_>>>()?.join(separator))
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
        let (result, asked) = (read(&table)?, table.asked.borrow());
        match entries.keys().find(|key| !asked.iter().any(|it| it == key.get_ref())) {
            Some(key) => {
                Err(error_at(self.text, key.span(), no_such("key", key.get_ref(), asked.iter().map(String::as_str))))
            }
            None => Ok(result),
        }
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

    pub fn need(&self, key: &str) -> Result<Value<'a>> {
        let misspelt = self.entries.keys().find(|it| {
            strsim::damerau_levenshtein(it.get_ref(), key) <= 2
                && !self.asked.borrow().iter().any(|asked| asked == it.get_ref())
        });
        self.get(key).ok_or_else(|| match misspelt {
            Some(it) => error_at(self.whole.text, it.span(), no_such("key", it.get_ref(), [key].into_iter())),
            None => self.whole.error(format!("it needs the key {key:?}")),
        })
    }

    pub fn read<T>(&self, key: &str, convert: impl FnOnce(Value<'a>) -> Result<T>) -> Result<Option<T>> {
        self.get(key).map(convert).transpose()
    }

    /// Leaves `field` as it is if the key is missing.
    pub fn set<T>(&self, key: &str, field: &mut T, convert: impl FnOnce(Value<'a>) -> Result<T>) -> Result<()> {
        self.read(key, convert).map(|value| value.into_iter().for_each(|value| *field = value))
    }

    /// Each table of an array of them.
    pub fn each(&self, key: &'static str, mut read: impl FnMut(&Self, &Address) -> Result<()>) -> Result<()> {
        let mut items = self.get(key).into_iter().flat_map(Value::items).enumerate();
        items.try_for_each(|(index, item)| item.table(|table| read(table, &Address::Entry(key, index))))
    }

    pub fn named(&self, key: &str) -> Result<Vec<(&'a str, Value<'a>)>> {
        self.read(key, Value::entries).map(Option::unwrap_or_default)
    }
}
