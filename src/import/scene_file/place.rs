//! Where things stand, and how they are copied and turned.

use anyhow::Result;
use glam::{DVec3, Quat, Vec3};

use super::table::{Table, Value};
use crate::{
    import::budget::{BYTES_PER_OBJECT, Budget},
    scene::{
        Scene,
        animation::Channel,
        node::{Transform, facing, from_angles},
        origins::Address,
        property::{Property, Thing},
    },
};

const MOST_COPIES: f32 = 65_536.0;

/// `transform`, with what the table says of it.
pub fn transform(table: &Table, transform: Transform) -> Result<Transform> {
    let position = table.read(&Property::Position.key(), |value| value.doubles().map(DVec3::from))?;
    let angles = table.read(&Property::Rotation.key(), Value::vector)?;
    let target = table.read("target", |value| value.doubles().map(DVec3::from))?;
    let scale = table.read(&Property::Scale.key(), Value::vector)?;
    // A matrix that is taken apart loses its shear.
    if position.is_none() && angles.is_none() && target.is_none() && scale.is_none() {
        return Ok(transform);
    }

    let (old_position, old_rotation, old_scale) = transform.parts();
    let position = position.unwrap_or(old_position);
    let rotation = match (target, angles) {
        (Some(target), _) => facing((target - position).as_vec3()),
        (None, Some(angles)) => from_angles(angles),
        (None, None) => old_rotation,
    };
    Ok(Transform::new(position, rotation, scale.unwrap_or(old_scale)))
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
    let visible = table.read(&Property::Visible.key(), Value::flag)?.unwrap_or(true);
    // Degrees a second: about the thing's own vertical, and about the world's.
    let spin = table.read("spin", Value::number)?;
    let orbit = table.read("orbit", Value::number)?;
    let mut copies: f32 = 1.0;
    // From one copy to the next: a translation, and degrees about the world's vertical.
    let mut step = Vec3::ZERO;
    let mut turn: f32 = 0.0;
    if matches!(address, Address::Entry("shapes" | "lights" | "models", _)) {
        table.set("copies", &mut copies, |value| value.within(1.0, MOST_COPIES))?;
        table.set("step", &mut step, Value::vector)?;
        table.set("turn", &mut turn, Value::number)?;
    }
    // A spinning copy has two more nodes, and its keys.
    let bytes_each = bytes_each + name.len() + BYTES_PER_OBJECT * if spin.is_some() { 3 } else { 1 };
    table.blame(budget.spend(copies as u64, bytes_each))?;

    let orbit_node = orbit.and_then(|speed| add_turning_node(scene, None, speed));
    let mut nodes = Vec::new();
    for index in 0..copies as u32 {
        let around = Quat::from_rotation_y((turn * index as f32).to_radians());
        let mut translation = around.as_dquat() * position + step.as_dvec3() * f64::from(index);
        let mut parent = orbit_node;
        if let Some(speed) = spin {
            // To spin in place, the thing hangs from a turning node, under a pivot that has its translation.
            let pivot = scene.add_node(parent, Transform::new(translation, Quat::IDENTITY, Vec3::ONE));
            parent = Some(add_turning_node(scene, Some(pivot), speed).unwrap_or(pivot));
            translation = DVec3::ZERO;
        }
        let node = scene.add_node(parent, Transform::new(translation, around * rotation, scale));
        scene.nodes[node].name = name.to_owned();
        scene.nodes[node].visible = visible;
        scene.origins.declare(Thing::Node(node), address.clone());
        if copies > 1.0 || spin.is_some() {
            scene.origins.derived.insert(node);
        }
        nodes.push(node);
    }
    Ok(nodes)
}

/// A node that turns about Y for ever. `None` if the speed is as good as zero.
fn add_turning_node(scene: &mut Scene, parent: Option<usize>, degrees_a_second: f32) -> Option<usize> {
    if degrees_a_second.abs() <= 1e-6 {
        return None;
    }
    let node = scene.add_node(parent, Transform::at(Vec3::ZERO));
    let seconds = 360.0 / degrees_a_second.abs();
    let one_turn = Channel::spin(node, degrees_a_second.signum(), seconds);
    scene.animations[0].channels.push(Channel { period: Some(seconds), ..one_turn });
    Some(node)
}
