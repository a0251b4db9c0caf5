//! Decals that were merged into the mesh of the wall that they lie on. They are split off, so that they can be drawn
//! a hair nearer, as a decal that is an object of its own is.
//!
//! 1. The triangles are grouped by their planes.
//! 2. In each plane, those that share a corner make a patch.
//! 3. A patch that overlaps a larger one is one layer above it.

use glam::{IVec4, Vec3};

use super::{bounds::Bounds, geometry::Geometry};

/// A larger mesh is a scan or a terrain, and searching it would slow its opening.
const MOST_TRIANGLES: usize = 1 << 20;
/// Planes are grouped by rounding to these: steps in a unit normal, and in the mesh's radius.
const NORMAL_STEPS: f32 = 64.0;
const OFFSET_STEPS: f32 = 256.0;
/// Of the mesh's radius: a gap that the depth buffer may fail to tell from none.
const NEARNESS: f32 = 1e-4;
/// For each triangle of a plane. Keeps a pile of patches from taking quadratic time.
const TESTS_PER_TRIANGLE: usize = 256;
/// Of one patch, how many triangles are tried against another patch.
const TRIED_TRIANGLES: usize = 4;

/// Triangles that lie in one plane and hang together.
struct Patch {
    triangles: Vec<u32>,
    bounds: Bounds,
    /// Twice the area.
    area: f32,
    layer: u8,
}

/// The geometry as one part for each layer, from the bottom up. `None` if no triangle lies on another.
pub fn split_off(geometry: &Geometry) -> Option<Vec<Geometry>> {
    if geometry.triangle_count() > MOST_TRIANGLES {
        return None;
    }
    let bounds = geometry.bounds();
    let mut layers = vec![0; geometry.triangle_count()];
    for plane in sorted_by_plane(geometry, &bounds).chunk_by(|a, b| a.plane == b.plane).filter(|run| run.len() > 1) {
        let mut patches = patches_among(geometry, plane);
        stack(geometry, &mut patches, NEARNESS * bounds.radius(), TESTS_PER_TRIANGLE * plane.len());
        for patch in patches {
            for triangle in patch.triangles {
                layers[triangle as usize] = patch.layer;
            }
        }
    }
    let top = layers.iter().copied().max().filter(|&top| top > 0)?;
    let mut indices = vec![Vec::new(); usize::from(top) + 1];
    for (corners, &layer) in geometry.indices.chunks(3).zip(&layers) {
        indices[usize::from(layer)].extend_from_slice(corners);
    }
    Some(
        (0..=top)
            .zip(indices)
            .map(|(decal_layer, indices)| Geometry { decal_layer, ..geometry.part(&indices) })
            .collect(),
    )
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct InPlane {
    /// Its normal and its offset, rounded.
    plane: [i16; 4],
    triangle: u32,
}

fn sorted_by_plane(geometry: &Geometry, bounds: &Bounds) -> Vec<InPlane> {
    let (centre, offset_steps) = (bounds.centre(), OFFSET_STEPS / bounds.radius());
    let mut all = Vec::with_capacity(geometry.triangle_count());
    for (triangle, [a, b, c]) in (0..).zip(geometry.triangles()) {
        if let Some(normal) = (b - a).cross(c - a).try_normalize() {
            let plane: IVec4 = (normal * NORMAL_STEPS).extend(normal.dot(a - centre) * offset_steps).round().as_ivec4();
            all.push(InPlane { plane: plane.as_i16vec4().to_array(), triangle });
        }
    }
    all.sort_unstable();
    all
}

/// The largest first, and of equals the earliest. Empty if there is only one.
fn patches_among(geometry: &Geometry, plane: &[InPlane]) -> Vec<Patch> {
    // By position, since a seam or flat shading gives one corner several vertices.
    let mut corners = Vec::with_capacity(3 * plane.len());
    for (member, InPlane { triangle, .. }) in plane.iter().enumerate() {
        corners.extend(geometry.triangle(*triangle).map(|corner| (corner.to_array().map(f32::to_bits), member)));
    }
    corners.sort_unstable();
    let mut parents: Vec<_> = (0..plane.len()).collect();
    let mut count = plane.len();
    for [(place, member), (next_place, next_member)] in corners.array_windows() {
        if place == next_place {
            let (root, next_root) = (find_root(&mut parents, *member), find_root(&mut parents, *next_member));
            parents[root.max(next_root)] = root.min(next_root);
            count -= usize::from(root != next_root);
        }
    }
    if count == 1 {
        return Vec::new();
    }

    let mut patches: Vec<_> =
        plane.iter().map(|_| Patch { triangles: Vec::new(), bounds: Bounds::EMPTY, area: 0.0, layer: 0 }).collect();
    for (member, InPlane { triangle, .. }) in plane.iter().enumerate() {
        let (patch, [a, b, c]) = (&mut patches[find_root(&mut parents, member)], geometry.triangle(*triangle));
        patch.triangles.push(*triangle);
        patch.bounds = patch.bounds.union(Bounds::of_points([a, b, c]));
        patch.area += (b - a).cross(c - a).length();
    }
    patches.retain(|patch| !patch.triangles.is_empty());
    patches.sort_by(|a, b| b.area.total_cmp(&a.area));
    patches
}

/// Union-find, with path halving.
fn find_root(parents: &mut [usize], mut member: usize) -> usize {
    while parents[member] != member {
        parents[member] = parents[parents[member]];
        member = parents[member];
    }
    member
}

/// Gives each patch its layer.
fn stack(geometry: &Geometry, patches: &mut [Patch], nearness: f32, mut tests_left: usize) {
    const HIGHEST_LAYER: u8 = 3;
    let neighbours = tests_left / patches.len().max(1);
    for upper in 1..patches.len() {
        for lower in 0..upper.min(neighbours) {
            let (above, below) = (&patches[upper], &patches[lower]);
            if above.bounds.grown(nearness).intersection(below.bounds).is_empty() {
                continue;
            }
            let Some(left) = tests_left.checked_sub(below.triangles.len()) else { return };
            tests_left = left;
            if lies_on(geometry, above, below, nearness) {
                patches[upper].layer = above.layer.max(below.layer + 1).min(HIGHEST_LAYER);
            }
        }
    }
}

/// Whether the middle of one of its triangles is on the other patch.
fn lies_on(geometry: &Geometry, above: &Patch, below: &Patch, nearness: f32) -> bool {
    let tried = above.triangles.iter().step_by(above.triangles.len().div_ceil(TRIED_TRIANGLES));
    let mut middles = tried.map(|&triangle| geometry.triangle(triangle).iter().sum::<Vec3>() / 3.0);
    middles.any(|point| below.triangles.iter().any(|&triangle| holds(geometry.triangle(triangle), point, nearness)))
}

fn holds([a, b, c]: [Vec3; 3], point: Vec3, nearness: f32) -> bool {
    let normal = (b - a).cross(c - a);
    let is_inside = |start: Vec3, end: Vec3| (end - start).cross(point - start).dot(normal) >= 0.0;
    normal.dot(point - a).abs() <= nearness * normal.length() && is_inside(a, b) && is_inside(b, c) && is_inside(c, a)
}
