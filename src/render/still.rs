//! A still view gets better for some frames, and then stops. Each frame is shifted within the pixel, has
//! shadow maps for other directions of the sky, and is averaged with those before it.

use anyhow::Result;
use glam::Vec3;

use super::{frame::refine, stage::Stage, target::View, view::applied::shadows_sky};
use crate::{
    gpu::{Gpu, Recorder},
    scene::settings::{AntiAliasing, Settings, ViewMode},
};

/// How many frames a still view averages: 0 if one on its own is as good.
pub fn samples_to_converge(stage: &Stage, eye: Vec3, settings: &Settings) -> u32 {
    let improves = matches!(settings.aa, AntiAliasing::Auto | AntiAliasing::Taa) || shadows_sky(stage, eye, settings);
    if improves && settings.samples > 1 && settings.view == ViewMode::Final { settings.samples } else { 0 }
}

/// Leaves the best picture that the settings allow in the target, and waits for it.
pub fn draw_still(gpu: &Gpu, stage: &Stage, View { camera, settings, target }: View) -> Result<()> {
    let samples = samples_to_converge(stage, camera.eye, settings);
    for sample in samples.min(1)..=samples {
        let mut recorder = Recorder::untimed(gpu);
        refine(&mut recorder, stage, View { camera, settings, target }, sample)?;
        recorder.submit();
        gpu.wait_until_idle()?;
    }
    Ok(())
}
