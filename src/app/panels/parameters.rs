//! The sliders of the scene's shaders.

use egui::Ui;

use super::{properties, widgets::section};
use crate::{
    app::world::World,
    scene::property::{Property, Thing},
};

pub fn show(ui: &mut Ui, world: &mut World) {
    let scene = &world.stage.scene;
    let is_owner = |&index: &usize| scene.materials[index].shader.as_ref().is_some_and(|it| it.material == Some(index));
    let materials =
        (0..scene.materials.len()).filter(is_owner).map(|it| (Thing::Material(it), scene.material_name(it)));
    let effects = scene.effects.iter().enumerate().map(|(index, it)| (Thing::Effect(index), it.shader.name.clone()));
    let owners: Vec<_> = materials.chain(effects).filter(|owner| !of(world, owner.0).is_empty()).collect();
    if !owners.is_empty() {
        section(ui, "Shaders");
    }
    for (thing, name) in owners {
        egui::CollapsingHeader::new(name).id_salt(thing).show(ui, |ui| sliders(ui, world, thing));
    }
}

pub fn sliders(ui: &mut Ui, world: &mut World, thing: Thing) {
    of(world, thing).into_iter().for_each(|parameter| properties::show(ui, world, thing, parameter));
}

fn of(world: &World, thing: Thing) -> Vec<Property> {
    let parameters = world.stage.scene.shader_of(thing).into_iter().flat_map(|shader| &shader.parameters);
    parameters.map(|parameter| Property::Parameter(parameter.name.clone())).collect()
}
