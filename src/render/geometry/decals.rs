//! Which objects lie on others. Two surfaces in one plane round their depths differently, so each pixel would pick
//! either. The one on top is pulled forward by a hair for each level.

use glam::{Vec3, Vec3Swizzles};

use crate::{
    render::{Stage, projection::Projection},
    scene::{bounds::Bounds, geometry::Topology, material::Alpha, state::State},
};

/// Each level takes pipelines of its own.
const HIGHEST_LEVEL: u8 = 7;
/// Of an object's radius: how far from a plane it still counts as in it.
const NEARNESS: f32 = 1e-3;
/// Keeps a pile of objects in one place from taking quadratic time.
const MOST_NEIGHBOURS: u32 = 64;

/// A mask may be a decal whatever its shape, and so may a blended object. A sheet is one on each larger object
/// that it may lie on. A wrong guess does no harm, since a level is far less than any real gap.
pub fn decal_levels(stage: &Stage) -> Vec<u8> {
    let (scene, all_bounds) = (&stage.scene, stage.pose.object_bounds());
    let material = |object: usize| scene.material_of(object);
    // A depth test of its own, such as `equal`, needs the very depth of what it lies on.
    let has_own_test = |object: usize| material(object).state.depth_test != State::PLAIN.depth_test;
    let least_level = |object| match material(object).alpha {
        Alpha::Mask if !has_own_test(object) => 1,
        Alpha::Blend if !has_own_test(object) => 2,
        _ => 0,
    };
    let layer = |object: usize| scene.geometries[scene.objects[object].geometry].decal_layer;
    let mut levels: Vec<u8> = (0..all_bounds.len()).map(|object| least_level(object) + layer(object)).collect();

    let is_sheet = |object: usize| stage.forms[scene.objects[object].geometry].is_sheet;
    let is_decal = |&it: &usize| !all_bounds[it].is_empty() && (has_own_test(it) || is_sheet(it));
    let mut decals: Vec<_> = (0..all_bounds.len()).filter(is_decal).collect();
    // From the bottom up. Of two equals, the later is on top.
    decals.sort_by_cached_key(|&object| std::cmp::Reverse(area(stage, object).to_bits()));
    for decal in decals {
        let step = u8::from(!has_own_test(decal)) * layer(decal).max(1);
        for under in objects_under(stage, decal) {
            levels[decal] = levels[decal].max(levels[under] + step).min(HIGHEST_LEVEL);
        }
    }
    levels
}

fn objects_under(stage: &Stage, decal: usize) -> Vec<usize> {
    let all_bounds = stage.pose.object_bounds();
    let (own, own_normal) = (all_bounds[decal], normal(stage, decal));
    let own_area = area(stage, decal);
    // A little smaller, so that tiles do not lie on their neighbours.
    let reach = Bounds::around(own.centre(), 0.9 * own.half_size() + NEARNESS * own.radius());
    let is_under = |other: usize| {
        let is_larger = (area(stage, other), decal) > (own_area, other);
        let Some((own_normal, normal)) = own_normal.zip(normal(stage, other)) else { return is_larger };
        let gap = normal.dot(any_vertex(stage, decal) - any_vertex(stage, other)).abs();
        is_larger && own_normal.cross(normal).length() < 0.01 && gap <= NEARNESS * all_bounds[other].radius()
    };
    let (mut found, mut neighbours) = (Vec::new(), 0);
    for tree in [&stage.still_objects, &stage.moving_objects] {
        tree.search(|group| {
            // A stripe may be longer than the panel under it.
            let is_near = 4.0 * group.largest_radius >= own.radius() && !group.bounds.intersection(reach).is_empty();
            if let Some(other) = group.object().filter(|_| is_near) {
                neighbours += 1;
                found.extend(is_under(other).then_some(other));
            }
            is_near && neighbours < MOST_NEIGHBOURS
        });
    }
    found
}

/// A line's pixel may be half a pixel from the line, where the face under it is nearer by that times its slope.
/// Returns how many pixels' worth of distance makes up for that, in a few steps, since each takes pipelines of its own.
pub fn line_pull(stage: &Stage, projection: &Projection, object: usize) -> u8 {
    if stage.scene.geometries[stage.scene.objects[object].geometry].topology == Topology::Triangles {
        return 0;
    }
    // Enough for a face seen at 80 degrees. More would show the hidden edges of thin parts.
    let Some(normal) = normal(stage, object) else { return 3 };
    let mut least_cosine = 1f32;
    let height = normal.dot(projection.eye - any_vertex(stage, object)).abs();
    for corner in stage.pose.corners(&stage.scene, object) {
        least_cosine = least_cosine.min(height / corner.distance(projection.eye));
    }
    if projection.orthographic {
        least_cosine = normal.dot(projection.forward).abs();
    }
    ((0.75 / least_cosine).ceil().min(16.0) as u8).next_power_of_two()
}

/// Exact if it is flat, and otherwise half that of its box.
fn area(stage: &Stage, object: usize) -> f32 {
    let size = 2.0 * stage.pose.object_bounds()[object].half_size();
    let own = stage.forms[stage.scene.objects[object].geometry].area;
    scaled_normal(stage, object).map_or(size.dot(size.yzx()), |normal| own * normal.length())
}

/// In the world, if the object is flat.
fn normal(stage: &Stage, object: usize) -> Option<Vec3> {
    scaled_normal(stage, object)?.try_normalize()
}

/// Its length is what the object's transform multiplies areas by.
fn scaled_normal(stage: &Stage, object: usize) -> Option<Vec3> {
    let (across, up) = stage.forms[stage.scene.objects[object].geometry].flat_normal?.any_orthonormal_pair();
    let axes = stage.pose.world_from_object(object).matrix3;
    Some((axes * across).cross(axes * up))
}

fn any_vertex(stage: &Stage, object: usize) -> Vec3 {
    let geometry = &stage.scene.geometries[stage.scene.objects[object].geometry];
    stage.pose.world_from_object(object).transform_point3(geometry.positions[0])
}
