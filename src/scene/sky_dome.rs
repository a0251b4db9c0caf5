//! Sky domes and sky boxes: unlit or glowing shells round all the rest of a scene. They stand for the sky, so they
//! cast no shadow, and nothing is sized by them.

use std::f32::consts::PI;

use glam::Vec3;

use super::{Scene, bounds::Bounds, pose::Pose};

/// Of the whole scene's radius, the least that a piece of one has. One face of a box has 0.8.
const LEAST_SIZE: f32 = 0.4;
/// Of that radius: how far a shell's surface keeps from its middle.
const HOLLOW: f32 = 0.1;
/// The share of a shell's area that may come nearer than that, as a floor of its own does.
const INNER_SHARE: f32 = 0.1;
/// A little under a hemisphere's.
const LEAST_SOLID_ANGLE: f32 = 1.8 * PI;

/// The objects that make one up, in order. Empty if there is none.
pub fn find(scene: &Scene, pose: &Pose) -> Vec<usize> {
    let (all_bounds, whole) = (pose.object_bounds(), pose.bounds());
    let is_piece = |&object: &usize| {
        all_bounds[object].radius() >= LEAST_SIZE * whole.radius()
            && !all_bounds[object].is_empty()
            && scene.materials[scene.objects[object].material].glows()
    };
    let mut pieces: Vec<_> = (0..all_bounds.len()).filter(is_piece).collect();
    // A scan is unlit too, and may have millions of triangles.
    if pieces.is_empty() || all_bounds.len() == 1 {
        return Vec::new();
    }
    let middle = pose.bounds_of(pieces.iter().copied()).centre();
    pieces.retain(|&object| is_hollow(triangles_from(middle, scene, pose, object), HOLLOW * whole.radius()));

    let shell = pose.bounds_of(pieces.iter().copied());
    let others = || (0..all_bounds.len()).filter(|it| pieces.binary_search(it).is_err() && !all_bounds[*it].is_empty());
    // By their centres, because a ground may well reach past it.
    let contents = Bounds::of_points(others().map(|object| all_bounds[object].centre()));
    let room = shell.grown(HOLLOW * whole.radius());
    if pieces.is_empty() || contents.is_empty() || room.union(contents) != room {
        return Vec::new();
    }
    let covered: f32 = pieces.iter().flat_map(|&it| triangles_from(middle, scene, pose, it)).map(solid_angle).sum();
    if covered >= LEAST_SOLID_ANGLE { pieces } else { Vec::new() }
}

/// Whether it is a sky to look at from within, and no lamp or globe that happens to hold something.
pub fn is_seen_from_inside(scene: &Scene, pose: &Pose, pieces: &[usize]) -> bool {
    /// Metres.
    const LEAST_RADIUS: f32 = 8.0;
    let shell = pose.bounds_of(pieces.iter().copied());
    pieces.iter().any(|&object| {
        let handedness = pose.world_from_object(object).matrix3.determinant().signum();
        let volume: f32 = triangles_from(shell.centre(), scene, pose, object).map(|[a, b, c]| a.dot(b.cross(c))).sum();
        let is_double_sided = scene.materials[scene.objects[object].material].double_sided;
        volume * handedness < 0.0 || (is_double_sided && shell.radius() >= LEAST_RADIUS)
    })
}

fn triangles_from(origin: Vec3, scene: &Scene, pose: &Pose, object: usize) -> impl Iterator<Item = [Vec3; 3]> {
    let world_from_object = *pose.world_from_object(object);
    let triangles = scene.geometries[scene.objects[object].geometry].triangles();
    triangles.map(move |corners| corners.map(|corner| world_from_object.transform_point3(corner) - origin))
}

/// Whether nearly all of the triangles' planes pass the origin at this distance or more.
fn is_hollow(triangles: impl Iterator<Item = [Vec3; 3]>, distance: f32) -> bool {
    let (mut area, mut inner_area) = (0.0, 0.0);
    for [a, b, c] in triangles {
        let normal = (b - a).cross(c - a);
        area += normal.length();
        if normal.dot(a).abs() < distance * normal.length() {
            inner_area += normal.length();
        }
    }
    inner_area < INNER_SHARE * area
}

/// As the origin sees it (Van Oosterom and Strackee 1983).
fn solid_angle(corners: [Vec3; 3]) -> f32 {
    let [a, b, c] = corners.map(Vec3::normalize_or_zero);
    2.0 * a.dot(b.cross(c)).abs().atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
}
