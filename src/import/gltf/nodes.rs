//! The node tree of the default scene, with its lights and cameras.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use anyhow::{Context, Result, ensure};
use glam::{Affine3A, Mat4, Vec3, Vec4};
use gltf::json::{self, extensions::scene::khr_lights_punctual as punctual};

use super::document::{Document, finite, lookup, valid};
use crate::scene::{
    Scene,
    animation::unit_rotation,
    camera::{Lens, NodeCamera},
    light::{Emitter, Light, LightKind},
    node::{Node, Transform},
};

/// For each of the file's nodes, its place in the scene, if the scene has it.
pub type Tree = Vec<Option<usize>>;

pub fn import(document: &Document, scene: &mut Scene) -> Result<Tree> {
    let nodes = &document.json.nodes;
    let mut tree: Tree = vec![None; nodes.len()];
    let mut waiting: Vec<_> = roots(document)?.into_iter().rev().map(|root| (root, None)).collect();
    while let Some((index, parent)) = waiting.pop() {
        let node = lookup(nodes, index, "node")?;
        ensure!(tree[index].is_none(), "node {index} is in the tree twice: it has two parents or is its own ancestor");
        tree[index] = Some(scene.nodes.len());
        waiting.extend(node.children.iter().flatten().rev().map(|child| (child.value(), tree[index])));
        add_node(document, node, parent, scene).with_context(|| format!("node {index}"))?;
    }
    scene.cameras.sort_by_key(|camera| camera.index);
    Ok(tree)
}

/// A file with no scene shows every node that has no parent.
fn roots(document: &Document) -> Result<Vec<usize>> {
    let json = &document.json;
    if json.scene.is_some() || !json.scenes.is_empty() {
        let scene = lookup(&json.scenes, json.scene.map_or(0, |index| index.value()), "scene")?;
        return Ok(scene.nodes.iter().map(|node| node.value()).collect());
    }
    let children = json.nodes.iter().flat_map(|node| node.children.iter().flatten());
    let children: std::collections::HashSet<_> = children.map(|child| child.value()).collect();
    Ok((0..json.nodes.len()).filter(|node| !children.contains(node)).collect())
}

fn add_node(document: &Document, json: &json::Node, parent: Option<usize>, scene: &mut Scene) -> Result<()> {
    let node = scene.nodes.len();
    scene.nodes.push(Node { name: json.name.clone().unwrap_or_default(), parent, transform: transform(json)? });
    if let Some(index) = json.camera.map(|index| index.value()) {
        let camera = lookup(&document.json.cameras, index, "camera")?;
        let name = camera.name.clone().unwrap_or_else(|| scene.nodes[node].name.clone());
        let lens = lens(camera).with_context(|| format!("camera {index}"))?;
        scene.cameras.push(NodeCamera { name, index, node, lens });
    }
    if let Some(reference) = json.extensions.as_ref().and_then(|extensions| extensions.khr_lights_punctual.as_ref()) {
        let lights = document.json.extensions.khr_lights_punctual.as_ref().map_or(&[][..], |all| &all.lights);
        let light = lookup(lights, reference.light.value(), "light")?;
        let emitter = emitter(light).with_context(|| format!("light {}", reference.light))?;
        scene.lights.push(Light::new(node, emitter));
    }
    if json.skin.is_some() {
        scene.warnings.push("skins are not applied".to_owned());
    }
    Ok(())
}

fn transform(node: &json::Node) -> Result<Transform> {
    let transform = match node.matrix {
        Some(matrix) => Transform::Matrix(Affine3A::from_mat4(Mat4::from_cols_array(&matrix))),
        None => Transform::new(
            node.translation.map_or(Vec3::ZERO, Vec3::from),
            unit_rotation(node.rotation.map_or(Vec4::W, |rotation| rotation.0.into())),
            node.scale.map_or(Vec3::ONE, Vec3::from),
        ),
    };
    finite(transform.parent_from_local().to_cols_array(), "transform")?;
    Ok(transform)
}

fn lens(camera: &json::Camera) -> Result<Lens> {
    match valid(camera.type_, "type")? {
        json::camera::Type::Perspective => {
            let lens = camera.perspective.as_ref().context("it has no perspective")?;
            let (fov, near, far) = (lens.yfov, lens.znear, lens.zfar.unwrap_or(f32::INFINITY));
            ensure!(fov > 0.0 && fov < PI, "its yfov of {fov} is not between 0 and π");
            ensure!(near > 0.0 && far > near, "it needs 0 < znear < zfar, and has {near} and {far}");
            Ok(Lens::Perspective { fov, near, far })
        }
        json::camera::Type::Orthographic => {
            let lens = camera.orthographic.as_ref().context("it has no orthographic")?;
            let (half_height, near, far) = (lens.ymag.abs(), lens.znear, lens.zfar);
            finite([half_height, far], "lens")?;
            ensure!(half_height > 0.0, "its ymag is 0");
            ensure!(near >= 0.0 && far > near, "it needs 0 ≤ znear < zfar, and has {near} and {far}");
            Ok(Lens::Orthographic { half_height, near, far })
        }
    }
}

fn emitter(light: &punctual::Light) -> Result<Emitter> {
    let kind = match valid(light.type_, "type")? {
        punctual::Type::Directional => LightKind::Directional,
        punctual::Type::Point => LightKind::Point,
        punctual::Type::Spot => {
            let angles = light.spot.as_ref().map(|spot| (spot.inner_cone_angle, spot.outer_cone_angle));
            let (inner, outer) = angles.unwrap_or((0.0, FRAC_PI_4));
            let outer = outer.clamp(0.0, FRAC_PI_2);
            LightKind::Spot { inner: inner.clamp(0.0, outer), outer }
        }
    };
    let intensity = Vec3::from(light.color) * light.intensity;
    finite(intensity.to_array(), "intensity")?;
    ensure!(intensity.min_element() >= 0.0, "its intensity or colour is negative");
    // Several exporters write a range of 0 to mean none.
    Ok(Emitter { kind, intensity, range: light.range.filter(|&range| range > 0.0) })
}
