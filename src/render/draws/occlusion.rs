//! A coarse depth buffer, drawn on the CPU from a view's large, simple objects, that tells what they hide.
//! A cell counts only where one object covers all of it, so nothing that shows is ever called hidden.

use glam::{Affine3A, DMat3, DVec3, DVec4, Mat4, UVec2, Vec2, Vec3, Vec4Swizzles};

use crate::{
    render::{
        projection::Projection,
        stage::{Stage, object_tree::TreeNode},
    },
    scene::{bounds::Bounds, geometry::Geometry, material::Alpha, state::State},
};

/// Along the picture's longer side.
const CELLS: u32 = 384;
/// In cells: half a cell, and some more for the GPU's rounding.
const CELL_REACH: f64 = 0.55;
/// What lies within this share of an occluder's depth is not behind it.
const DEPTH_MARGIN: f32 = 1e-3;

/// So few objects cost less to draw than to test.
const NOT_WORTH_TESTING: usize = 16;
/// Of an occluder: its triangles, and its radius as a share of the picture's half height.
const MOST_TRIANGLES: usize = 128;
const LEAST_SIZE: f32 = 0.1;
const BOX_TRIANGLES: usize = 12;
/// For all of a view's occluders together.
const TRIANGLE_BUDGET: usize = 2048;

pub struct Occlusion {
    size: UVec2,
    eye: Vec3,
    /// Like clip space, but x and y over w count cells.
    cells_from_relative: Mat4,
    /// The farthest that the nearest surface in each cell can be. Depth is reversed.
    depths: Vec<f32>,
}

/// A triangle as linear functions of a cell's (x, y, 1), which needs no clipping (Olano and Greer 1997).
struct Face {
    edges: [Edge; 3],
    depth: DVec3,
    /// The least and greatest y that it may cover.
    bottom: f64,
    top: f64,
    is_counter_clockwise: bool,
}

struct Edge {
    ends: [Vec3; 2],
    /// Positive on the triangle's side.
    inside: DVec3,
}

impl Face {
    fn new(corners: [Vec3; 3], project: impl Fn(Vec3) -> DVec4) -> Option<Self> {
        let projected = corners.map(project);
        let flat = DMat3::from_cols(projected[0].xyw(), projected[1].xyw(), projected[2].xyw());
        let weights = flat.try_inverse()?.transpose();
        let edge =
            |opposite| Edge { ends: [1, 2].map(|step| corners[(opposite + step) % 3]), inside: weights.col(opposite) };
        let [a, b, c] = projected.map(|corner| corner.y / corner.w);
        let is_ahead = projected.iter().all(|corner| corner.w > 0.0);
        Some(Self {
            bottom: if is_ahead { a.min(b).min(c) } else { 0.0 },
            top: if is_ahead { a.max(b).max(c) } else { f64::MAX },
            edges: [0, 1, 2].map(edge),
            depth: weights * DVec3::from(projected.map(|corner| corner.z)),
            is_counter_clockwise: flat.determinant() > 0.0,
        })
    }
}

impl Occlusion {
    /// Draws the objects in view that make good occluders, largest first. `None` if none does.
    pub fn of_view(stage: &Stage, projection: &Projection) -> Option<Self> {
        let (scene, all_bounds) = (&stage.scene, stage.pose.object_bounds());
        // A mirror's view loses what lies behind the mirror, which may be part of an occluder.
        if scene.objects.len() <= NOT_WORTH_TESTING || projection.clip_plane.is_some() {
            return None;
        }
        let occluders = occluders(stage, projection);
        if occluders.is_empty() {
            return None;
        }
        let mut occlusion = Self::new(projection);
        let mut triangles = 0;
        for Occluder { object, .. } in occluders {
            if triangles < TRIANGLE_BUDGET && !occlusion.hides(&all_bounds[object]) {
                let geometry = &scene.geometries[scene.objects[object].geometry];
                occlusion.add(geometry, stage.pose.world_from_object(object), scene.material_of(object).double_sided);
                triangles += geometry.triangle_count();
            }
        }
        Some(occlusion)
    }

    fn new(projection: &Projection) -> Self {
        let size = projection.size.map(|side| (side * CELLS).div_ceil(projection.size.max_element()));
        let half = (size.as_vec2() / 2.0).extend(1.0);
        let cells_from_clip = Mat4::from_translation(half.with_z(0.0)) * Mat4::from_scale(half);
        Self {
            size,
            eye: projection.eye,
            cells_from_relative: cells_from_clip * projection.clip_from_relative(),
            depths: vec![0.0; size.element_product() as usize],
        }
    }

    fn add(&mut self, geometry: &Geometry, world_from_object: &Affine3A, double_sided: bool) {
        let relative = Affine3A::from_translation(-self.eye) * *world_from_object;
        let transform = self.cells_from_relative.as_dmat4();
        let mirrored = relative.matrix3.determinant() < 0.0;
        let face = |indices: &[u32; 3]| {
            let corners = indices.map(|index| geometry.positions[index as usize]);
            let face =
                Face::new(corners, |corner| transform * relative.transform_point3(corner).as_dvec3().extend(1.0))?;
            (double_sided || face.is_counter_clockwise != mirrored).then_some(face)
        };
        let triangles = geometry.indices.as_chunks::<3>().0;
        // Quads suit any shape. A box is also drawn whole, for the cells that its creases cross.
        let whole = (3..=BOX_TRIANGLES).contains(&triangles.len()).then_some(triangles);
        for patch in whole.into_iter().chain(triangles.chunks(2)) {
            let (fronts, backs): (Vec<_>, Vec<_>) =
                patch.iter().filter_map(face).partition(|face| face.is_counter_clockwise);
            self.fill(&fronts);
            self.fill(&backs);
        }
    }

    /// Faces that are wound alike cover whatever lies inside all the edges that they do not share.
    fn fill(&mut self, faces: &[Face]) {
        let edges = || faces.iter().flat_map(|face| &face.edges);
        let is_shared = |edge: &Edge| edges().any(|other| other.ends == [edge.ends[1], edge.ends[0]]);
        let mut limits: Vec<_> =
            edges().filter(|edge| !is_shared(edge)).map(|edge| least_in_cell(edge.inside)).collect();
        if limits.is_empty() {
            return;
        }
        // The near plane cuts each face where its depth passes 1.
        limits.extend(faces.iter().map(|face| least_in_cell(DVec3::Z - face.depth)));
        let depths: Vec<_> = faces.iter().map(|face| least_in_cell(face.depth)).collect();
        let bottom = faces.iter().map(|face| face.bottom).fold(f64::MAX, f64::min);
        let top = faces.iter().map(|face| face.top).fold(0.0, f64::max);

        let mut farthest = Vec::new();
        let rows = (0u32..).map(f64::from).zip(self.depths.chunks_mut(self.size.x as usize));
        for (y, row) in rows.take(top as usize).skip(bottom as usize) {
            let span = span_inside(&limits, y, row.len());
            let Some(cells) = row.get_mut(span.clone()) else { continue };
            // Any of the faces may be the one at a cell, so the farthest counts.
            farthest.clear();
            farthest.resize(cells.len(), 1f32);
            for depth in &depths {
                let at_first = depth.dot(DVec3::new(span.start as f64, y, 1.0));
                for (step, least) in (0..).zip(&mut farthest) {
                    *least = least.min((at_first + depth.x * f64::from(step)) as f32);
                }
            }
            for (cell, &depth) in cells.iter_mut().zip(&farthest) {
                *cell = cell.max(depth);
            }
        }
    }

    pub fn hides(&self, bounds: &Bounds) -> bool {
        let centre = self.cells_from_relative * (bounds.centre() - self.eye).extend(1.0);
        let reach = self.cells_from_relative.abs() * bounds.half_size().extend(0.0);
        let (low, high) = (centre - reach, centre + reach);
        if low.w <= 0.0 {
            return false;
        }
        let cell = |place: Vec2| place.as_uvec2().min(self.size - 1);
        let first = cell((low.xy() / low.w).min(low.xy() / high.w));
        let last = cell((high.xy() / low.w).max(high.xy() / high.w));
        let nearest = high.z / low.w * (1.0 + DEPTH_MARGIN);
        (first.y..=last.y).map(|y| y * self.size.x).all(|row| {
            // With no early exit, a row is compared several cells at a time.
            let cells = &self.depths[(row + first.x) as usize..=(row + last.x) as usize];
            cells.iter().fold(true, |all, &depth| all & (depth > nearest))
        })
    }
}

/// Takes a linear function of a point's (x, y, 1), and returns its least value within the cell whose corner that is.
fn least_in_cell(function: DVec3) -> DVec3 {
    let DVec3 { x, y, z } = function;
    function.with_z(z + 0.5 * (x + y) - CELL_REACH * (x.abs() + y.abs()))
}

/// The cells of row `y` where none of these linear functions is negative.
fn span_inside(limits: &[DVec3], y: f64, width: usize) -> std::ops::Range<usize> {
    let (mut start, mut end) = (0f64, width as f64);
    for limit in limits {
        let at_zero = limit.y * y + limit.z;
        if limit.x > 0.0 {
            start = start.max((-at_zero / limit.x).ceil());
        } else if limit.x < 0.0 {
            end = end.min((-at_zero / limit.x).floor() + 1.0);
        } else if at_zero < 0.0 {
            end = 0.0;
        }
    }
    start as usize..end as usize
}

struct Occluder {
    object: usize,
    /// Its radius, as a share of the picture's half height.
    size: f32,
}

/// The largest first.
fn occluders(stage: &Stage, projection: &Projection) -> Vec<Occluder> {
    let size_at = |radius: f32, distance: f32| {
        radius / (projection.half_extent.y * if projection.orthographic { 1.0 } else { distance })
    };
    let may_be_large = |node: &TreeNode| {
        size_at(node.largest_radius, node.bounds.distance_squared(projection.eye).sqrt()) >= LEAST_SIZE
            && projection.sees(&node.bounds)
    };
    let mut occluders = Vec::new();
    for object in stage.trees.objects_where(may_be_large) {
        let bounds = stage.pose.object_bounds()[object];
        let size = size_at(bounds.radius(), bounds.centre().distance(projection.eye));
        if size >= LEAST_SIZE && is_occluder(stage, object) {
            occluders.push(Occluder { object, size });
        }
    }
    occluders.sort_unstable_by(|a, b| b.size.total_cmp(&a.size));
    occluders
}

/// Whether it is simple, and sure to fill the depth buffer with just the triangles of its geometry.
fn is_occluder(stage: &Stage, index: usize) -> bool {
    let object = &stage.scene.objects[index];
    let (geometry, material) = (&stage.scene.geometries[object.geometry], &stage.scene.materials[object.material]);
    (1..=MOST_TRIANGLES).contains(&geometry.triangle_count())
        && !geometry.deforms()
        && material.alpha == Alpha::Opaque
        && material.state == State::PLAIN
        && !material.moves_vertices()
        && !material.reads_backdrop()
        && material.shader.is_none()
}
