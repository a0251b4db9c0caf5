//! Edits and settings into a scene file's text. Its comments, its order and its spacing stay.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use glam::DVec3;
use toml_edit::{ArrayOfTables, DocumentMut, Item, Key, Table, TableLike, visit_mut::VisitMut};

use super::{EXAMPLE, VERSION, model::CHOICES};
use crate::{
    import::{DEMO, has_extension, is_built_in},
    scene::{
        edits::Edit,
        material::Factor,
        origins::Address,
        property::Property,
        settings::{Choice, Environment, RenderPath, parse},
        value::Value,
    },
};

/// What to save, and where.
pub struct Saving<'a> {
    /// The model or the scene file that was opened.
    pub source: &'a Path,
    /// The scene file's, as it was opened. A model gets a new file that names it.
    pub text: Option<&'a str>,
    pub edits: &'a [Edit],
    /// Those that differ from the file's own.
    pub settings: &'a [(String, Value)],
    /// For the chosen camera, if it has a path of its own, which would win over the settings'.
    pub camera_path: Option<(usize, RenderPath)>,
    /// Its folder must exist.
    pub destination: &'a Path,
}

impl Saving<'_> {
    pub fn text(&self) -> Result<String> {
        let new = format!("version = {VERSION}\n\n[settings]\n\n[[models]]\n");
        let mut document: DocumentMut = self.text.unwrap_or(&new).parse()?;
        let to = folder_of(self.destination)?;
        if self.text.is_none() {
            let file = if is_built_in(self.source) { DEMO.to_owned() } else { seen_from(&to, self.source)? };
            put(entry(&mut document, "models", 0)?, "file", file.into());
        } else {
            let from = (!is_built_in(self.source)).then(|| folder_of(self.source)).transpose()?;
            if from.as_ref() != Some(&to) {
                Mover { from, to: &to }.visit_document_mut(&mut document);
            }
        }

        for (key, value) in self.settings {
            let value = match parse::environment(&value.typed())? {
                Environment::File(path) if key == "environment" => seen_from(&to, &path)?.into(),
                _ => toml_of(value),
            };
            let is_models = self.text.is_none() && CHOICES.contains(&key.as_str());
            put(
                if is_models { entry(&mut document, "models", 0)? } else { child(&mut *document, "settings", false)? },
                key,
                value,
            );
        }
        if let Some((camera, path)) = self.camera_path {
            put(entry(&mut document, "cameras", camera)?, "path", path.name().into());
        }
        for edit in self.edits {
            if let Address::NewLight(_, name) = &edit.address
                && light_named(&mut document, name).is_none()
                && !self.edits.contains(&Edit {
                    property: Property::Removed,
                    value: Value::Flag(false),
                    ..edit.clone()
                })
            {
                continue;
            }
            write_edit(table_at(&mut document, &edit.address)?, edit)?;
        }
        let text = document.to_string().replace("\r\n", "\n");
        Ok(if self.text.is_some_and(|text| text.contains("\r\n")) { text.replace('\n', "\r\n") } else { text })
    }
}

fn table_at<'a>(document: &'a mut DocumentMut, address: &Address) -> Result<&'a mut dyn TableLike> {
    match address {
        Address::Entry(list, index) => entry(document, list, *index),
        Address::Material(name) => child(child(&mut **document, "materials", false)?, name, false),
        Address::InModel(model, list, key) => {
            child(child(entry(document, "models", *model)?, list.name(), true)?, key, true)
        }
        Address::NewLight(kind, name) => {
            let index = light_named(document, name).unwrap_or_else(|| {
                append(document, "lights", Table::from_iter([("name", name.as_str()), ("type", kind.name())]))
            });
            entry(document, "lights", index)
        }
    }
}

/// Keys that lean on the edited one are changed with it.
fn write_edit(table: &mut dyn TableLike, Edit { property, value, .. }: &Edit) -> Result<()> {
    let mut value = value.clone();
    match (property, &mut value) {
        (Property::Parameter(name), value) => {
            put(child(table, "parameters", true)?, name, toml_of(value));
            return Ok(());
        }
        (Property::Removed, Value::Flag(false)) if !table.contains_key("removed") => return Ok(()),
        (Property::Position, Value::Numbers(position)) if table.contains_key("target") => {
            let point = |key| match numbers_at(table, key)[..] {
                [all] => DVec3::splat(all),
                [x, y, z] => DVec3::new(x, y, z),
                _ => DVec3::ZERO,
            };
            let target = point("target") - point("position") + DVec3::from_slice(position);
            put(table, "target", toml_of(&Value::Numbers(target.to_array().into())));
        }
        (Property::Rotation, _) => rename(table, "target", "rotation"),
        (Property::Factor(Factor::BaseColor), Value::Numbers(color)) => {
            color.extend(numbers_at(table, "base-color").get(3))
        }
        _ => {}
    }
    put(table, &property.key(), toml_of(&value));
    Ok(())
}

fn toml_of(value: &Value) -> toml_edit::Value {
    let number = |&it: &f64| if it.fract() == 0.0 && it.abs() < 1e9 { (it as i64).into() } else { it.into() };
    match value {
        Value::Numbers(numbers) if numbers.len() == 1 => number(&numbers[0]),
        Value::Numbers(numbers) => numbers.iter().map::<toml_edit::Value, _>(number).collect(),
        Value::Flag(flag) => (*flag).into(),
        Value::Text(text) => text.into(),
    }
}

fn numbers_at(table: &dyn TableLike, key: &str) -> Vec<f64> {
    let Some(value) = table.get(key).and_then(Item::as_value) else { return Vec::new() };
    let items = value.as_array().map_or(vec![value], |items| items.iter().collect());
    items.into_iter().filter_map(|it| it.as_float().or(it.as_integer().map(|whole| whole as f64))).collect()
}

/// A comment beside the old value stays.
fn put(table: &mut dyn TableLike, key: &str, mut value: toml_edit::Value) {
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) if old.as_str().is_some_and(|text| value.as_str() == Some(text)) => {}
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => _ = table.insert(key, value.into()),
    }
}

fn rename(table: &mut dyn TableLike, old: &str, new: &str) {
    if let Some((key, item)) = table.key(old).cloned().zip(table.remove(old)) {
        table.entry_format(&Key::new(new).with_leaf_decor(key.leaf_decor().clone())).or_insert(item);
    }
}

/// A table that is missing is added, to be written with dots or else under a heading.
fn child<'a>(parent: &'a mut dyn TableLike, key: &str, is_dotted: bool) -> Result<&'a mut dyn TableLike> {
    if !parent.contains_key(key) {
        let mut table = Table::new();
        table.set_dotted(is_dotted);
        parent.insert(key, table.into());
    }
    parent.get_mut(key).and_then(Item::as_table_like_mut).with_context(|| format!("{key} is not a table"))
}

/// A list may also be written inline, or as one table.
fn entry<'a>(document: &'a mut DocumentMut, list: &str, index: usize) -> Result<&'a mut dyn TableLike> {
    let item = document
        .get_mut(list)
        .and_then(|it| if it.is_table_like() { (index == 0).then_some(it) } else { it.get_mut(index) });
    item.and_then(Item::as_table_like_mut).with_context(|| format!("the file has no entry {} in {list}", index + 1))
}

fn light_named(document: &mut DocumentMut, name: &str) -> Option<usize> {
    let is_named =
        |index| entry(document, "lights", index).ok().map(|it| it.get("name").and_then(Item::as_str) == Some(name));
    (0..).map_while(is_named).position(|is_named| is_named)
}

/// Returns its place in the list.
fn append(document: &mut DocumentMut, list: &str, table: Table) -> usize {
    let item = document.entry(list).or_insert(Item::None);
    if let Some(array) = item.as_array_mut() {
        let mut value = toml_edit::Value::from(table.into_inline_table());
        if array.iter().any(|it| it.decor().prefix().and_then(|it| it.as_str()).is_some_and(|it| it.contains('\n'))) {
            value.decor_mut().set_prefix("\n    ");
        }
        array.push_formatted(value);
        return array.len() - 1;
    }
    let mut tables =
        std::mem::take(item).into_array_of_tables().unwrap_or_else(|it| ArrayOfTables::from_iter(it.into_table()));
    tables.push(table);
    let index = tables.len() - 1;
    *item = tables.into();
    index
}

fn folder_of(file: &Path) -> Result<PathBuf> {
    let folder = Path::new(".").join(file).parent().unwrap_or(Path::new(".")).to_owned();
    folder.canonicalize().with_context(|| format!("cannot find the folder {}", folder.display()))
}

fn seen_from(folder: &Path, file: &Path) -> Result<String> {
    let file = folder_of(file)?.join(file.file_name().unwrap_or_default());
    let name = pathdiff::diff_paths(&file, folder).unwrap_or(file);
    Ok(name.to_str().with_context(|| format!("a scene file cannot name {}", name.display()))?.replace('\\', "/"))
}

/// Points the names of files at where they are, from another folder.
struct Mover<'a> {
    /// `None` for a built-in scene.
    from: Option<PathBuf>,
    to: &'a Path,
}

impl Mover<'_> {
    fn repoint(&self, table: &mut dyn TableLike, key: &str) {
        let Some(name) = table.get(key).and_then(Item::as_str).map(|name| name.replace('\\', "/")) else { return };
        let moved = match &self.from {
            _ if is_built_in(Path::new(&name)) || Path::new(&name).is_absolute() => None,
            Some(from) => seen_from(self.to, &from.join(name)).ok(),
            None => Some(format!("{EXAMPLE}{name}")),
        };
        moved.into_iter().for_each(|moved| put(table, key, moved.into()));
    }
}

impl VisitMut for Mover<'_> {
    fn visit_table_like_mut(&mut self, table: &mut dyn TableLike) {
        let text = |key| table.get(key).and_then(Item::as_str);
        let shader = text("shader").filter(|name| has_extension(Path::new(name), &["wgsl"])).map(|_| "shader");
        let environment =
            text("environment").filter(|name| matches!(parse::environment(name), Ok(Environment::File(_))));
        let keys = [Some("file"), Some("cookie"), shader, environment.map(|_| "environment")];
        keys.into_iter().flatten().for_each(|key| self.repoint(table, key));
        if let Some(textures) = table.get_mut("textures").and_then(Item::as_table_like_mut) {
            let slots: Vec<_> = textures.iter().map(|(slot, _)| slot.to_owned()).collect();
            slots.iter().for_each(|slot| self.repoint(textures, slot));
            table.iter_mut().filter(|(key, _)| key != "textures").for_each(|(_, item)| self.visit_item_mut(item));
        } else {
            toml_edit::visit_mut::visit_table_like_mut(self, table);
        }
    }
}

/// Where an entry is once its file has been changed by hand: wherever it stands unchanged, or else at its old place if
/// the list is as long as it was. Failing both, the address leads nowhere.
pub fn addresses_after_change(before: &str, after: &str) -> impl Fn(&Address) -> Address + use<> {
    let files = [before, after].map(|text| text.parse::<toml::Table>().unwrap_or_default());
    let moved = move |list: &str, index: usize| {
        let [before, after] = files.each_ref().map(|file| match file.get(list) {
            Some(toml::Value::Array(entries)) => entries.as_slice(),
            one => one.map_or(&[][..], std::slice::from_ref),
        });
        let twins = (0..after.len()).filter(|&place| after.get(place) == before.get(index));
        twins
            .min_by_key(|place| place.abs_diff(index))
            .or((before.len() == after.len()).then_some(index))
            .unwrap_or(usize::MAX)
    };
    move |address| match address.clone() {
        Address::Entry(list, index) => Address::Entry(list, moved(list, index)),
        Address::InModel(model, list, key) => Address::InModel(moved("models", model), list, key),
        named => named,
    }
}
