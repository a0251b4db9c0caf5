//! Whole frames with no window: animate, cull, draw and wait for the GPU.

use std::time::{Duration, Instant};

use anyhow::Result;

use crate::{
    gpu::{FrameRecord, Gpu, Recorder},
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

pub struct TimedFrame {
    pub record: FrameRecord,
    /// Wall time of the stage's update, the recording and the wait for the GPU.
    pub frame_ms: f64,
    /// The part of `frame_ms` from the submission on.
    pub submit_to_idle_ms: f64,
}

impl TimedFrame {
    /// `update_time` is how long the stage took to reach this moment. It counts as part of the frame.
    pub fn draw(gpu: &Gpu, stage: &Stage, view: View, update_time: Duration) -> Result<Self> {
        let began = Instant::now() - update_time;
        let mut recorder = Recorder::new(gpu);
        recorder.charge(update_time);
        render::draw(&mut recorder, stage, view)?;
        let submission = recorder.submit();
        gpu.wait_until_idle()?;
        let frame_ms = began.elapsed().as_secs_f64() * 1e3;
        let submit_to_idle_ms = submission.at.elapsed().as_secs_f64() * 1e3;
        Ok(Self { record: submission.record(gpu)?, frame_ms, submit_to_idle_ms })
    }
}
