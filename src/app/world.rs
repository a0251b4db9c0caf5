//! What all of the window's tools share: the open scene, its settings, its edits, the clock and the camera.

use std::time::Duration;

use anyhow::Result;
use glam::{UVec2, Vec3};

use super::{
    editor::Editor,
    navigation::{FreeCamera, Gesture, Mode},
    playback::Playback,
};
use crate::{
    gpu::Gpu,
    render::{Moment, Stage, has_light_to_meter},
    scene::{
        bounds::Bounds,
        camera::{Camera, find},
        origins::Address,
        property::{Property, Thing},
        settings::{Environment, Settings},
        value::Value,
    },
};

pub struct World {
    pub stage: Stage,
    pub settings: Settings,
    pub editor: Editor,
    /// A node.
    pub selected: Option<usize>,
    /// The last environment file that the settings had, kept on offer.
    pub panorama: Option<Environment>,
    pub playback: Playback,
    pub mode: Mode,
    /// `None` follows the camera in the settings.
    pub free_camera: Option<FreeCamera>,
    /// The editor's revision that the probes have captured.
    pub probed: Option<u64>,
    pub wants_selection_shown: bool,
    /// Since the window's last frame.
    pub seconds: f32,
}

/// All that decides a picture, apart from the settings.
#[derive(Clone, Copy, PartialEq)]
pub struct Shot {
    pub camera: Camera,
    moment: Moment,
    revision: u64,
}

impl World {
    pub fn new(stage: Stage, settings: Settings) -> Self {
        let (editor, selected, panorama, free_camera, wants_selection_shown, seconds) = Default::default();
        let (playback, mode) = (Playback::new(&settings), Mode::Orbit);
        let mut world = Self {
            stage,
            settings,
            editor,
            selected,
            panorama,
            playback,
            mode,
            free_camera,
            probed: Some(0),
            wants_selection_shown,
            seconds,
        };
        world.frame_animation();
        world
    }

    /// An animation that plays must stay in the default view.
    fn frame_animation(&mut self) {
        let (duration, now) = (self.duration(), self.playback.moment(self.duration()).animation.unwrap_or(0.0));
        // The settings' animation was found when the stage was opened.
        _ = self.stage.frame_animation(&self.settings, if self.playback.playing { 0.0..=duration } else { now..=now });
    }

    /// Takes the same scene, read again. `own` replaces the settings if its file's have changed, or they no longer fit.
    pub fn renew(&mut self, mut stage: Stage, own: Settings) {
        let selected = self.selected.and_then(|node| self.editor.address(&self.stage.scene, Thing::Node(node)));
        self.probed = self.editor.settled_revision();
        self.editor.carry_over(&mut stage);

        let things = selected.iter().flat_map(|address| stage.scene.things_at(address));
        self.selected = things.filter_map(|thing| if let Thing::Node(node) = thing { Some(node) } else { None }).next();

        let kept = Settings { scene: own.scene.clone(), variant: own.variant.clone(), ..self.settings.clone() };
        let fits = stage.camera(&kept).is_ok() && stage.scene.animation(&kept).is_ok();
        let is_unchanged = stage.scene.origins.settings == self.stage.scene.origins.settings;
        self.settings = if fits && is_unchanged { kept } else { Settings { size: self.settings.size, ..own } };
        let shift = (self.stage.scene.origin - stage.scene.origin).as_vec3();
        self.free_camera.iter_mut().for_each(|camera| camera.shift(shift));
        self.stage = stage;
        self.frame_animation();
    }

    /// One step that can be undone. Nothing happens to a thing that a scene file could not name.
    pub fn edit(&mut self, thing: Thing, changes: Vec<(Property, Value)>) {
        if let Some(address) = self.editor.address(&self.stage.scene, thing) {
            self.edit_at(address, changes);
        }
    }

    pub fn edit_at(&mut self, address: Address, changes: Vec<(Property, Value)>) {
        self.hold_camera();
        self.editor.make(&mut self.stage, address, changes);
    }

    pub fn isolate(&mut self, node: Option<usize>) {
        self.hold_camera();
        self.stage.edit().isolated = node;
    }

    /// A camera that frames the scene would jump when its bounds change.
    fn hold_camera(&mut self) {
        if !self.looks_through_scene_camera() {
            self.free_camera = self.loose_camera();
        }
    }

    fn looks_through_scene_camera(&self) -> bool {
        let Settings { camera, eye, target, .. } = &self.settings;
        self.free_camera.is_none() && camera.is_some() && eye.is_none() && target.is_none()
    }

    /// The present camera, as one that the user can move.
    pub fn loose_camera(&self) -> Option<FreeCamera> {
        let subject =
            self.settings.target.map_or(self.stage.subject.centre(), |it| (it - self.stage.scene.origin).as_vec3());
        self.free_camera.or_else(|| Some(FreeCamera::new(&self.camera().ok()?, subject, self.stage.subject)))
    }

    /// Looks through one of the scene's cameras, or frames the subject.
    pub fn look_through(&mut self, camera: Option<String>) {
        let scene = &self.stage.scene;
        let own_path = camera.as_ref().and_then(|name| scene.cameras[find(scene, name).ok()?].path);
        (self.free_camera, self.settings.path) = (None, own_path.unwrap_or(self.settings.path));
        self.settings.fov.take_if(|_| camera.is_some());
        (self.settings.camera, self.settings.eye, self.settings.target) = (camera, None, None);
        self.frame_animation();
    }

    pub fn objects_under(&self, node: usize) -> Vec<usize> {
        let (scene, is_within) = (&self.stage.scene, self.stage.scene.subtree(node));
        (0..scene.objects.len()).filter(|&object| is_within[scene.objects[object].node]).collect()
    }

    pub fn bounds_of(&self, objects: &[usize]) -> Bounds {
        self.stage.pose.bounds_of(objects.iter().copied())
    }

    /// Moves in on a node without turning.
    pub fn focus(&mut self, node: usize) {
        if node >= self.stage.pose.node_count() {
            return;
        }
        let place = self.stage.pose.world_from_node(node).translation.into();
        let bounds = Some(self.bounds_of(&self.objects_under(node))).filter(|it| it.radius().is_normal());
        let bounds = bounds.unwrap_or(Bounds::around(place, Vec3::splat(self.stage.bounds.radius() / 10.0)));
        self.free_camera = self.loose_camera().map(|camera| camera.focused_on(&bounds, self.settings.aspect()));
    }

    /// Gives the picture a pixel for each of the screen's in an area of this many points.
    pub fn fit_picture(&mut self, ui: &egui::Ui, points: egui::Vec2) {
        let pixels = (points * ui.pixels_per_point()).round();
        self.settings.size = UVec2::new(pixels.x as u32, pixels.y as u32).max(UVec2::ONE);
    }

    pub fn steer(&mut self, ui: &egui::Ui, picture: &egui::Response) {
        let gesture = Gesture::read(ui, picture, self.seconds);
        if gesture != Gesture::default() {
            self.free_camera = self.loose_camera();
            self.free_camera.iter_mut().for_each(|camera| camera.apply(&gesture, self.mode));
        }
    }

    /// Of the chosen animation.
    pub fn duration(&self) -> f32 {
        self.stage.scene.duration(&self.settings)
    }

    pub fn has_motion(&self) -> bool {
        let scene = &self.stage.scene;
        let of_materials = scene.materials.iter().filter_map(|it| it.shader.as_deref());
        let mut shaders = of_materials.chain(scene.effects.iter().map(|it| &it.shader));
        self.duration() > 0.0 || self.settings.lights > 0 || shaders.any(|shader| shader.code.contains("time("))
    }

    pub fn camera(&self) -> Result<Camera> {
        self.free_camera.map_or_else(|| self.stage.camera(&self.settings), |it| Ok(it.camera(&self.stage.subject)))
    }

    /// Settings that give the present picture by themselves: with its camera, its moment and its exposure.
    pub fn settings_of_picture(&self) -> Settings {
        let (mut settings, metered) = (self.settings.clone(), self.stage.metered_exposure());
        if let Some(camera) = self.loose_camera().filter(|_| !self.looks_through_scene_camera()) {
            camera.write_into(&mut settings, self.stage.scene.origin);
        }
        // A scene file's animations loop by themselves, and its shaders go by the clock.
        let moment = self.playback.moment(self.duration());
        let time = if self.stage.scene.origins.text.is_some() { Some(moment.clock) } else { moment.animation };
        settings.time = time.filter(|_| self.has_motion()).or(settings.time);
        let would_meter = settings.exposure.is_none() && has_light_to_meter(&self.stage, &settings);
        settings.auto_exposure = (would_meter || metered != 1.0).then_some(metered).or(settings.auto_exposure);
        settings
    }

    /// Brings the stage to the clock's moment. Also returns how long that took.
    pub fn shot(&mut self, gpu: &Gpu) -> Result<(Shot, Duration)> {
        if let Environment::File(_) = self.settings.environment {
            self.panorama = Some(self.settings.environment.clone());
        }
        let moment = self.playback.moment(self.duration());
        let took = self.stage.update(gpu, &self.settings, moment)?;
        if self.editor.settled_revision().is_some_and(|revision| self.probed.replace(revision) != Some(revision)) {
            self.stage.refresh_probes(gpu, &self.settings)?;
        }
        Ok((Shot { camera: self.camera()?, moment, revision: self.stage.revision() }, took))
    }
}
