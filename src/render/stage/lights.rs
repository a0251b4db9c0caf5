//! A stage's lights are numbered in this order: the scene's own, the scattered ones, and the environment's sun.

use anyhow::Result;
use glam::{Quat, Vec3};

use super::Stage;
use crate::{
    gpu::Gpu,
    render::lights::Ranking,
    scene::{
        light::{Emitter, Importance, LightKind, PlacedLight},
        panorama::Sun,
        scatter::Scatter,
        settings::Settings,
    },
};

/// What the lights were last placed from.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Placing {
    scatter: Scatter,
    clock: f32,
    has_own: bool,
    sun: Option<PlacedLight>,
}

impl Stage {
    pub(super) fn place_lights(&mut self, gpu: &Gpu, settings: &Settings) -> Result<()> {
        let (scatter, sun, has_own) = (self.scatter(settings), self.sun(settings), settings.scene_lights);
        let placing = Some(Placing { scatter, clock: if scatter.count > 0 { self.clock } else { 0.0 }, has_own, sun });
        if self.placing != placing {
            let own = self.pose.lights().filter(|_| has_own);
            self.lights.place(gpu, own.chain(scatter.lights(self.clock)).chain(sun))?;
            self.placing = placing;
        }
        Ok(())
    }

    fn has_own_lights(&self) -> bool {
        self.placing.is_none_or(|placing| placing.has_own)
    }

    fn sun(&self, settings: &Settings) -> Option<PlacedLight> {
        let Sun { towards, lux } = self.environment.sun?;
        let emitter =
            Emitter { kind: LightKind::Directional, intensity: lux * settings.environment_intensity, range: None };
        let direction = Quat::from_rotation_y(settings.environment_rotation.to_radians()) * -towards;
        Some(PlacedLight { emitter, importance: Importance::Automatic, position: Vec3::ZERO, direction })
    }

    /// How the forward path would light an object.
    pub fn ranking(&self, object: usize, settings: &Settings) -> Ranking {
        Ranking::new(&self.lights, &self.pose.object_bounds()[object], settings.pixel_lights)
    }

    /// Calls `visit` with the number of each light that reaches a point.
    pub fn visit_lights_reaching(&self, point: Vec3, visit: impl FnMut(u32)) {
        self.lights.visit_reaching(point, visit);
    }

    pub fn light(&self, light: u32) -> &PlacedLight {
        self.lights.get(light)
    }

    /// Its place among the scene's lights, unless it is an extra one.
    pub fn own_light(&self, light: u32) -> Option<usize> {
        Some(light as usize).filter(|&light| self.has_own_lights() && light < self.scene.lights.len())
    }

    /// Each light that casts shadows, and whether it moves. The extra lights cast none.
    pub(in crate::render) fn casting_lights(&self) -> impl Iterator<Item = (u32, bool)> {
        let own = (0..).map_while(|light| Some((light, &self.scene.lights[self.own_light(light)?])));
        let own = own.filter(|(_, it)| it.casts_shadows).map(|(light, it)| (light, self.pose.moving.moves(it.node)));
        own.chain(self.environment.sun.map(|_| (self.light_count() - 1, false)))
    }

    pub fn light_name(&self, light: u32) -> String {
        if self.environment.sun.is_some() && light + 1 == self.light_count() {
            return "the environment's sun".to_owned();
        }
        self.scene.light_name(light as usize + if self.has_own_lights() { 0 } else { self.scene.lights.len() })
    }

    pub fn scatter(&self, settings: &Settings) -> Scatter {
        let brightness = 1.0 / self.metered_exposure;
        Scatter {
            count: settings.lights,
            range: settings.light_range,
            overlap: settings.light_overlap,
            within: self.bounds,
            brightness,
        }
    }

    /// The scene's lights and the scattered ones.
    pub fn light_count(&self) -> u32 {
        self.lights.count()
    }
}
