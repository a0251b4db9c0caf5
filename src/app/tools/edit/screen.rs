//! Points of the world as points of the window, and back.

use egui::{Painter, Pos2, Rect, Stroke, Ui};
use glam::{Mat4, UVec2, Vec2, Vec3, Vec4};

use crate::{render::Projection, scene::camera::Camera};

pub struct Screen {
    /// Its clip rectangle is the picture.
    pub painter: Painter,
    projection: Projection,
    /// Takes positions that are relative to the eye.
    clip_from_relative: Mat4,
}

impl Screen {
    pub fn new(ui: &Ui, picture: Rect, camera: Camera, size: UVec2) -> Self {
        let projection = Projection::new(camera, size, Vec2::ZERO);
        Self { painter: ui.painter_at(picture), clip_from_relative: projection.clip_from_relative(), projection }
    }

    fn clip(&self, point: Vec3) -> Vec4 {
        self.clip_from_relative * (point - self.projection.eye).extend(1.0)
    }

    /// From clip space to the window's points.
    fn place(&self, clip: Vec4) -> Pos2 {
        self.painter.clip_rect().lerp_inside([0.5 + 0.5 * clip.x / clip.w, 0.5 - 0.5 * clip.y / clip.w])
    }

    /// `None` if it is not in the picture.
    pub fn point(&self, point: Vec3) -> Option<Pos2> {
        let clip = self.clip(point);
        (clip.z < clip.w && clip.x.abs().max(clip.y.abs()) < clip.w).then(|| self.place(clip))
    }

    /// Draws the part of a line that is inside the view frustum.
    pub fn line(&self, from: Vec3, to: Vec3, stroke: Stroke) {
        let mut from = self.clip(from);
        let mut to = self.clip(to);
        // The near plane, which is at z = w under reversed depth, and the four sides.
        for plane in [Vec4::NEG_Z, Vec4::X, Vec4::NEG_X, Vec4::Y, Vec4::NEG_Y].map(|side| side + Vec4::W) {
            let from_distance = plane.dot(from);
            let to_distance = plane.dot(to);
            if from_distance < 0.0 && to_distance < 0.0 {
                return;
            }
            let crossing = from_distance / (from_distance - to_distance);
            if from_distance < 0.0 {
                from = from.lerp(to, crossing);
            } else if to_distance < 0.0 {
                to = from.lerp(to, crossing);
            }
        }
        self.painter.line_segment([self.place(from), self.place(to)], stroke);
    }

    pub fn circle(&self, centre: Vec3, axis: Vec3, radius: f32, stroke: Stroke) {
        const SEGMENTS: u32 = 48;
        let (x, y) = axis.any_orthonormal_pair();
        let at = |step: u32| {
            let in_plane = Vec2::from_angle(step as f32 / SEGMENTS as f32 * std::f32::consts::TAU) * radius;
            centre + x * in_plane.x + y * in_plane.y
        };
        for step in 0..SEGMENTS {
            self.line(at(step), at(step + 1), stroke);
        }
    }

    /// The metres that one point of the window spans there.
    pub fn scale_at(&self, point: Vec3) -> f32 {
        2.0 * self.projection.half_extent.y * self.clip(point).w / self.painter.clip_rect().height()
    }

    /// The move across the view that keeps a point under a pointer that has been dragged.
    pub fn across(&self, point: Vec3, drag: egui::Vec2) -> Vec3 {
        (self.projection.right * drag.x - self.projection.up * drag.y) * self.scale_at(point)
    }

    pub fn distance(&self, point: Vec3) -> f32 {
        self.projection.sort_distance(point)
    }
}
