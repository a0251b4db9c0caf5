//! Whole frames with no window: animate, draw and wait for the GPU.

use anyhow::Result;
use latelight::{
    analysis::timed_frame::TimedFrame,
    gpu::Gpu,
    render::{self, Moment, Stage, View, ViewTarget},
    scene::{Scene, settings::Settings},
};

/// A scene on the GPU, and one target to draw it into.
pub struct Headless<'gpu> {
    pub gpu: &'gpu Gpu,
    pub stage: Stage,
    pub target: ViewTarget,
}

impl<'gpu> Headless<'gpu> {
    pub fn open(gpu: &'gpu Gpu, scene: Scene, settings: &Settings) -> Result<Self> {
        Ok(Self { gpu, target: ViewTarget::new(gpu, settings.size)?, stage: Stage::open(gpu, scene, settings)? })
    }

    /// Draws the frame at the settings' time into the target.
    pub fn draw(&mut self, settings: &Settings) -> Result<TimedFrame> {
        let update_time = self.stage.update(self.gpu, settings, Moment::at(settings.time))?;
        let view = View { camera: self.stage.camera(settings)?, settings, target: &mut self.target };
        TimedFrame::draw(self.gpu, &self.stage, view, update_time)
    }

    /// Leaves the best picture that the settings allow in the target.
    pub fn converge(&mut self, settings: &Settings) -> Result<()> {
        self.stage.update(self.gpu, settings, Moment::at(settings.time))?;
        let view = View { camera: self.stage.camera(settings)?, settings, target: &mut self.target };
        render::draw_still(self.gpu, &self.stage, view)
    }
}
