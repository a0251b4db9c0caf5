//! One frame of one view.

use anyhow::Result;

use super::{
    DrawList, Stage, View, converge, lights,
    passes::{
        accumulate, backdrop, bloom, effects, fallback, gbuffer_view, input_view, resolve, screen_terms, shade_view,
        sky, taa, tonemap,
    },
    paths::{deferred, forward},
    screens, shadows, tally,
    view::Frame,
};
use crate::{
    gpu::{Recorder, Texture},
    scene::settings::AntiAliasing,
};

/// Records the passes that leave the view's picture in its target. Returns what they drew.
pub fn draw(recorder: &mut Recorder, stage: &Stage, view: View) -> Result<DrawList> {
    refine(recorder, stage, view, 0)
}

/// Samples 1 to [`converge::samples_to_converge`] of a still view, in order, each leave a better picture.
pub fn refine(recorder: &mut Recorder, stage: &Stage, view: View, sample: u32) -> Result<DrawList> {
    let mut frame = Frame::begin(recorder.gpu, stage, view.camera, view.settings, view.target, sample)?;
    if let Some(radiance) = light(recorder, &mut frame)? {
        develop(recorder, &frame, radiance);
    }
    view.target.pool.sweep();
    Ok(frame.draws)
}

/// Returns the frame's light, or `None` for a view that has drawn its picture some other way.
pub(super) fn light(recorder: &mut Recorder, frame: &mut Frame) -> Result<Option<Texture>> {
    frame.deform(recorder);
    if frame.settings.view.shows_input() {
        input_view::show(recorder, frame);
        return Ok(None);
    }
    frame.screens = screens::draw(recorder, frame)?;
    let surroundings = shadows::draw(recorder, frame)?;
    lay_down_depth(recorder, frame);
    if let Some(gbuffer) = &frame.gbuffer {
        gbuffer_view::thumbnails(recorder, frame, gbuffer);
        if frame.settings.view.shows_gbuffer() {
            gbuffer_view::show(recorder, frame, gbuffer);
            return Ok(None);
        }
    }
    let surroundings = screen_terms::draw(recorder, frame, surroundings);
    if frame.settings.view.shows_shade() {
        shade_view::show(recorder, frame, &surroundings);
        return Ok(None);
    }

    // Light adds up, so a frame with too many lights for one pass is the sum of a frame for each batch.
    let mut radiance = frame.resolved.radiance.clone();
    for batch in &lights::cull(recorder, frame, &surroundings)? {
        if !batch.is_first() && frame.draws.writes_depth_late {
            lay_down_depth(recorder, frame);
        }
        match &frame.gbuffer {
            Some(gbuffer) => deferred::light(recorder, frame, gbuffer, batch),
            None => forward::light(recorder, frame, batch),
        }
        if batch.is_first() {
            sky::draw(recorder, frame);
        }
        fallback::layered(recorder, frame, batch);
        effects::after_opaque(recorder, frame);
        backdrop::take(recorder, frame);
        fallback::late(recorder, frame, batch);
        resolve::samples(recorder, frame);
        radiance = accumulate::add(recorder, frame, batch);
    }

    Ok(Some(radiance))
}

/// The light into the picture.
fn develop(recorder: &mut Recorder, frame: &Frame, radiance: Texture) {
    let radiance = smoothed(recorder, frame, radiance);
    let radiance = effects::before_tonemap(recorder, frame, radiance);
    if frame.settings.view.is_tally() {
        tally::show(recorder, frame, &radiance);
    } else {
        let glow = bloom::spread(recorder, frame, &radiance);
        tonemap::draw(recorder, frame, &radiance, glow.as_ref());
    }
    frame.target.kept.borrow_mut().radiance = Some(radiance);
}

fn lay_down_depth(recorder: &mut Recorder, frame: &Frame) {
    match &frame.gbuffer {
        Some(gbuffer) => deferred::fill_gbuffer(recorder, frame, gbuffer),
        None if frame.has_depth_before_lighting() => forward::prepass(recorder, frame),
        None => return,
    }
    resolve::depth(recorder, frame);
}

fn smoothed(recorder: &mut Recorder, frame: &Frame, radiance: Texture) -> Texture {
    let radiance = if frame.settings.aa == AntiAliasing::Ssaa {
        resolve::supersamples(recorder, frame, &radiance)
    } else {
        radiance
    };
    match frame.settings.aa {
        _ if frame.sample > 0 => converge::average(recorder, frame, &radiance),
        AntiAliasing::Taa => taa::blend(recorder, frame, &radiance),
        _ => radiance,
    }
}
