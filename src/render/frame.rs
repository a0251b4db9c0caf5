//! One frame of one view, top to bottom.

use anyhow::Result;
use glam::Vec2;

use super::{
    blit::{self, RADIANCE_FORMAT},
    culling::{
        lists::{self, LightBatch},
        per_object,
    },
    draws::{
        list::DrawList,
        objects::{Objects, SubViewGroups},
        sorting::cull_and_sort,
    },
    lighting_inputs::LightingInputs,
    passes::{
        accumulate::{self, MEAN_RADIANCE, MEAN_UNLIT_SHARE},
        bloom, counter_view,
        deferred::{self, GBuffer},
        effects, fallback, forward, gbuffer_view, input_view,
        scene_targets::SceneTargets,
        screen_terms, shade_view, sky,
        taa::{self, TaaHistory},
        tonemap, unlit,
    },
    paths::{LightSearch, ShadedIn},
    shadows,
    stage::{Stage, materials::SubViewPicture},
    sub_views::{self, SubView},
    target::{History, Outputs, Pictures, View},
    view::{Frame, FrameRequest},
};
use crate::{
    gpu::{Attachments, BindGroup, DepthUse, Recorder, Target, Texture},
    scene::settings::AntiAliasing,
};

const SUB_VIEW_PICTURE: Target = Target::new("screen", RADIANCE_FORMAT);
const HALVED_RADIANCE: Target = Target::new("halved radiance", RADIANCE_FORMAT);
const HALVED_UNLIT_SHARE: Target = Target::new("halved unlit share", RADIANCE_FORMAT);

/// Records the passes that leave the view's picture in its target.
pub fn draw(recorder: &mut Recorder, stage: &Stage, view: View) -> Result<()> {
    refine(recorder, stage, view, 0)
}

/// Samples 1 to [`samples_to_converge`](super::samples_to_converge) of a still view, in order, each leave a better picture.
pub fn refine(
    recorder: &mut Recorder,
    stage: &Stage,
    View { camera, settings, target }: View,
    sample: u32,
) -> Result<()> {
    let request = FrameRequest {
        sample,
        taa_jitter: target.history.taa.as_ref().map_or(Vec2::ZERO, TaaHistory::next_jitter),
        as_numbers: target.holds_numbers(),
        ..FrameRequest::single(camera, settings, target.size())
    };
    let outputs = recorder.with_pool(&mut target.pool, |recorder| {
        let frame = Frame::begin(recorder, stage, request)?;
        record(recorder, &frame, &target.pictures, &mut target.history)
    });
    target.end_frame(settings);
    target.outputs = Some(outputs?);
    Ok(())
}

fn record(recorder: &mut Recorder, frame: &Frame, pictures: &Pictures, history: &mut History) -> Result<Outputs> {
    let (view, picture) = (frame.settings.view, &pictures.picture);
    history.forget_what_is_unused(frame);
    history.deform_once(recorder, frame.stage);
    let list = cull_and_sort(frame);

    if view.shows_input() {
        let objects = Objects::upload(recorder, list, SubViewGroups::new())?;
        let targets = SceneTargets::new(recorder, frame);
        input_view::show(recorder, frame, &objects, &targets.depth, picture);
        return Ok(Outputs::new(&targets, None));
    }

    let sub_views = sub_views::plan(frame, &list);
    let inputs = shadows::draw(recorder, frame, &sub_views, &mut history.shadows)?;
    let screens = draw_sub_views(recorder, frame, &sub_views, &inputs)?;

    let opaque = draw_first_pass(recorder, frame, list, screens)?;
    let mut outputs = Outputs::new(&opaque.targets, opaque.gbuffer.clone());
    if let Some(gbuffer) = &opaque.gbuffer {
        if let Some(thumbnails) = &pictures.thumbnails {
            gbuffer_view::thumbnails(recorder, frame, gbuffer, &opaque.targets, thumbnails);
        }
        if view.shows_gbuffer() {
            gbuffer_view::show(recorder, frame, gbuffer, &opaque.targets, picture);
            return Ok(outputs);
        }
    }

    let inputs = add_screen_terms(recorder, frame, &opaque, inputs);
    outputs.screen_terms = inputs.screen_terms().cloned();
    if view.shows_shade() {
        shade_view::show(recorder, frame, &opaque.targets.resolved_depth, &inputs, picture);
        return Ok(outputs);
    }

    let batches = find_lights(recorder, frame, &opaque, inputs)?;
    light_opaque(recorder, frame, &opaque, &batches[0]);
    let unlit_share = unlit::draw_share(recorder, frame, &opaque.objects, &opaque.targets.depth);
    let radiance = finish_lighting(recorder, frame, &opaque, &batches)?;

    let lit = anti_alias(recorder, frame, &opaque, Lit { radiance, unlit_share }, history)?;
    outputs.radiance = effects::before_tonemap(recorder, frame, lit.radiance, &opaque.targets.resolved_depth);
    if view.is_counting() {
        counter_view::show(recorder, frame, &outputs.radiance, picture);
    } else {
        let glow = (frame.settings.bloom > 0.0).then(|| bloom::spread(recorder, &outputs.radiance));
        tonemap::draw(recorder, frame, &outputs.radiance, lit.unlit_share.as_ref(), glow.as_ref(), picture);
    }
    Ok(outputs)
}

/// The mirrors and monitors, innermost first. Each is a frame of its own up to its light, with the shadow maps of
/// this one. Returns the bind groups of the materials that show them in this frame.
fn draw_sub_views(
    recorder: &mut Recorder,
    frame: &Frame,
    sub_views: &[SubView],
    inputs: &LightingInputs,
) -> Result<SubViewGroups> {
    let stage = frame.stage;
    let mut own_screens = SubViewGroups::new();
    let mut screens_in = vec![SubViewGroups::new(); sub_views.len()];
    for (index, sub_view) in sub_views.iter().enumerate().rev() {
        let (settings, size) = (sub_view.settings(frame), sub_view.projection.size);
        let inner = &Frame::begin(recorder, stage, FrameRequest::single(sub_view.camera, &settings, size))?;
        let opaque = draw_first_pass(recorder, inner, cull_and_sort(inner), std::mem::take(&mut screens_in[index]))?;
        let inputs = add_screen_terms(recorder, inner, &opaque, inputs.for_sub_view(inner.path()));
        let batches = find_lights(recorder, inner, &opaque, inputs)?;
        light_opaque(recorder, inner, &opaque, &batches[0]);
        let radiance = finish_lighting(recorder, inner, &opaque, &batches)?;

        // A copy, since the next view of this size draws into the same targets.
        let texture = &recorder.texture(SUB_VIEW_PICTURE.numbered(index), size);
        blit::copy(recorder, "screen", &radiance, texture);
        let picture = SubViewPicture { texture, placement: sub_view.placement };
        let screens = sub_view.parent.map_or(&mut own_screens, |parent| &mut screens_in[parent]);
        for &material in &sub_view.materials {
            let posed = &stage.pose.values.materials[material];
            screens.insert(
                material,
                stage.resident.materials.group_showing(recorder, material, posed, settings.anisotropy, &picture),
            );
        }
    }
    Ok(own_screens)
}

/// What the first pass leaves for those that light.
struct FirstPassResult {
    objects: Objects,
    /// On a path that chooses lights for each object.
    object_lights: Option<BindGroup>,
    targets: SceneTargets,
    gbuffer: Option<GBuffer>,
}

fn draw_first_pass(
    recorder: &mut Recorder,
    frame: &Frame,
    mut list: DrawList,
    screens: SubViewGroups,
) -> Result<FirstPassResult> {
    // Before the upload, since each further light is a further draw.
    let mut object_lights = None;
    if frame.path().lights == LightSearch::PerObject && !frame.settings.view.needs_no_light() {
        object_lights = Some(per_object::assign_lights(recorder, frame, &mut list)?);
    }
    let objects = Objects::upload(recorder, list, screens)?;
    let targets = SceneTargets::new(recorder, frame);
    let gbuffer = lay_down_depth(recorder, frame, &objects, &targets);
    Ok(FirstPassResult { objects, object_lights, targets, gbuffer })
}

/// With the G-buffer, with a prepass, or not at all.
fn lay_down_depth(
    recorder: &mut Recorder,
    frame: &Frame,
    objects: &Objects,
    targets: &SceneTargets,
) -> Option<GBuffer> {
    let mut gbuffer = None;
    if frame.writes_gbuffer() {
        gbuffer = Some(deferred::fill_gbuffer(recorder, frame, objects, targets));
    } else if frame.has_depth_before_lighting() {
        forward::prepass(recorder, frame, objects, &objects.list.opaque, targets, DepthUse::ClearAndWrite);
    } else {
        return None;
    }
    targets.resolve_depth(recorder);
    gbuffer
}

fn add_screen_terms(
    recorder: &mut Recorder,
    frame: &Frame,
    opaque: &FirstPassResult,
    inputs: LightingInputs,
) -> LightingInputs {
    if !frame.has_screen_terms() {
        return inputs;
    }
    let FirstPassResult { objects, targets, .. } = opaque;
    // The objects that the G-buffer cannot hold need occlusion too, and cause it.
    if !objects.list.opaque_fallback.is_empty() {
        forward::prepass(recorder, frame, objects, &objects.list.opaque_fallback, targets, DepthUse::Write);
        targets.resolve_depth(recorder);
    }
    inputs.with_screen_terms(screen_terms::draw(recorder, frame, &targets.resolved_depth, &inputs))
}

fn find_lights(
    recorder: &mut Recorder,
    frame: &Frame,
    opaque: &FirstPassResult,
    inputs: LightingInputs,
) -> Result<Vec<LightBatch>> {
    match &opaque.object_lights {
        Some(lights) => Ok(vec![LightBatch::per_object(lights.clone(), inputs)]),
        None => lists::cull(recorder, frame, &opaque.objects.list, &opaque.targets.resolved_depth, inputs),
    }
}

/// Leaves in RT3 what one batch of lights gives the opaque objects.
fn light_opaque(recorder: &mut Recorder, frame: &Frame, opaque: &FirstPassResult, batch: &LightBatch) {
    let FirstPassResult { objects, targets, gbuffer, .. } = opaque;
    // The batch before has drawn more into the depth buffer than the first pass did.
    if !batch.is_first() && objects.list.needs.depth_writes {
        lay_down_depth(recorder, frame, objects, targets);
    }
    match frame.path().shaded_in {
        ShadedIn::FullScreenPass => {
            deferred::light(recorder, frame, gbuffer.as_ref().expect("the path writes a G-buffer"), batch, targets);
        }
        ShadedIn::Fragments | ShadedIn::Vertices => forward::light(recorder, frame, objects, &batch.opaque, targets),
    }
    if batch.is_first() {
        sky::draw(recorder, frame, &objects.list.needs, targets);
    }
    fallback::opaque(recorder, frame, objects, &batch.fallback, targets);
}

/// Takes RT3 as the first batch's [`light_opaque`] left it. Returns the light of all objects and all batches.
///
/// Light adds up, so a frame with too many lights for one pass is the sum of a frame for each batch.
fn finish_lighting(
    recorder: &mut Recorder,
    frame: &Frame,
    opaque: &FirstPassResult,
    batches: &[LightBatch],
) -> Result<Texture> {
    let FirstPassResult { objects, targets, .. } = opaque;
    let (first, further) = batches.split_first().expect("there is always a batch");
    let sum_up_to = |recorder: &mut Recorder, batch: &LightBatch| {
        let radiance = targets.resolve_radiance(recorder);
        if further.is_empty() { radiance.clone() } else { accumulate::add_batch(recorder, batch.index, radiance) }
    };

    // An effect need not be linear, so it gets the sum of the opaque frames, and the first batch carries its result.
    let has_effects = effects::has_any_after_opaque(frame);
    if has_effects {
        let mut sum = sum_up_to(recorder, first);
        for batch in further {
            light_opaque(recorder, frame, opaque, batch);
            sum = sum_up_to(recorder, batch);
        }
        effects::after_opaque(recorder, frame, sum, targets);
    }

    fallback::transparent(recorder, frame, objects, &first.fallback, targets)?;
    let mut sum = sum_up_to(recorder, first);
    for batch in further {
        if !has_effects || objects.list.needs.depth_writes {
            light_opaque(recorder, frame, opaque, batch);
        }
        if has_effects {
            // This batch's opaque light is in the effect's result already.
            recorder.render_pass("effect", Attachments { colors: &[&targets.radiance], clear: true, depth: None });
        }
        fallback::transparent(recorder, frame, objects, &batch.fallback, targets)?;
        sum = sum_up_to(recorder, batch);
    }
    Ok(sum)
}

/// What the tone map takes.
struct Lit {
    radiance: Texture,
    unlit_share: Option<Texture>,
}

fn anti_alias(
    recorder: &mut Recorder,
    frame: &Frame,
    opaque: &FirstPassResult,
    mut lit: Lit,
    history: &mut History,
) -> Result<Lit> {
    if frame.settings.aa == AntiAliasing::Ssaa {
        let mut halved = |source: &Texture, target: Target| {
            let halved = recorder.texture(target, frame.picture_size);
            blit::resolve_halved(recorder, "resolve", source, &halved);
            halved
        };
        lit.radiance = halved(&lit.radiance, HALVED_RADIANCE);
        lit.unlit_share = lit.unlit_share.map(|share| halved(&share, HALVED_UNLIT_SHARE));
    }
    if frame.sample > 0 {
        lit.radiance = history.mean_radiance.add(recorder, MEAN_RADIANCE, frame.sample, &lit.radiance);
        lit.unlit_share =
            lit.unlit_share.map(|share| history.mean_unlit_share.add(recorder, MEAN_UNLIT_SHARE, frame.sample, &share));
    } else if frame.settings.aa == AntiAliasing::Taa {
        let taa_history = history.taa.get_or_insert_with(|| TaaHistory::new(frame));
        lit.radiance = taa::blend(recorder, frame, &opaque.objects, &lit.radiance, &opaque.targets.depth, taa_history)?;
    }
    Ok(lit)
}
