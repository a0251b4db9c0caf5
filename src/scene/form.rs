//! What the shape of a geometry says about how its triangles can overlap.

use std::sync::OnceLock;

use glam::Vec3;

use super::geometry::Geometry;

/// Radians that a vertex may stray from a plane.
const FLATNESS: f32 = 1e-3;
/// Each triangle is tested against each vertex, so a larger mesh is taken not to be convex.
const MOST_CONVEXITY_TESTS: usize = 1 << 22;

/// The most triangles that a curved mesh may have and still count as a sheet.
const MOST_IN_A_LABEL: usize = 512;

pub struct Form {
    /// If all of it lies in one plane, that plane's normal.
    pub flat_normal: Option<Vec3>,
    /// 0 unless it is flat.
    pub area: f32,
    /// It is flat, or a small mesh that is open as a label is.
    pub is_sheet: bool,
    /// Found when it is first asked for.
    is_convex: OnceLock<bool>,
}

struct Plane {
    point: Vec3,
    /// Not normalised. A triangle's is twice its area long.
    normal: Vec3,
}

impl Form {
    pub fn of(geometry: &Geometry) -> Self {
        let flat_normal = flat_normal(geometry);
        let area: f32 =
            if flat_normal.is_some() { planes(geometry).map(|plane| plane.normal.length() / 2.0).sum() } else { 0.0 };
        Self {
            flat_normal,
            area,
            is_sheet: geometry.triangle_count() > 0 && (flat_normal.is_some() || is_small_and_open(geometry)),
            is_convex: OnceLock::new(),
        }
    }

    /// Whether any ray meets at most one front face and one back face, in that order. Takes its own geometry.
    pub fn is_convex(&self, geometry: &Geometry) -> bool {
        self.flat_normal.is_some() || *self.is_convex.get_or_init(|| is_convex(geometry))
    }
}

/// One for each triangle.
fn planes(geometry: &Geometry) -> impl Iterator<Item = Plane> {
    geometry.triangles().map(|[a, b, c]| Plane { point: a, normal: (b - a).cross(c - a) })
}

fn flat_normal(geometry: &Geometry) -> Option<Vec3> {
    if geometry.deforms() {
        return None;
    }
    // A sliver's normal is mostly rounding error, so the plane is that of the largest of the first few triangles.
    let largest =
        planes(geometry).take(64).max_by(|a, b| a.normal.length_squared().total_cmp(&b.normal.length_squared()));
    let plane = largest.or_else(|| widest_plane(&geometry.positions))?;
    let normal = plane.normal.try_normalize()?;
    let is_in_plane = |&point: &Vec3| normal.dot(point - plane.point).abs() <= FLATNESS * point.distance(plane.point);
    geometry.positions.iter().all(is_in_plane).then_some(normal)
}

/// For lines and points: a plane through three of them that are far apart.
fn widest_plane(points: &[Vec3]) -> Option<Plane> {
    let longest = |a: Vec3, b: Vec3| if b.length_squared() > a.length_squared() { b } else { a };
    let first = *points.first()?;
    let along = points.iter().map(|&point| point - first).reduce(longest)?;
    let normal = points.iter().map(|&point| along.cross(point - first)).reduce(longest)?;
    (normal.length() > FLATNESS * along.length_squared()).then_some(Plane { point: first, normal })
}

/// The faces of a closed mesh cancel out.
fn is_small_and_open(geometry: &Geometry) -> bool {
    let normals = || planes(geometry).map(|plane| plane.normal);
    geometry.triangle_count() <= MOST_IN_A_LABEL
        && normals().sum::<Vec3>().length() > 0.1 * normals().map(Vec3::length).sum::<f32>()
}

fn is_convex(geometry: &Geometry) -> bool {
    let tests = geometry.triangle_count().saturating_mul(geometry.positions.len());
    if tests == 0 || tests > MOST_CONVEXITY_TESTS || geometry.deforms() {
        return false;
    }
    let radius = geometry.bounds().radius();
    for Plane { point, normal } in planes(geometry) {
        let has_area = normal.length() > 1e-6 * radius * radius;
        let allowed = FLATNESS * radius * normal.length();
        let is_behind = |&vertex: &Vec3| normal.dot(vertex - point) <= allowed;
        if has_area && !geometry.positions.iter().all(is_behind) {
            return false;
        }
    }
    true
}

#[test]
fn a_square_is_flat_a_ball_is_convex_and_a_ring_is_neither() {
    use super::shapes;
    let facts = |shape: Geometry| (Form::of(&shape).flat_normal, Form::of(&shape).is_convex(&shape));
    assert_eq!(facts(shapes::square()), (Some(Vec3::Z), true));
    assert_eq!(facts(shapes::sphere(12)), (None, true));
    assert_eq!(facts(shapes::torus(0.3, 12)), (None, false));
}
