//! Sky domes and sky boxes: unlit or glowing shells round most of a scene. They stand for the sky, so they
//! cast no shadow, and nothing is sized by them.

use std::f32::consts::PI;

use glam::Vec3;

use super::{Scene, bounds::Bounds, glow::Glow, pose::Pose};

/// Of the largest piece's radius, the least that another piece of the same shell has.
const LEAST_PIECE: f32 = 0.5;
/// Of the scene's radius, the least that a shell has. A ground may reach far past it.
const LEAST_SIZE: f32 = 0.02;
/// Stars, sky and clouds may each have one.
const MOST_SHELLS: usize = 4;
/// Of a shell's half size: how far its surface keeps from its middle.
const HOLLOW: f32 = 0.15;
/// The share of a shell's area that may come nearer than that, as a floor of its own does.
const INNER_SHARE: f32 = 0.1;
/// A little under a hemisphere's.
const LEAST_SOLID_ANGLE: f32 = 1.8 * PI;

/// The objects that make them up, in order. `glows` is for each material.
pub fn find(scene: &Scene, pose: &Pose, glows: &[Glow]) -> Vec<usize> {
    let all_bounds = pose.object_bounds();
    let least_radius = LEAST_SIZE * pose.bounds().radius();
    let radius = |object: usize| all_bounds[object].radius();
    let mut rest: Vec<_> = (0..all_bounds.len()).filter(|&object| !all_bounds[object].is_empty()).collect();
    let may_be_sky =
        |&object: &usize| glows[scene.objects[object].material] >= Glow::AllOver && radius(object) >= least_radius;
    let mut candidates: Vec<_> = rest.iter().copied().filter(may_be_sky).collect();
    candidates.sort_by(|&a, &b| radius(b).total_cmp(&radius(a)));

    // Each round takes the largest candidates that are left, and keeps those that make a shell.
    let mut sky = Vec::new();
    for _ in 0..MOST_SHELLS {
        let Some(&largest) = candidates.first() else { break };
        let alike = candidates.partition_point(|&object| radius(object) >= LEAST_PIECE * radius(largest));
        let pieces = shell_among(scene, pose, candidates.drain(..alike).collect(), &rest);
        rest.retain(|object| pieces.binary_search(object).is_err());
        sky.extend(pieces);
    }
    sky.sort_unstable();
    sky
}

/// Those of the pieces that make a shell round most of the objects, in order.
fn shell_among(scene: &Scene, pose: &Pose, mut pieces: Vec<usize>, objects: &[usize]) -> Vec<usize> {
    // A scan is unlit too, and may have millions of triangles.
    if objects.len() == 1 {
        return Vec::new();
    }
    let around = pose.bounds_of(pieces.iter().copied());
    pieces.retain(|&object| is_hollow(triangles_within(around, scene, pose, object)));
    pieces.sort_unstable();

    let room = pose.bounds_of(pieces.iter().copied()).grown(HOLLOW * around.radius());
    let others = objects.iter().filter(|object| pieces.binary_search(object).is_err());
    // By their centres, because a ground may well reach past it.
    let inside = others.filter(|&&object| room.distance_squared(pose.object_bounds()[object].centre()) == 0.0).count();
    let holds_most = inside > 0 && 2 * inside >= objects.len() - pieces.len();
    if !holds_most {
        return Vec::new();
    }
    let triangles = pieces.iter().flat_map(|&object| triangles_within(around, scene, pose, object));
    let covered: f32 = triangles.map(solid_angle).sum();
    if covered >= LEAST_SOLID_ANGLE { pieces } else { Vec::new() }
}

/// Whether it is a sky to look at from within, and no lamp or globe that happens to hold something.
pub fn is_seen_from_inside(scene: &Scene, pose: &Pose, pieces: &[usize]) -> bool {
    /// Metres.
    const LEAST_RADIUS: f32 = 2.0;
    let shell = pose.bounds_of(pieces.iter().copied());
    pieces.iter().any(|&object| {
        let handedness = pose.world_from_object(object).matrix3.determinant().signum();
        // The signed volume, times six. It is negative if the faces look inwards.
        let volume: f32 = triangles_within(shell, scene, pose, object).map(|[a, b, c]| a.dot(b.cross(c))).sum();
        let is_double_sided = scene.material_of(object).double_sided;
        volume * handedness < 0.0 || (is_double_sided && shell.radius() >= LEAST_RADIUS)
    })
}

/// With the box stretched to run from -1 to 1, so that a flattened dome is round again.
fn triangles_within(bounds: Bounds, scene: &Scene, pose: &Pose, object: usize) -> impl Iterator<Item = [Vec3; 3]> {
    let world_from_object = *pose.world_from_object(object);
    let centre = bounds.centre();
    let half_size = bounds.half_size().max(Vec3::splat(0.02 * bounds.radius()));
    let triangles = scene.geometries[scene.objects[object].geometry].triangles();
    triangles
        .map(move |corners| corners.map(|corner| (world_from_object.transform_point3(corner) - centre) / half_size))
}

/// Whether nearly all of the triangles' planes keep well away from the origin.
fn is_hollow(triangles: impl Iterator<Item = [Vec3; 3]>) -> bool {
    let mut area = 0.0;
    let mut inner_area = 0.0;
    for [a, b, c] in triangles {
        let normal = (b - a).cross(c - a);
        area += normal.length();
        if normal.dot(a).abs() < HOLLOW * normal.length() {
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
