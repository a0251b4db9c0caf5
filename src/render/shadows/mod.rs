//! Shadow maps: one atlas for each view and its sub-views, of which as little as possible is drawn.
//!
//! 1. [`plan`] chooses the lights that get shadows and their maps, from this frame alone, so that a
//!    picture never depends on the frames before it. [`cascades`] fits a directional light's.
//! 2. [`atlas`] gives each map a tile, and keeps the tiles of the maps that have not changed.
//! 3. [`cache`] draws the [`casters`] of what is stale. Still casters are also kept in a second atlas, so a moving
//!    one costs only itself and the mending of the texels that it left.

mod atlas;
mod cache;
mod cascades;
mod casters;
mod map;
mod plan;

use anyhow::Result;

use super::{screens::SubView, surroundings::Surroundings, view::Frame};
use crate::gpu::Recorder;
pub use cache::Shadows;
pub use cascades::Cascades;
pub use plan::Census;

pub fn draw(recorder: &mut Recorder, frame: &Frame, sub_views: &[SubView]) -> Result<Surroundings> {
    let (plan, shadows) = (plan::Plan::new(frame, sub_views), &mut frame.target.kept.borrow_mut().shadows);
    shadows.census = plan.census;
    let records = shadows.update(recorder, frame, &plan.maps)?;
    Surroundings::new(frame, &plan.details, &plan.lights, &records, shadows.atlas().cloned())
}
