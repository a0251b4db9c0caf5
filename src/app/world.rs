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
    /// The index of a node.
    pub selected: Option<usize>,
    /// The last environment file that the settings had, kept on offer.
    pub panorama: Option<Environment>,
    pub playback: Playback,
    pub mode: Mode,
    /// `None` follows the camera in the settings.
    pub free_camera: Option<FreeCamera>,
    /// The editor's revision that the probes have captured. `None` has them captured again.
    pub probe_revision: Option<u64>,
    /// Asks the viewer to open the Edit tab.
    pub wants_selection_shown: bool,
    /// Since the window's last frame.
    pub seconds: f32,
}

/// All that decides a picture, apart from the settings.
#[derive(Clone, Copy, PartialEq)]
pub struct Shot {
    pub camera: Camera,
    moment: Moment,
    /// The stage's, which tells that the scene has changed.
    revision: u64,
}

impl World {
    pub fn new(stage: Stage, settings: Settings) -> Self {
        let playback = Playback::new(&settings);
        let mut world = Self {
            stage,
            settings,
            editor: Editor::default(),
            selected: None,
            panorama: None,
            playback,
            mode: Mode::Orbit,
            free_camera: None,
            probe_revision: Some(0),
            wants_selection_shown: false,
            seconds: 0.0,
        };
        world.frame_animation();
        world
    }

    /// An animation that plays must stay in the default view.
    fn frame_animation(&mut self) {
        let duration = self.duration();
        let now = self.playback.moment(duration).animation.unwrap_or(0.0);
        let seconds = if self.playback.playing { 0.0..=duration } else { now..=now };
        // It cannot fail: the settings' animation was found when the stage was opened.
        _ = self.stage.frame_animation(&self.settings, seconds);
    }

    /// Takes the same scene, read again. `own` replaces the settings if its file's have changed, or they no longer fit.
    pub fn renew(&mut self, mut stage: Stage, own: Settings) {
        let selected = self.selected.and_then(|node| self.editor.address(&self.stage.scene, Thing::Node(node)));
        self.probe_revision = self.editor.settled_revision();
        self.editor.carry_over(&mut stage);

        // The nodes may have other indices now, so the selection is found again by its address.
        let things = selected.map(|address| stage.scene.things_at(&address)).unwrap_or_default();
        self.selected = things.into_iter().find_map(|thing| match thing {
            Thing::Node(node) => Some(node),
            _ => None,
        });

        let kept = Settings { scene: own.scene.clone(), variant: own.variant.clone(), ..self.settings.clone() };
        let fits = stage.camera(&kept).is_ok() && stage.scene.animation(&kept).is_ok();
        let is_unchanged = stage.scene.origins.settings == self.stage.scene.origins.settings;
        self.settings = if fits && is_unchanged { kept } else { Settings { size: self.settings.size, ..own } };
        if let Some(camera) = &mut self.free_camera {
            camera.shift((self.stage.scene.origin - stage.scene.origin).as_vec3());
        }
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
            self.free_camera = self.movable_camera();
        }
    }

    fn looks_through_scene_camera(&self) -> bool {
        let Settings { camera, eye, target, .. } = &self.settings;
        self.free_camera.is_none() && camera.is_some() && eye.is_none() && target.is_none()
    }

    /// The present camera, as one that the user can move.
    pub fn movable_camera(&self) -> Option<FreeCamera> {
        if self.free_camera.is_some() {
            return self.free_camera;
        }
        let subject = match self.settings.target {
            Some(target) => (target - self.stage.scene.origin).as_vec3(),
            None => self.stage.subject.centre(),
        };
        let camera = self.camera().ok()?;
        Some(FreeCamera::new(&camera, subject, self.stage.subject))
    }

    /// Looks through one of the scene's cameras, or frames the subject.
    pub fn look_through(&mut self, camera: Option<String>) {
        if let Some(name) = &camera {
            // A scene's camera brings its own field of view, and perhaps its own path.
            self.settings.fov = None;
            if let Ok(index) = find(&self.stage.scene, name)
                && let Some(path) = self.stage.scene.cameras[index].path
            {
                self.settings.path = path;
            }
        }
        self.free_camera = None;
        self.settings.camera = camera;
        self.settings.eye = None;
        self.settings.target = None;
        self.frame_animation();
    }

    pub fn objects_under(&self, node: usize) -> Vec<usize> {
        let scene = &self.stage.scene;
        let is_within = scene.subtree(node);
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
        let mut bounds = self.bounds_of(&self.objects_under(node));
        // A node with no geometry, such as a light, gets a small box round it.
        if !bounds.radius().is_normal() {
            let position = self.stage.pose.world_from_node(node).translation.into();
            bounds = Bounds::around(position, Vec3::splat(self.stage.bounds.radius() / 10.0));
        }
        self.free_camera = self.movable_camera().map(|camera| camera.focused_on(&bounds, self.settings.aspect()));
    }

    /// Gives the picture a pixel for each of the screen's in an area of this many points.
    pub fn fit_picture(&mut self, ui: &egui::Ui, points: egui::Vec2) {
        let pixels = (points * ui.pixels_per_point()).round();
        self.settings.size = UVec2::new(pixels.x as u32, pixels.y as u32).max(UVec2::ONE);
    }

    pub fn steer(&mut self, ui: &egui::Ui, picture: &egui::Response) {
        let gesture = Gesture::read(ui, picture, self.seconds);
        if gesture != Gesture::default() {
            self.free_camera = self.movable_camera();
            if let Some(camera) = &mut self.free_camera {
                camera.apply(&gesture, self.mode);
            }
        }
    }

    /// Of the chosen animation.
    pub fn duration(&self) -> f32 {
        self.stage.scene.duration(&self.settings)
    }

    /// Whether the picture changes with the clock: by an animation, the extra lights or a shader.
    pub fn has_motion(&self) -> bool {
        let scene = &self.stage.scene;
        let of_materials = scene.materials.iter().filter_map(|material| material.shader.as_deref());
        let mut shaders = of_materials.chain(scene.effects.iter().map(|effect| &effect.shader));
        self.duration() > 0.0 || self.settings.lights > 0 || shaders.any(|shader| shader.reads_time())
    }

    pub fn camera(&self) -> Result<Camera> {
        match &self.free_camera {
            Some(free) => Ok(free.camera(&self.stage.subject)),
            None => Ok(self.stage.camera(&self.settings)?),
        }
    }

    /// Settings that give the present picture by themselves: with its camera, its moment and its exposure.
    pub fn settings_of_picture(&self) -> Settings {
        let mut settings = self.settings.clone();
        if !self.looks_through_scene_camera()
            && let Some(camera) = self.movable_camera()
        {
            camera.write_into(&mut settings, self.stage.scene.origin);
        }
        // A scene file's animations loop by themselves, and its shaders go by the clock.
        let moment = self.playback.moment(self.duration());
        let time = if self.stage.scene.origins.text.is_some() { Some(moment.clock) } else { moment.animation };
        if time.is_some() && self.has_motion() {
            settings.time = time;
        }
        let metered = self.stage.metered_exposure();
        let would_meter = settings.exposure.is_none() && has_light_to_meter(&self.stage, &settings);
        if would_meter || metered != 1.0 {
            settings.auto_exposure = Some(metered);
        }
        settings
    }

    /// Brings the stage to the clock's moment. Also returns how long that took.
    pub fn shot(&mut self, gpu: &Gpu) -> Result<(Shot, Duration)> {
        if let Environment::File(_) = self.settings.environment {
            self.panorama = Some(self.settings.environment.clone());
        }
        let moment = self.playback.moment(self.duration());
        let took = self.stage.update(gpu, &self.settings, moment)?;
        // Capturing the probes is slow, so it waits for the end of a drag.
        if let Some(revision) = self.editor.settled_revision()
            && self.probe_revision != Some(revision)
        {
            self.probe_revision = Some(revision);
            self.stage.refresh_probes(gpu, &self.settings)?;
        }
        Ok((Shot { camera: self.camera()?, moment, revision: self.stage.revision() }, took))
    }
}
