//! A view shown in the window. It is drawn again only when something in it has changed.

use anyhow::Result;
use glam::UVec2;

use super::{display::Canvas, history::History};
use crate::{
    gpu::{Recorder, Texture},
    render::{self, Moment, Stage, View, ViewTarget},
    scene::{camera::Camera, settings::Settings},
};

const THUMBNAIL_SIDE: u32 = 256;
/// The first frame with new settings pays for compiling. With this many the median does not.
const FRAMES_TO_SETTLE: u32 = 3;

#[derive(Default)]
pub struct Pane {
    pub target: Option<ViewTarget>,
    pub history: History,
    pub picture: Picture,
    pub thumbnails: [Picture; 4],
    drawn: Option<(Settings, Camera, Moment)>,
    frames_owed: u32,
}

/// A texture as egui knows it. Its id stays the same when the texture is replaced.
#[derive(Default)]
pub struct Picture {
    pub id: Option<egui::TextureId>,
}

impl Picture {
    pub fn show(&mut self, canvas: &mut Canvas, texture: &Texture, filter: wgpu::FilterMode) {
        let (device, view) = (&canvas.gpu.device, &texture.view);
        match self.id {
            Some(id) => canvas.painter.update_egui_texture_from_wgpu_texture(device, view, filter, id),
            None => self.id = Some(canvas.painter.register_native_texture(device, view, filter)),
        }
    }

    pub fn paint(&self, painter: &egui::Painter, rect: egui::Rect) {
        if let Some(id) = self.id {
            painter.image(id, rect, egui::Rect::from_x_y_ranges(0.0..=1.0, 0.0..=1.0), egui::Color32::WHITE);
        }
    }
}

impl Pane {
    /// Makes the next [`Self::draw`] draw, whatever it is asked for.
    pub fn invalidate(&mut self) {
        self.drawn = None;
    }

    /// Draws unless the picture is up to date, and returns whether it drew.
    pub fn draw(
        &mut self,
        canvas: &mut Canvas,
        stage: &mut Stage,
        settings: &Settings,
        moment: Moment,
        camera: impl FnOnce(&Stage) -> Result<Camera>,
    ) -> Result<bool> {
        let mut recorder = Recorder::new(canvas.gpu);
        stage.update(canvas.gpu, settings, moment)?;
        let camera = camera(stage)?;
        let has_new_settings = self.drawn.as_ref().is_none_or(|(drawn, ..)| drawn != settings);
        if has_new_settings {
            self.frames_owed = FRAMES_TO_SETTLE;
        }
        let wanted = Some((settings.clone(), camera, moment));
        if self.drawn == wanted && self.frames_owed == 0 {
            return Ok(false);
        }
        render::draw(
            &mut recorder,
            stage,
            View { camera, settings, target: self.target_of_size(canvas, settings.size)? },
        )?;
        self.history.expect(recorder.submit(), has_new_settings);
        (self.drawn, self.frames_owed) = (wanted, self.frames_owed.saturating_sub(1));
        Ok(true)
    }

    pub fn owe_a_frame(&mut self) {
        self.frames_owed = self.frames_owed.max(1);
    }

    fn target_of_size(&mut self, canvas: &mut Canvas, size: UVec2) -> Result<&mut ViewTarget> {
        if let Some(target) = self.target.take().filter(|target| target.size() == size) {
            return Ok(self.target.insert(target));
        }
        let target = ViewTarget::new(canvas.gpu, size)?.with_thumbnails(canvas.gpu, THUMBNAIL_SIDE);
        self.picture.show(canvas, target.picture(), wgpu::FilterMode::Nearest);
        for (picture, texture) in self.thumbnails.iter_mut().zip(target.thumbnails().into_iter().flatten()) {
            picture.show(canvas, texture, wgpu::FilterMode::Linear);
        }
        Ok(self.target.insert(target))
    }
}
