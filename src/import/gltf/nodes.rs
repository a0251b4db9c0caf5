//! The node tree of one of the file's scenes, with its lights and cameras.

use std::{
    collections::HashSet,
    f32::consts::{FRAC_PI_2, FRAC_PI_4, PI},
};

use anyhow::{Context, Result, bail, ensure};
use glam::{DAffine3, DMat4, DVec3, Quat, Vec3};
use gltf::json;

use super::{
    place::{Place, finite, lookup, valid},
    schema::{self, Root},
};
use crate::scene::{
    Scene,
    animation::unit_rotation,
    camera::{Lens, NodeCamera},
    light::{Emitter, Light, LightKind},
    node::{Node, Transform},
};

const DEEPEST: usize = 65_536;

/// Where the file's entries are in the scene.
pub struct Tree {
    /// For each of the file's nodes, if the scene has it.
    pub nodes: Vec<Option<usize>>,
    pub rigs: Vec<Option<usize>>,
    /// For each of the file's lights, its copies.
    pub lights: Vec<Vec<usize>>,
    /// The node that [`whole_model`] adds above all the others. It has no number among them.
    pub root: Option<usize>,
    /// Also those that are there only to be joints.
    joints: Vec<Option<usize>>,
}

impl Tree {
    pub fn joint(&self, node: usize) -> Result<usize> {
        lookup(&self.joints, node, "nodes")?.with_context(|| format!("nodes[{node}] is its own ancestor"))
    }
}

/// A file with no scene shows every node that has no parent.
pub fn import(json: &Root, chosen: Option<usize>, scene: &mut Scene) -> Result<Tree> {
    let children: HashSet<_> = json.nodes.iter().flat_map(|node| &node.children).collect();
    let orphans: Vec<_> = (0..json.nodes.len()).filter(|node| !children.contains(node)).collect();
    let chosen = chosen.or(json.scene).or((!json.scenes.is_empty()).then_some(0));
    let roots =
        chosen.map_or(Ok(&orphans), |index| lookup(&json.scenes, index, "scenes").map(|it| &it.nodes).at("scene"))?;
    roots
        .iter()
        .try_for_each(|&root| lookup(&json.nodes, root, "nodes").map(drop))
        .at("nodes")
        .in_entry("scenes", chosen.unwrap_or(0))?;

    let mut places = vec![None; json.nodes.len()];
    let root = whole_model(json)?.map(|transform| scene.add_node(None, transform));
    add_subtrees(json, roots, root, &mut places, scene)?;
    let mut tree = Tree {
        root,
        nodes: places.clone(),
        rigs: vec![None; places.len()],
        lights: vec![Vec::new(); json.extensions.lights.lights.len()],
        joints: places,
    };
    // Some exporters leave a skeleton out of the scene.
    if json.skins.iter().flat_map(|skin| &skin.joints).any(|&joint| tree.nodes.get(joint) == Some(&None)) {
        let others: Vec<_> = orphans.iter().copied().filter(|&root| tree.nodes[root].is_none()).collect();
        add_subtrees(json, &others, root, &mut tree.joints, scene)?;
    }
    for (index, node) in json.nodes.iter().enumerate() {
        if let Some(place) = tree.nodes[index] {
            attach(json, node, place, &mut tree, scene).in_entry("nodes", index)?;
        }
    }
    scene.cameras.sort_by_key(|camera| camera.index);
    Ok(tree)
}

/// How the file asks for all of its nodes to be moved, if it does.
fn whole_model(json: &Root) -> Result<Option<Transform>> {
    if let Some(schema::Centre { center: [x, y, z] }) = json.extensions.relative_to_centre {
        // The centre is on the globe, where Z is up, and the model's own Y is turned to that.
        let centre = DVec3::new(x, z, -y);
        finite(centre.as_vec3().to_array()).at("extensions.CESIUM_RTC.center")?;
        return Ok(Some(Transform::new(centre, Quat::IDENTITY, Vec3::ONE)));
    }
    // An avatar of VRM 0.x faces -Z, where glTF's front is +Z.
    Ok(json.extensions.vrm_0.map(|_| Transform::new(DVec3::ZERO, Quat::from_rotation_y(PI), Vec3::ONE)))
}

fn add_subtrees(
    json: &Root,
    roots: &[usize],
    parent: Option<usize>,
    places: &mut [Option<usize>],
    scene: &mut Scene,
) -> Result<()> {
    let mut waiting: Vec<_> = roots.iter().rev().map(|&root| (root, parent, 1)).collect();
    while let Some((index, parent, depth)) = waiting.pop() {
        let node = &json.nodes[index];
        let mut add = || {
            ensure!(places[index].is_none(), "it is in the tree twice: it has two parents or is its own ancestor");
            ensure!(depth <= DEEPEST, "it is past the limit of {DEEPEST} nodes deep");
            places[index] = Some(scene.nodes.len());
            for &child in node.children.iter().rev() {
                lookup(&json.nodes, child, "nodes").at("children")?;
                waiting.push((child, places[index], depth + 1));
            }
            let visible = node.extensions.visibility.visible.unwrap_or(true);
            scene.nodes.push(Node { name: node.name.clone(), parent, transform: transform(node)?, visible });
            Ok(())
        };
        add().in_entry("nodes", index)?;
    }
    Ok(())
}

fn attach(root: &Root, json: &schema::Node, node: usize, tree: &mut Tree, scene: &mut Scene) -> Result<()> {
    if let Some(index) = json.camera {
        let camera = lookup(&root.cameras, index, "cameras").at("camera")?;
        let name = camera.name.clone().unwrap_or_else(|| json.name.clone());
        scene.cameras.push(NodeCamera {
            path: None,
            name,
            index,
            node,
            lens: lens(camera).in_referred("cameras", index).at("camera")?,
            width: frame_width(camera),
        });
    }
    if let Some(index) = json.extensions.light.as_ref().map(|it| it.light) {
        let read = lookup(&root.extensions.lights.lights, index, "lights")
            .and_then(|it| Ok((light(it, node).in_referred("lights", index)?, &it.name)));
        let (light, name) = read.at("extensions.KHR_lights_punctual.light")?;
        if json.name.is_empty() {
            scene.nodes[node].name.clone_from(name);
        }
        tree.lights[index].push(scene.lights.len());
        scene.lights.push(light);
    }
    Ok(())
}

fn transform(node: &schema::Node) -> Result<Transform> {
    let transform = match &node.matrix {
        Some(matrix) => Transform::Matrix(DAffine3::from_mat4(DMat4::from_cols_array(matrix))),
        None => {
            Transform::new(node.translation, unit_rotation(&node.rotation), node.scale.map_or(Vec3::ONE, Vec3::from))
        }
    };
    ensure!(transform.parent_from_local().as_affine3a().is_finite(), "a number in its transform is not finite");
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
            finite([half_height, far])?;
            ensure!(half_height > 0.0, "its ymag is 0");
            ensure!(near >= 0.0 && far > near, "it needs 0 ≤ znear < zfar, and has {near} and {far}");
            Ok(Lens::Orthographic { half_height, near, far })
        }
    }
}

fn frame_width(camera: &json::Camera) -> Option<f32> {
    let width = match valid(camera.type_, "type").ok()? {
        json::camera::Type::Perspective => camera.perspective.as_ref()?.aspect_ratio?,
        json::camera::Type::Orthographic => camera.orthographic.as_ref()?.xmag,
    };
    width.is_normal().then_some(width.abs())
}

fn light(json: &schema::Light, node: usize) -> Result<Light> {
    let outer = json.spot.outer_cone_angle.unwrap_or(FRAC_PI_4).clamp(0.0, FRAC_PI_2);
    let kind = match json.kind.as_str() {
        "directional" => LightKind::Directional,
        "point" => LightKind::Point,
        "spot" => LightKind::Spot { inner: json.spot.inner_cone_angle.clamp(0.0, outer), outer },
        other => bail!("its type {other:?} is not directional, point or spot"),
    };
    let (color, intensity) = (json.color.map_or(Vec3::ONE, Vec3::from), Vec3::splat(json.intensity.unwrap_or(1.0)));
    finite((color * intensity).to_array())?;
    ensure!(color.min(intensity).min_element() >= 0.0, "its intensity or colour is negative");
    // Several exporters write a range of 0 to mean none.
    Ok(Light { color, ..Light::new(node, Emitter { kind, intensity, range: json.range.filter(|&range| range > 0.0) }) })
}
