//! A scene on the GPU, at one moment. Any number of views can be drawn of it.
//!
//! Its vertices and indices are in a few shared buffers, and its objects, materials and lights are tables.
//! [`Stage::update`] uploads the rows that have changed, and in a steady frame creates nothing.

pub mod coarse;
pub mod decals;
pub mod deform;
pub mod environment;
pub mod framing;
pub mod images;
pub mod light_features;
pub mod light_table;
pub mod light_tree;
pub mod lights;
pub mod materials;
pub mod meshes;
pub mod object_tree;
pub mod pages;
pub mod placeholders;
pub mod probes;
pub mod resident;
pub mod shading;
pub mod sky_samples;
pub mod spatial_order;
pub mod survey;
pub mod vertex_layout;

use std::{
    sync::atomic::{AtomicU64, Ordering},
    time::{Duration, Instant},
};

use anyhow::Result;
use glam::{UVec2, Vec3};

use self::{
    environment::EnvironmentMaps,
    lights::{LightSources, StageLights},
    object_tree::ObjectTrees,
    resident::Resident,
    survey::Survey,
};
use crate::{
    error::Error,
    gpu::Gpu,
    scene::{
        Scene,
        bounds::Bounds,
        camera::Camera,
        light::PlacedLight,
        overlays,
        pose::{Cue, Pose},
        scatter::Scatter,
        settings::Settings,
    },
};

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Moment {
    /// Seconds into the animation. `None` keeps the nodes' own transforms.
    pub animation: Option<f32>,
    /// Seconds for the scattered lights and for users' shaders. It does not start over when the animation does.
    pub clock: f32,
}

impl Moment {
    pub fn at(time: Option<f32>) -> Self {
        Self { animation: time, clock: time.unwrap_or(0.0) }
    }
}

/// A scene that is ready to be drawn.
pub struct Stage {
    /// Its images have moved to the GPU.
    pub scene: Scene,
    pub pose: Pose,
    /// Around the scene at rest, so that nothing placed by it moves with the animation. Without a sky dome.
    pub bounds: Bounds,
    /// What the default view frames.
    pub subject: Bounds,
    pub(super) survey: Survey,
    pub(super) trees: ObjectTrees,
    pub(super) resident: Resident,
    pub(super) lights: StageLights,
    pub(super) versions: Versions,
    /// Of the last [`Moment`].
    pub(super) clock: f32,
    pub(super) metered_exposure: f32,
}

/// Numbers by which a cache can tell what has changed. No other stage has any of the first three.
pub(super) struct Versions {
    pub stage: u64,
    /// 0 before the first pose.
    pub pose: u64,
    /// Changes when an object that no animation moves may have changed.
    pub still_objects: u64,
    /// Rises with each edit.
    pub revision: u64,
    /// An edit is waiting for the next update.
    is_edited: bool,
}

impl Stage {
    /// With the scene at rest. It cannot be drawn before its first [`Self::update`].
    pub(super) fn upload(gpu: &Gpu, mut scene: Scene, environment: EnvironmentMaps) -> Result<Self> {
        scene.split_geometries(overlays::split_off);
        scene.split_geometries(|geometry| meshes::split_to_fit(gpu, geometry));
        let pose = Pose::at_rest(&scene);
        let survey = Survey::new(&scene, &pose);
        let resident = Resident::upload(gpu, &mut scene)?;
        Ok(Self {
            bounds: survey.bounds_without_sky(&scene, &pose),
            subject: Bounds::EMPTY,
            lights: StageLights::new(gpu, &scene, &resident, environment)?,
            trees: ObjectTrees::default(),
            versions: Versions { stage: unique_number(), pose: 0, still_objects: 0, revision: 0, is_edited: false },
            clock: 0.0,
            metered_exposure: 1.0,
            scene,
            pose,
            survey,
            resident,
        })
    }

    /// Brings the stage to a moment, and in line with the settings. What has not changed costs nothing.
    /// Returns how long it took, which each view of this moment is charged.
    #[doc(hidden)]
    pub fn update(&mut self, gpu: &Gpu, settings: &Settings, moment: Moment) -> Result<Duration> {
        let began = Instant::now();
        let cue = self.scene.animation(settings)?.zip(moment.animation);
        if self.pose.cue() != cue || self.versions.pose == 0 || self.versions.is_edited {
            self.change_pose(gpu, cue)?;
        }
        if self.lights.environment.source != settings.environment {
            self.lights.environment = EnvironmentMaps::load(gpu, &settings.environment)?;
        }
        self.clock = moment.clock;
        let sources = LightSources::new(settings, self.scatter(settings), self.clock, &self.lights.environment);
        self.lights.place(gpu, &self.pose, sources)?;
        Ok(began.elapsed())
    }

    fn change_pose(&mut self, gpu: &Gpu, cue: Cue) -> Result<()> {
        let is_edited = std::mem::take(&mut self.versions.is_edited);
        let clips_of = |cue: Cue| cue.map(|(clips, _)| clips);
        // Other clips move other things, and leave those that moved before at rest.
        let changes_all = is_edited || self.versions.pose == 0 || clips_of(self.pose.cue()) != clips_of(cue);
        if is_edited {
            self.pose.start_over(&self.scene);
            self.survey.find_sky_dome(&self.scene, &self.pose);
            self.bounds = self.survey.bounds_without_sky(&self.scene, &self.pose);
            self.resident.materials.prepare(gpu, &self.scene.materials)?;
        }
        self.pose.go_to(&self.scene, cue);
        if is_edited {
            self.subject = self.survey.subject(&self.scene, &self.pose).with_a_size();
        }

        self.versions.pose = unique_number();
        self.trees.fit_moving(&self.scene, &self.pose);
        if changes_all {
            self.versions.still_objects = unique_number();
            self.trees.fit_still(&self.scene, &self.pose);
            self.survey.find_decals(&self.scene, &self.pose, &self.trees);
        }
        if changes_all || self.pose.moving.lights {
            self.lights.invalidate();
        }
        self.resident.update(gpu, &self.scene, &self.pose, changes_all)
    }

    /// For changes to its nodes' values, its materials and its lights. They take effect at the next [`Self::update`].
    #[doc(hidden)]
    pub fn edit(&mut self) -> &mut Scene {
        self.versions.is_edited = true;
        self.versions.revision += 1;
        &mut self.scene
    }

    /// Saves [`Self::update`] the loading, once the settings ask for it.
    pub(crate) fn set_environment(&mut self, maps: EnvironmentMaps) {
        self.lights.environment = maps;
        self.versions.revision += 1;
    }

    /// Rises with each edit.
    pub(crate) fn revision(&self) -> u64 {
        self.versions.revision
    }

    /// The camera that the settings ask for, at the stage's moment.
    pub fn camera(&self, settings: &Settings) -> Result<Camera, Error> {
        Ok(Camera::chosen(settings, &self.scene, &self.pose, &self.subject)?)
    }

    pub(crate) fn exposure(&self, settings: &Settings) -> f32 {
        settings.exposure.unwrap_or(self.metered_exposure)
    }

    /// What `auto` stands for: 1 unless the scene was opened with it.
    pub(crate) fn metered_exposure(&self) -> f32 {
        self.metered_exposure
    }

    /// The extra lights that the settings ask for.
    pub(crate) fn scatter(&self, settings: &Settings) -> Scatter {
        Scatter {
            count: settings.lights,
            range: settings.light_range,
            overlap: settings.light_overlap,
            within: self.bounds,
            brightness: 1.0 / self.metered_exposure,
        }
    }

    /// The scene's lights, the scattered ones and the environment's sun, which are numbered in that order.
    #[doc(hidden)]
    pub fn light_count(&self) -> u32 {
        self.lights.table.count()
    }

    #[doc(hidden)]
    pub fn light(&self, light: u32) -> &PlacedLight {
        self.lights.table.get(light)
    }

    /// Its place among the scene's lights, unless it is an extra one.
    pub(crate) fn own_light(&self, light: u32) -> Option<usize> {
        (light < self.lights.own_count()).then_some(light as usize)
    }

    pub(crate) fn light_name(&self, light: u32) -> String {
        if self.lights.sun() == Some(light) {
            return "the environment's sun".to_owned();
        }
        let switched_off = self.scene.lights.len() - self.lights.own_count() as usize;
        self.scene.light_name(light as usize + switched_off)
    }

    /// Calls `visit` with the number of each light that reaches a point.
    pub(crate) fn visit_lights_reaching(&self, point: Vec3, visit: impl FnMut(u32)) {
        self.lights.table.visit_reaching(point, visit);
    }

    pub(super) fn has_ambient_light(&self) -> bool {
        self.lights.environment.gives_light() || !self.scene.probes.is_empty()
    }

    pub(super) fn is_sky(&self, object: usize) -> bool {
        self.survey.is_sky(&self.scene, object)
    }

    pub(crate) fn image_size(&self, image: usize) -> UVec2 {
        self.resident.materials.image(image).size()
    }

    #[doc(hidden)]
    pub fn bytes(&self) -> u64 {
        self.resident.bytes() + self.lights.bytes()
    }
}

fn unique_number() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
