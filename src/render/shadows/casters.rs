//! Which objects cast into a map, and with which faces.

use glam::Vec3;

use super::map::Map;
use crate::{
    render::stage::{Stage, object_tree::ObjectTree},
    scene::{Casting, geometry::Topology, glow::Glow, material::Alpha},
};

/// In metres: a glowing object up to this radius is a bulb or a shade, whatever its texture shows.
const LARGEST_BULB: f32 = 1.0;
/// Of its radius: how far a lamp may be from one panel of a lantern, or one cap of a globe.
const BULB_REACH: f32 = 1.0;
/// In metres: a lamp this close behind a larger glowing panel still counts as inside it.
const LOOSENESS: f32 = 0.1;

#[derive(Clone, Copy, PartialEq, Hash)]
pub enum Faces {
    Both,
    /// It has the lamp inside, and may be a whole building with its bulbs: what faces the lamp is a wall.
    Front,
    Neither,
}

pub struct Caster {
    pub object: usize,
    pub faces: Faces,
}

/// Those of a tree's objects that cast into this map.
pub fn casters_in(stage: &Stage, tree: &ObjectTree, map: &Map) -> Vec<Caster> {
    let sees = map.sees();
    let seen = tree.objects_where(|node| sees(&node.bounds)).into_iter();
    let casters = seen.map(|object| Caster { object, faces: faces(stage, object, map.eye()) });
    casters.filter(|caster| caster.faces != Faces::Neither).collect()
}

/// Whether it casts into any map.
pub fn casts(stage: &Stage, object: usize) -> bool {
    let placed = &stage.scene.objects[object];
    placed.casts != Casting::Off
        && !stage.is_sky(object)
        && stage.scene.geometries[placed.geometry].topology == Topology::Triangles
        && !stage.pose.object_bounds()[object].is_empty()
}

/// `lamp` is where a local light stands.
fn faces(stage: &Stage, object: usize, lamp: Option<Vec3>) -> Faces {
    if !casts(stage, object) {
        return Faces::Neither;
    }
    let placed = &stage.scene.objects[object];
    let (material, glow) = (&stage.scene.materials[placed.material], stage.survey.glows[placed.material]);
    let may_be_a_lamp = placed.casts == Casting::Auto && (glow > Glow::None || material.lets_light_through());
    let Some(lamp) = lamp.filter(|_| may_be_a_lamp) else { return Faces::Both };
    let (radius, distance) = (stage.pose.object_bounds()[object].radius(), distance_to_box(stage, object, lamp));
    let holds_it = distance <= LOOSENESS * radius.min(1.0);
    let is_small_bulb = glow > Glow::None && radius <= LARGEST_BULB && distance <= BULB_REACH * radius;
    if is_small_bulb || (glow == Glow::Plain && holds_it) {
        return Faces::Neither;
    }
    // Glass or a globe round a lamp dims it only if it has an inside. A mask is a wall with holes.
    let has_inside = material.shows_back_faces() && glow < Glow::AllOver;
    let is_wall = has_inside || (material.alpha == Alpha::Mask && glow == Glow::None);
    if holds_it && !is_wall { Faces::Front } else { Faces::Both }
}

fn distance_to_box(stage: &Stage, object: usize, point: Vec3) -> f32 {
    let (own, world_from_box) = stage.pose.own_box(&stage.scene, object);
    let nearest = world_from_box.inverse().transform_point3(point).max(own.min).min(own.max);
    world_from_box.transform_point3(nearest).distance(point)
}
