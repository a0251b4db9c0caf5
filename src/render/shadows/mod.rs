//! Shadow maps: one atlas for each view and its sub-views, of which as little as possible is drawn.
//!
//! 1. [`plan`] chooses the maps of the lights that are within the [`budget`], from this frame alone, so that a
//!    picture never depends on the frames before it. [`cascades`] fits a directional light's.
//! 2. [`atlas`] gives each map a tile, and keeps the tiles of the maps that have not changed.
//! 3. [`cache`] draws the [`casters`] of what is stale. Still casters are also kept in a second atlas, so a moving
//!    one costs only itself and the mending of the texels that it left.

mod atlas;
mod budget;
pub mod cache;
mod cascades;
mod casters;
mod jobs;
mod map;
mod plan;
mod receivers;

use anyhow::Result;

pub use self::budget::ShadowCounts;
use self::{cache::ShadowCache, plan::Plan, receivers::Receivers};
use super::{lighting_inputs::LightingInputs, sub_views::SubView, view::Frame};
use crate::gpu::Recorder;

/// Brings the atlas up to date. Returns it with the records that say where each light's maps are.
pub fn draw(
    recorder: &mut Recorder,
    frame: &Frame,
    sub_views: &[SubView],
    cache: &mut ShadowCache,
) -> Result<LightingInputs> {
    let receivers = Receivers::new(frame, sub_views);
    let plan = Plan::new(&receivers);
    let records = cache.update(recorder, frame, &plan)?;
    LightingInputs::new(
        recorder,
        frame,
        &plan.features,
        &records,
        cache.atlas().cloned(),
        receivers.cascades.inner_ends(),
    )
}
