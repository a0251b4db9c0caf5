//! Which objects cast into a map, and with which faces.

use glam::Vec3;

use crate::{
    render::Stage,
    scene::{
        Casting,
        geometry::Topology,
        material::{Alpha, Slot},
    },
};

/// In metres: a glowing object up to this radius is a bulb or a shade, whatever its texture shows.
const LARGEST_BULB: f32 = 1.0;
/// Of the scene's radius, for one that glows all over.
const LARGEST_PLAIN_BULB: f32 = 0.25;
/// A lamp this close behind a glowing panel still counts as in it: in metres, or at most this share of its radius.
const LOOSENESS: f32 = 0.1;

#[derive(Clone, Copy, PartialEq, Hash)]
pub enum Faces {
    Both,
    /// It has the lamp inside, and may be a whole building with its bulbs: what faces the lamp is a wall.
    Front,
    Neither,
}

/// Whether it casts into any map.
pub fn casts(stage: &Stage, object: usize) -> bool {
    let it = &stage.scene.objects[object];
    it.casts != Casting::Off
        && !stage.is_sky(object)
        && stage.scene.geometries[it.geometry].topology == Topology::Triangles
        && !stage.pose.object_bounds()[object].is_empty()
}

/// `lamp` is where a local light stands.
pub fn faces(stage: &Stage, object: usize, lamp: Option<Vec3>) -> Faces {
    if !casts(stage, object) {
        return Faces::Neither;
    }
    let it = &stage.scene.objects[object];
    let material = &stage.scene.materials[it.material];
    let may_be_a_lamp = it.casts == Casting::Auto && (material.glows() || material.lets_light_through());
    if !may_be_a_lamp || !lamp.is_some_and(|lamp| holds(stage, object, lamp)) {
        return Faces::Both;
    }
    if !material.glows() {
        // Glass round a lamp dims it only if it has an inside. A mask is a wall with holes.
        let is_open = material.alpha != Alpha::Mask && !material.shows_back_faces();
        return if is_open { Faces::Front } else { Faces::Both };
    }
    let radius = stage.pose.object_bounds()[object].radius();
    let is_plain = [Slot::Emission, Slot::BaseColor].iter().all(|&slot| material.texture(slot).is_none());
    let is_bulb = radius <= LARGEST_BULB || (is_plain && radius <= LARGEST_PLAIN_BULB * stage.bounds.radius());
    if is_bulb { Faces::Neither } else { Faces::Front }
}

fn holds(stage: &Stage, object: usize, point: Vec3) -> bool {
    let (own, world_from_box) = stage.pose.own_box(&stage.scene, object);
    let nearest =
        world_from_box.transform_point3(world_from_box.inverse().transform_point3(point).max(own.min).min(own.max));
    nearest.distance(point) <= LOOSENESS * stage.pose.object_bounds()[object].radius().min(1.0)
}
