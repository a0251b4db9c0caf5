//! What all of the window's tools share: the open scene, its settings, the clock and the camera.

use std::time::Duration;

use anyhow::Result;
use glam::UVec2;

use super::{
    Library, Opened,
    navigation::{FreeCamera, Gesture, Mode},
    playback::Playback,
    watcher::Watcher,
};
use crate::{
    gpu::Gpu,
    render::{Moment, Stage},
    scene::{
        camera::{Camera, find},
        settings::{Background, Environment, Settings},
    },
};

pub struct World {
    pub library: Library,
    /// The open scene's place in the library, and the one that the user has asked for.
    pub shown: usize,
    pub requested: usize,
    opened_with: Settings,
    /// What it was read from, and what any attempt that has failed since then named.
    files: Vec<std::path::PathBuf>,
    watcher: Option<Watcher>,
    /// Why the last thing asked for could not be done.
    pub problem: Option<String>,
    pub stage: Stage,
    pub settings: Settings,
    /// The environment file that the settings came with, kept on offer.
    pub panorama: Option<Environment>,
    pub playback: Playback,
    pub mode: Mode,
    /// `None` follows the camera in the settings.
    pub free_camera: Option<FreeCamera>,
    pub selected_light: usize,
    pub wants_probes_refreshed: bool,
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
    pub fn new(gpu: &Gpu, library: Library, opened: Opened) -> Result<Self> {
        let (stage, settings) = stage(gpu, opened)?;
        Ok(Self {
            library,
            shown: 0,
            requested: 0,
            opened_with: settings.clone(),
            files: Vec::new(),
            watcher: None,
            problem: None,
            panorama: panorama(&settings),
            playback: Playback::new(&settings),
            stage,
            settings,
            mode: Mode::Orbit,
            free_camera: None,
            selected_light: 0,
            wants_probes_refreshed: false,
            seconds: 0.0,
        })
    }

    pub fn scene_name(&self, index: usize) -> String {
        self.library.paths[index].file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Looks through one of the scene's cameras, or frames the whole scene.
    pub fn look_through(&mut self, camera: Option<String>) {
        let scene = &self.stage.scene;
        let own_path = camera.as_ref().and_then(|name| scene.cameras[find(scene, name).ok()?].path);
        (self.free_camera, self.settings.path) = (None, own_path.unwrap_or(self.settings.path));
        (self.settings.camera, self.settings.eye, self.settings.target) = (camera, None, None);
    }

    /// Gives the picture a pixel for each of the screen's in an area of this many points.
    pub fn fit_picture(&mut self, ui: &egui::Ui, points: egui::Vec2) {
        let pixels = (points * ui.pixels_per_point()).round();
        self.settings.size = UVec2::new(pixels.x as u32, pixels.y as u32).max(UVec2::ONE);
    }

    pub fn steer(&mut self, ui: &egui::Ui, picture: &egui::Response) {
        let gesture = Gesture::read(ui, picture, self.seconds);
        if gesture == Gesture::default() {
            return;
        }
        if self.free_camera.is_none() {
            let subject =
                self.settings.target.map_or(self.stage.bounds.centre(), |it| (it - self.stage.scene.origin).as_vec3());
            self.free_camera = self.camera().ok().map(|it| FreeCamera::new(&it, subject, self.stage.bounds));
        }
        self.free_camera.iter_mut().for_each(|camera| camera.apply(&gesture, self.mode));
    }

    /// Of the chosen animation.
    pub fn duration(&self) -> f32 {
        let scene = &self.stage.scene;
        scene.animation(&self.settings).ok().flatten().map_or(0.0, |index| scene.animations[index].duration())
    }

    pub fn has_motion(&self) -> bool {
        let scene = &self.stage.scene;
        let mut shaders = scene
            .materials
            .iter()
            .filter_map(|it| it.shader.as_deref())
            .chain(scene.effects.iter().map(|it| &it.shader));
        self.duration() > 0.0 || self.settings.lights > 0 || shaders.any(|shader| shader.code.contains("time("))
    }

    fn camera(&self) -> Result<Camera> {
        self.free_camera.as_ref().map_or_else(|| self.stage.camera(&self.settings), |it| Ok(it.camera()))
    }

    /// Brings the stage to the clock's moment. Also returns how long that took.
    pub fn shot(&mut self, gpu: &Gpu) -> Result<(Shot, Duration)> {
        let moment = self.playback.moment(self.duration());
        let took = self.stage.update(gpu, &self.settings, moment)?;
        if std::mem::take(&mut self.wants_probes_refreshed) {
            self.stage.refresh_probes(gpu, &self.settings)?;
        }
        Ok((Shot { camera: self.camera()?, moment, revision: self.stage.revision() }, took))
    }

    /// Starts to watch the open scene's files, unless they are being watched.
    pub fn watch(&mut self, context: &egui::Context) {
        self.watcher.get_or_insert_with(|| {
            self.files.extend(self.library.take_files());
            Watcher::new(self.files.clone(), context.clone())
        });
    }

    /// Opens another file, scene or variant if the user has asked for it, or this one again if it was saved.
    /// Returns whether that worked, or `None` if there was no need. If it fails, what is open stays.
    pub fn open_requested(&mut self, gpu: &Gpu) -> Option<bool> {
        let requested = std::mem::replace(&mut self.requested, self.shown);
        let scene = std::mem::replace(&mut self.settings.scene, self.opened_with.scene.clone());
        let variant = std::mem::replace(&mut self.settings.variant, self.opened_with.variant.clone());
        let (is_same_file, is_same_scene) = (requested == self.shown, scene == self.settings.scene);
        let was_saved = self.watcher.as_ref().is_some_and(Watcher::has_changed);
        (!is_same_file || !is_same_scene || variant != self.settings.variant || was_saved).then_some(())?;

        let choose = |own: Settings| {
            if is_same_file { Settings { scene: scene.clone(), variant: variant.clone(), ..own } } else { own }
        };
        let opened = self.library.open(requested, choose).and_then(|opened| stage(gpu, opened));
        (self.problem, self.watcher) = (opened.as_ref().err().map(|error| format!("{error:#}")), None);
        let Ok((stage, own)) = opened else { return Some(false) };
        let is_same_view = is_same_file && is_same_scene;
        let before = Settings { scene, variant, ..std::mem::replace(&mut self.opened_with, own.clone()) };
        // What the user has set stays, unless the file's own settings have changed or it no longer fits.
        let kept = Settings { scene: own.scene.clone(), variant: own.variant.clone(), ..self.settings.clone() };
        let still_fits = stage.camera(&kept).is_ok() && stage.scene.animation(&kept).is_ok();
        self.settings = if is_same_view && before == own && still_fits {
            kept
        } else {
            Settings { size: self.settings.size, ..own }
        };
        if !is_same_view {
            (self.free_camera, self.playback) = (None, Playback::new(&self.settings));
        }
        (self.panorama, self.files) = (panorama(&self.opened_with), Vec::new());
        (self.stage, self.shown, self.requested, self.selected_light) = (stage, requested, requested, 0);
        Some(true)
    }
}

fn panorama(settings: &Settings) -> Option<Environment> {
    Some(settings.environment.clone()).filter(|it| matches!(it, Environment::File(_)))
}

fn stage(gpu: &Gpu, (scene, mut settings): Opened) -> Result<(Stage, Settings)> {
    // A window has nothing behind it.
    if settings.background == Background::Transparent {
        settings.background = Background::Color([0; 3]);
    }
    let stage = Stage::open(gpu, scene, &settings)?;
    stage.camera(&settings)?;
    Ok((stage, settings))
}
