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
    scene.animations = each(&document.json.animations, "animations", |animation| {
        let channels = each(&animation.channels, "channels", |json| {
            let targets = targets(document, tree, &json.target, scene).at("target")?;
            let sampler = lookup(&animation.samplers, json.sampler, "samplers").at("sampler")?;
            let width = targets.first().map(|target| target.width(scene)).filter(|&width| width > 0);
            width
                .map(|width| {
                    channel(document, sampler, targets, width).in_referred("samplers", json.sampler).at("sampler")
                })
                .transpose()
        })?;
        Ok(Animation { name: animation.name.clone(), channels: channels.into_iter().flatten().collect() })
    })?;
    scene.has_independent_clips = are_independent(&scene.animations);
    Ok(())
}

/// Tells the materials which of their factors will change, which decides what else they need.
pub fn mark_animated_factors(document: &Document, scene: &mut Scene) {
    for channel in document.json.animations.iter().flat_map(|animation| &animation.channels) {
        let Some((index, property)) = entry_of(&channel.target.extensions.pointer.pointer, "/materials/") else {
            continue;
        };
        if let Some((material, factor)) = scene.materials.get_mut(index).zip(factor_at(property)) {
            material.animated.extend(Some(factor).filter(|factor| !material.animated.contains(factor)));
        }
    }
}

/// The index that follows `list` in a pointer, and the rest.
fn entry_of<'a>(pointer: &'a str, list: &str) -> Option<(usize, &'a str)> {
    let rest = pointer.strip_prefix(list)?;
    let (index, property) = rest.split_at(rest.find('/')?);
    Some((index.parse().ok()?, property))
}

/// Empty for a channel that changes nothing of what is drawn.
fn targets(document: &Document, tree: &Tree, json: &schema::Target, scene: &mut Scene) -> Result<Vec<Target>> {
    let pointer = &json
        .node
        .map_or_else(|| json.extensions.pointer.pointer.clone(), |node| format!("/nodes/{node}/{}", json.path));
    let all = |places: &[usize], target: Option<fn(usize) -> Target>| {
        target.iter().flat_map(|target| places.iter().map(|&it| target(it))).collect()
    };
    if let Some((index, property)) = entry_of(pointer, "/nodes/") {
        let node = lookup(&tree.nodes, index, "nodes")?.or(tree.joint(index).ok());
        return Ok(match property {
            "/translation" => all(node.as_slice(), Some(Target::Translation)),
            "/rotation" => all(node.as_slice(), Some(Target::Rotation)),
            "/scale" => all(node.as_slice(), Some(Target::Scale)),
            "/extensions/KHR_node_visibility/visible" => all(node.as_slice(), Some(Target::Visible)),
            _ => tree.rigs[index].and_then(|rig| weights_target(rig, property, scene)).into_iter().collect(),
        });
    }
    if let Some((mesh, property)) = entry_of(pointer, "/meshes/") {
        let nodes = document.json.nodes.iter().zip(&tree.rigs);
        let rigs =
            nodes.filter(|(node, _)| node.mesh == Some(mesh) && node.weights.is_empty()).flat_map(|(_, rig)| *rig);
        // Nodes with one mesh have as many weights, so one channel does for all of them.
        return Ok(rigs.filter_map(|rig| weights_target(rig, property, scene)).collect());
    }
    if let Some((index, property)) = entry_of(pointer, "/extensions/KHR_lights_punctual/lights/") {
        return Ok(all(
            lookup(&tree.lights, index, "lights")?,
            match property {
                "/color" => Some(Target::LightColor),
                "/intensity" => Some(Target::LightIntensity),
                "/range" => Some(Target::LightRange),
                "/spot/innerConeAngle" => Some(Target::InnerCone),
                "/spot/outerConeAngle" => Some(Target::OuterCone),
                _ => None,
            },
        ));
    }
    if let Some((index, property)) = entry_of(pointer, "/cameras/") {
        lookup(&document.json.cameras, index, "cameras")?;
        let copies: Vec<_> = (0..scene.cameras.len()).filter(|&copy| scene.cameras[copy].index == index).collect();
        return Ok(all(
            &copies,
            match property.rsplit('/').next() {
                Some("yfov" | "ymag") => Some(Target::Zoom),
                Some("aspectRatio" | "xmag") => Some(Target::FrameWidth),
                Some("znear") => Some(Target::Near),
                Some("zfar") => Some(Target::Far),
                _ => None,
            },
        ));
    }
    let Some((index, property)) = entry_of(pointer, "/materials/") else { return Ok(Vec::new()) };
    lookup(&document.json.materials, index, "materials")?;
    Ok(material_target(index, property, scene).into_iter().collect())
}

fn weights_target(rig: usize, property: &str, scene: &Scene) -> Option<Target> {
    if property == "/weights" {
        return Some(Target::Weights(rig));
    }
    let index = property.strip_prefix("/weights/")?.parse().ok()?;
    (index < scene.rigs[rig].weights.len()).then_some(Target::Weight(rig, index))
}

fn material_target(material: usize, property: &str, scene: &mut Scene) -> Option<Target> {
    let Some((texture, part)) = property.split_once("/extensions/KHR_texture_transform/") else {
        return factor_at(property).map(|factor| Target::Factor(material, factor));
    };
    let slot = slot_at(texture)?;
    scene.materials[material].textures[slot as usize].as_mut()?.transform.get_or_insert(UvTransform::IDENTITY);
    match part {
        "offset" => Some(Target::UvOffset(material, slot)),
        "rotation" => Some(Target::UvRotation(material, slot)),
        "scale" => Some(Target::UvScale(material, slot)),
        _ => None,
    }
}

fn channel(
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
    let times =
        accessor::numbers(document, sampler.input.value()).and_then(|it| it.elements(|[time]| time)).at("input")?;
    let numbers = accessor::numbers(document, sampler.output.value()).at("output")?.all;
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
