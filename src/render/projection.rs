//! A camera at one picture size. Depth is reversed, 1 at the near plane and 0 at the far one, and the
//! eye is the origin, so that precision does not depend on where in the world the camera is.

use glam::{Mat4, UVec2, Vec2, Vec3, Vec4, vec2, vec4};

use crate::scene::{
    bounds::Bounds,
    camera::{Camera, Crop, Lens},
};

pub struct Projection {
    pub eye: Vec3,
    pub right: Vec3,
    pub up: Vec3,
    pub forward: Vec3,
    pub half_extent: Vec2,
    pub orthographic: bool,
    pub size: UVec2,
    /// How far the picture is shifted, in pixels: within one, and then by the crop.
    pub jitter: Vec2,
    pub crop_shift: Vec2,
    /// Of the picture that this is a crop of.
    pub whole_size: Vec2,
    pub clip_plane: Option<Vec4>,
    near: f32,
    far: f32,
    /// Left, right, top and bottom, facing inwards.
    sides: [Vec4; 4],
}

impl Projection {
    pub fn new(camera: Camera, size: UVec2, jitter: Vec2) -> Self {
        let (Lens::Perspective { near, far, .. } | Lens::Orthographic { near, far, .. }) = camera.lens;
        let orthographic = matches!(camera.lens, Lens::Orthographic { .. });
        let crop = camera.crop.unwrap_or(Crop { centre: Vec2::ZERO, half_size: Vec2::ONE });
        let whole_size = size.as_vec2() / crop.half_size;
        let whole_extent = camera.lens.half_extent(whole_size.x / whole_size.y);
        let (half_extent, centre, crop_shift) =
            (whole_extent * crop.half_size, whole_extent * crop.centre, -crop.centre * whole_size / 2.0);
        let reach = half_extent * (1.0 + 2.0 * jitter.abs() / size.as_vec2());
        let (before, after) = (reach - centre, reach + centre);
        let (right, up, forward) = (camera.rotation * Vec3::X, camera.rotation * Vec3::Y, camera.forward());
        let sides = [(right, before.x), (-right, after.x), (up, after.y), (-up, before.y)].map(|(inward, half)| {
            if orthographic { inward.extend(half) } else { (inward + forward * half).extend(0.0) }
        });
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
        let reaches = |&side: &Vec4| relative.reaches_past(side);
        let range = self.distance_range(bounds);
        range.x <= range.y
            && self.sides.iter().all(reaches)
            && self.clip_plane.is_none_or(|plane| bounds.reaches_past(plane))
    }

    /// The least and greatest distance along `forward`, within the clip planes. Reversed if wholly outside them.
    pub fn distance_range(&self, bounds: &Bounds) -> Vec2 {
        let middle = self.forward.dot(bounds.centre() - self.eye);
        let reach = self.forward.abs().dot(bounds.half_size());
        vec2((middle - reach).max(self.near), (middle + reach).min(self.far))
    }

    /// How far a point is for sorting. Under perspective it does not change when the camera only turns.
    pub fn remoteness(&self, point: Vec3) -> f32 {
        if self.orthographic { self.forward.dot(point - self.eye) } else { point.distance(self.eye) }
    }

    /// The first and last pixel of a rectangle that holds all that is seen of `bounds`.
    pub fn pixel_rectangle(&self, bounds: &Bounds) -> [UVec2; 2] {
        self.rectangle_around(bounds.corners())
    }

    /// As [`Self::distance_range`], for a box that may be turned.
    pub fn distances_around(&self, corners: [Vec3; 8]) -> Vec2 {
        let distances = corners.map(|corner| self.forward.dot(corner - self.eye).max(self.near).min(self.far));
        vec2(distances.into_iter().fold(f32::MAX, f32::min), distances.into_iter().fold(0.0, f32::max))
    }

    pub fn depth_at(&self, distance: f32) -> f32 {
        let clip = self.clip_from_relative() * (self.forward * distance).extend(1.0);
        (clip.z / clip.w).clamp(0.0, 1.0)
    }

    /// As [`Self::pixel_rectangle`], for a box that may be turned.
    pub fn rectangle_around(&self, corners: [Vec3; 8]) -> [UVec2; 2] {
        let corners = corners.map(|corner| corner - self.eye);
        let past_near = |point: Vec3| self.forward.dot(point) - self.near;
        let edges = (0..8).flat_map(|index| [1, 2, 4].map(|axis| (corners[index], corners[index ^ axis])));
        let cuts = edges.filter(|&(a, b)| past_near(a) < 0.0 && past_near(b) >= 0.0);
        let cuts = cuts.map(|(a, b)| a.lerp(b, past_near(a) / (past_near(a) - past_near(b))));
        let (mut low, mut high) = (Vec2::MAX, Vec2::MIN);
        for point in corners.into_iter().filter(|&corner| past_near(corner) >= 0.0).chain(cuts) {
            let spread = if self.orthographic { 1.0 } else { self.forward.dot(point).max(self.near) };
            let across = vec2(self.right.dot(point), -self.up.dot(point)) / (self.half_extent * spread);
            (low, high) = (low.min(across), high.max(across));
        }
        [low.min(high), high]
            .map(|across| ((across + 1.0) / 2.0 * self.size.as_vec2() + self.jitter).as_uvec2().min(self.size - 1))
    }
}
