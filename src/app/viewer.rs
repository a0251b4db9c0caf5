//! What the window shows, and what one of its frames does.

use std::time::{Duration, Instant};

use anyhow::Result;
use egui::Key;
use glam::UVec2;

use super::{
    Library, Opened,
    display::Canvas,
    navigation::{FreeCamera, Gesture, Mode},
    pane::Pane,
    panels::{inspector, overlay},
    playback::Playback,
};
use crate::{
    gpu::Gpu,
    render::Stage,
    scene::settings::{Background, Choice, Environment, RenderPath, Settings},
};

/// After a long frame or a long rest, time moves on by this at most.
const LONGEST_STEP_SECONDS: f32 = 0.25;
const TIMESTAMP_POLL: Duration = Duration::from_millis(30);

pub struct Viewer {
    pub library: Library,
    /// The open scene's place in the library, and the one that the user has asked for.
    pub shown: usize,
    pub requested: usize,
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
    pub pane: Pane,
    pub shows_overlay: bool,
    pub draws_continuously: bool,
    last_frame: Instant,
}

impl Viewer {
    pub fn new(gpu: &Gpu, library: Library, opened: Opened) -> Result<Self> {
        let (stage, settings) = stage(gpu, opened)?;
        Ok(Self {
            library,
            shown: 0,
            requested: 0,
            problem: None,
            panorama: Some(settings.environment.clone()).filter(|it| matches!(it, Environment::File(_))),
            playback: Playback::new(&stage.scene, &settings),
            stage,
            settings,
            mode: Mode::Orbit,
            free_camera: None,
            pane: Pane::default(),
            shows_overlay: true,
            draws_continuously: false,
            last_frame: Instant::now(),
        })
    }

    pub fn scene_name(&self, index: usize) -> String {
        self.library.paths[index].file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn title(&self) -> String {
        format!("{} - {} - latelight", self.scene_name(self.shown), self.settings.path.name())
    }

    /// Looks through one of the scene's cameras, or frames the whole scene.
    pub fn look_through(&mut self, camera: Option<String>) {
        self.free_camera = None;
        (self.settings.camera, self.settings.eye, self.settings.target) = (camera, None, None);
    }

    /// Lays out the interface and acts on the input.
    pub fn show(&mut self, ui: &mut egui::Ui, gpu: &Gpu) {
        let seconds =
            std::mem::replace(&mut self.last_frame, Instant::now()).elapsed().as_secs_f32().min(LONGEST_STEP_SECONDS);
        self.playback.advance(seconds, &self.settings);
        self.shortcuts(ui);
        inspector::show(ui, self);
        egui::CentralPanel::no_frame().show(ui, |ui| {
            let pixels = (ui.available_size() * ui.pixels_per_point()).round();
            self.settings.size = UVec2::new(pixels.x as u32, pixels.y as u32).max(UVec2::ONE);
            let picture = ui.allocate_rect(ui.max_rect(), egui::Sense::drag());
            self.pane.picture.paint(ui.painter(), picture.rect);
            self.steer(&Gesture::read(ui, &picture, seconds));
            if self.shows_overlay {
                overlay::show(ui.ctx(), picture.rect, gpu, self);
            }
        });
    }

    fn shortcuts(&mut self, ui: &egui::Ui) {
        if ui.ctx().egui_wants_keyboard_input() {
            return;
        }
        let pressed = |key| ui.input(|input| input.key_pressed(key));
        if pressed(Key::P) {
            let deferred = self.settings.path == RenderPath::Deferred;
            self.settings.path = if deferred { RenderPath::ForwardPlus } else { RenderPath::Deferred };
        }
        if pressed(Key::C) {
            self.mode = if self.mode == Mode::Orbit { Mode::Fly } else { Mode::Orbit };
        }
        if pressed(Key::F) {
            self.look_through(None);
        }
        self.playback.playing ^= pressed(Key::Space);
        self.shows_overlay ^= pressed(Key::T);
    }

    fn steer(&mut self, gesture: &Gesture) {
        if *gesture == Gesture::default() {
            return;
        }
        if self.free_camera.is_none() {
            let subject = self.settings.target.unwrap_or(self.stage.bounds.centre());
            self.free_camera =
                self.stage.camera(&self.settings).ok().map(|it| FreeCamera::new(&it, subject, self.stage.bounds));
        }
        self.free_camera.iter_mut().for_each(|camera| camera.apply(gesture, self.mode));
    }

    /// Draws the scene if it has changed, and returns how soon to come back.
    pub fn draw(&mut self, canvas: &mut Canvas) -> Result<Option<Duration>> {
        if self.requested != self.shown {
            self.problem = self.open_requested(canvas.gpu).err().map(|error| format!("{error:#}"));
            self.requested = self.shown;
        }
        if self.draws_continuously {
            self.pane.owe_a_frame();
        }
        let has_news = self.pane.history.collect(canvas.gpu)?;
        let camera = |stage: &Stage| {
            self.free_camera.as_ref().map_or_else(|| stage.camera(&self.settings), |it| Ok(it.camera()))
        };
        let drew = self.pane.draw(canvas, &mut self.stage, &self.settings, self.playback.moment(), camera)?;
        Ok(if drew || has_news {
            Some(Duration::ZERO)
        } else {
            self.pane.history.is_waiting().then_some(TIMESTAMP_POLL)
        })
    }

    fn open_requested(&mut self, gpu: &Gpu) -> Result<()> {
        let (stage, settings) = stage(gpu, (self.library.open)(&self.library.paths[self.requested])?)?;
        self.playback = Playback::new(&stage.scene, &settings);
        self.settings = Settings { size: self.settings.size, path: self.settings.path, ..settings };
        (self.stage, self.shown, self.free_camera) = (stage, self.requested, None);
        self.pane.invalidate();
        Ok(())
    }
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
