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
    pub target: Option<ViewTarget>,
    pub history: History,
    /// The longer side of the thumbnails of RT0 to RT3, if they are wanted.
    pub thumbnail_side: Option<u32>,
    drawn: Option<(Settings, Shot)>,
    frames_to_settle: usize,
    frames_owed: usize,
    /// The samples that the still picture has. `None` if it stays a single frame.
    pub samples: Option<u32>,
}

impl Pane {
    /// New settings are drawn this many times, so that the median leaves out the frame that compiles.
    pub fn new(frames_to_settle: usize) -> Self {
        let (target, history, thumbnail_side, drawn, frames_owed) = Default::default();
        Self { target, history, thumbnail_side, drawn, frames_to_settle, frames_owed, samples: None }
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
        (self.target, self.drawn) = (None, None);
    }

    /// Draws unless the picture is up to date, and returns how soon to come back.
    pub fn draw(
        &mut self,
        gpu: &Gpu,
        stage: &Stage,
        settings: &Settings,
        (shot, shared): (Shot, Duration),
    ) -> Result<Option<Duration>> {
        // A window has nothing behind it.
        let background = if settings.background == Background::Transparent {
            Background::Color([0; 3])
        } else {
            settings.background
        };
        let settings = &Settings { background, ..settings.clone() };
        let has_news = self.history.collect(gpu)?;
        let has_new_settings = self.drawn.as_ref().is_none_or(|(drawn, _)| drawn != settings);
        if has_new_settings {
            self.frames_owed = self.frames_to_settle;
        }
        let wanted = Some((settings.clone(), shot));
        if self.drawn == wanted && self.frames_owed == 0 {
            let due = render::samples_to_converge(stage, shot.camera.eye, settings);
            if let Some((samples, target)) =
                self.samples.as_mut().filter(|samples| **samples < due).zip(self.target.as_mut())
            {
                let mut recorder = Recorder::untimed(gpu);
                *samples += 1;
                render::refine(&mut recorder, stage, View { camera: shot.camera, settings, target }, *samples)?;
                recorder.submit();
                return Ok(Some(Duration::ZERO));
            }
            return Ok(has_news.then_some(Duration::ZERO).or(self.history.is_waiting().then_some(TIMESTAMP_POLL)));
        }
        let target = self.target_of_size(gpu, settings.size)?;
        let mut recorder = Recorder::new(gpu);
        recorder.charge(shared);
        render::draw(&mut recorder, stage, View { camera: shot.camera, settings, target })?;
        self.history.expect(recorder.submit(), has_new_settings);
        self.samples = self.samples.map(|_| 0);
        (self.drawn, self.frames_owed) = (wanted, self.frames_owed.saturating_sub(1));
        Ok(Some(Duration::ZERO))
    }

    pub fn owe_a_frame(&mut self) {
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
