//! The orbit and fly cameras.

use std::f32::consts::FRAC_PI_2;

use egui::{Key, PointerButton};
use glam::{DVec3, Quat, Vec2, Vec3, vec3};

use crate::scene::{
    bounds::Bounds,
    camera::{Camera, DEFAULT_FOV_DEGREES, Lens},
    node::yaw_and_pitch,
    settings::Settings,
    value::Value,
};

const RADIANS_PER_POINT: f32 = 0.005;
/// The limit of the pitch. Straight down, an eye and a target would not say which way is up.
const STEEPEST: f32 = FRAC_PI_2 - 0.005;
/// The natural logarithm of the zoom for one point of scrolling.
const ZOOM_PER_POINT: f32 = 0.003;
/// Scene radii a second.
const FLYING_SPEED: f32 = 0.25;

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Orbit,
    Fly,
}

impl Mode {
    pub fn other(self) -> Self {
        if self == Self::Orbit { Self::Fly } else { Self::Orbit }
    }
}

/// What the user did to the camera in one frame.
#[derive(Default, PartialEq)]
pub struct Gesture {
    /// In points.
    turn: Vec2,
    /// In picture heights.
    pan: Vec2,
    /// In points.
    scroll: f32,
    /// Right, up and back, in seconds at flying speed.
    travel: Vec3,
}

impl Gesture {
    pub fn read(ui: &egui::Ui, picture: &egui::Response, seconds: f32) -> Self {
        // These lock egui's context, so they cannot be asked inside `ui.input`.
        let drag = picture.drag_delta();
        let is_typing = ui.ctx().egui_wants_keyboard_input();
        let is_turning = picture.dragged_by(PointerButton::Primary);
        let is_hovered = picture.hovered();

        let drag = Vec2::new(drag.x, drag.y);
        ui.input(|input| {
            let held = |key| f32::from(input.key_down(key) && !is_typing && !input.modifiers.command);
            let direction = vec3(held(Key::D) - held(Key::A), held(Key::E) - held(Key::Q), held(Key::S) - held(Key::W));
            let boost = if input.modifiers.shift { 4.0 } else { 1.0 };
            Self {
                turn: if is_turning { drag } else { Vec2::ZERO },
                pan: if is_turning { Vec2::ZERO } else { drag / picture.rect.height().max(1.0) },
                scroll: if is_hovered { input.smooth_scroll_delta.y } else { 0.0 },
                travel: direction * seconds * boost,
            }
        })
    }
}

/// A camera that the user has taken over.
#[derive(Clone, Copy)]
pub struct FreeCamera {
    /// In world space, which is relative to the scene's origin.
    eye: Vec3,
    /// In radians, as is the pitch.
    yaw: f32,
    pitch: f32,
    /// To the point that it orbits.
    distance: f32,
    /// Vertical, in radians.
    fov: f32,
    /// Of flying, in metres a second.
    speed: f32,
    /// The subject's. Their size sets the limits of the distance and the speed.
    bounds: Bounds,
}

impl FreeCamera {
    /// Starts where `camera` is, orbiting the point ahead that is nearest to `subject`.
    pub fn new(camera: &Camera, subject: Vec3, bounds: Bounds) -> Self {
        let (yaw, pitch) = yaw_and_pitch(camera.forward());
        let ahead = camera.forward().dot(subject - camera.eye);
        Self {
            eye: camera.eye,
            yaw,
            pitch,
            distance: if ahead > 0.0 { ahead } else { bounds.radius() / 2.0 },
            fov: if let Lens::Perspective { fov, .. } = camera.lens { fov } else { DEFAULT_FOV_DEGREES.to_radians() },
            speed: bounds.radius() * FLYING_SPEED,
            bounds,
        }
    }

    pub fn camera(&self, scene: &Bounds) -> Camera {
        Camera::new(self.eye, self.rotation(), Lens::free(self.fov, scene))
    }

    pub fn rotation(&self) -> Quat {
        Quat::from_rotation_y(self.yaw) * Quat::from_rotation_x(self.pitch)
    }

    /// From the eye to the point that it orbits.
    pub fn pivot_offset(&self) -> Vec3 {
        self.rotation() * Vec3::NEG_Z * self.distance
    }

    pub fn pivot(&self) -> Vec3 {
        self.eye + self.pivot_offset()
    }

    pub fn shift(&mut self, by: Vec3) {
        self.eye += by;
    }

    /// Moves without turning, until the sphere round `bounds` fits the picture with a margin.
    pub fn focused_on(mut self, bounds: &Bounds, aspect: f32) -> Self {
        let narrower_half_angle = ((self.fov / 2.0).tan() * aspect.min(1.0)).atan();
        self.distance = 1.1 * bounds.radius() / narrower_half_angle.sin();
        self.eye = bounds.centre() - self.pivot_offset();
        self
    }

    /// `origin` is the scene's.
    pub fn write_into(&self, settings: &mut Settings, origin: DVec3) {
        let place = |point: Vec3| Some(origin + DVec3::from_slice(Value::singles(point.as_ref()).numbers()));
        settings.eye = place(self.eye);
        settings.target = place(self.pivot());
        let degrees = self.fov.to_degrees().clamp(0.01, 179.0);
        let differs_from_default = (degrees - DEFAULT_FOV_DEGREES).abs() > 1e-4;
        settings.fov = differs_from_default.then_some(degrees);
    }

    pub fn apply(&mut self, gesture: &Gesture, mode: Mode) {
        let pivot = self.pivot();
        self.yaw -= gesture.turn.x * RADIANS_PER_POINT;
        self.pitch = (self.pitch - gesture.turn.y * RADIANS_PER_POINT).clamp(-STEEPEST, STEEPEST);
        let zoom = (gesture.scroll * ZOOM_PER_POINT).exp();
        let sensible = |length: f32| length.clamp(self.bounds.radius() * 1e-3, self.bounds.radius() * 1e3);
        match mode {
            Mode::Orbit => {
                self.distance = sensible(self.distance / zoom);
                self.eye = pivot - self.pivot_offset();
            }
            Mode::Fly => self.speed = sensible(self.speed * zoom),
        }
        // The picture's height at the pivot, so that the pivot stays under the pointer.
        let pan = gesture.pan * 2.0 * (self.fov / 2.0).tan() * self.distance;
        let travel = gesture.travel * self.speed;
        self.eye += self.rotation() * vec3(travel.x - pan.x, pan.y, travel.z) + Vec3::Y * travel.y;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn framing() -> FreeCamera {
        let bounds = Bounds::around(Vec3::X, Vec3::ONE);
        FreeCamera::new(&Camera::framing(&bounds, 1.0, 1.5), bounds.centre(), bounds)
    }

    #[test]
    fn orbiting_and_zooming_keep_the_subject_in_the_middle() {
        let mut free = framing();
        let distance = free.eye.distance(Vec3::X);
        free.apply(&Gesture { turn: Vec2::new(200.0, -90.0), scroll: 100.0, ..Default::default() }, Mode::Orbit);
        assert!(free.pivot_offset().normalize().abs_diff_eq((Vec3::X - free.eye).normalize(), 1e-5));
        assert!(free.eye.distance(Vec3::X) < 0.8 * distance);
    }

    #[test]
    fn flying_turns_on_the_spot_and_goes_where_it_looks() {
        let mut free = framing();
        let start = free.eye;
        free.apply(&Gesture { turn: Vec2::new(200.0, -90.0), travel: Vec3::NEG_Z, ..Default::default() }, Mode::Fly);
        assert!((free.eye - start).normalize().abs_diff_eq(free.pivot_offset().normalize(), 1e-5));
    }
}
