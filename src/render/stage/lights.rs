//! All that lights a stage. Its lights are numbered in this order: the scene's own, the scattered ones, and the
//! environment's sun.

use anyhow::Result;
use glam::{Quat, Vec3};

use super::{
    environment::{EnvironmentMaps, reflectance_table},
    light_features::Cookies,
    light_table::LightTable,
    probes::Probes,
    resident::Resident,
};
use crate::{
    gpu::{Gpu, Texture},
    scene::{
        Scene,
        light::{Emitter, Importance, LightKind, PlacedLight},
        panorama::Sun,
        pose::Pose,
        scatter::Scatter,
        settings::Settings,
    },
};

pub struct StageLights {
    pub table: LightTable,
    pub cookies: Cookies,
    pub environment: EnvironmentMaps,
    /// `None` if the scene has none, and while they are captured.
    pub probes: Option<Probes>,
    pub reflectance_table: Texture,
    /// What the table was last filled from. `None` once the scene's own lights have changed.
    sources: Option<LightSources>,
    own_count: u32,
}

/// All that decides the lights, besides the pose.
#[derive(Clone, Copy, PartialEq)]
pub struct LightSources {
    has_own: bool,
    scatter: Scatter,
    /// In seconds. It stays 0 while no scattered light needs it.
    clock: f32,
    sun: Option<PlacedLight>,
}

impl LightSources {
    pub fn new(settings: &Settings, scatter: Scatter, clock: f32, environment: &EnvironmentMaps) -> Self {
        Self {
            has_own: settings.scene_lights,
            scatter,
            clock: if scatter.count > 0 { clock } else { 0.0 },
            sun: environment.sun.map(|sun| sun_light(sun, settings)),
        }
    }
}

fn sun_light(Sun { towards, lux }: Sun, settings: &Settings) -> PlacedLight {
    PlacedLight {
        emitter: Emitter { kind: LightKind::Directional, intensity: lux * settings.environment_intensity, range: None },
        importance: Importance::Automatic,
        position: Vec3::ZERO,
        direction: Quat::from_rotation_y(settings.environment_rotation.to_radians()) * -towards,
    }
}

impl StageLights {
    pub fn new(gpu: &Gpu, scene: &Scene, resident: &Resident, environment: EnvironmentMaps) -> Result<Self> {
        Ok(Self {
            table: LightTable::new(gpu),
            cookies: Cookies::new(gpu, &scene.lights, &resident.materials)?,
            environment,
            probes: None,
            reflectance_table: reflectance_table(gpu),
            sources: None,
            own_count: scene.lights.len() as u32,
        })
    }

    /// For when the scene's own lights have changed.
    pub fn invalidate(&mut self) {
        self.sources = None;
    }

    pub fn place(&mut self, gpu: &Gpu, pose: &Pose, sources: LightSources) -> Result<()> {
        if self.sources != Some(sources) {
            let own_count = if sources.has_own { pose.values.lights.len() } else { 0 };
            let lights = pose.lights().take(own_count).chain(sources.scatter.lights(sources.clock)).chain(sources.sun);
            self.table.place(gpu, lights)?;
            self.sources = Some(sources);
            self.own_count = own_count as u32;
        }
        Ok(())
    }

    /// Of the scene's own lights: all of them, or 0 if they are switched off.
    pub fn own_count(&self) -> u32 {
        self.own_count
    }

    /// The number of the environment's sun.
    pub fn sun(&self) -> Option<u32> {
        self.sources?.sun.map(|_| self.table.count() - 1)
    }

    pub fn bytes(&self) -> u64 {
        self.table.texture().bytes() + self.environment.bytes()
    }
}
