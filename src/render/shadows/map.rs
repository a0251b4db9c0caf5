//! One shadow map's view of the world. lib/shadows.wgsl is the other half.

use std::f32::consts::{FRAC_PI_2, PI};

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Quat, UVec2, Vec2, Vec3, Vec4, vec4};

use super::cascades::{Sphere, rounded_up};
use crate::{gpu::Rectangle, scene::bounds::Bounds};

/// Texels round a perspective map, so that lifting and filtering stay inside it.
const GUARD: f32 = 5.0;

/// Looks along its own -Z.
#[derive(Clone, Copy, PartialEq)]
pub struct Map {
    map_from_world: Quat,
    lens: MapLens,
    /// In texels. 0 until the plan has fitted it to the atlas.
    pub side: u32,
    /// One of a still view's maps of the sky.
    pub is_sky: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum MapLens {
    /// `spread` is the tangent of half its angle.
    Perspective { eye: Vec3, spread: f32, reach: f32 },
    /// `centre` is in the map's frame.
    Orthographic { centre: Vec3, half_width: f32, half_depth: f32 },
}

/// `ShadowMap` in lib/lighting_inputs.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct MapRecord {
    centre: Vec3,
    depth_scale: f32,
    corner: Vec2,
    side: f32,
    projection_scale: f32,
}

/// In the shader's order: -Z, +Z, +X, -X, +Y, -Y.
pub fn cube_faces() -> [Quat; 6] {
    let (y, x) = (Quat::from_rotation_y, Quat::from_rotation_x);
    [Quat::IDENTITY, y(PI), y(FRAC_PI_2), y(-FRAC_PI_2), x(-FRAC_PI_2), x(FRAC_PI_2)]
}

impl Map {
    pub fn perspective(map_from_world: Quat, eye: Vec3, spread: f32, reach: f32) -> Self {
        Self { map_from_world, lens: MapLens::Perspective { eye, spread, reach }, side: 0, is_sky: false }
    }

    /// Holds `sphere`, and all of `scene` that may cast on it. It moves by sixteenths, which are whole texels.
    pub fn orthographic(map_from_world: Quat, sphere: Sphere, scene: Sphere) -> Self {
        let half_width = rounded_up(sphere.radius * 1.1);
        let across = ((map_from_world * sphere.centre).truncate() / half_width * 8.0).round() * half_width / 8.0;
        let lens = MapLens::Orthographic {
            centre: across.extend((map_from_world * scene.centre).z),
            half_width,
            half_depth: scene.radius * 1.1,
        };
        Self { map_from_world, lens, side: 0, is_sky: false }
    }

    /// Where a local light stands.
    pub fn eye(&self) -> Option<Vec3> {
        if let MapLens::Perspective { eye, .. } = self.lens { Some(eye) } else { None }
    }

    /// The width of a texel of an orthographic map.
    pub fn texel_size(&self) -> f32 {
        2.0 / (self.record(UVec2::ZERO).projection_scale * self.side as f32)
    }

    pub fn record(&self, corner: UVec2) -> MapRecord {
        let (corner, side) = (corner.as_vec2(), self.side as f32);
        match self.lens {
            MapLens::Perspective { spread, reach, .. } => MapRecord {
                centre: Vec3::ZERO,
                depth_scale: reach * 1e-3,
                corner,
                side,
                projection_scale: (1.0 - 2.0 * GUARD / side.max(32.0)) / spread,
            },
            MapLens::Orthographic { centre, half_width, half_depth } => {
                MapRecord { centre, depth_scale: 0.5 / half_depth, corner, side, projection_scale: 1.0 / half_width }
            }
        }
    }

    pub fn clip_from_world(&self) -> Mat4 {
        let MapRecord { centre, depth_scale, projection_scale, .. } = self.record(UVec2::ZERO);
        let turn = Mat4::from_quat(self.map_from_world);
        match self.lens {
            MapLens::Perspective { eye, .. } => {
                Mat4::from_cols(
                    Vec4::X * projection_scale,
                    Vec4::Y * projection_scale,
                    Vec4::NEG_W,
                    Vec4::Z * depth_scale,
                ) * turn
                    * Mat4::from_translation(-eye)
            }
            MapLens::Orthographic { .. } => {
                Mat4::from_cols(
                    Vec4::X * projection_scale,
                    Vec4::Y * projection_scale,
                    Vec4::Z * depth_scale,
                    vec4(0.0, 0.0, 0.5, 1.0),
                ) * Mat4::from_translation(-centre)
                    * turn
            }
        }
    }

    /// A test of whether anything within some bounds may be in the map.
    pub fn sees(&self) -> impl Fn(&Bounds) -> bool + use<> {
        let lens = self.lens;
        // The planes of the frustum (Gribb and Hartmann 2001).
        let rows = self.clip_from_world().transpose();
        let sides = [
            rows.w_axis + rows.x_axis,
            rows.w_axis - rows.x_axis,
            rows.w_axis + rows.y_axis,
            rows.w_axis - rows.y_axis,
        ];
        move |bounds| {
            let is_in_reach = match lens {
                MapLens::Perspective { eye, reach, .. } => bounds.distance_squared(eye) <= reach * reach,
                MapLens::Orthographic { .. } => true,
            };
            is_in_reach && sides.iter().all(|&side| bounds.reaches_past(side))
        }
    }

    /// Around all that a perspective map can shade.
    pub fn bounds(&self) -> Option<Bounds> {
        let MapLens::Perspective { eye, spread, reach } = self.lens else { return None };
        let corners = Bounds::around(Vec3::NEG_Z, Vec2::splat(spread).extend(0.0)).corners();
        let pyramid = Bounds::of_points(
            corners.map(|corner| eye + self.map_from_world.inverse() * corner * reach).into_iter().chain([eye]),
        );
        Some(pyramid.intersection(Bounds::around(eye, Vec3::splat(reach))))
    }

    /// The texels that something within `bounds` may cover.
    pub fn rectangle(&self, bounds: &Bounds) -> Rectangle {
        let clip_from_world = self.clip_from_world();
        let corners = bounds.corners().map(|corner| clip_from_world * corner.extend(1.0));
        if !corners.iter().all(|corner| corner.w > 0.0) {
            return Rectangle::whole(UVec2::splat(self.side));
        }
        let uvs =
            Bounds::of_points(corners.map(|corner| corner.truncate() / corner.w * Vec3::new(0.5, -0.5, 0.0) + 0.5));
        let texel = |uv: Vec3| (uv.truncate() * self.side as f32).as_uvec2().min(UVec2::splat(self.side - 1));
        Rectangle { first: texel(uvs.min), last: texel(uvs.max) }
    }
}

#[test]
fn the_record_matches_the_shader() {
    crate::gpu::assert_layout!(
        crate::render::lighting_inputs::LIGHTING_INPUTS,
        "ShadowMap",
        MapRecord { centre, depth_scale, corner, side, projection_scale }
    );
}
