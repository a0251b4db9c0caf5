//! The sliders of the scene's shaders.

use egui::Ui;

use super::{properties, widgets::section};
use crate::{
    app::world::World,
    scene::property::{Property, Thing},
};

pub fn show(ui: &mut Ui, world: &mut World) {
    let scene = &world.stage.scene;
    let mut owners = Vec::new();
    for (index, material) in scene.materials.iter().enumerate() {
        // Several materials may share a shader. It is listed once, under the one that named it.
        if material.shader.as_ref().is_some_and(|shader| shader.material == Some(index)) {
            owners.push((Thing::Material(index), scene.material_name(index)));
        }
    }
    for (index, effect) in scene.effects.iter().enumerate() {
        owners.push((Thing::Effect(index), effect.shader.name.clone()));
    }
    owners.retain(|&(thing, _)| !parameters_of(world, thing).is_empty());
    if !owners.is_empty() {
        section(ui, "Shaders");
    }
    for (thing, name) in owners {
        egui::CollapsingHeader::new(name).id_salt(thing).show(ui, |ui| sliders(ui, world, thing));
    }
}

pub fn sliders(ui: &mut Ui, world: &mut World, thing: Thing) {
    for parameter in parameters_of(world, thing) {
        properties::show(ui, world, thing, parameter);
    }
}

fn parameters_of(world: &World, thing: Thing) -> Vec<Property> {
    let Some(shader) = world.stage.scene.shader_of(thing) else { return Vec::new() };
    shader.parameters.iter().map(|parameter| Property::Parameter(parameter.name.clone())).collect()
}
