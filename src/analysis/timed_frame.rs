//! One frame, timed from the stage's update until the GPU is idle.

use std::time::{Duration, Instant};

use anyhow::Result;

use crate::{
    gpu::{FrameRecord, Gpu, Recorder},
    render::{self, Stage, View},
};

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
