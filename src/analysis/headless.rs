//! Whole frames with no window: animate, cull, draw and wait for the GPU.

use std::time::{Duration, Instant};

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

impl<'gpu> Headless<'gpu> {
    pub fn open(gpu: &'gpu Gpu, scene: Scene, settings: &Settings) -> Result<Self> {
        Ok(Self { gpu, target: ViewTarget::new(gpu, settings.size)?, stage: Stage::open(gpu, scene, settings)? })
    }

    /// Draws the frame at the settings' time into the target.
    pub fn draw(&mut self, settings: &Settings) -> Result<TimedFrame> {
        let shared = self.stage.update(self.gpu, settings, Moment::at(settings.time))?;
        let view = View { camera: self.stage.camera(settings)?, settings, target: &mut self.target };
        TimedFrame::draw(self.gpu, &self.stage, view, shared)
    }

    /// Leaves the best picture that the settings allow in the target.
    pub fn converge(&mut self, settings: &Settings) -> Result<()> {
        self.stage.update(self.gpu, settings, Moment::at(settings.time))?;
        let view = View { camera: self.stage.camera(settings)?, settings, target: &mut self.target };
        render::draw_still(self.gpu, &self.stage, view)
    }
}

pub struct TimedFrame {
    pub record: FrameRecord,
    pub frame_ms: f64,
    pub submit_to_idle_ms: f64,
}

impl TimedFrame {
    /// `shared` is how long the stage took to reach this moment.
    pub fn draw(gpu: &Gpu, stage: &Stage, view: View, shared: Duration) -> Result<Self> {
        let began = Instant::now() - shared;
        let mut recorder = Recorder::new(gpu);
        recorder.charge(shared);
        render::draw(&mut recorder, stage, view)?;
        let submission = recorder.submit();
        gpu.wait_until_idle()?;
        let [frame_ms, submit_to_idle_ms] = [began, submission.at].map(|since| since.elapsed().as_secs_f64() * 1e3);
        Ok(Self { record: submission.record(gpu)?, frame_ms, submit_to_idle_ms })
    }
}
