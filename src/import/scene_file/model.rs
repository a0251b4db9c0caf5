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
        origins::{Address, List, in_each_copy, places_of},
        settings::{Choice, Settings},
    },
};

/// Entries with the same one share a model's data. The demo has no path.
pub type Source = (Option<PathBuf>, gltf::Options);

/// The settings that a scene file has for each model.
pub const CHOICES: [&str; 3] = ["scene", "variant", "animation"];

impl Reader<'_> {
    pub(super) fn model(&mut self, table: &Table, address: &Address) -> Result<()> {
        let (file, mut settings) = (table.need("file")?, Settings::default());
        for key in CHOICES {
            table.read(key, |it| settings.set(key, &it.as_typed("")?))?;
        }
        let (name, hides_clear_texels) = (file.text()?, changed_alpha_modes(table)?);
        let path = file.blame((name != DEMO).then(|| self.files.path(name)).transpose())?;
        let options =
            gltf::Options { scene: settings.scene.clone(), variant: settings.variant.clone(), hides_clear_texels };
        let real_path = path.clone().map(|path| path.canonicalize().unwrap_or(path));
        let model = match self.models.entry((real_path, options.clone())) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let read = match &path {
                    Some(path) => gltf::import(path, self.files.access, &options),
                    None => Ok(builtin::demo().0),
                };
                let model = file.blame(read.with_context(|| format!("cannot open {name}")))?;
                path.inspect(|path| self.files.earn_from(path));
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
            let (mut changes, mut missing, entries) = (Vec::new(), Vec::new(), table.named(list.name())?);
            let names = if entries.is_empty() { Vec::new() } else { self.scene.names_in(&copies[0], list) };
            for (key, value) in entries {
                let places = places_of(key, &names);
                if places.is_empty() {
                    missing.extend(
                        value.find(list.name().trim_end_matches('s'), key, names.iter().map(AsRef::as_ref)).err(),
                    );
                }
                changes.extend(places.into_iter().map(|place| (names[place] != key, place, value)));
            }
            // A model that has been exported again may have lost a name, and the window is where that gets mended.
            for error in missing {
                if !self.files.access.is_attended {
                    return Err(error);
                }
                self.scene.warnings.push(error.to_string());
            }
            // What is said of one thing wins over what is said of all of its name.
            changes.sort_by_key(|&(is_numbered, ..)| is_numbered);
            for (_, place, value) in changes {
                for index in in_each_copy(&copies, list, place) {
                    value.table(|it| self.change(list, index, it))?;
                }
            }
        }
        self.scene.origins.models.push(copies);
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
                table.set("material", &mut object.material, |it| self.material_named(it))?;
                self.scene.objects[index] = object;
                object.node
            }
            List::Lights => {
                // Its type may have changed in the same way.
                if self.files.access.is_attended {
                    _ = ["inner-angle", "outer-angle"].map(|key| table.get(key));
                }
                self.scene.lights[index] =
                    light::read(table, self.scene.lights[index].clone(), &mut self.files, &mut self.scene)?;
                self.scene.lights[index].node
            }
            List::Nodes => index,
        };
        let node = &mut self.scene.nodes[node];
        node.transform = place::transform(table, node.transform)?;
        table.set("visible", &mut node.visible, Value::flag)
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
        let name = key.rsplit_once('#').filter(|(_, number)| number.parse::<u32>().is_ok()).map_or(key, |it| it.0);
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
    let deformed = model.objects.iter().filter(|it| it.rig.is_some());
    let vertices: usize = deformed.map(|it| holder.geometries[it.geometry].positions.len()).sum();
    things * BYTES_PER_OBJECT + vertices * BYTES_PER_DEFORMED_VERTEX
}
