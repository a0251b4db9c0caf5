//! A scene on the GPU, at one moment. Any number of views can be drawn of it.

mod framing;
mod lights;

use std::{
    sync::atomic::{AtomicU64, Ordering},
    time::{Duration, Instant},
};

use anyhow::Result;

use super::{
    exposure,
    geometry::{Deformer, GeometryBuffers, Group, Materials, ObjectTree, decal_levels, images},
    lights::{Cookies, EnvironmentMaps, Lights, Probes, reflectance_table},
    surroundings::Blanks,
};
use crate::{
    gpu::{Gpu, Texture},
    scene::{
        Scene,
        bounds::Bounds,
        camera::Camera,
        form::Form,
        glow::Glow,
        overlays,
        pose::{Cue, Pose},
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
    /// Around the scene at rest, so that nothing placed by it moves with the animation. Without a sky dome.
    pub bounds: Bounds,
    /// What the default view frames.
    pub subject: Bounds,
    /// Its objects, in order.
    sky_dome: Vec<usize>,
    /// For each material, as the scene was opened.
    pub(super) glows: Vec<Glow>,
    /// For each geometry.
    pub(super) forms: Vec<Form>,
    /// For each object.
    pub(super) decal_levels: Vec<u8>,
    pub(super) geometries: Vec<GeometryBuffers>,
    pub(super) deformer: Deformer,
    /// Those that the animation moves, and the rest.
    pub(super) moving_objects: ObjectTree,
    pub(super) still_objects: ObjectTree,
    /// No other pose of any stage has it.
    pub(super) pose_number: u64,
    /// Changes when an object that no animation moves may have changed.
    pub(super) still_number: u64,
    pub(super) number: u64,
    pub(super) clock: f32,
    pub(super) blank: Blanks,
    pub(super) cookies: Cookies,
    pub(super) probes: Probes,
    pub(super) materials: Materials,
    pub(super) lights: Lights,
    pub(super) environment: EnvironmentMaps,
    pub(super) reflectance_table: Texture,
    placing: Option<lights::Placing>,
    metered_exposure: f32,
    revision: u64,
    is_edited: bool,
}

impl Stage {
    /// Uploads the scene, poses it at the settings' time, and chooses the automatic exposure.
    pub fn open(gpu: &Gpu, scene: Scene, settings: &Settings) -> Result<Self> {
        Self::open_under(gpu, scene, settings, EnvironmentMaps::load(gpu, &settings.environment)?)
    }

    /// With the settings' environment already loaded, as for each of many scenes.
    pub fn open_under(gpu: &Gpu, mut scene: Scene, settings: &Settings, environment: EnvironmentMaps) -> Result<Self> {
        super::user_shaders::check(&scene)?;
        scene.split_geometries(overlays::split_off);
        scene.split_geometries(|geometry| {
            let limit = gpu.largest_buffer(GeometryBuffers::usage(geometry)) as usize;
            (geometry.bytes() > limit).then(|| geometry.split(limit))
        });
        let pose = Pose::at_rest(&scene);
        let glows = scene.materials.iter().map(|material| Glow::of(material, &scene.images)).collect();
        let textures = images::upload(gpu, std::mem::take(&mut scene.images), &mut scene.warnings)?;
        let geometries: Vec<_> =
            scene.geometries.iter().map(|it| GeometryBuffers::upload(gpu, it)).collect::<Result<_>>()?;
        let (materials, blank) = (Materials::new(gpu, &scene.materials, textures), Blanks::new(gpu));
        let mut stage = Self {
            bounds: Bounds::EMPTY,
            subject: Bounds::EMPTY,
            sky_dome: Vec::new(),
            glows,
            forms: scene.geometries.iter().map(Form::of).collect(),
            decal_levels: Vec::new(),
            pose,
            pose_number: 0,
            still_number: 0,
            number: unique_number(),
            clock: 0.0,
            cookies: Cookies::new(gpu, &scene.lights, &materials, &blank)?,
            probes: Probes::none(gpu, &blank.cubes),
            materials,
            deformer: Deformer::new(gpu, &scene, &geometries)?,
            geometries,
            moving_objects: ObjectTree::default(),
            still_objects: ObjectTree::default(),
            lights: Lights::new(gpu)?,
            environment,
            blank,
            reflectance_table: reflectance_table(gpu),
            scene,
            placing: None,
            metered_exposure: 1.0,
            revision: 0,
            is_edited: false,
        };
        stage.measure_at_rest();
        stage.frame_times(settings, settings.time.as_slice())?;
        if let Some(known) = settings.auto_exposure {
            stage.metered_exposure = known;
        } else if settings.exposure.is_none() {
            // Unlit colours do not follow the automatic exposure. This makes them black while it is metered.
            stage.metered_exposure = f32::INFINITY;
            stage.metered_exposure = exposure::meter(gpu, &mut stage, settings)?;
        }
        stage.update(gpu, settings, Moment::at(settings.time))?;
        stage.refresh_probes(gpu, settings)?;
        Ok(stage)
    }

    /// Captures the scene as it stands, without the probes' own light.
    pub fn refresh_probes(&mut self, gpu: &Gpu, settings: &Settings) -> Result<()> {
        self.probes = Probes::none(gpu, &self.blank.cubes);
        if !self.scene.probes.is_empty() {
            (self.probes, self.revision) = (Probes::capture(gpu, self, settings)?, self.revision + 1);
        }
        Ok(())
    }

    /// Brings the stage to a moment, and in line with the settings. What has not changed costs nothing.
    /// Returns how long it took, which each view of this moment is charged.
    pub fn update(&mut self, gpu: &Gpu, settings: &Settings, moment: Moment) -> Result<Duration> {
        let began = Instant::now();
        self.strike_pose(gpu, self.scene.animation(settings)?.zip(moment.animation))?;

        if self.environment.source != settings.environment {
            self.environment = EnvironmentMaps::load(gpu, &settings.environment)?;
        }

        self.clock = moment.clock;
        self.place_lights(gpu, settings)?;
        Ok(began.elapsed())
    }

    fn strike_pose(&mut self, gpu: &Gpu, cue: Cue) -> Result<()> {
        let is_edited = std::mem::take(&mut self.is_edited);
        if self.pose.cue() == cue && self.pose_number > 0 && !is_edited {
            return Ok(());
        }
        let (moved_lights, moved_materials) = (self.pose.moving.lights, self.pose.moving.materials.clone());
        let stills_change =
            is_edited || self.pose_number == 0 || self.pose.cue().map(|cue| cue.0) != cue.map(|cue| cue.0);
        if is_edited {
            self.pose.start_over(&self.scene);
            self.measure_at_rest();
            self.materials.prepare(gpu, &self.scene.materials);
        }
        self.pose.go_to(&self.scene, cue);
        if is_edited {
            self.subject = self.posed_subject().with_a_size();
        }
        let moving = &self.pose.moving.objects;
        self.moving_objects.fit(&self.scene, &self.pose, moving);
        if stills_change {
            let still: Vec<_> = (0..self.scene.objects.len()).filter(|it| moving.binary_search(it).is_err()).collect();
            self.still_objects.fit(&self.scene, &self.pose, &still);
            self.still_number = unique_number();
            self.decal_levels = decal_levels(self);
        }
        for &material in moved_materials.iter().chain(&self.pose.moving.materials) {
            self.materials.update(gpu, material, &self.pose.values.materials[material]);
        }
        self.placing.take_if(|_| moved_lights || self.pose.moving.lights || is_edited);
        self.pose_number = unique_number();
        self.deformer.upload(gpu, &self.scene, &self.pose)
    }

    /// For changes to its nodes' values, its materials and its lights. They take effect at the next [`Self::update`].
    pub fn edit(&mut self) -> &mut Scene {
        (self.is_edited, self.revision) = (true, self.revision + 1);
        &mut self.scene
    }

    /// Saves [`Self::update`] the loading, once the settings ask for it.
    pub fn set_environment(&mut self, maps: EnvironmentMaps) {
        (self.environment, self.revision) = (maps, self.revision + 1);
    }

    /// Rises with each edit.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub(super) fn objects_where(&self, test: impl Fn(&Group) -> bool) -> Vec<usize> {
        [&self.still_objects, &self.moving_objects].map(|tree| tree.objects_where(&test)).concat()
    }

    pub(super) fn has_ambient_light(&self) -> bool {
        self.environment.gives_light() || !self.scene.probes.is_empty()
    }

    pub fn exposure(&self, settings: &Settings) -> f32 {
        settings.exposure.unwrap_or(self.metered_exposure)
    }

    /// The camera that the settings ask for, at the stage's moment.
    pub fn camera(&self, settings: &Settings) -> Result<Camera> {
        Camera::chosen(settings, &self.scene, &self.pose, &self.subject)
    }

    /// What `auto` stands for: 1 unless the scene was opened with it.
    pub fn metered_exposure(&self) -> f32 {
        self.metered_exposure
    }

    pub fn image_size(&self, image: usize) -> glam::UVec2 {
        self.materials.image(image).size()
    }

    pub fn bytes(&self) -> u64 {
        let geometry: u64 = self.geometries.iter().map(|it| it.buffer.size() + it.coarse.bytes()).sum();
        geometry + self.deformer.bytes() + self.materials.bytes() + self.lights.bytes() + self.environment.bytes()
    }
}

fn unique_number() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
