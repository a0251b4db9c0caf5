//! A coarse depth buffer, drawn on the CPU from a view's large, simple objects, that tells what they hide.
//! A cell counts only where one object covers all of it, so nothing that shows is ever called hidden.

use glam::{Affine3A, DMat3, DVec2, DVec3, DVec4, Mat4, UVec2, Vec2, Vec3, Vec4Swizzles};

use super::Group;
use crate::{
    render::{Stage, projection::Projection},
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
    heights: [f64; 2],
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
            heights: if is_ahead { [a.min(b).min(c), a.max(b).max(c)] } else { [0.0, f64::MAX] },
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
        let size = |radius: f32, distance: f32| {
            radius / (projection.half_extent.y * if projection.orthographic { 1.0 } else { distance })
        };
        let may_be_large = |it: &Group| {
            size(it.largest_radius, it.bounds.distance_squared(projection.eye).sqrt()) >= LEAST_SIZE
                && projection.sees(&it.bounds)
        };
        let sized = stage.objects_where(may_be_large).into_iter().map(|index| {
            (index, size(all_bounds[index].radius(), all_bounds[index].centre().distance(projection.eye)))
        });
        let mut occluders: Vec<_> =
            sized.filter(|&(index, size)| size >= LEAST_SIZE && is_occluder(stage, index)).collect();
        occluders.sort_unstable_by(|a, b| b.1.total_cmp(&a.1));

        let (mut occlusion, mut triangles) = ((!occluders.is_empty()).then(|| Self::new(projection))?, 0);
        for (index, _) in occluders {
            let object = &scene.objects[index];
            if triangles < TRIANGLE_BUDGET && !occlusion.hides(&all_bounds[index]) {
                let geometry = &scene.geometries[object.geometry];
                occlusion.add(
                    geometry,
                    stage.pose.world_from_object(index),
                    scene.materials[object.material].double_sided,
                );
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
        let (transform, mirrored) = (self.cells_from_relative.as_dmat4(), relative.matrix3.determinant() < 0.0);
        let face = |indices: &[u32; 3]| {
            let corners = indices.map(|index| geometry.positions[index as usize]);
            let face = Face::new(corners, |it| transform * relative.transform_point3(it).as_dvec3().extend(1.0))?;
            (double_sided || face.is_counter_clockwise != mirrored).then_some(face)
        };
        let triangles = geometry.indices.as_chunks::<3>().0;
        // Quads suit any shape. A box is also drawn whole, for the cells that its creases cross.
        let whole = (3..=BOX_TRIANGLES).contains(&triangles.len()).then_some(triangles);
        for patch in whole.into_iter().chain(triangles.chunks(2)) {
            let (fronts, backs): (Vec<_>, Vec<_>) =
                patch.iter().filter_map(face).partition(|it| it.is_counter_clockwise);
            self.fill(&fronts);
            self.fill(&backs);
        }
    }

    /// Faces that are wound alike cover whatever lies inside all the edges that they do not share.
    fn fill(&mut self, faces: &[Face]) {
        let is_shared =
            |edge: &Edge| faces.iter().flat_map(|it| &it.edges).any(|it| it.ends == [edge.ends[1], edge.ends[0]]);
        let outline: Vec<_> =
            faces.iter().flat_map(|it| &it.edges).filter(|it| !is_shared(it)).map(|it| it.inside).collect();
        if outline.is_empty() {
            return;
        }
        let least_in_cell = |it: DVec3| it.with_z(it.z + 0.5 * (it.x + it.y) - CELL_REACH * (it.x.abs() + it.y.abs()));
        let near_planes = faces.iter().map(|face| DVec3::Z - face.depth);
        let limits: Vec<_> = outline.into_iter().chain(near_planes).map(least_in_cell).collect();
        let depths: Vec<_> = faces.iter().map(|face| least_in_cell(face.depth)).collect();
        let [low, high] =
            faces.iter().fold([f64::MAX, 0.0], |[low, high], it| [low.min(it.heights[0]), high.max(it.heights[1])]);
        let rows = (0u32..).map(f64::from).zip(self.depths.chunks_mut(self.size.x as usize));
        let mut farthest = Vec::new();
        for (y, row) in rows.take(high as usize).skip(low as usize) {
            let mut span = DVec2::new(0.0, row.len() as f64);
            for limit in &limits {
                let at_zero = limit.y * y + limit.z;
                if limit.x > 0.0 {
                    span.x = span.x.max((-at_zero / limit.x).ceil());
                } else if limit.x < 0.0 {
                    span.y = span.y.min((-at_zero / limit.x).floor() + 1.0);
                } else if at_zero < 0.0 {
                    span.y = 0.0;
                }
            }
            let Some(cells) = row.get_mut(span.x as usize..span.y as usize) else { continue };
            farthest.clear();
            farthest.resize(cells.len(), 1.0);
            for depth in &depths {
                let at_first = depth.dot(DVec3::new(span.x, y, 1.0));
                (0..)
                    .zip(&mut farthest)
                    .for_each(|(step, it)| *it = f32::min(*it, (at_first + depth.x * f64::from(step)) as f32));
            }
            cells.iter_mut().zip(&farthest).for_each(|(cell, &depth)| *cell = cell.max(depth));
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
