use anyhow::Result;

use crate::{
    gpu::{Gpu, Recorder, Step},
    render::{
        frame::draw,
        stage::Stage,
        target::{View, ViewTarget},
    },
    scene::{camera::Camera, settings::Settings},
};

/// A frame that was stopped part of the way through.
pub struct Replay {
    /// As it stood then. It is new, so nothing of an earlier frame shows.
    pub target: ViewTarget,
    /// The whole frame's.
    pub steps: Vec<Step>,
}

impl Replay {
    pub fn up_to(last: usize, gpu: &Gpu, stage: &Stage, camera: Camera, settings: &Settings) -> Result<Self> {
        let mut recorder = Recorder::stopping_after(gpu, last);
        let mut target = ViewTarget::new(gpu, settings.size)?;
        draw(&mut recorder, stage, View { camera, settings, target: &mut target })?;
        Ok(Self { target, steps: recorder.submit().steps })
    }
}
