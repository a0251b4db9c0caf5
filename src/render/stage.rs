//! A scene on the GPU, at one moment. Any number of views can be drawn of it.

use std::{
    sync::atomic::{AtomicU64, Ordering},
    time::{Duration, Instant},
};

use anyhow::Result;
use glam::Vec3;

use super::{
    exposure,
    geometry::{Deformer, GeometryBuffers, Materials, images},
    lights::{EnvironmentMaps, Lights, Ranking, reflectance_table},
};
use crate::{
    gpu::{Gpu, Texture},
    scene::{
        Scene,
        bounds::Bounds,
        camera::Camera,
        light::PlacedLight,
        pose::{Cue, Pose},
        scatter::Scatter,
        settings::Settings,
    },
};

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Moment {
    /// Seconds into the animation. `None` keeps the nodes' own transforms.
    pub animation: Option<f32>,
    /// Seconds for the scattered lights, which do not start over when the animation does.
    pub clock: f32,
}

impl Moment {
    pub fn at(time: Option<f32>) -> Self {
        Self { animation: time, clock: time.unwrap_or(0.0) }
    }
}

pub struct Stage {
    /// Its images have moved to the GPU.
    pub scene: Scene,
    pub pose: Pose,
    /// Around the scene at rest, so that nothing placed by it moves with the animation.
    pub bounds: Bounds,
    pub(super) geometries: Vec<GeometryBuffers>,
    pub(super) deformer: Deformer,
    /// No other pose of any stage has it.
    pub(super) pose_number: u64,
    pub(super) materials: Materials,
    pub(super) lights: Lights,
    pub(super) environment: EnvironmentMaps,
    pub(super) reflectance_table: Texture,
    /// What the lights were last placed from.
    lights_placed_by: Option<(Scatter, f32, bool)>,
    metered_exposure: f32,
    revision: u64,
    is_edited: bool,
}

impl Stage {
    /// Uploads the scene, poses it at the settings' time, and chooses the automatic exposure.
    pub fn open(gpu: &Gpu, mut scene: Scene, settings: &Settings) -> Result<Self> {
        scene.split_geometries(|geometry| gpu.largest_buffer(GeometryBuffers::usage(geometry)) as usize);
        let pose = Pose::at_rest(&scene);
        let textures = images::upload(gpu, std::mem::take(&mut scene.images), &mut scene.warnings)?;
        let geometries: Vec<_> =
            scene.geometries.iter().map(|it| GeometryBuffers::upload(gpu, it)).collect::<Result<_>>()?;
        let mut stage = Self {
            bounds: pose.bounds(),
            pose,
            pose_number: 0,
            materials: Materials::new(gpu, &scene.materials, textures),
            deformer: Deformer::new(gpu, &scene, &geometries)?,
            geometries,
            lights: Lights::new(gpu)?,
            environment: EnvironmentMaps::load(gpu, &settings.environment)?,
            reflectance_table: reflectance_table(gpu),
            scene,
            lights_placed_by: None,
            metered_exposure: 1.0,
            revision: 0,
            is_edited: false,
        };
        if settings.exposure.is_none() {
            stage.metered_exposure = exposure::meter(gpu, &mut stage, settings)?;
        }
        stage.update(gpu, settings, Moment::at(settings.time))?;
        Ok(stage)
    }

    /// Brings the stage to a moment, and in line with the settings. What has not changed costs nothing.
    /// Returns how long it took, which each view of this moment is charged.
    pub fn update(&mut self, gpu: &Gpu, settings: &Settings, moment: Moment) -> Result<Duration> {
        let began = Instant::now();
        self.strike_pose(gpu, self.scene.animation(settings)?.zip(moment.animation));

        if self.environment.source != settings.environment {
            self.environment = EnvironmentMaps::load(gpu, &settings.environment)?;
        }

        let scatter = self.scatter(settings);
        let placed_by = Some((scatter, if scatter.count > 0 { moment.clock } else { 0.0 }, settings.scene_lights));
        if self.lights_placed_by != placed_by {
            let own = self.pose.lights().filter(|_| settings.scene_lights);
            self.lights.place(gpu, own.chain(scatter.lights(moment.clock)))?;
            self.lights_placed_by = placed_by;
        }
        Ok(began.elapsed())
    }

    fn strike_pose(&mut self, gpu: &Gpu, cue: Cue) {
        static POSES: AtomicU64 = AtomicU64::new(1);
        let is_edited = std::mem::take(&mut self.is_edited);
        if self.pose.cue() == cue && self.pose_number > 0 && !is_edited {
            return;
        }
        let (moved_lights, moved_materials) = (self.pose.moving.lights, self.pose.moving.materials.clone());
        if is_edited {
            self.pose.start_over(&self.scene);
            self.materials.prepare(gpu, &self.scene.materials);
        }
        self.pose.go_to(&self.scene, cue);
        for &material in moved_materials.iter().chain(&self.pose.moving.materials) {
            self.materials.update(gpu, material, &self.pose.values.materials[material]);
        }
        self.lights_placed_by.take_if(|_| moved_lights || self.pose.moving.lights || is_edited);
        self.deformer.upload(gpu, &self.scene, &self.pose);
        self.pose_number = POSES.fetch_add(1, Ordering::Relaxed);
    }

    /// For changes to its nodes' values, its materials and its lights. They take effect at the next [`Self::update`].
    pub fn edit(&mut self) -> &mut Scene {
        (self.is_edited, self.revision) = (true, self.revision + 1);
        &mut self.scene
    }

    /// Rises with each edit.
    pub fn revision(&self) -> u64 {
        self.revision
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
        let has_own = self.lights_placed_by.is_none_or(|(.., has_own)| has_own);
        Some(light as usize).filter(|&light| has_own && light < self.scene.lights.len())
    }

    pub fn light_name(&self, light: u32) -> String {
        let has_own = self.lights_placed_by.is_none_or(|(.., has_own)| has_own);
        self.scene.light_name(light as usize + if has_own { 0 } else { self.scene.lights.len() })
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

    /// The camera that the settings ask for, at the stage's moment.
    pub fn camera(&self, settings: &Settings) -> Result<Camera> {
        Camera::chosen(settings, &self.scene, &self.pose, &self.bounds)
    }

    /// What `auto` stands for: 1 unless the scene was opened with it.
    pub fn metered_exposure(&self) -> f32 {
        self.metered_exposure
    }

    /// The scene's lights and the scattered ones.
    pub fn light_count(&self) -> u32 {
        self.lights.count()
    }

    pub fn bytes(&self) -> u64 {
        let geometry: u64 = self.geometries.iter().map(|it| it.buffer.size()).sum();
        geometry + self.deformer.bytes() + self.materials.bytes() + self.lights.bytes() + self.environment.bytes()
    }
}
