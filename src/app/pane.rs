//! A view shown in the window. It is drawn again only when something in it has changed.

use std::time::Duration;

use anyhow::Result;
use glam::UVec2;

use super::{history::History, picture, world::Shot};
use crate::{
    gpu::{Gpu, Recorder},
    render::{self, Stage, View, ViewTarget},
    scene::settings::{Background, Settings},
};

const TIMESTAMP_POLL: Duration = Duration::from_millis(30);

pub struct Pane {
    /// `None` before the first frame, and while it is closed.
    pub target: Option<ViewTarget>,
    pub history: History,
    /// The longer side of the thumbnails of RT0 to RT3, if they are wanted.
    pub thumbnail_side: Option<u32>,
    /// What the target shows.
    drawn: Option<Drawn>,
    /// How many times new settings are drawn.
    frames_to_settle: usize,
    /// Frames still to draw, even if nothing changes.
    frames_owed: usize,
    /// The samples that the still picture has. `None` if it stays a single frame.
    pub samples: Option<u32>,
}

struct Drawn {
    settings: Settings,
    shot: Shot,
}

impl Pane {
    /// New settings are drawn this many times, so that the median leaves out the frame that compiles.
    pub fn new(frames_to_settle: usize) -> Self {
        Self {
            target: None,
            history: History::default(),
            thumbnail_side: None,
            drawn: None,
            frames_to_settle,
            frames_owed: 0,
            samples: None,
        }
    }

    /// Its picture improves while the view is still.
    pub fn converging(self) -> Self {
        Self { samples: Some(0), ..self }
    }

    pub fn paint(&self, painter: &egui::Painter, place: egui::Rect) {
        picture::paint(painter, place, self.target.as_ref().map(ViewTarget::picture));
    }

    /// Gives back its memory.
    pub fn close(&mut self) {
        self.target = None;
        self.drawn = None;
    }

    /// Draws unless the picture is up to date, and returns how soon to come back.
    /// `update_time` is what bringing the stage to the shot took. It counts towards the frame's CPU time.
    pub fn draw(
        &mut self,
        gpu: &Gpu,
        stage: &Stage,
        settings: &Settings,
        shot: Shot,
        update_time: Duration,
    ) -> Result<Option<Duration>> {
        let mut settings = settings.clone();
        // A window has nothing behind it.
        if settings.background == Background::Transparent {
            settings.background = Background::Color([0; 3]);
        }
        let has_new_timings = self.history.collect(gpu)?;
        let has_new_settings = self.drawn.as_ref().is_none_or(|drawn| drawn.settings != settings);
        let has_new_shot = self.drawn.as_ref().is_none_or(|drawn| drawn.shot != shot);
        if has_new_settings {
            self.frames_owed = self.frames_to_settle;
        }
        if !has_new_settings && !has_new_shot && self.frames_owed == 0 {
            if self.refine(gpu, stage, &settings, shot)? || has_new_timings {
                return Ok(Some(Duration::ZERO));
            }
            return Ok(self.history.is_waiting().then_some(TIMESTAMP_POLL));
        }

        let target = self.target_of_size(gpu, settings.size)?;
        let mut recorder = Recorder::new(gpu);
        recorder.charge(update_time);
        render::draw(&mut recorder, stage, View { camera: shot.camera, settings: &settings, target })?;
        self.history.expect(recorder.submit(), has_new_settings);
        if let Some(samples) = &mut self.samples {
            *samples = 0;
        }
        self.drawn = Some(Drawn { settings, shot });
        self.frames_owed = self.frames_owed.saturating_sub(1);
        Ok(Some(Duration::ZERO))
    }

    /// Adds a sample to a still picture that has not yet converged. Returns whether it did.
    fn refine(&mut self, gpu: &Gpu, stage: &Stage, settings: &Settings, shot: Shot) -> Result<bool> {
        let wanted = render::samples_to_converge(stage, shot.camera.eye, settings);
        let (Some(samples), Some(target)) = (&mut self.samples, &mut self.target) else { return Ok(false) };
        if *samples >= wanted {
            return Ok(false);
        }
        let mut recorder = Recorder::untimed(gpu);
        *samples += 1;
        render::refine(&mut recorder, stage, View { camera: shot.camera, settings, target }, *samples)?;
        recorder.submit();
        Ok(true)
    }

    /// Makes the next call of [`Self::draw`] draw, even if nothing has changed.
    pub fn request_frame(&mut self) {
        self.frames_owed = self.frames_owed.max(1);
    }

    fn target_of_size(&mut self, gpu: &Gpu, size: UVec2) -> Result<&mut ViewTarget> {
        if let Some(target) = self.target.take().filter(|target| target.size() == size) {
            return Ok(self.target.insert(target));
        }
        let mut target = ViewTarget::new(gpu, size)?;
        if let Some(side) = self.thumbnail_side {
            target = target.with_thumbnails(gpu, side);
        }
        Ok(self.target.insert(target))
    }
}
