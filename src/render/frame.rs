//! One frame of one view.

use anyhow::Result;

use super::{
    DrawList, Stage, View,
    lights::{self, LightBatch},
    passes::{
        accumulate::{self, MEAN_RADIANCE, MEAN_UNLIT_SHARE},
        bloom, effects, fallback, gbuffer_view, input_view, resolve, screen_terms, shade_view, sky, taa, tonemap,
        unlit,
    },
    paths::{deferred, forward},
    screens, shadows,
    surroundings::Surroundings,
    tally,
    view::Frame,
};
use crate::{
    gpu::{Attachments, Recorder, Texture},
    scene::settings::AntiAliasing,
};

/// What the passes that light leave for the tone map.
pub(super) struct Lit {
    pub radiance: Texture,
    unlit_share: Option<Texture>,
}

/// Records the passes that leave the view's picture in its target. Returns what they drew.
pub fn draw(recorder: &mut Recorder, stage: &Stage, view: View) -> Result<DrawList> {
    refine(recorder, stage, view, 0)
}

/// Samples 1 to [`samples_to_converge`](super::samples_to_converge) of a still view, in order, each leave a better picture.
pub fn refine(recorder: &mut Recorder, stage: &Stage, view: View, sample: u32) -> Result<DrawList> {
    let mut frame = Frame::begin(recorder.gpu, stage, view.camera, view.settings, view.target, sample)?;
    frame.deform(recorder);
    if frame.settings.view.shows_input() {
        input_view::show(recorder, &frame);
    } else {
        let sub_views = screens::plan(&frame);
        let surroundings = shadows::draw(recorder, &frame, &sub_views)?;
        frame.screens = screens::draw(recorder, &frame, &sub_views, &surroundings)?;
        if let Some(lit) = light(recorder, &frame, surroundings)? {
            post_process(recorder, &frame, lit);
        }
    }
    view.target.pool.sweep();
    Ok(frame.draws)
}

/// `None` for a view that has drawn its picture some other way.
pub(super) fn light(recorder: &mut Recorder, frame: &Frame, surroundings: Surroundings) -> Result<Option<Lit>> {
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

    let batches = lights::cull(recorder, frame, &surroundings)?;
    light_opaque(recorder, frame, &batches[0]);
    let unlit_share = if surroundings.is_shared { None } else { unlit::draw_share(recorder, frame) };

    // Light adds up, so a frame with too many lights for one pass is the sum of a frame for each batch.
    // An effect need not be linear, so it gets the sum of the opaque frames, and the first batch carries its result.
    let has_effects = effects::has_any_after_opaque(frame);
    if has_effects {
        let mut opaque = add_up(recorder, frame, &batches[0]);
        for batch in &batches[1..] {
            light_opaque(recorder, frame, batch);
            opaque = add_up(recorder, frame, batch);
        }
        effects::after_opaque(recorder, frame, opaque);
    }
    fallback::late(recorder, frame, &batches[0])?;
    let mut radiance = add_up(recorder, frame, &batches[0]);
    for batch in &batches[1..] {
        if !has_effects || frame.draws.writes_depth_late {
            light_opaque(recorder, frame, batch);
        }
        if has_effects {
            recorder.render_pass("effect", Attachments { colors: &[&frame.canvas.radiance], clear: true, depth: None });
        }
        fallback::late(recorder, frame, batch)?;
        radiance = add_up(recorder, frame, batch);
    }
    Ok(Some(Lit { radiance, unlit_share }))
}

fn light_opaque(recorder: &mut Recorder, frame: &Frame, batch: &LightBatch) {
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
}

/// Returns the light of this batch and those before it.
fn add_up(recorder: &mut Recorder, frame: &Frame, batch: &LightBatch) -> Texture {
    resolve::samples(recorder, frame);
    accumulate::add(recorder, frame, batch)
}

/// The light into the picture.
fn post_process(recorder: &mut Recorder, frame: &Frame, lit: Lit) {
    let Lit { radiance, unlit_share } = anti_aliased(recorder, frame, lit);
    let radiance = effects::before_tonemap(recorder, frame, radiance);
    if frame.settings.view.is_tally() {
        tally::show(recorder, frame, &radiance);
    } else {
        let glow = bloom::spread(recorder, frame, &radiance);
        tonemap::draw(recorder, frame, &radiance, unlit_share.as_ref(), glow.as_ref());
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

fn anti_aliased(recorder: &mut Recorder, frame: &Frame, Lit { mut radiance, mut unlit_share }: Lit) -> Lit {
    if frame.settings.aa == AntiAliasing::Ssaa {
        radiance = resolve::supersamples(recorder, frame, &radiance, "halved");
        unlit_share = unlit_share.map(|share| resolve::supersamples(recorder, frame, &share, "halved share"));
    }
    if frame.sample > 0 {
        radiance = MEAN_RADIANCE.average(recorder, frame, &radiance);
        unlit_share = unlit_share.map(|share| MEAN_UNLIT_SHARE.average(recorder, frame, &share));
    } else if frame.settings.aa == AntiAliasing::Taa {
        radiance = taa::blend(recorder, frame, &radiance);
    }
    Lit { radiance, unlit_share }
}
