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

const MAX_DEPTH: usize = 65_536;

/// Where the file's entries are in the scene.
pub struct Tree {
    /// For each of the file's nodes, if the scene has it.
    pub nodes: Vec<Option<usize>>,
    /// For each of the file's nodes, the rig of its mesh, once the meshes are imported.
    pub rigs: Vec<Option<usize>>,
    /// For each of the file's lights, its copies.
    pub lights: Vec<Vec<usize>>,
    /// The node that is added above all the others to hold the [`root_transform`]. It has no number in the file.
    pub root: Option<usize>,
    /// Like `nodes`, but with those too that are there only to be joints.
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
    let first_scene = if json.scenes.is_empty() { None } else { Some(0) };
    let roots = match chosen.or(json.scene).or(first_scene) {
        Some(index) => roots_of_scene(json, index)?,
        None => orphans.as_slice(),
    };

    let mut scene_nodes = vec![None; json.nodes.len()];
    let root = root_transform(json)?.map(|transform| scene.add_node(None, transform));
    add_subtrees(json, roots, root, &mut scene_nodes, scene)?;
    let mut tree = Tree {
        root,
        nodes: scene_nodes.clone(),
        rigs: vec![None; scene_nodes.len()],
        lights: vec![Vec::new(); json.extensions.lights.lights.len()],
        joints: scene_nodes,
    };
    // Some exporters leave a skeleton out of the scene.
    let is_left_out = |node: usize| tree.nodes.get(node) == Some(&None);
    if json.skins.iter().flat_map(|skin| &skin.joints).any(|&joint| is_left_out(joint)) {
        let other_roots: Vec<_> = orphans.iter().copied().filter(|&orphan| is_left_out(orphan)).collect();
        add_subtrees(json, &other_roots, root, &mut tree.joints, scene)?;
    }
    for (index, node) in json.nodes.iter().enumerate() {
        if let Some(scene_node) = tree.nodes[index] {
            attach_camera(json, node, scene_node, scene).in_entry("nodes", index)?;
            attach_light(json, node, scene_node, &mut tree, scene).in_entry("nodes", index)?;
        }
    }
    scene.cameras.sort_by_key(|camera| camera.index);
    Ok(tree)
}

/// Checks that each of them exists.
fn roots_of_scene(json: &Root, index: usize) -> Result<&[usize]> {
    let roots = &lookup(&json.scenes, index, "scenes").at("scene")?.nodes;
    for &root in roots {
        lookup(&json.nodes, root, "nodes").at("nodes").in_entry("scenes", index)?;
    }
    Ok(roots.as_slice())
}

/// How the file asks for all of its nodes to be moved, if it does.
fn root_transform(json: &Root) -> Result<Option<Transform>> {
    if let Some(schema::Centre { center: [x, y, z] }) = json.extensions.relative_to_centre {
        // The centre is on the globe, where Z is up, and the model's own Y is turned to that.
        let centre = DVec3::new(x, z, -y);
        finite(centre.as_vec3().to_array()).at("extensions.CESIUM_RTC.center")?;
        return Ok(Some(Transform::new(centre, Quat::IDENTITY, Vec3::ONE)));
    }
    // An avatar of VRM 0.x faces -Z, where glTF's front is +Z.
    if json.extensions.vrm_0.is_some() {
        return Ok(Some(Transform::new(DVec3::ZERO, Quat::from_rotation_y(PI), Vec3::ONE)));
    }
    Ok(None)
}

/// One of the file's nodes, waiting to be added to the scene.
struct PendingNode {
    index: usize,
    /// One of the scene's nodes.
    parent: Option<usize>,
    /// 1 for a root.
    depth: usize,
}

/// Depth first, with a stack of its own, since a file may nest deeper than calls can.
/// `scene_nodes` gets the scene's node for each of the file's nodes that is reached.
fn add_subtrees(
    json: &Root,
    roots: &[usize],
    parent: Option<usize>,
    scene_nodes: &mut [Option<usize>],
    scene: &mut Scene,
) -> Result<()> {
    // Siblings are pushed in reverse, so that they are popped in the file's order.
    let mut stack: Vec<_> = roots.iter().rev().map(|&index| PendingNode { index, parent, depth: 1 }).collect();
    while let Some(pending) = stack.pop() {
        let added = add_node(json, &pending, scene_nodes, scene).in_entry("nodes", pending.index)?;
        for &child in json.nodes[pending.index].children.iter().rev() {
            stack.push(PendingNode { index: child, parent: Some(added), depth: pending.depth + 1 });
        }
    }
    Ok(())
}

/// Also checks that its children exist.
fn add_node(json: &Root, pending: &PendingNode, scene_nodes: &mut [Option<usize>], scene: &mut Scene) -> Result<usize> {
    let &PendingNode { index, parent, depth } = pending;
    let node = &json.nodes[index];
    ensure!(scene_nodes[index].is_none(), "it is in the tree twice: it has two parents or is its own ancestor");
    ensure!(depth <= MAX_DEPTH, "it is past the limit of {MAX_DEPTH} nodes deep");
    for &child in node.children.iter().rev() {
        lookup(&json.nodes, child, "nodes").at("children")?;
    }
    let added = scene.nodes.len();
    let visible = node.extensions.visibility.visible.unwrap_or(true);
    scene.nodes.push(Node { name: node.name.clone(), parent, transform: transform(node)?, visible });
    scene_nodes[index] = Some(added);
    Ok(added)
}

fn attach_camera(root: &Root, json: &schema::Node, node: usize, scene: &mut Scene) -> Result<()> {
    let Some(index) = json.camera else { return Ok(()) };
    let camera = lookup(&root.cameras, index, "cameras").at("camera")?;
    let name = camera.name.clone().unwrap_or_else(|| json.name.clone());
    let lens = lens(camera).in_referred("cameras", index).at("camera")?;
    scene.cameras.push(NodeCamera { name, index, node, lens, width: frame_width(camera), path: None });
    Ok(())
}

fn attach_light(root: &Root, json: &schema::Node, node: usize, tree: &mut Tree, scene: &mut Scene) -> Result<()> {
    const KEY: &str = "extensions.KHR_lights_punctual.light";
    let Some(reference) = &json.extensions.light else { return Ok(()) };
    let index = reference.light;
    let definition = lookup(&root.extensions.lights.lights, index, "lights").at(KEY)?;
    let light = light(definition, node).in_referred("lights", index).at(KEY)?;
    if json.name.is_empty() {
        scene.nodes[node].name.clone_from(&definition.name);
    }
    tree.lights[index].push(scene.lights.len());
    scene.lights.push(light);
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
            let fov = lens.yfov;
            let near = lens.znear;
            let far = lens.zfar.unwrap_or(f32::INFINITY);
            ensure!(fov > 0.0 && fov < PI, "its yfov of {fov} is not between 0 and π");
            ensure!(near > 0.0 && far > near, "it needs 0 < znear < zfar, and has {near} and {far}");
            Ok(Lens::Perspective { fov, near, far })
        }
        json::camera::Type::Orthographic => {
            let lens = camera.orthographic.as_ref().context("it has no orthographic")?;
            let half_height = lens.ymag.abs();
            let near = lens.znear;
            let far = lens.zfar;
            finite([half_height, far])?;
            ensure!(half_height > 0.0, "its ymag is 0");
            ensure!(near >= 0.0 && far > near, "it needs 0 ≤ znear < zfar, and has {near} and {far}");
            Ok(Lens::Orthographic { half_height, near, far })
        }
    }
}

/// What [`NodeCamera::width`] holds.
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
    let color = json.color.map_or(Vec3::ONE, Vec3::from);
    let intensity = Vec3::splat(json.intensity.unwrap_or(1.0));
    finite((color * intensity).to_array())?;
    ensure!(color.min(intensity).min_element() >= 0.0, "its intensity or colour is negative");
    // Several exporters write a range of 0 to mean none.
    let range = json.range.filter(|&range| range > 0.0);
    Ok(Light { color, ..Light::new(node, Emitter { kind, intensity, range }) })
}
