//! The selected node: its place, its light, its mesh and its material.

use egui::{Button, Ui};

use super::{lights, run_command};
use crate::{
    analysis::figures::count,
    app::{
        keys::Command,
        panels::{
            parameters, properties,
            widgets::{hint, menu, row, section},
        },
        world::World,
    },
    scene::{
        geometry::Topology,
        material::{Alpha, Factor, Material, Model, Slot},
        property::{Property, Thing},
        settings::Choice,
    },
};

const OF_A_LIGHT: [Property; 8] = {
    use Property::*;
    [Color, Intensity, Range, InnerAngle, OuterAngle, Size, Importance, Shadows]
};

/// Each that depends on another comes after it.
const FURTHER_FACTORS: [Factor; 27] = {
    use Factor::*;
    [
        Specular,
        SpecularColor,
        Ior,
        Clearcoat,
        ClearcoatRoughness,
        ClearcoatNormalScale,
        SheenColor,
        SheenRoughness,
        Anisotropy,
        AnisotropyRotation,
        Iridescence,
        IridescenceIor,
        IridescenceThinnest,
        IridescenceThickest,
        Transmission,
        Thickness,
        AttenuationColor,
        AttenuationDistance,
        Dispersion,
        DiffuseTransmission,
        DiffuseTransmissionColor,
        RimColor,
        RimPower,
        LightMapStrength,
        ToonSteps,
        Extrusion,
        ExtrusionPixels,
    ]
};

#[derive(Default)]
pub struct Details {
    /// Which of the node's objects is on show, if it has several.
    pub object: Option<usize>,
}

impl Details {
    pub fn show(&mut self, ui: &mut Ui, world: &mut World) {
        ui.add_space(4.0);
        actions(ui, world);
        let Some(node) = world.selected else {
            return hint(ui, "Click an object or a light, in the picture or in the list.");
        };
        if let Some(light) = lights::at(&world.stage.scene, node) {
            section(ui, "Light");
            for property in OF_A_LIGHT {
                properties::show(ui, world, Thing::Light(light), property);
            }
            if ui.button(Command::RemoveLight.label()).on_hover_text(Command::RemoveLight.keys(ui)).clicked() {
                run_command(Command::RemoveLight, world);
            }
        }
        place(ui, world, node);

        let scene = &world.stage.scene;
        let objects: Vec<_> = (0..scene.objects.len()).filter(|&object| scene.objects[object].node == node).collect();
        let Some(&first) = objects.first() else { return };
        let mut object = self.object.filter(|object| objects.contains(object)).unwrap_or(first);
        section(ui, "Material");
        let name = |object: usize| scene.material_name(scene.objects[object].material);
        if objects.len() > 1 {
            ui.spacing_mut().combo_width = ui.available_width();
            menu(ui, "part", &name(object), |ui| {
                for &option in &objects {
                    ui.selectable_value(&mut object, option, name(option));
                }
            })
            .on_hover_text("The node's mesh has several parts, each with a material");
        } else {
            ui.add(egui::Label::new(name(object)).truncate());
        }
        self.object = Some(object);
        material(ui, world, scene.objects[object].material);
        mesh(ui, world, object);
    }
}

fn actions(ui: &mut Ui, world: &mut World) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let scene = &world.stage.scene;
        let is_selected = world.selected.is_some();
        let is_hidden = world.selected.is_some_and(|node| !scene.nodes[node].visible);
        let is_isolated = scene.isolated.is_some();
        for (command, label, is_on, help) in [
            (Command::Frame, "Focus", false, "Moves the camera in on it"),
            (Command::Hide, "Hide", is_hidden, "Hides it, with all that is under it"),
            (Command::Isolate, "Isolate", is_isolated, "Shows no other objects, for now; this is not saved"),
        ] {
            let button = ui.add_enabled(is_selected || is_on, Button::new(label).selected(is_on));
            if button.on_hover_text(format!("{help} ({})", command.keys(ui))).clicked() {
                if command == Command::Isolate && is_on { world.isolate(None) } else { run_command(command, world) }
            }
        }
    });
}

fn place(ui: &mut Ui, world: &mut World, node: usize) {
    section(ui, "Place");
    let is_derived = world.stage.scene.origins.derived.contains(&node);
    ui.add_enabled_ui(!is_derived, |ui| {
        for property in [Property::Position, Property::Rotation, Property::Scale] {
            properties::show(ui, world, Thing::Node(node), property);
        }
    });
    if is_derived {
        hint(ui, "The scene file's copies or spin work this out. Other edits go to all the copies.");
    } else if world.stage.pose.moving.moves(node) {
        hint(ui, "The animation moves it, and wins over an edit of what it sets.");
    }
}

fn material(ui: &mut Ui, world: &mut World, index: usize) {
    let material = &world.stage.scene.materials[index];
    let thing = Thing::Material(index);
    let main_properties = main_properties(material);
    if material.model != Model::MetallicRoughness {
        row(ui, "Model", material.model.name());
    }
    if let Some(reason) = material.fallback_reason() {
        hint(ui, format!("Lit forward: the G-buffer cannot hold {reason}."));
    }
    if world.editor.address(&world.stage.scene, thing).is_none() {
        hint(ui, "The scene file has no table for this material, so it cannot be edited.");
    }
    for property in main_properties {
        properties::show(ui, world, thing, property);
    }
    parameters::sliders(ui, world, thing);
    ui.collapsing("Layers and more", |ui| {
        for factor in FURTHER_FACTORS {
            ui.push_id(factor.name(), |ui| properties::show(ui, world, thing, Property::Factor(factor)));
        }
    });

    let material = &world.stage.scene.materials[index];
    let textures: Vec<_> = Slot::ALL.iter().filter_map(|&slot| Some((slot, material.texture(slot)?))).collect();
    if !textures.is_empty() {
        section(ui, "Textures");
    }
    for (slot, texture) in textures {
        let size = world.stage.image_size(texture.image);
        row(ui, slot.name(), format!("{}×{}, UV set {}", size.x, size.y, texture.uv_set));
    }
}

/// Those that are always on show, less any that would do nothing to this material.
fn main_properties(material: &Material) -> Vec<Property> {
    let mut factors = vec![Factor::BaseColor];
    if material.model == Model::SpecularGlossiness {
        factors.push(Factor::Glossiness);
    } else {
        factors.extend([Factor::Metallic, Factor::Roughness]);
    }
    if material.texture(Slot::Normal).is_some() {
        factors.push(Factor::NormalScale);
    }
    if material.texture(Slot::Occlusion).is_some() {
        factors.push(Factor::OcclusionStrength);
    }
    factors.push(Factor::Emission);
    if material.emission != glam::Vec3::ZERO {
        factors.push(Factor::EmissionStrength);
    }

    let mut properties: Vec<_> = factors.into_iter().map(Property::Factor).collect();
    properties.extend([Property::Opacity, Property::Alpha]);
    if material.alpha == Alpha::Mask {
        properties.push(Property::Factor(Factor::AlphaCutoff));
    }
    properties.push(Property::DoubleSided);
    properties
}

fn mesh(ui: &mut Ui, world: &World, index: usize) {
    let scene = &world.stage.scene;
    let object = scene.objects[index];
    let geometry = &scene.geometries[object.geometry];
    let material = &scene.materials[object.material];
    section(ui, "Mesh");
    // A topology's value is the number of indices in one primitive.
    let primitives = count((geometry.indices.len() / geometry.topology as usize) as u64);
    row(ui, &format!("{:?}", geometry.topology), primitives);
    row(ui, "Vertices", count(geometry.positions.len() as u64));
    row(ui, "UV sets", geometry.uv_sets.len().to_string());
    let lacks_uvs = material
        .textures
        .iter()
        .flatten()
        .any(|texture| geometry.uv_sets.get(texture.uv_set).is_none_or(Vec::is_empty));
    let remarks = [
        (lacks_uvs, "A texture uses a UV set that the mesh lacks, so it shows one texel."),
        (geometry.is_flat, "The file gives no normals, so it is flat-shaded."),
        (geometry.topology != Topology::Triangles && geometry.normals.is_empty(), "It has no normals, so it is unlit."),
        (!geometry.colors.is_empty(), "Its vertex colours multiply the base colour."),
        (world.stage.pose.world_from_object(index).matrix3.determinant() < 0.0, "A negative scale mirrors it."),
        (!geometry.influences.is_empty(), "It is skinned, so its joints place it."),
        (!geometry.morph_targets.is_empty(), "It has morph targets."),
    ];
    for (applies, remark) in remarks {
        if applies {
            hint(ui, remark);
        }
    }
}
