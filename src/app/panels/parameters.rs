//! The sliders of the scene's shaders.

use egui::{Slider, SliderClamping, Ui};

use super::widgets::section;
use crate::{app::world::World, scene::shader::UserShader};

#[derive(Clone, Copy, Debug, Hash)]
enum Owner {
    Material(usize),
    Effect(usize),
}

pub fn show(ui: &mut Ui, world: &mut World) {
    let scene = &world.stage.scene;
    let of_materials = scene.materials.iter().enumerate().filter_map(|(index, it)| {
        let shader = it.shader.as_deref().filter(|shader| shader.material == Some(index))?;
        Some((Owner::Material(index), scene.material_name(index), shader))
    });
    let of_effects =
        scene.effects.iter().enumerate().map(|(index, it)| (Owner::Effect(index), it.shader.name.clone(), &it.shader));
    let mut change = None;
    for (place, (owner, name, shader)) in
        of_materials.chain(of_effects).filter(|it| !it.2.parameters.is_empty()).enumerate()
    {
        if place == 0 {
            section(ui, "Shaders");
        }
        let edited =
            egui::CollapsingHeader::new(name).id_salt(owner).show(ui, |ui| sliders(ui, shader)).body_returned.flatten();
        change = change.or(edited.map(|shader| (owner, shader)));
    }
    match change {
        Some((Owner::Material(_), edited)) => {
            let shaders = world.stage.edit().materials.iter_mut().filter_map(|it| it.shader.as_mut());
            shaders
                .filter(|it| it.material == edited.material)
                .for_each(|it| it.parameters.clone_from(&edited.parameters));
        }
        Some((Owner::Effect(effect), shader)) => world.stage.edit().effects[effect].shader = shader,
        None => {}
    }
}

/// The shader as the user has changed it.
fn sliders(ui: &mut Ui, shader: &UserShader) -> Option<UserShader> {
    let (mut edited, mut has_changed) = (shader.clone(), false);
    for parameter in &mut edited.parameters {
        let mut color = parameter.value.truncate().to_array();
        let response = match parameter.range.clone() {
            Some(range) => {
                ui.add(Slider::new(&mut color[0], range).clamping(SliderClamping::Edits).text(&parameter.name))
            }
            None => {
                ui.horizontal(|ui| ui.color_edit_button_rgb(&mut color).labelled_by(ui.label(&parameter.name).id)).inner
            }
        };
        (parameter.value, has_changed) = (glam::Vec3::from(color).extend(1.0), has_changed || response.changed());
    }
    has_changed.then_some(edited)
}
