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
    drawn: Option<Drawn>,
}

/// A picture of the guides, and what it was drawn from.
struct Drawn {
    target: ViewTarget,
    guides: Guides,
    shot: Shot,
}

impl Overlay {
    pub fn paint(&self, painter: &egui::Painter, place: egui::Rect) {
        picture::paint(painter, place, self.drawn.as_ref().map(|drawn| drawn.target.picture()));
    }

    /// Draws unless it is up to date, and returns whether it has changed.
    pub fn draw(&mut self, gpu: &Gpu, world: &World, guides: &Guides, shot: Shot) -> Result<bool> {
        if guides.is_empty() {
            return Ok(self.drawn.take().is_some());
        }
        self.drawn.take_if(|drawn| drawn.target.size() != world.settings.size);
        if self.drawn.as_ref().is_some_and(|drawn| drawn.guides == *guides && drawn.shot == shot) {
            return Ok(false);
        }
        let mut target = match self.drawn.take() {
            Some(drawn) => drawn.target,
            None => ViewTarget::new(gpu, world.settings.size)?,
        };
        guides.draw(gpu, &world.stage, View { camera: shot.camera, settings: &world.settings, target: &mut target })?;
        self.drawn = Some(Drawn { target, guides: guides.clone(), shot });
        Ok(true)
    }
}
