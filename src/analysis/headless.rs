//! Whole frames with no window: animate, cull, draw and wait for the GPU.

use std::time::Instant;

use anyhow::Result;

use crate::{
    gpu::{FrameRecord, Gpu, Recorder},
    render::{self, Moment, Stage, View, ViewTarget},
    scene::{Scene, settings::Settings},
};

pub struct Headless<'gpu> {
    pub gpu: &'gpu Gpu,
    pub stage: Stage,
    pub target: ViewTarget,
}

pub struct TimedFrame {
    pub record: FrameRecord,
    pub frame_ms: f64,
    pub submit_to_idle_ms: f64,
}

impl<'gpu> Headless<'gpu> {
    pub fn open(gpu: &'gpu Gpu, scene: Scene, settings: &Settings) -> Result<Self> {
        Ok(Self { gpu, target: ViewTarget::new(gpu, settings.size)?, stage: Stage::open(gpu, scene, settings)? })
    }

    /// Draws the frame at the settings' time into the target.
    pub fn draw(&mut self, settings: &Settings) -> Result<TimedFrame> {
        let began = Instant::now();
        let mut recorder = Recorder::new(self.gpu);
        self.stage.update(self.gpu, settings, Moment::at(settings.time))?;
        let view = View { camera: self.stage.camera(settings)?, settings, target: &mut self.target };
        render::draw(&mut recorder, &self.stage, view)?;
        let submission = recorder.submit();
        self.gpu.wait_until_idle()?;
        let [frame_ms, submit_to_idle_ms] = [began, submission.at].map(|since| since.elapsed().as_secs_f64() * 1e3);
        Ok(TimedFrame { record: submission.record(self.gpu)?, frame_ms, submit_to_idle_ms })
    }
}
