//! Which objects lie on others. Two surfaces in one plane round their depths differently, so each pixel would pick
//! either. The one on top is pulled forward by a hair for each level.

use glam::{Vec3, Vec3Swizzles};

use crate::{
    render::Stage,
    scene::{bounds::Bounds, material::Alpha, state::State},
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
    let material = |object: usize| &scene.materials[scene.objects[object].material];
    // A depth test of its own, such as `equal`, needs the very depth of what it lies on.
    let has_own_test = |object: usize| material(object).state.depth_test != State::PLAIN.depth_test;
    let least_level = |object| match material(object).alpha {
        Alpha::Mask if !has_own_test(object) => 1,
        Alpha::Blend if !has_own_test(object) => 2,
        _ => 0,
    };
    let mut levels: Vec<u8> = (0..all_bounds.len()).map(least_level).collect();

    let is_sheet = |object: usize| stage.forms[scene.objects[object].geometry].is_sheet;
    let is_decal = |&it: &usize| !all_bounds[it].is_empty() && (has_own_test(it) || is_sheet(it));
    let mut decals: Vec<_> = (0..all_bounds.len()).filter(is_decal).collect();
    // From the bottom up. Of two equals, the later is on top.
    decals.sort_by(|&a, &b| area(all_bounds[b]).total_cmp(&area(all_bounds[a])));
    for decal in decals {
        let step = u8::from(!has_own_test(decal));
        for under in objects_under(stage, decal) {
            levels[decal] = levels[decal].max(levels[under] + step).min(HIGHEST_LEVEL);
        }
    }
    levels
}

fn objects_under(stage: &Stage, decal: usize) -> Vec<usize> {
    let all_bounds = stage.pose.object_bounds();
    let (own, own_normal) = (all_bounds[decal], normal(stage, decal));
    // A little smaller, so that tiles do not lie on their neighbours.
    let reach = Bounds::around(own.centre(), 0.9 * own.half_size() + NEARNESS * own.radius());
    let is_under = |other: usize| {
        let is_larger = (area(all_bounds[other]), decal) > (area(own), other);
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

fn area(bounds: Bounds) -> f32 {
    bounds.half_size().dot(bounds.half_size().yzx())
}

/// In the world, if the object is flat.
fn normal(stage: &Stage, object: usize) -> Option<Vec3> {
    let normal = stage.forms[stage.scene.objects[object].geometry].flat_normal?;
    let (across, up) = normal.any_orthonormal_pair();
    let axes = stage.pose.world_from_object(object).matrix3;
    (axes * across).cross(axes * up).try_normalize()
}

fn any_vertex(stage: &Stage, object: usize) -> Vec3 {
    let geometry = &stage.scene.geometries[stage.scene.objects[object].geometry];
    stage.pose.world_from_object(object).transform_point3(geometry.positions[0])
}
