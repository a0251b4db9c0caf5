//! The guides, as a picture of their own over the scene's.

use anyhow::Result;

use crate::{
    app::{
        picture,
        world::{Shot, World},
    },
    gpu::Gpu,
    render::{View, ViewTarget, inspect::Guides},
};

#[derive(Default)]
pub struct Overlay {
    drawn: Option<(ViewTarget, Guides, Shot)>,
}

impl Overlay {
    pub fn paint(&self, painter: &egui::Painter, place: egui::Rect) {
        picture::paint_over(painter, place, self.drawn.as_ref().map(|drawn| drawn.0.picture()));
    }

    /// Draws unless it is up to date, and returns whether it has changed.
    pub fn draw(&mut self, gpu: &Gpu, world: &World, guides: &Guides, shot: Shot) -> Result<bool> {
        if guides.is_empty() {
            return Ok(self.drawn.take().is_some());
        }
        self.drawn.take_if(|(target, ..)| target.size() != world.settings.size);
        if self.drawn.as_ref().is_some_and(|drawn| (&drawn.1, drawn.2) == (guides, shot)) {
            return Ok(false);
        }
        let mut target = self.drawn.take().map_or_else(|| ViewTarget::new(gpu, world.settings.size), |it| Ok(it.0))?;
        guides.draw(gpu, &world.stage, View { camera: shot.camera, settings: &world.settings, target: &mut target })?;

        self.drawn = Some((target, guides.clone(), shot));
        Ok(true)
    }
}
