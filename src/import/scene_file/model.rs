//! A model in a scene file, and what the file changes of it.

use anyhow::{Context, Result};

use super::{
    Reader, light, material, place, shape,
    table::{Table, Value},
};
use crate::{
    import::{DEMO, builtin, gltf},
    scene::{
        origins::{Address, List, places_of},
        settings::{Choice, Settings},
    },
};

/// The settings that a scene file has for each model.
pub const CHOICES: [&str; 3] = ["scene", "variant", "animation"];

impl Reader<'_> {
    pub(super) fn model(&mut self, table: &Table, address: &Address) -> Result<()> {
        let (file, mut settings) = (table.need("file")?, Settings::default());
        for key in CHOICES {
            table.read(key, |it| settings.set(key, &it.as_typed("")?))?;
        }
        let open = |name: &str| {
            gltf::import(&self.files.path(name)?, self.files.access, &settings)
                .with_context(|| format!("cannot open {name}"))
        };
        let model = if file.text()? == DEMO { builtin::demo().0 } else { file.blame(open(file.text()?))? };
        let animation = file.blame(model.animation(&settings))?;
        let (parent, scene) = (place::add_nodes(table, address, &mut self.scene)?[0], &mut self.scene);
        let before = scene.spans_since(&Default::default());
        let channels = scene.append(model, parent, animation);
        scene.animations[0].channels.extend(channels);
        let spans = scene.spans_since(&before);

        for &list in List::ALL {
            let (mut changes, mut missing, entries) = (Vec::new(), Vec::new(), table.named(list.name())?);
            let names = if entries.is_empty() { Vec::new() } else { self.scene.names_in(&spans, list) };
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
                value.table(|it| self.change(list, spans[list as usize].start + place, it))?;
            }
        }
        self.scene.origins.models.push(spans);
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
