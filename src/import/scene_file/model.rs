//! A model in a scene file, and what the file changes of it.

use std::{
    collections::{BTreeMap, hash_map::Entry},
    path::PathBuf,
};

use anyhow::{Context, Result};

use super::{
    Reader, light, material, place, shape,
    table::{Table, Value},
};
use crate::{
    import::{DEMO, budget::BYTES_PER_OBJECT, builtin, gltf},
    scene::{
        Scene,
        material::Material,
        origins::{Address, List, Spans, in_each_copy, places_of},
        property::Property,
        settings::{Choice, Settings},
    },
};

/// Entries with the same one share a model's data. The demo has no path.
pub type Source = (Option<PathBuf>, gltf::Options);

/// The settings that a scene file has for each model.
pub const CHOICES: [&str; 3] = ["scene", "variant", "animation"];

/// What the scene file says of one thing in a model.
struct Override<'a> {
    /// Whether its key is of the form `NAME#2`.
    is_numbered: bool,
    /// The thing's place in its list, within the model.
    place: usize,
    value: Value<'a>,
}

impl Reader<'_> {
    pub(super) fn model(&mut self, table: &Table, address: &Address) -> Result<()> {
        let file = table.need("file")?;
        let mut settings = Settings::default();
        for key in CHOICES {
            if let Some(value) = table.get(key) {
                settings.set(key, &value.as_typed("")?)?;
            }
        }
        let name = file.text()?;
        let hides_clear_texels = changed_alpha_modes(table)?;
        let path = if name == DEMO { None } else { Some(file.blame(self.files.path(name))?) };
        let options =
            gltf::Options { scene: settings.scene.clone(), variant: settings.variant.clone(), hides_clear_texels };
        let real_path = path.clone().map(|path| path.canonicalize().unwrap_or(path));
        let model = match self.models.entry((real_path, options.clone())) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let read = match &path {
                    Some(path) => gltf::import(path, self.files.access, &options),
                    None => {
                        let (demo, _) = builtin::demo();
                        Ok(demo)
                    }
                };
                let model = file.blame(read.with_context(|| format!("cannot open {name}")))?;
                if let Some(path) = &path {
                    self.files.earn_from(path);
                }
                new.insert(self.scene.share(model))
            }
        };
        let clips = file.blame(model.parts.animation(&settings))?;
        let budget = &self.files.budget;
        file.blame(budget.spend(model.parts.materials.len() as u64, size_of::<Material>()))?;
        let bytes_each = bytes_of_a_copy(&model.parts, &self.scene);
        let parents = place::add_nodes(table, address, budget, bytes_each, &mut self.scene)?;
        let copies = self.scene.place_model(model, &parents, clips);

        for &list in List::ALL {
            self.apply_overrides(table, list, &copies)?;
        }
        self.scene.origins.models.push(copies);
        Ok(())
    }

    /// Changes one of a model's lists, in each of its copies, by what its entry says.
    fn apply_overrides(&mut self, model: &Table, list: List, copies: &[Spans]) -> Result<()> {
        let entries = model.named(list.name())?;
        if entries.is_empty() {
            return Ok(());
        }
        let names = self.scene.names_in(&copies[0], list);
        let kind = list.name().trim_end_matches('s');
        let mut overrides = Vec::new();
        let mut missing = Vec::new();
        for (key, value) in entries {
            let places = places_of(key, &names);
            // `find` words the error, with the nearest name.
            if places.is_empty()
                && let Err(error) = value.find(kind, key, names.iter().map(AsRef::as_ref))
            {
                missing.push(error);
            }
            for place in places {
                overrides.push(Override { is_numbered: names[place] != key, place, value });
            }
        }
        // A model that has been exported again may have lost a name, and the window is where that gets mended.
        for error in missing {
            if !self.files.access.is_attended {
                return Err(error);
            }
            self.scene.warnings.push(error.to_string());
        }
        // What is said of one thing wins over what is said of all of its name.
        overrides.sort_by_key(|entry| entry.is_numbered);
        for Override { place, value, .. } in overrides {
            for index in in_each_copy(copies, list, place) {
                value.table(|table| self.change(list, index, table))?;
            }
        }
        Ok(())
    }

    fn change(&mut self, list: List, index: usize, table: &Table) -> Result<()> {
        let node = match list {
            List::Materials => {
                return material::read(table, index, &mut self.files, &mut self.scene, &mut self.companions);
            }
            List::Objects => {
                let mut object = self.scene.objects[index];
                shape::object(table, &mut object)?;
                table.set("material", &mut object.material, |name| self.material_named(name))?;
                self.scene.objects[index] = object;
                object.node
            }
            List::Lights => {
                // A model that has been exported again may have a spot light no more. Asking for its keys keeps
                // them from being refused as unknown.
                if self.files.access.is_attended {
                    table.get(&Property::InnerAngle.key());
                    table.get(&Property::OuterAngle.key());
                }
                self.scene.lights[index] =
                    light::read(table, self.scene.lights[index].clone(), &mut self.files, &mut self.scene)?;
                self.scene.lights[index].node
            }
            List::Nodes => index,
        };
        let node = &mut self.scene.nodes[node];
        node.transform = place::transform(table, node.transform)?;
        table.set(&Property::Visible.key(), &mut node.visible, Value::flag)
    }
}

/// What [`gltf::Options::hides_clear_texels`] takes. Images are decoded before the overrides are read.
fn changed_alpha_modes(model: &Table) -> Result<BTreeMap<String, bool>> {
    let mut changed = BTreeMap::new();
    for (key, overrides) in model.named(List::Materials.name())? {
        let keys: BTreeMap<_, _> = overrides.entries()?.into_iter().collect();
        let hides = match (keys.get("alpha"), keys.get("blend")) {
            (_, Some(blend)) => blend.text().is_ok_and(|mode| mode != "premultiplied"),
            (Some(alpha), None) => alpha.text()? != "opaque",
            (None, None) => continue,
        };
        let name = match key.rsplit_once('#') {
            Some((name, number)) if number.parse::<u32>().is_ok() => name,
            _ => key,
        };
        changed.insert(name.to_owned(), hides);
    }
    Ok(changed)
}

/// Each copy has its own nodes, objects and joints, and its own vertices wherever those deform.
fn bytes_of_a_copy(model: &Scene, holder: &Scene) -> usize {
    /// A position, a normal and a tangent.
    const BYTES_PER_DEFORMED_VERTEX: usize = 40;
    let joints: usize = model.skins.iter().map(Vec::len).sum();
    let things = model.nodes.len().max(model.objects.len()) + model.lights.len() + joints;
    let deformed = model.objects.iter().filter(|object| object.rig.is_some());
    let vertices: usize = deformed.map(|object| holder.geometries[object.geometry].positions.len()).sum();
    things * BYTES_PER_OBJECT + vertices * BYTES_PER_DEFORMED_VERTEX
}
