//! Which objects lie on others. Two surfaces in one plane round their depths differently, so each pixel would pick
//! either. The one on top is pulled forward by a hair for each level: see lib/depth_offset.wgsl.

use glam::{Vec3, Vec3Swizzles};

use super::object_tree::ObjectTrees;
use crate::{
    render::projection::Projection,
    scene::{
        Scene,
        bounds::Bounds,
        form::Form,
        geometry::{Geometry, Topology},
        material::Alpha,
        pose::Pose,
        state::State,
    },
};

/// Each level takes pipelines of its own.
const HIGHEST_LEVEL: u8 = 7;
/// Of an object's radius: how far from a plane it still counts as in it.
const NEARNESS: f32 = 1e-3;
/// Keeps a pile of objects in one place from taking quadratic time.
const MOST_NEIGHBOURS: u32 = 64;

pub struct Decals<'a> {
    pub scene: &'a Scene,
    pub pose: &'a Pose,
    /// For each geometry.
    pub forms: &'a [Form],
}

impl Decals<'_> {
    /// For each object. A sheet is one level above each larger object that it may lie on. A wrong guess does no harm,
    /// since a level is far less than any real gap.
    pub fn levels(&self, trees: &ObjectTrees) -> Vec<u8> {
        let all_bounds = self.pose.object_bounds();
        let mut levels: Vec<u8> = (0..all_bounds.len()).map(|object| self.least_level(object)).collect();
        let may_lie_on_others = |&object: &usize| {
            !all_bounds[object].is_empty() && (self.has_own_test(object) || self.form(object).is_sheet)
        };
        let mut decals: Vec<_> = (0..all_bounds.len()).filter(may_lie_on_others).collect();
        // From the bottom up. Of two equals, the later is on top.
        decals.sort_by_cached_key(|&object| std::cmp::Reverse(self.area(object).to_bits()));
        for decal in decals {
            let step = if self.has_own_test(decal) { 0 } else { self.geometry(decal).decal_layer.max(1) };
            for under in self.objects_under(trees, decal) {
                levels[decal] = levels[decal].max(levels[under] + step).min(HIGHEST_LEVEL);
            }
        }
        levels
    }

    /// A mask may be a decal whatever its shape, and so may a blended object.
    fn least_level(&self, object: usize) -> u8 {
        let by_alpha = match self.scene.material_of(object).alpha {
            _ if self.has_own_test(object) => 0,
            Alpha::Opaque => 0,
            Alpha::Mask => 1,
            Alpha::Blend => 2,
        };
        by_alpha + self.geometry(object).decal_layer
    }

    /// A depth test of its own, such as `equal`, needs the very depth of what it lies on.
    fn has_own_test(&self, object: usize) -> bool {
        self.scene.material_of(object).state.depth_test != State::PLAIN.depth_test
    }

    fn objects_under(&self, trees: &ObjectTrees, decal: usize) -> Vec<usize> {
        let own = self.pose.object_bounds()[decal];
        // A little smaller, so that tiles do not lie on their neighbours.
        let reach = Bounds::around(own.centre(), 0.9 * own.half_size() + NEARNESS * own.radius());
        let mut found = Vec::new();
        let mut neighbours = 0;
        trees.search(|node| {
            // A stripe may be longer than the panel under it.
            let is_near = 4.0 * node.largest_radius >= own.radius() && !node.bounds.intersection(reach).is_empty();
            if is_near && let Some(other) = node.object() {
                neighbours += 1;
                if self.may_lie_on(decal, other) {
                    found.push(other);
                }
            }
            is_near && neighbours < MOST_NEIGHBOURS
        });
        found
    }

    fn may_lie_on(&self, decal: usize, other: usize) -> bool {
        let is_smaller = (self.area(decal), other) < (self.area(other), decal);
        // Only two flat objects can be told to be in different planes.
        let (Some(own_normal), Some(normal)) = (self.normal(decal), self.normal(other)) else { return is_smaller };
        let gap = normal.dot(self.any_vertex(decal) - self.any_vertex(other)).abs();
        let is_parallel = own_normal.cross(normal).length() < 0.01;
        is_smaller && is_parallel && gap <= NEARNESS * self.pose.object_bounds()[other].radius()
    }

    /// A line's pixel may be half a pixel from the line, where the face under it is nearer by that times its slope.
    /// Returns how many pixels' worth of distance makes up for that, in a few steps, since each takes its own pipelines.
    pub fn line_pull(&self, projection: &Projection, object: usize) -> u8 {
        if self.geometry(object).topology == Topology::Triangles {
            return 0;
        }
        // Enough for a face seen at 80 degrees. More would show the hidden edges of thin parts.
        let Some(normal) = self.normal(object) else { return 3 };
        let mut least_cosine = 1f32;
        let height = normal.dot(projection.eye - self.any_vertex(object)).abs();
        for corner in self.pose.corners(self.scene, object) {
            least_cosine = least_cosine.min(height / corner.distance(projection.eye));
        }
        if projection.orthographic {
            least_cosine = normal.dot(projection.forward).abs();
        }
        ((0.75 / least_cosine).ceil().min(16.0) as u8).next_power_of_two()
    }

    /// Exact if it is flat, and otherwise half that of its box.
    fn area(&self, object: usize) -> f32 {
        let size = 2.0 * self.pose.object_bounds()[object].half_size();
        self.scaled_normal(object).map_or(size.dot(size.yzx()), |normal| self.form(object).area * normal.length())
    }

    /// In the world, if the object is flat.
    fn normal(&self, object: usize) -> Option<Vec3> {
        self.scaled_normal(object)?.try_normalize()
    }

    /// Its length is what the object's transform multiplies areas by.
    fn scaled_normal(&self, object: usize) -> Option<Vec3> {
        let (across, up) = self.form(object).flat_normal?.any_orthonormal_pair();
        let axes = self.pose.world_from_object(object).matrix3;
        Some((axes * across).cross(axes * up))
    }

    fn any_vertex(&self, object: usize) -> Vec3 {
        self.pose.world_from_object(object).transform_point3(self.geometry(object).positions[0])
    }

    fn geometry(&self, object: usize) -> &Geometry {
        &self.scene.geometries[self.scene.objects[object].geometry]
    }

    fn form(&self, object: usize) -> &Form {
        &self.forms[self.scene.objects[object].geometry]
    }
}
