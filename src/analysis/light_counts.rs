use anyhow::Result;
use serde::Serialize;

use crate::{
    gpu::{Gpu, Recorder},
    render::{self, Stage, View},
    scene::settings::{Settings, ViewMode},
};

/// Means over the pixels that geometry covers. A pixel that is shaded twice counts its lights twice.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct LightsPerPixel {
    pub evaluated: f64,
    pub reaching: f64,
}

impl LightsPerPixel {
    /// Draws the view as a tally, over the target's picture.
    pub fn count(gpu: &Gpu, stage: &Stage, view: View) -> Result<Self> {
        let settings = &Settings { view: ViewMode::Lights, ..view.settings.clone() };
        let mut recorder = Recorder::untimed(gpu);
        render::draw(&mut recorder, stage, View { camera: view.camera, settings, target: view.target })?;
        recorder.submit();
        let covered = view.target.read_radiance(gpu)?.into_iter().filter(|tally| tally.w > 0.0);
        let sum: glam::DVec4 = covered.map(|tally| tally.with_w(1.0).as_dvec4()).sum();
        Ok(Self { evaluated: sum.x / sum.w.max(1.0), reaching: sum.z / sum.w.max(1.0) })
    }
}
