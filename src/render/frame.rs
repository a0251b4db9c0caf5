//! One frame of one view.

use anyhow::Result;

use super::{
    DrawList, Stage, View, lights,
    passes::{accumulate, backdrop, fallback, gbuffer_view, sky, tonemap},
    paths::{deferred, forward},
    tally,
    view::Frame,
};
use crate::gpu::Recorder;

/// Records the passes that leave the view's picture in its target. Returns what they drew.
pub fn draw(recorder: &mut Recorder, stage: &Stage, view: View) -> Result<DrawList> {
    let frame = Frame::begin(recorder.gpu, stage, view.camera, view.settings, view.target)?;
    frame.deform(recorder);

    lay_down_depth(recorder, &frame);
    if let Some(gbuffer) = &frame.gbuffer {
        gbuffer_view::thumbnails(recorder, &frame, gbuffer);
        if frame.settings.view.shows_gbuffer() {
            gbuffer_view::show(recorder, &frame, gbuffer);
            return Ok(frame.draws);
        }
    }

    // Light adds up, so a frame with too many lights for one pass is the sum of a frame for each batch.
    for batch in &lights::cull(recorder, &frame, &mut view.target.grids)? {
        if !batch.is_first() && frame.draws.writes_depth_late {
            lay_down_depth(recorder, &frame);
        }
        match &frame.gbuffer {
            Some(gbuffer) => deferred::light(recorder, &frame, gbuffer, batch),
            None => forward::light(recorder, &frame, batch),
        }
        if batch.is_first() {
            sky::draw(recorder, &frame);
        }
        fallback::draw(recorder, &frame, &frame.draws.layered, batch);
        backdrop::take(recorder, &frame);
        fallback::draw(recorder, &frame, &frame.draws.late, batch);
        accumulate::add(recorder, &frame, batch);
    }

    if frame.settings.view.is_tally() {
        tally::show(recorder, &frame);
    } else {
        tonemap::draw(recorder, &frame);
    }
    Ok(frame.draws)
}

fn lay_down_depth(recorder: &mut Recorder, frame: &Frame) {
    match &frame.gbuffer {
        Some(gbuffer) => deferred::fill_gbuffer(recorder, frame, gbuffer),
        None if frame.has_depth_before_lighting() => forward::prepass(recorder, frame),
        None => {}
    }
}
