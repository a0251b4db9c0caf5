//! Changes to a scene, kept apart from it, so that they can be undone, saved, and made again on a reloaded scene.

use std::collections::HashMap;

use glam::Vec3;

use super::{
    Scene,
    light::Light,
    material::Material,
    node::{Node, Transform},
    origins::Address,
    property::{Property, Thing},
    shader::Effect,
    value::Value,
};

#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub address: Address,
    pub property: Property,
    pub value: Value,
}

/// Keeps one scene in line with a list of edits.
#[derive(Default)]
pub struct Patcher {
    /// What each address was found to lead to.
    things: HashMap<Address, Vec<Thing>>,
    /// Each thing that has been edited, as it was before.
    originals: HashMap<Thing, Original>,
}

enum Original {
    Node(Node),
    Light(Light),
    Material(Box<Material>),
    Effect(Effect),
}

impl Original {
    fn of(scene: &Scene, thing: Thing) -> Self {
        match thing {
            Thing::Node(index) => Self::Node(scene.nodes[index].clone()),
            Thing::Light(index) => Self::Light(scene.lights[index].clone()),
            Thing::Material(index) => Self::Material(Box::new(scene.materials[index].clone())),
            Thing::Effect(index) => Self::Effect(scene.effects[index].clone()),
        }
    }
}

impl Patcher {
    /// Leaves the scene with these edits and no others.
    pub fn apply(&mut self, scene: &mut Scene, edits: &[Edit]) {
        for (thing, original) in self.originals.drain() {
            match (thing, original) {
                (Thing::Node(index), Original::Node(node)) => scene.nodes[index] = node,
                (Thing::Light(index), Original::Light(light)) => scene.lights[index] = light,
                (Thing::Material(index), Original::Material(material)) => scene.materials[index] = *material,
                (Thing::Effect(index), Original::Effect(effect)) => scene.effects[index] = effect,
                _ => unreachable!("an original is of its thing's kind"),
            }
        }
        for Edit { address, property, value } in edits {
            let things = self.things.entry(address.clone()).or_insert_with(|| find_or_add(scene, address));
            let sharers = match property {
                Property::Parameter(_) => sharing_shaders(scene, things),
                _ => Vec::new(),
            };
            for &thing in things.iter().chain(&sharers) {
                self.originals.entry(thing).or_insert_with(|| Original::of(scene, thing));
                property.set(scene, thing, value);
            }
        }
    }

    /// Whether the scene has what an edit that was applied is of.
    pub fn fits(&self, scene: &Scene, edit: &Edit) -> bool {
        let Some(things) = self.things.get(&edit.address) else { return false };
        things.iter().any(|&thing| edit.property.get(scene, thing).is_some())
    }
}

/// A new light starts out removed, so that adding it is an edit like any other.
fn find_or_add(scene: &mut Scene, address: &Address) -> Vec<Thing> {
    let found = scene.things_at(address);
    if !found.is_empty() {
        return found;
    }
    let Address::NewLight(kind, name) = address else { return Vec::new() };
    let node = scene.add_node(None, Transform::at(Vec3::ZERO));
    scene.nodes[node].name.clone_from(name);
    scene.lights.push(Light { is_removed: true, ..kind.light(node) });
    let things = [Thing::Node(node), Thing::Light(scene.lights.len() - 1)];
    for thing in things {
        scene.origins.declare(thing, address.clone());
    }
    things.into()
}

/// The outlines and X-rays of these materials.
fn sharing_shaders(scene: &Scene, things: &[Thing]) -> Vec<Thing> {
    let mut sharers = Vec::new();
    for (index, material) in scene.materials.iter().enumerate() {
        if let Some(shader) = &material.shader
            && let Some(owner) = shader.material
            && things.contains(&Thing::Material(owner))
        {
            sharers.push(Thing::Material(index));
        }
    }
    sharers
}
