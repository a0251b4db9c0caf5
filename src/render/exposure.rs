//! The automatic exposure: 1, unless the scene's own light would leave the picture blown out or dark.

use anyhow::Result;

use super::{
    frame::draw,
    stage::{Moment, Stage},
    target::{View, ViewTarget, with_longer_side},
};
use crate::{
    gpu::{Gpu, Recorder},
    scene::{
        color::luminance,
        settings::{AntiAliasing, Background, Environment, Settings, ViewMode},
    },
};

const METER_SIDE: u32 = 96;
/// Highlights and lamps may fill this share of the lit pixels without dimming the rest.
const BRIGHTEST_SHARE: f32 = 0.1;
/// Where the luminance just below them is brought to, if it is outside.
const WELL_EXPOSED: std::ops::Range<f32> = 0.1..1.0;
/// Half floats span about this ratio with full precision, so a reading near either end is taken again.
const TRUSTED_READINGS: std::ops::Range<f32> = 1e-3..1e3;

/// The built-in environments are made for an exposure of 1.
pub fn has_light_to_meter(stage: &Stage, settings: &Settings) -> bool {
    !stage.scene.lights.is_empty() || matches!(settings.environment, Environment::File(_))
}

pub(super) fn meter(gpu: &Gpu, stage: &mut Stage, settings: &Settings) -> Result<f32> {
    if !has_light_to_meter(stage, settings) {
        return Ok(1.0);
    }
    // Always on one path, so that every path gets the same exposure.
    let mut metering = Settings {
        path: Settings::default().path,
        lights: 0,
        shadows: false,
        ao: false,
        aa: AntiAliasing::None,
        fog: 0.0,
        background: Background::Transparent,
        view: ViewMode::Final,
        ..settings.clone()
    };
    let mut target = ViewTarget::new(gpu, with_longer_side(settings.size, METER_SIDE))?;
    stage.update(gpu, &metering, Moment::at(settings.time))?;

    let mut level = 0.0;
    let mut trial = 1.0;
    for _ in 0..3 {
        metering.exposure = Some(trial);
        let mut recorder = Recorder::untimed(gpu);
        draw(&mut recorder, stage, View { camera: stage.camera(settings)?, settings: &metering, target: &mut target })?;
        recorder.submit();
        let radiance = target.read_radiance(gpu)?;
        let mut lit: Vec<_> =
            radiance.iter().map(|texel| luminance(texel.truncate())).filter(|&level| level > 0.0).collect();
        lit.sort_by(|a, b| b.total_cmp(a));
        let Some(&reading) = lit.get((lit.len() as f32 * BRIGHTEST_SHARE) as usize) else { break };
        level = reading / trial;
        if TRUSTED_READINGS.contains(&reading) {
            break;
        }
        trial /= reading;
    }
    Ok(if level > 0.0 { (level.clamp(WELL_EXPOSED.start, WELL_EXPOSED.end) / level).clamp(1e-18, 1e18) } else { 1.0 })
}
