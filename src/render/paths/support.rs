//! Which paths an adapter can run.

use super::{
    row::{FirstPass, LightSearch, Path},
    table::row_of,
};
use crate::{
    gpu::Gpu,
    render::shaders::shared::CULLING_WORKGROUP_SIDE,
    scene::settings::{Choice, Settings, ViewMode},
};

const GBUFFER_TARGETS: u32 = 4;
/// wgpu counts eight bytes for each of the four.
const GBUFFER_BYTES: u32 = 32;

struct Abilities {
    holds_gbuffer: bool,
    culls_lights: bool,
}

impl Abilities {
    fn of(gpu: &Gpu) -> Self {
        let limits = gpu.device.limits();
        Self {
            holds_gbuffer: limits.max_color_attachments >= GBUFFER_TARGETS
                && limits.max_color_attachment_bytes_per_sample >= GBUFFER_BYTES,
            culls_lights: limits.max_compute_invocations_per_workgroup >= CULLING_WORKGROUP_SIDE.pow(2),
        }
    }

    fn suffice_for(&self, path: &Path) -> bool {
        (self.holds_gbuffer || path.first_pass != FirstPass::GBuffer)
            && (self.culls_lights || path.lights != LightSearch::Grid)
    }
}

/// The settings that the adapter will really draw with, and a notice if they differ.
pub fn step_down(gpu: &Gpu, wanted: &Settings) -> (Settings, Option<String>) {
    let abilities = Abilities::of(gpu);
    let mut settings = wanted.clone();
    while !abilities.suffice_for(row_of(settings.path))
        && let Some(lesser) = row_of(settings.path).steps_down_to
    {
        settings.path = lesser;
    }
    if wanted.view.shows_gbuffer() && !abilities.holds_gbuffer {
        settings.view = ViewMode::Final;
    }

    let mut changes = Vec::new();
    for (from, to) in [(wanted.path.name(), settings.path.name()), (wanted.view.name(), settings.view.name())] {
        if from != to {
            changes.push(format!("{to} in place of {from}"));
        }
    }
    let lack = if abilities.culls_lights { "hold the G-buffer" } else { "run the light culling pass" };
    let notice =
        (!changes.is_empty()).then(|| format!("this adapter cannot {lack}, so it draws {}", changes.join(" and ")));
    (settings, notice)
}
