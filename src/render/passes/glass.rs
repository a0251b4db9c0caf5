//! The backdrop of the nearest glass: the opaque frame, with the glass and the blended objects that lie behind it.
//!
//! 1. The layers of glass are peeled from the front, each into a depth buffer.
//! 2. From the farthest, each is drawn into a copy of the frame, after the blended fragments behind it, and refracts
//!    that copy as it then stands.
//! 3. Any glass behind the last layer is blended in first. It tints the copy, but does not refract it.

use anyhow::Result;

use super::{
    backdrop,
    blending::{self, Destination, GlassLayer},
    peeling,
    scene_targets::SceneTargets,
};
use crate::{
    gpu::{Attachments, DepthUse, Recorder, Target},
    render::{
        blit::{self, RADIANCE_FORMAT},
        draws::{
            list::{Draw, DrawList},
            mesh_pass::{DepthRule, MeshPass},
            objects::Objects,
            transparent_steps::{Extent, GlassStep, TransparentStep},
        },
        lighting_inputs::Lighting,
        view::Frame,
    },
};

const BEHIND_GLASS: Target = Target::new("behind glass", RADIANCE_FORMAT);

/// Fills the backdrop in `lighting`, for the glass of transparent step number `step`.
pub fn gather_backdrop(
    recorder: &mut Recorder,
    frame: &Frame,
    objects: &Objects,
    lighting: &Lighting,
    step: usize,
    glass: GlassStep,
    targets: &SceneTargets,
) -> Result<()> {
    let backdrop = lighting.inputs.backdrop().expect("a backdrop for glass");
    let glass_draws = objects.list.transparent_step(step);
    let blended = blended_behind(&objects.list, step, glass.extent);
    // The first step finds the opaque frame there already.
    let mut is_stale = step > 0;
    if glass.refracting_layers == 1 && blended.is_empty() {
        if is_stale {
            let radiance = targets.resolve_radiance(recorder);
            backdrop::refresh(recorder, radiance, backdrop);
        }
        return Ok(());
    }

    let frame_so_far = targets.resolve_radiance(recorder);
    targets.resolve_depth(recorder);
    let layers = peeling::nearest_layers(
        recorder,
        frame,
        objects,
        glass_draws,
        glass.refracting_layers.into(),
        &targets.resolved_depth,
    );
    let radiance = &recorder.texture(BEHIND_GLASS, frame.projection.size);
    blit::copy(recorder, "backdrop", frame_so_far, radiance);

    for (index, depth) in layers.iter().enumerate().rev() {
        // What is between this layer and the next one behind it.
        let behind = layers.get(index + 1).unwrap_or(&targets.resolved_depth);
        let layer = GlassLayer { depth, is_nearest: index == 0 };
        let into = Destination { radiance, depth: behind, resolved_depth: behind, glass: Some(layer) };
        for BlendedStep { draws, extent } in &blended {
            blending::draw(recorder, frame, objects, lighting, draws, *extent, into)?;
            is_stale = true;
        }
        if glass.may_have_more && index + 1 == layers.len() {
            blending::draw(recorder, frame, objects, lighting, glass_draws, glass.extent, into)?;
            is_stale = true;
        }
        if is_stale {
            backdrop::refresh(recorder, radiance, backdrop);
        }

        // The caller draws the nearest layer, into the frame itself.
        if !layer.is_nearest {
            let attachments = Attachments { colors: &[radiance], clear: false, depth: Some((depth, DepthUse::Read)) };
            let how = MeshPass { depth: Some(DepthRule::EQUAL), ..MeshPass::lit(frame, lighting) };
            objects.draw(&mut recorder.render_pass("fallback", attachments), frame, glass_draws, how);
            is_stale = true;
        }
    }
    Ok(())
}

struct BlendedStep<'a> {
    draws: &'a [Draw],
    extent: Extent,
}

/// Those of the later steps that may show through the glass.
fn blended_behind(list: &DrawList, glass_step: usize, glass: Extent) -> Vec<BlendedStep<'_>> {
    let mut behind = Vec::new();
    for (index, step) in list.transparent_steps.iter().enumerate().skip(glass_step) {
        if let TransparentStep::Blended { extent, .. } = *step
            && extent.rectangle.overlaps(glass.rectangle)
            && extent.distances.far > glass.distances.near
        {
            behind.push(BlendedStep { draws: list.transparent_step(index), extent });
        }
    }
    behind
}
