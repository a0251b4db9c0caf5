//! One frame of one view.

use anyhow::Result;

use super::{
    Stage, View,
    lights::LightLists,
    passes::{accumulate, blended, gbuffer_view, sky, tonemap},
    paths::{deferred, forward},
    view::Frame,
};
use crate::{
    gpu::Recorder,
    scene::settings::{RenderPath, ViewMode},
};

/// Records the passes that leave the view's picture in its target.
pub fn draw(recorder: &mut Recorder, stage: &Stage, view: View) -> Result<()> {
    let settings = view.settings;
    let frame = Frame::begin(recorder.gpu, stage, view.camera, settings, view.target)?;

    if let Some(gbuffer) = &frame.gbuffer {
        deferred::fill_gbuffer(recorder, &frame, gbuffer);
        gbuffer_view::thumbnails(recorder, &frame, gbuffer);
        if settings.view != ViewMode::Final {
            gbuffer_view::show(recorder, &frame, gbuffer);
            return Ok(());
        }
    } else if frame.has_depth_before_lighting() {
        forward::prepass(recorder, &frame);
    }

    let lists = LightLists::cull(recorder, &frame, &mut view.target.grids)?;

    // Light adds up, so a frame with too many lights for one pass is the sum of a frame for each batch.
    for batch in &lists.batches {
        match &frame.gbuffer {
            Some(gbuffer) if settings.path == RenderPath::Deferred => deferred::light(recorder, &frame, gbuffer, batch),
            _ => forward::light(recorder, &frame, batch),
        }
        if batch.is_first() {
            sky::draw(recorder, &frame);
        }
        blended::draw(recorder, &frame, batch);
        accumulate::add(recorder, &frame, batch);
    }

    tonemap::draw(recorder, &frame);
    Ok(())
}
