//! The settings as they apply to one frame: without what the adapter, the path or the view cannot have.

use glam::Vec3;

use crate::{
    gpu::Gpu,
    render::{
        paths::{row_of, support::step_down},
        stage::Stage,
    },
    scene::settings::{AntiAliasing, Settings, Transparency, ViewMode},
};

pub fn applied_settings(gpu: &Gpu, stage: &Stage, wanted: &Settings) -> Settings {
    let (mut settings, _) = step_down(gpu, wanted);
    let lights_pixels = row_of(settings.path).is_per_pixel() && !settings.view.needs_no_light();
    settings.shadows &= lights_pixels;
    settings.shadow_mask = settings.shadows && (settings.shadow_mask || settings.view == ViewMode::ShadowMask);
    settings.ao &= lights_pixels && (stage.has_ambient_light() || settings.view == ViewMode::Ao);
    if settings.view != ViewMode::Final {
        settings.aa = AntiAliasing::None;
        settings.fog = 0.0;
        // The views that count add up fragments in any order.
        if settings.transparency == Transparency::Auto {
            settings.transparency = Transparency::Sorted;
        }
    }
    settings
}

/// Whether a still view shadows its ambient light by maps of the sky. From inside a scene, maps over all of it would
/// be coarse, and would leave a closed room dark.
pub fn shadows_sky(stage: &Stage, eye: Vec3, settings: &Settings) -> bool {
    let is_outside = stage.bounds.distance_squared(eye) > 0.0 && stage.scene.probes.is_empty();
    settings.ao && row_of(settings.path).is_per_pixel() && stage.lights.environment.gives_light() && is_outside
}
