//! Which paths an adapter can run.

use crate::{
    gpu::Gpu,
    scene::settings::{Choice, RenderPath, Settings, ViewMode},
};

const GBUFFER_TARGETS: u32 = 4;
/// wgpu counts eight bytes for each of the four.
const GBUFFER_BYTES: u32 = 32;
const CULLING_THREADS: u32 = 64;

/// The settings that the adapter will really draw with, and a notice if they differ.
pub fn step_down(gpu: &Gpu, wanted: &Settings) -> (Settings, Option<String>) {
    let limits = gpu.device.limits();
    let holds_gbuffer = limits.max_color_attachments >= GBUFFER_TARGETS
        && limits.max_color_attachment_bytes_per_sample >= GBUFFER_BYTES;
    let culls_lights = limits.max_compute_invocations_per_workgroup >= CULLING_THREADS;
    let path = match wanted.path {
        RenderPath::Deferred | RenderPath::ForwardPlus if !culls_lights => RenderPath::Forward,
        RenderPath::Deferred if !holds_gbuffer => RenderPath::ForwardPlus,
        path => path,
    };
    let view = if wanted.view.shows_gbuffer() && !holds_gbuffer { ViewMode::Final } else { wanted.view };
    let changes = [(wanted.path.name(), path.name()), (wanted.view.name(), view.name())];
    let changes: Vec<_> =
        changes.iter().filter(|(from, to)| from != to).map(|(from, to)| format!("{to} in place of {from}")).collect();
    let lack = if culls_lights { "hold the G-buffer" } else { "run the light culling pass" };
    let notice =
        (!changes.is_empty()).then(|| format!("this adapter cannot {lack}, so it draws {}", changes.join(" and ")));
    (Settings { path, view, ..wanted.clone() }, notice)
}
