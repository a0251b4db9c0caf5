//! Where things stand, and how they are copied and turned.

use anyhow::Result;
use glam::{DVec3, Quat, Vec3};

use super::table::{Table, Value};
use crate::import::budget::{BYTES_PER_OBJECT, Budget};
use crate::scene::{
    Scene,
    animation::Channel,
    node::{Transform, facing, from_angles},
    origins::Address,
    property::Thing,
};

const MOST_COPIES: f32 = 65_536.0;

/// `transform`, with what the table says of it.
pub fn transform(table: &Table, transform: Transform) -> Result<Transform> {
    let (mut position, mut rotation, mut scale) = transform.parts();

    table.set("position", &mut position, |it| it.doubles().map(DVec3::from))?;
    table.set("rotation", &mut rotation, |it| it.vector().map(from_angles))?;
    table.set("target", &mut rotation, |it| Ok(facing((DVec3::from(it.doubles()?) - position).as_vec3())))?;
    table.set("scale", &mut scale, Value::vector)?;
    let is_given = ["position", "rotation", "target", "scale"].iter().any(|key| table.get(key).is_some());
    Ok(if is_given { Transform::new(position, rotation, scale) } else { transform })
}

/// Adds a node for the thing, and one for each of its `copies`. Spinning goes into the scene's one animation.
/// `bytes_each` is what the caller will add for each.
pub fn add_nodes(
    table: &Table,
    address: &Address,
    budget: &Budget,
    bytes_each: usize,
    scene: &mut Scene,
) -> Result<Vec<usize>> {
    let (position, rotation, scale) = transform(table, Transform::at(Vec3::ZERO))?.parts();
    let name = table.read("name", Value::text)?.unwrap_or_default();
    let visible = table.read("visible", Value::flag)?.unwrap_or(true);
    let (spin, orbit) = (table.read("spin", Value::number)?, table.read("orbit", Value::number)?);
    let (mut copies, mut step, mut turn) = (1.0, Vec3::ZERO, 0.0);
    if matches!(address, Address::Entry("shapes" | "lights" | "models", _)) {
        table.set("copies", &mut copies, |it| it.within(1.0, MOST_COPIES))?;
        table.set("step", &mut step, Value::vector)?;
        table.set("turn", &mut turn, Value::number)?;
    }
    // A spinning copy has two more nodes, and its keys.
    let bytes_each = bytes_each + name.len() + BYTES_PER_OBJECT * if spin.is_some() { 3 } else { 1 };
    table.blame(budget.spend(copies as u64, bytes_each))?;
    let turning = |scene: &mut Scene, parent, degrees_a_second: Option<f32>| {
        let speed = degrees_a_second.filter(|speed| speed.abs() > 1e-6)?;
        let (node, seconds) = (scene.add_node(parent, Transform::at(Vec3::ZERO)), 360.0 / speed.abs());
        scene.animations[0]
            .channels
            .push(Channel { period: Some(seconds), ..Channel::spin(node, speed.signum(), seconds) });
        Some(node)
    };
    let orbit = turning(scene, None, orbit);
    let copy = |index: u32| {
        let around = Quat::from_rotation_y((turn * index as f32).to_radians());
        let at = around.as_dquat() * position + step.as_dvec3() * f64::from(index);
        let stand = spin.map(|_| scene.add_node(orbit, Transform::new(at, Quat::IDENTITY, Vec3::ONE)));
        let parent = turning(scene, stand, spin).or(stand).or(orbit);
        let node = scene
            .add_node(parent, Transform::new(if stand.is_some() { DVec3::ZERO } else { at }, around * rotation, scale));
        (scene.nodes[node].name, scene.nodes[node].visible) = (name.to_owned(), visible);
        scene.origins.own.push((Thing::Node(node), address.clone()));
        scene.origins.derived.extend((copies > 1.0 || stand.is_some()).then_some(node));
        node
    };
    Ok((0..copies as u32).map(copy).collect())
}
