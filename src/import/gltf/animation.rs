//! Animations. A channel of core glTF is read as the KHR_animation_pointer channel that it stands for.

use anyhow::{Result, ensure};
use gltf::json;

use super::{
    accessor,
    document::Document,
    material::{factor_at, slot_at},
    nodes::Tree,
    place::{Place, each, lookup, valid},
    schema,
};
use crate::scene::{
    Scene,
    animated::Target,
    animation::{Animation, Channel, Interpolation, are_independent},
    texture::UvTransform,
};

pub fn import(document: &Document, tree: &Tree, scene: &mut Scene) -> Result<()> {
    scene.animations =
        each(&document.json.animations, "animations", |json| convert_animation(document, tree, json, scene))?;
    scene.has_independent_clips = are_independent(&scene.animations);
    Ok(())
}

fn convert_animation(
    document: &Document,
    tree: &Tree,
    json: &schema::Animation,
    scene: &mut Scene,
) -> Result<Animation> {
    let mut channels = Vec::new();
    for (index, channel) in json.channels.iter().enumerate() {
        let converted = convert_channel(document, tree, json, channel, scene).in_entry("channels", index)?;
        if let Some(channel) = converted {
            channels.push(channel);
        }
    }
    Ok(Animation { name: json.name.clone(), channels })
}

/// `None` for a channel that changes nothing of what is drawn.
fn convert_channel(
    document: &Document,
    tree: &Tree,
    animation: &schema::Animation,
    json: &schema::Channel,
    scene: &mut Scene,
) -> Result<Option<Channel>> {
    let targets = targets(document, tree, &json.target, scene).at("target")?;
    let sampler = lookup(&animation.samplers, json.sampler, "samplers").at("sampler")?;
    let width = targets.first().map_or(0, |target| target.width(scene));
    if width == 0 {
        return Ok(None);
    }
    read_keyframes(document, sampler, targets, width).in_referred("samplers", json.sampler).at("sampler").map(Some)
}

/// Tells the materials which of their factors will change, which decides what else they need.
pub fn mark_animated_factors(document: &Document, scene: &mut Scene) {
    for channel in document.json.animations.iter().flat_map(|animation| &animation.channels) {
        if let Some((index, property)) = split_pointer(&channel.target.extensions.pointer.pointer, "/materials/")
            && let Some(material) = scene.materials.get_mut(index)
            && let Some(factor) = factor_at(property)
            && !material.animated.contains(&factor)
        {
            material.animated.push(factor);
        }
    }
}

/// The index that follows `list` in a pointer, and the rest: 3 and `/scale` for `/nodes/3/scale`.
fn split_pointer<'a>(pointer: &'a str, list: &str) -> Option<(usize, &'a str)> {
    let rest = pointer.strip_prefix(list)?;
    let (index, property) = rest.split_at(rest.find('/')?);
    Some((index.parse().ok()?, property))
}

/// What a channel moves in the scene: nothing, one thing, or each copy of a mesh, light or camera.
fn targets(document: &Document, tree: &Tree, json: &schema::Target, scene: &mut Scene) -> Result<Vec<Target>> {
    let pointer = match json.node {
        Some(node) => format!("/nodes/{node}/{}", json.path),
        None => json.extensions.pointer.pointer.clone(),
    };
    if let Some((index, property)) = split_pointer(&pointer, "/nodes/") {
        lookup(&tree.nodes, index, "nodes")?;
        return Ok(Vec::from_iter(node_target(tree, index, property, scene)));
    }
    if let Some((index, property)) = split_pointer(&pointer, "/meshes/") {
        return Ok(mesh_targets(document, tree, index, property, scene));
    }
    if let Some((index, property)) = split_pointer(&pointer, "/extensions/KHR_lights_punctual/lights/") {
        let copies = lookup(&tree.lights, index, "lights")?;
        return Ok(copies.iter().filter_map(|&light| light_target(light, property)).collect());
    }
    if let Some((index, property)) = split_pointer(&pointer, "/cameras/") {
        lookup(&document.json.cameras, index, "cameras")?;
        let key = property.rsplit('/').next().unwrap_or_default();
        let copies = (0..scene.cameras.len()).filter(|&camera| scene.cameras[camera].index == index);
        return Ok(copies.filter_map(|camera| camera_target(camera, key)).collect());
    }
    if let Some((index, property)) = split_pointer(&pointer, "/materials/") {
        lookup(&document.json.materials, index, "materials")?;
        return Ok(Vec::from_iter(material_target(index, property, scene)));
    }
    Ok(Vec::new())
}

/// `index` is one of the file's nodes.
fn node_target(tree: &Tree, index: usize, property: &str, scene: &Scene) -> Option<Target> {
    let node = tree.nodes[index].or(tree.joint(index).ok());
    match property {
        "/translation" => node.map(Target::Translation),
        "/rotation" => node.map(Target::Rotation),
        "/scale" => node.map(Target::Scale),
        "/extensions/KHR_node_visibility/visible" => node.map(Target::Visible),
        _ => weights_target(tree.rigs[index]?, property, scene),
    }
}

/// A mesh's morph weights apply to each of its nodes that has none of its own.
/// Nodes with one mesh have as many weights, so one channel does for all of them.
fn mesh_targets(document: &Document, tree: &Tree, mesh: usize, property: &str, scene: &Scene) -> Vec<Target> {
    let mut targets = Vec::new();
    for (node, &rig) in document.json.nodes.iter().zip(&tree.rigs) {
        if node.mesh == Some(mesh)
            && node.weights.is_empty()
            && let Some(rig) = rig
            && let Some(target) = weights_target(rig, property, scene)
        {
            targets.push(target);
        }
    }
    targets
}

fn light_target(light: usize, property: &str) -> Option<Target> {
    match property {
        "/color" => Some(Target::LightColor(light)),
        "/intensity" => Some(Target::LightIntensity(light)),
        "/range" => Some(Target::LightRange(light)),
        "/spot/innerConeAngle" => Some(Target::InnerCone(light)),
        "/spot/outerConeAngle" => Some(Target::OuterCone(light)),
        _ => None,
    }
}

/// `key` is one of a perspective or an orthographic camera's.
fn camera_target(camera: usize, key: &str) -> Option<Target> {
    match key {
        "yfov" | "ymag" => Some(Target::Zoom(camera)),
        "aspectRatio" | "xmag" => Some(Target::FrameWidth(camera)),
        "znear" => Some(Target::Near(camera)),
        "zfar" => Some(Target::Far(camera)),
        _ => None,
    }
}

fn weights_target(rig: usize, property: &str, scene: &Scene) -> Option<Target> {
    if property == "/weights" {
        return Some(Target::Weights(rig));
    }
    let index = property.strip_prefix("/weights/")?.parse().ok()?;
    (index < scene.rigs[rig].weights.len()).then_some(Target::Weight(rig, index))
}

fn material_target(material: usize, property: &str, scene: &mut Scene) -> Option<Target> {
    let Some((texture_pointer, part)) = property.split_once("/extensions/KHR_texture_transform/") else {
        return factor_at(property).map(|factor| Target::Factor(material, factor));
    };
    let slot = slot_at(texture_pointer)?;
    let texture = scene.materials[material].textures[slot as usize].as_mut()?;
    // The animation needs a transform to change, even if the file gives the texture none.
    texture.transform.get_or_insert(UvTransform::IDENTITY);
    match part {
        "offset" => Some(Target::UvOffset(material, slot)),
        "rotation" => Some(Target::UvRotation(material, slot)),
        "scale" => Some(Target::UvScale(material, slot)),
        _ => None,
    }
}

/// `width` is the count of numbers in one value of the targets.
fn read_keyframes(
    document: &Document,
    sampler: &json::animation::Sampler,
    targets: Vec<Target>,
    width: usize,
) -> Result<Channel> {
    let interpolation = match valid(sampler.interpolation, "interpolation")? {
        json::animation::Interpolation::Step => Interpolation::Step,
        json::animation::Interpolation::Linear => Interpolation::Linear,
        json::animation::Interpolation::CubicSpline => Interpolation::CubicSpline,
    };
    let times = accessor::elements(document, sampler.input.value(), |[time]: [f32; 1]| time).at("input")?;
    let numbers = accessor::numbers(document, sampler.output.value()).at("output")?.components;
    let needed = times.len() * interpolation.values_per_key() * width;
    ensure!(!times.is_empty(), "it has no keys");
    ensure!(times.is_sorted(), "its times are out of order");
    ensure!(
        numbers.len() == needed,
        "its output has {} numbers where {} times need {needed}",
        numbers.len(),
        times.len()
    );
    document.budget.spend(targets.len() as u64, size_of::<Target>())?;
    Ok(Channel { targets, interpolation, times, numbers, period: None })
}
