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

impl Patcher {
    /// Leaves the scene with these edits and no others.
    pub fn apply(&mut self, scene: &mut Scene, edits: &[Edit]) {
        for (thing, original) in self.originals.drain() {
            match (thing, original) {
                (Thing::Node(index), Original::Node(it)) => scene.nodes[index] = it,
                (Thing::Light(index), Original::Light(it)) => scene.lights[index] = it,
                (Thing::Material(index), Original::Material(it)) => scene.materials[index] = *it,
                (Thing::Effect(index), Original::Effect(it)) => scene.effects[index] = it,
                _ => unreachable!("an original is of its thing's kind"),
            }
        }
        for Edit { address, property, value } in edits {
            let things = self.things.entry(address.clone()).or_insert_with(|| find_or_add(scene, address));
            let sharers =
                if matches!(property, Property::Parameter(_)) { sharing_shaders(scene, things) } else { Vec::new() };
            for &thing in things.iter().chain(&sharers) {
                self.originals.entry(thing).or_insert_with(|| match thing {
                    Thing::Node(index) => Original::Node(scene.nodes[index].clone()),
                    Thing::Light(index) => Original::Light(scene.lights[index].clone()),
                    Thing::Material(index) => Original::Material(scene.materials[index].clone().into()),
                    Thing::Effect(index) => Original::Effect(scene.effects[index].clone()),
                });
                property.set(scene, thing, value);
            }
        }
    }

    /// Whether the scene has what an edit that was applied is of.
    pub fn fits(&self, scene: &Scene, edit: &Edit) -> bool {
        self.things.get(&edit.address).into_iter().flatten().any(|&thing| edit.property.get(scene, thing).is_some())
    }
}

/// A new light starts out removed, so that adding it is an edit like any other.
fn find_or_add(scene: &mut Scene, address: &Address) -> Vec<Thing> {
    let found = scene.things_at(address);
    let (Address::NewLight(kind, name), []) = (address, &found[..]) else { return found };
    let node = scene.add_node(None, Transform::at(Vec3::ZERO));
    scene.nodes[node].name.clone_from(name);
    scene.lights.push(Light { is_removed: true, ..kind.light(node) });
    let things = [Thing::Node(node), Thing::Light(scene.lights.len() - 1)];
    scene.origins.own.extend(things.map(|thing| (thing, address.clone())));
    things.into()
}

/// The outlines and X-rays of these materials.
fn sharing_shaders(scene: &Scene, things: &[Thing]) -> Vec<Thing> {
    let owner = |index: usize| scene.materials[index].shader.as_ref()?.material.map(Thing::Material);
    (0..scene.materials.len())
        .filter(|&it| owner(it).is_some_and(|it| things.contains(&it)))
        .map(Thing::Material)
        .collect()
}
