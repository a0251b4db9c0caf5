//! Surfaces into RT0-RT3, and then one full-screen pass that lights them.

use super::forward_plus;
use super::row::{FirstPass, LightSearch, Path, ShadedIn, ShadingPass};
use crate::scene::settings::RenderPath;

pub const PATH: Path = Path {
    summary: "Writes each pixel's surface into a G-buffer, and then lights it once",
    first_pass: FirstPass::GBuffer,
    lights: LightSearch::Grid,
    shaded_in: ShadedIn::FullScreenPass,
    object_shader: forward_plus::PATH.object_shader,
    culls_objects: true,
    pass: ShadingPass { name: "lighting", color: [244, 190, 74] },
    additive_pass: None,
    color: [86, 156, 233],
    steps_down_to: Some(RenderPath::ForwardPlus),
    loses: |_| None,
};
