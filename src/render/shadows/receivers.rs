//! The part of the world that a frame's shadow maps must cover.

use super::cascades::{Cascades, Sphere, rounded_up};
use crate::{
    render::{projection::Projection, sub_views::SubView, view::Frame},
    scene::{bounds::Bounds, light::PlacedLight, settings::ViewMode},
};

pub struct Receivers<'a> {
    pub frame: &'a Frame<'a>,
    sub_views: &'a [SubView],
    /// The tiles of a large picture must all get the same maps.
    uncropped: Projection,
    /// Empty if nothing in the frame needs them.
    pub cascades: Cascades,
}

impl<'a> Receivers<'a> {
    pub fn new(frame: &'a Frame, sub_views: &'a [SubView]) -> Self {
        let uncropped = Projection::uncropped(frame.camera, frame.projection.size);
        let is_needed = frame.settings.shadows || frame.samples_sky() || frame.settings.view == ViewMode::Cascades;
        let cascades = if is_needed { Cascades::fitted(frame.stage, &uncropped) } else { Cascades::default() };
        Self { frame, sub_views, uncropped, cascades }
    }

    pub fn sees(&self, bounds: &Bounds) -> bool {
        self.uncropped.sees(bounds) || self.sub_views.iter().any(|view| view.projection.sees(bounds))
    }

    /// Mirrors and monitors show what no cascade holds. These follow the cascades, up to the whole scene.
    pub fn spheres_for_sub_views(&self) -> Vec<Sphere> {
        /// Of the scene's radius. In a level, what is behind the camera needs finer maps than one over all of it.
        const SHARES: [f32; 2] = [1.0 / 64.0, 1.0 / 8.0];
        if self.sub_views.is_empty() {
            return Vec::new();
        }
        let scene = self.cascades.scene;
        let finest_cascade = self.cascades.spheres.first().map_or(0.0, |sphere| sphere.radius);
        let around_eye = SHARES.map(|share| Sphere { centre: self.uncropped.eye, radius: share * scene.radius });
        around_eye.into_iter().filter(|sphere| sphere.radius > finest_cascade).chain([scene]).collect()
    }

    /// How far a local light's maps must see.
    pub fn reach(&self, light: &PlacedLight) -> f32 {
        let Sphere { centre, radius } = self.cascades.scene;
        light.emitter.range.unwrap_or(f32::MAX).min(rounded_up(centre.distance(light.position) + radius))
    }

    /// Roughly, the share of the picture's width that a local light reaches. Turning the camera does not change it.
    pub fn screen_share(&self, light: &PlacedLight) -> f32 {
        let distance = if self.uncropped.orthographic { 1.0 } else { light.position.distance(self.uncropped.eye) };
        (self.reach(light) / (distance * self.uncropped.half_extent.max_element())).min(1.5)
    }
}
