//! The guides, as a picture of their own over the scene's.

use anyhow::Result;

use crate::{
    app::{
        display::Canvas,
        pane::Picture,
        world::{Shot, World},
    },
    render::{View, ViewTarget, inspect::Guides},
};

#[derive(Default)]
pub struct Overlay {
    pub picture: Picture,
    drawn: Option<(ViewTarget, Guides, Shot)>,
}

impl Overlay {
    /// Draws unless it is up to date, and returns whether it has changed.
    pub fn draw(&mut self, canvas: &mut Canvas, world: &World, guides: &Guides, shot: Shot) -> Result<bool> {
        if guides.is_empty() {
            self.picture.forget(canvas);
            return Ok(self.drawn.take().is_some());
        }
        self.drawn.take_if(|(target, ..)| target.size() != world.settings.size);
        if self.drawn.as_ref().is_some_and(|drawn| (&drawn.1, drawn.2) == (guides, shot)) {
            return Ok(false);
        }
        let mut target =
            self.drawn.take().map_or_else(|| ViewTarget::new(canvas.gpu, world.settings.size), |it| Ok(it.0))?;
        guides.draw(
            canvas.gpu,
            &world.stage,
            View { camera: shot.camera, settings: &world.settings, target: &mut target },
        )?;
        self.picture.show(canvas, target.picture(), wgpu::FilterMode::Nearest);
        self.drawn = Some((target, guides.clone(), shot));
        Ok(true)
    }
}
