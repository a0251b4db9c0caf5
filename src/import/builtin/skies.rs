//! The built-in environments.

use glam::{Quat, Vec2, Vec3, vec2, vec3};

use crate::scene::{node::facing, panorama::Panorama};

/// Of a panorama, in texels.
const HEIGHT: u32 = 256;

/// A rectangular lamp with soft edges.
struct SoftBox {
    /// Turns the direction of its centre to -Z.
    box_from_world: Quat,
    /// At a distance of 1.
    half_size: Vec2,
    radiance: Vec3,
}

impl SoftBox {
    fn new(towards: Vec3, half_size: Vec2, radiance: Vec3) -> Self {
        Self { box_from_world: facing(towards).inverse(), half_size, radiance }
    }

    fn radiance_from(&self, direction: Vec3) -> Vec3 {
        let local = self.box_from_world * direction;
        // 0 at the centre, and 1 at an edge.
        let across = (local.truncate() / (-local.z).max(1e-6)).abs() / self.half_size;
        let coverage = smoothstep(1.1, 0.8, across.x) * smoothstep(1.1, 0.8, across.y);
        self.radiance * coverage
    }
}

/// A grey room with a key, a fill, a rim and an overhead soft box. White faces the camera at about 0.9.
pub fn studio() -> Panorama {
    let soft_boxes = [
        SoftBox::new(vec3(-0.6, 0.65, 0.7), vec2(0.38, 0.30), vec3(1.0, 0.97, 0.92) * 6.0),
        SoftBox::new(vec3(1.0, 0.35, 0.45), vec2(0.22, 0.42), vec3(0.92, 0.96, 1.0) * 2.8),
        SoftBox::new(vec3(0.6, 0.65, -0.8), vec2(0.40, 0.14), Vec3::splat(6.0)),
        SoftBox::new(vec3(-0.1, 1.0, -0.15), vec2(0.25, 0.25), Vec3::splat(2.0)),
    ];
    Panorama::from_fn(HEIGHT, |direction| {
        let floor = 0.10 + 0.07 * smoothstep(-0.9, 0.0, direction.y);
        let walls = 0.12 * smoothstep(-0.15, 0.6, direction.y) + 0.12 * smoothstep(0.0, 1.0, direction.z);
        let lamps = soft_boxes.iter().map(|soft_box| soft_box.radiance_from(direction));
        vec3(0.97, 1.0, 1.05) * (floor + walls) + lamps.sum::<Vec3>()
    })
}

/// A deep blue sky with the last of a sunset towards -Z.
pub fn dusk() -> Panorama {
    Panorama::from_fn(HEIGHT, |direction| {
        let height = direction.y.max(0.0);
        let towards_sun = smoothstep(-0.6, 1.0, -direction.z);
        let blue = vec3(0.012, 0.022, 0.07).lerp(vec3(0.05, 0.08, 0.22), (-3.0 * height).exp());
        let glow = vec3(0.22, 0.07, 0.13) * (-5.0 * height).exp() + vec3(0.9, 0.3, 0.04) * (-12.0 * height).exp();
        vec3(0.012, 0.012, 0.018).lerp(blue + glow * towards_sun.powi(3), smoothstep(-0.04, 0.0, direction.y))
    })
}

pub fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
