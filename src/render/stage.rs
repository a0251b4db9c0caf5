//! A scene on the GPU, at one moment. Any number of views can be drawn of it.

use std::{
    sync::atomic::{AtomicU64, Ordering},
    time::{Duration, Instant},
};

use anyhow::Result;
use glam::{Quat, Vec3};

use super::{
    exposure,
    geometry::{Deformer, GeometryBuffers, Materials, images},
    lights::{Cookies, EnvironmentMaps, Lights, Probes, Ranking, reflectance_table},
    surroundings::Blanks,
};
use crate::{
    gpu::{Gpu, Texture},
    scene::{
        Scene,
        bounds::Bounds,
        camera::Camera,
        light::{Emitter, Importance, LightKind, PlacedLight},
        panorama::Sun,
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
    /// What the lights were last placed from.
    lights_placed_by: Option<(Scatter, f32, bool, Option<PlacedLight>)>,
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
        scene.split_geometries(|geometry| gpu.largest_buffer(GeometryBuffers::usage(geometry)) as usize);
        let pose = Pose::at_rest(&scene);
        let textures = images::upload(gpu, std::mem::take(&mut scene.images), &mut scene.warnings)?;
        let geometries: Vec<_> =
            scene.geometries.iter().map(|it| GeometryBuffers::upload(gpu, it)).collect::<Result<_>>()?;
        let (materials, blank) = (Materials::new(gpu, &scene.materials, textures), Blanks::new(gpu));
        let mut stage = Self {
            bounds: pose.bounds(),
            pose,
            pose_number: 0,
            still_number: unique_number(),
            number: unique_number(),
            clock: 0.0,
            cookies: Cookies::new(gpu, &scene.lights, &materials, &blank),
            probes: Probes::none(gpu, &blank.cubes),
            materials,
            deformer: Deformer::new(gpu, &scene, &geometries)?,
            geometries,
            lights: Lights::new(gpu)?,
            environment,
            blank,
            reflectance_table: reflectance_table(gpu),
            scene,
            lights_placed_by: None,
            metered_exposure: 1.0,
            revision: 0,
            is_edited: false,
        };
        if let Some(known) = settings.auto_exposure {
            stage.metered_exposure = known;
        } else if settings.exposure.is_none() {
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
        let (scatter, sun) = (self.scatter(settings), self.sun(settings));
        let placed_by = Some((scatter, if scatter.count > 0 { moment.clock } else { 0.0 }, settings.scene_lights, sun));
        if self.lights_placed_by != placed_by {
            let own = self.pose.lights().filter(|_| settings.scene_lights);
            self.lights.place(gpu, own.chain(scatter.lights(moment.clock)).chain(sun))?;
            self.lights_placed_by = placed_by;
        }
        Ok(began.elapsed())
    }

    fn sun(&self, settings: &Settings) -> Option<PlacedLight> {
        let Sun { towards, lux } = self.environment.sun?;
        let emitter =
            Emitter { kind: LightKind::Directional, intensity: lux * settings.environment_intensity, range: None };
        let direction = Quat::from_rotation_y(settings.environment_rotation.to_radians()) * -towards;
        Some(PlacedLight { emitter, importance: Importance::Automatic, position: Vec3::ZERO, direction })
    }

    fn strike_pose(&mut self, gpu: &Gpu, cue: Cue) -> Result<()> {
        let is_edited = std::mem::take(&mut self.is_edited);
        if self.pose.cue() == cue && self.pose_number > 0 && !is_edited {
            return Ok(());
        }
        let (moved_lights, moved_materials) = (self.pose.moving.lights, self.pose.moving.materials.clone());
        if is_edited || self.pose.cue().map(|cue| cue.0) != cue.map(|cue| cue.0) {
            self.still_number = unique_number();
        }
        if is_edited {
            self.pose.start_over(&self.scene);
            self.bounds = self.pose.bounds();
            self.materials.prepare(gpu, &self.scene.materials);
        }
        self.pose.go_to(&self.scene, cue);
        for &material in moved_materials.iter().chain(&self.pose.moving.materials) {
            self.materials.update(gpu, material, &self.pose.values.materials[material]);
        }
        self.lights_placed_by.take_if(|_| moved_lights || self.pose.moving.lights || is_edited);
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
        let has_own = self.lights_placed_by.is_none_or(|(_, _, has_own, _)| has_own);
        Some(light as usize).filter(|&light| has_own && light < self.scene.lights.len())
    }

    /// Each light that casts shadows, and whether it moves. The extra lights cast none.
    pub(super) fn casting_lights(&self) -> impl Iterator<Item = (u32, bool)> {
        let own = (0..).map_while(|light| Some((light, &self.scene.lights[self.own_light(light)?])));
        let own = own.filter(|(_, it)| it.casts_shadows).map(|(light, it)| (light, self.pose.moving.moves(it.node)));
        own.chain(self.environment.sun.map(|_| (self.light_count() - 1, false)))
    }

    /// Calls `visit` with each object that no animation moves and whose bounds pass the test.
    pub(super) fn visit_still_objects(&self, test: impl Fn(&Bounds) -> bool, mut visit: impl FnMut(usize)) {
        let passing =
            self.pose.object_bounds().iter().enumerate().filter(|(_, bounds)| !bounds.is_empty() && test(bounds));
        passing
            .filter(|(object, _)| self.pose.moving.objects.binary_search(object).is_err())
            .for_each(|(object, _)| visit(object));
    }

    pub(super) fn has_ambient_light(&self) -> bool {
        self.environment.gives_light() || !self.scene.probes.is_empty()
    }

    pub fn exposure(&self, settings: &Settings) -> f32 {
        settings.exposure.unwrap_or(self.metered_exposure)
    }

    pub fn light_name(&self, light: u32) -> String {
        if self.environment.sun.is_some() && light + 1 == self.light_count() {
            return "the environment's sun".to_owned();
        }
        let has_own = self.lights_placed_by.is_none_or(|(_, _, has_own, _)| has_own);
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

    pub fn image_size(&self, image: usize) -> glam::UVec2 {
        self.materials.image(image).size()
    }

    /// The scene's lights and the scattered ones.
    pub fn light_count(&self) -> u32 {
        self.lights.count()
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
