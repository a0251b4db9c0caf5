//! A camera at one picture size. Depth is reversed, 1 at the near plane and 0 at the far one, and the
//! eye is the origin, so that precision does not depend on where in the world the camera is.

use glam::{Mat4, UVec2, Vec2, Vec3, Vec4, vec2, vec4};

use crate::{
    gpu::Rectangle,
    scene::{
        bounds::Bounds,
        camera::{Camera, Crop, Lens},
    },
};

pub struct Projection {
    /// In the world, as the three unit axes after it are.
    pub eye: Vec3,
    pub right: Vec3,
    pub up: Vec3,
    pub forward: Vec3,
    /// From the picture's centre to its edges: one unit ahead, or at any distance if it is orthographic.
    pub half_extent: Vec2,
    pub orthographic: bool,
    /// In pixels.
    pub size: UVec2,
    /// How far the picture is shifted, in pixels: within one, and then by the crop.
    pub jitter: Vec2,
    /// The crop's part of that.
    pub crop_shift: Vec2,
    /// Of the picture that this is a crop of.
    pub whole_size: Vec2,
    /// A mirror's, in the world. Only what is on its positive side shows.
    pub clip_plane: Option<Vec4>,
    near: f32,
    far: f32,
    /// The frustum's left, right, top and bottom planes, relative to the eye and facing inwards.
    sides: [Vec4; 4],
}

/// Along a view's `forward`.
#[derive(Clone, Copy)]
pub struct DistanceRange {
    pub near: f32,
    pub far: f32,
}

impl DistanceRange {
    pub const EMPTY: Self = Self { near: f32::MAX, far: 0.0 };

    pub fn union(self, other: Self) -> Self {
        Self { near: self.near.min(other.near), far: self.far.max(other.far) }
    }
}

impl Projection {
    pub fn new(camera: Camera, size: UVec2, jitter: Vec2) -> Self {
        let (Lens::Perspective { near, far, .. } | Lens::Orthographic { near, far, .. }) = camera.lens;
        let orthographic = matches!(camera.lens, Lens::Orthographic { .. });
        let crop = camera.crop.unwrap_or(Crop { centre: Vec2::ZERO, half_size: Vec2::ONE });
        let whole_size = size.as_vec2() / crop.half_size;
        let whole_extent = camera.lens.half_extent(whole_size.x / whole_size.y);
        let half_extent = whole_extent * crop.half_size;
        let crop_shift = -crop.centre * whole_size / 2.0;
        // The frustum is wider by the jitter, and off centre by the crop.
        let reach = half_extent * (1.0 + 2.0 * jitter.abs() / size.as_vec2());
        let left_top = reach - whole_extent * crop.centre;
        let right_bottom = reach + whole_extent * crop.centre;
        let (right, up, forward) = (camera.rotation * Vec3::X, camera.rotation * Vec3::Y, camera.forward());
        let sides = [(right, left_top.x), (-right, right_bottom.x), (up, right_bottom.y), (-up, left_top.y)].map(
            |(inward, half)| {
                if orthographic { inward.extend(half) } else { (inward + forward * half).extend(0.0) }
            },
        );
        Self {
            eye: camera.eye,
            right,
            up,
            forward,
            half_extent,
            orthographic,
            size,
            jitter: jitter + crop_shift,
            crop_shift,
            whole_size,
            clip_plane: camera.clip_plane,
            near,
            far,
            sides,
        }
    }

    /// For choices that all the crops of one picture must share.
    pub fn uncropped(camera: Camera, size: UVec2) -> Self {
        let whole = Self::new(camera, size, Vec2::ZERO).whole_size.round().as_uvec2();
        Self::new(Camera { crop: None, ..camera }, whole, Vec2::ZERO)
    }

    pub fn clip_from_relative(&self) -> Mat4 {
        let (ahead, ratio) = (self.forward.extend(0.0), self.near / self.far);
        let (z, w) = if self.orthographic {
            ((Vec4::W * self.far - ahead) / (self.far - self.near), Vec4::W)
        } else {
            ((Vec4::W * self.near - ahead * ratio) / (1.0 - ratio), ahead)
        };
        let shift = 2.0 * self.jitter / self.size.as_vec2();
        let (x, y) = ((self.right / self.half_extent.x).extend(0.0), (self.up / self.half_extent.y).extend(0.0));
        Mat4::from_cols(x + w * shift.x, y - w * shift.y, z, w).transpose()
    }

    /// The distance along `forward` is `(x + y * depth) / (z + w * depth)`.
    pub fn distance_from_depth(&self) -> Vec4 {
        let ratio = self.near / self.far;
        if self.orthographic {
            vec4(self.far, self.near - self.far, 1.0, 0.0)
        } else {
            vec4(self.near, 0.0, ratio, 1.0 - ratio)
        }
    }

    pub fn sees(&self, bounds: &Bounds) -> bool {
        let relative = Bounds { min: bounds.min - self.eye, max: bounds.max - self.eye };
        let range = self.distance_range(bounds);
        range.near <= range.far
            && self.sides.iter().all(|&side| relative.reaches_past(side))
            && self.clip_plane.is_none_or(|plane| bounds.reaches_past(plane))
    }

    /// Within the clip planes. Its ends are reversed if the box is wholly outside them.
    pub fn distance_range(&self, bounds: &Bounds) -> DistanceRange {
        let middle = self.forward.dot(bounds.centre() - self.eye);
        let reach = self.forward.abs().dot(bounds.half_size());
        DistanceRange { near: (middle - reach).max(self.near), far: (middle + reach).min(self.far) }
    }

    /// As [`Self::distance_range`], for a box that may be turned.
    pub fn distances_around(&self, corners: [Vec3; 8]) -> DistanceRange {
        let mut range = DistanceRange::EMPTY;
        for corner in corners {
            let distance = self.forward.dot(corner - self.eye).max(self.near).min(self.far);
            range = range.union(DistanceRange { near: distance, far: distance });
        }
        range
    }

    /// Under perspective it does not change when the camera only turns.
    pub fn sort_distance(&self, point: Vec3) -> f32 {
        if self.orthographic { self.forward.dot(point - self.eye) } else { point.distance(self.eye) }
    }

    pub fn depth_at(&self, distance: f32) -> f32 {
        let clip = self.clip_from_relative() * (self.forward * distance).extend(1.0);
        (clip.z / clip.w).clamp(0.0, 1.0)
    }

    /// Holds all that is seen of `bounds`.
    pub fn pixel_rectangle(&self, bounds: &Bounds) -> Rectangle {
        self.rectangle_around(bounds.corners())
    }

    /// As [`Self::pixel_rectangle`], for a box that may be turned.
    pub fn rectangle_around(&self, corners: [Vec3; 8]) -> Rectangle {
        let corners = corners.map(|corner| corner - self.eye);
        let past_near = |point: Vec3| self.forward.dot(point) - self.near;
        // From -1 to 1 across the picture, with y down.
        let (mut low, mut high) = (Vec2::MAX, Vec2::MIN);
        let mut include = |point: Vec3| {
            let spread = if self.orthographic { 1.0 } else { self.forward.dot(point).max(self.near) };
            let across = vec2(self.right.dot(point), -self.up.dot(point)) / (self.half_extent * spread);
            low = low.min(across);
            high = high.max(across);
        };
        for (index, &corner) in corners.iter().enumerate() {
            if past_near(corner) >= 0.0 {
                include(corner);
                continue;
            }
            // A corner behind the near plane gives way to the points where its edges cross that.
            for neighbour in [1, 2, 4].map(|axis| corners[index ^ axis]) {
                if past_near(neighbour) >= 0.0 {
                    include(corner.lerp(neighbour, past_near(corner) / (past_near(corner) - past_near(neighbour))));
                }
            }
        }
        let pixel =
            |across: Vec2| ((across + 1.0) / 2.0 * self.size.as_vec2() + self.jitter).as_uvec2().min(self.size - 1);
        Rectangle { first: pixel(low.min(high)), last: pixel(high) }
    }
}
