//! A still view gets better for some frames, and then stops. Each frame is shifted within the pixel, has
//! shadow maps for other directions of the sky, and is averaged with those before it.

use anyhow::Result;
use glam::{Vec2, Vec3};

use super::{Stage, View, refine};
use crate::{
    gpu::{Gpu, Recorder},
    scene::settings::{AntiAliasing, RenderPath, Settings, ViewMode},
};

/// Of the Gaussian pixel filter, in pixels.
const FILTER_DEVIATION: f32 = 0.42;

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

/// From inside a scene, maps over all of it would be coarse, and would leave a closed room dark.
pub(super) fn shadows_sky(stage: &Stage, eye: Vec3, settings: &Settings) -> bool {
    let is_outside = stage.bounds.distance_squared(eye) > 0.0 && stage.scene.probes.is_empty();
    settings.ao && settings.path != RenderPath::VertexLit && stage.environment.gives_light() && is_outside
}

/// A sunflower spiral, spread as the filter's weights are.
pub(super) fn jitter(sample: u32, samples: u32) -> Vec2 {
    let radius = FILTER_DEVIATION * (-2.0 * (1.0 - (sample as f32 - 0.5) / samples as f32).ln()).sqrt();
    Vec2::from_angle(sample as f32 * std::f32::consts::TAU / std::f32::consts::GOLDEN_RATIO) * radius
}
