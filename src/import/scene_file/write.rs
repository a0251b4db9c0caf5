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
    /// The whole of the file to write.
    pub fn text(&self) -> Result<String> {
        let new = format!("version = {VERSION}\n\n[settings]\n\n[[models]]\n");
        let mut document: DocumentMut = self.text.unwrap_or(&new).parse()?;
        let folder = folder_of(self.destination)?;
        self.write_paths(&mut document, &folder)?;
        self.write_settings(&mut document, &folder)?;
        for edit in self.edits {
            if !self.is_of_discarded_light(&mut document, edit) {
                write_edit(table_at(&mut document, &edit.address)?, edit)?;
            }
        }
        // The file keeps its line endings, on the new lines too.
        let text = document.to_string().replace("\r\n", "\n");
        let had_crlf = self.text.is_some_and(|text| text.contains("\r\n"));
        Ok(if had_crlf { text.replace('\n', "\r\n") } else { text })
    }

    /// Makes the document name its files as they are seen from `folder`, where it is to be saved.
    fn write_paths(&self, document: &mut DocumentMut, folder: &Path) -> Result<()> {
        if self.text.is_none() {
            let file = if is_built_in(self.source) { DEMO.to_owned() } else { relative_path(folder, self.source)? };
            put(entry(document, "models", 0)?, "file", file.into());
            return Ok(());
        }
        let from = if is_built_in(self.source) { None } else { Some(folder_of(self.source)?) };
        if from.as_deref() != Some(folder) {
            PathRebaser { from, to: folder }.visit_document_mut(document);
        }
        Ok(())
    }

    fn write_settings(&self, document: &mut DocumentMut, folder: &Path) -> Result<()> {
        for (key, value) in self.settings {
            let value = match parse::environment(&value.typed())? {
                Environment::File(path) if key == "environment" => relative_path(folder, &path)?.into(),
                _ => toml_of(value),
            };
            // A lone model's scene, variant and animation go into its entry in the new file.
            if self.text.is_none() && CHOICES.contains(&key.as_str()) {
                put(entry(document, "models", 0)?, key, value);
            } else {
                put(child(&mut **document, "settings", false)?, key, value);
            }
        }
        if let Some((camera, path)) = self.camera_path {
            put(entry(document, "cameras", camera)?, "path", path.name().into());
        }
        Ok(())
    }

    /// Whether the edit is of a light that was added and removed again, and never saved in between.
    fn is_of_discarded_light(&self, document: &mut DocumentMut, edit: &Edit) -> bool {
        let Address::NewLight(_, name) = &edit.address else { return false };
        let addition = Edit { address: edit.address.clone(), property: Property::Removed, value: Value::Flag(false) };
        light_named(document, name).is_none() && !self.edits.contains(&addition)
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
            let index = match light_named(document, name) {
                Some(index) => index,
                None => append(document, "lights", Table::from_iter([("name", name.as_str()), ("type", kind.name())])),
            };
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
        (Property::Removed, Value::Flag(false)) if !table.contains_key(&property.key()) => return Ok(()),
        // The target moves along, so that the thing keeps its direction.
        (Property::Position, Value::Numbers(position)) if table.contains_key("target") => {
            let point = |key| match numbers_at(table, key)[..] {
                [all] => DVec3::splat(all),
                [x, y, z] => DVec3::new(x, y, z),
                _ => DVec3::ZERO,
            };
            let target = point("target") - point("position") + DVec3::from_slice(position);
            put(table, "target", toml_of(&Value::Numbers(target.to_array().into())));
        }
        // A target would win over the rotation.
        (Property::Rotation, _) => rename(table, "target", "rotation"),
        (Property::Factor(Factor::BaseColor), Value::Numbers(color)) => {
            // The edit has no alpha, so the file's stays.
            if let Some(&alpha) = numbers_at(table, &property.key()).get(3) {
                color.push(alpha);
            }
        }
        _ => {}
    }
    put(table, &property.key(), toml_of(&value));
    Ok(())
}

fn toml_of(value: &Value) -> toml_edit::Value {
    match value {
        Value::Numbers(numbers) if numbers.len() == 1 => toml_number(numbers[0]),
        Value::Numbers(numbers) => numbers.iter().copied().map(toml_number).collect(),
        Value::Flag(flag) => (*flag).into(),
        Value::Text(text) => text.into(),
    }
}

/// A whole number is written with no decimal point.
fn toml_number(number: f64) -> toml_edit::Value {
    if number.fract() == 0.0 && number.abs() < 1e9 { (number as i64).into() } else { number.into() }
}

/// The numbers of an array, or a lone number. Empty if the key is missing.
fn numbers_at(table: &dyn TableLike, key: &str) -> Vec<f64> {
    let Some(value) = table.get(key).and_then(Item::as_value) else { return Vec::new() };
    let items = value.as_array().map_or(vec![value], |items| items.iter().collect());
    items.into_iter().filter_map(|item| item.as_float().or(item.as_integer().map(|whole| whole as f64))).collect()
}

/// A comment beside the old value stays.
fn put(table: &mut dyn TableLike, key: &str, mut value: toml_edit::Value) {
    match table.get_mut(key).and_then(Item::as_value_mut) {
        // Text that has not changed keeps its kind of quotes.
        Some(old) if old.as_str().is_some_and(|text| value.as_str() == Some(text)) => {}
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => {
            table.insert(key, value.into());
        }
    }
}

fn rename(table: &mut dyn TableLike, old: &str, new: &str) {
    let Some(old_key) = table.key(old).cloned() else { return };
    let Some(item) = table.remove(old) else { return };
    let new_key = Key::new(new).with_leaf_decor(old_key.leaf_decor().clone());
    table.entry_format(&new_key).or_insert(item);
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
    let item = match document.get_mut(list) {
        Some(only) if only.is_table_like() => (index == 0).then_some(only),
        Some(array) => array.get_mut(index),
        None => None,
    };
    item.and_then(Item::as_table_like_mut).with_context(|| format!("the file has no entry {} in {list}", index + 1))
}

fn light_named(document: &mut DocumentMut, name: &str) -> Option<usize> {
    let mut index = 0;
    while let Ok(light) = entry(document, "lights", index) {
        if light.get("name").and_then(Item::as_str) == Some(name) {
            return Some(index);
        }
        index += 1;
    }
    None
}

/// Returns its place in the list.
fn append(document: &mut DocumentMut, list: &str, table: Table) -> usize {
    let item = document.entry(list).or_insert(Item::None);
    if let Some(array) = item.as_array_mut() {
        let mut value = toml_edit::Value::from(table.into_inline_table());
        if array.iter().any(starts_a_line) {
            value.decor_mut().set_prefix("\n    ");
        }
        array.push_formatted(value);
        return array.len() - 1;
    }
    // A lone table becomes the first of an array.
    let mut tables = match std::mem::take(item).into_array_of_tables() {
        Ok(tables) => tables,
        Err(other) => ArrayOfTables::from_iter(other.into_table()),
    };
    tables.push(table);
    let index = tables.len() - 1;
    *item = tables.into();
    index
}

fn starts_a_line(value: &toml_edit::Value) -> bool {
    let space_before = value.decor().prefix().and_then(|prefix| prefix.as_str());
    space_before.is_some_and(|space| space.contains('\n'))
}

fn folder_of(file: &Path) -> Result<PathBuf> {
    let folder = Path::new(".").join(file).parent().unwrap_or(Path::new(".")).to_owned();
    folder.canonicalize().with_context(|| format!("cannot find the folder {}", folder.display()))
}

fn relative_path(folder: &Path, file: &Path) -> Result<String> {
    let file = folder_of(file)?.join(file.file_name().unwrap_or_default());
    let name = pathdiff::diff_paths(&file, folder).unwrap_or(file);
    Ok(name.to_str().with_context(|| format!("a scene file cannot name {}", name.display()))?.replace('\\', "/"))
}

/// Points the names of files at where they are, from another folder.
struct PathRebaser<'a> {
    /// `None` for a built-in scene.
    from: Option<PathBuf>,
    to: &'a Path,
}

impl PathRebaser<'_> {
    fn rebase(&self, table: &mut dyn TableLike, key: &str) {
        let Some(name) = table.get(key).and_then(Item::as_str).map(|name| name.replace('\\', "/")) else { return };
        if is_built_in(Path::new(&name)) || Path::new(&name).is_absolute() {
            return;
        }
        let Some(from) = &self.from else {
            put(table, key, format!("{EXAMPLE}{name}").into());
            return;
        };
        if let Ok(rebased) = relative_path(self.to, &from.join(name)) {
            put(table, key, rebased.into());
        }
    }
}

impl VisitMut for PathRebaser<'_> {
    fn visit_table_like_mut(&mut self, table: &mut dyn TableLike) {
        // These two may also name something built in.
        let text = |key| table.get(key).and_then(Item::as_str);
        let is_shader_a_file = text("shader").is_some_and(|name| has_extension(Path::new(name), &["wgsl"]));
        let is_environment_a_file =
            text("environment").is_some_and(|name| matches!(parse::environment(name), Ok(Environment::File(_))));

        self.rebase(table, "file");
        self.rebase(table, "cookie");
        if is_shader_a_file {
            self.rebase(table, "shader");
        }
        if is_environment_a_file {
            self.rebase(table, "environment");
        }
        if let Some(textures) = table.get_mut("textures").and_then(Item::as_table_like_mut) {
            let slots: Vec<_> = textures.iter().map(|(slot, _)| slot.to_owned()).collect();
            for slot in &slots {
                self.rebase(textures, slot);
            }
            // The textures are not visited again, or one that a shader calls `file` would be rebased twice.
            for (key, item) in table.iter_mut() {
                if key.get() != "textures" {
                    self.visit_item_mut(item);
                }
            }
        } else {
            toml_edit::visit_mut::visit_table_like_mut(self, table);
        }
    }
}

/// Where an entry is once its file has been changed by hand: wherever it stands unchanged, or else at its old place if
/// the list is as long as it was. Failing both, the address leads nowhere.
pub fn addresses_after_change(before: &str, after: &str) -> impl Fn(&Address) -> Address + use<> {
    let before = before.parse::<toml::Table>().unwrap_or_default();
    let after = after.parse::<toml::Table>().unwrap_or_default();
    let moved =
        move |list: &str, index: usize| index_after_change(entries_of(&before, list), entries_of(&after, list), index);
    move |address| match address.clone() {
        Address::Entry(list, index) => Address::Entry(list, moved(list, index)),
        Address::InModel(model, list, key) => Address::InModel(moved("models", model), list, key),
        named => named,
    }
}

/// A list may also be written as one table.
fn entries_of<'a>(file: &'a toml::Table, list: &str) -> &'a [toml::Value] {
    match file.get(list) {
        Some(toml::Value::Array(entries)) => entries.as_slice(),
        Some(only) => std::slice::from_ref(only),
        None => &[],
    }
}

fn index_after_change(before: &[toml::Value], after: &[toml::Value], index: usize) -> usize {
    const NOWHERE: usize = usize::MAX;
    let unchanged = (0..after.len()).filter(|&place| after.get(place) == before.get(index));
    match unchanged.min_by_key(|place| place.abs_diff(index)) {
        Some(nearest) => nearest,
        None if before.len() == after.len() => index,
        None => NOWHERE,
    }
}
