//! The backdrop of the nearest glass: the opaque frame, with the glass and the blended objects that lie behind it.
//!
//! 1. The layers of glass are peeled from the front, each into a depth buffer.
//! 2. From the farthest, each is drawn into a copy of the frame, after the blended fragments behind it, and refracts
//!    that copy as it then stands.
//! 3. Any glass behind the last layer is blended in first. It tints the copy, but does not refract it.

use anyhow::Result;
use wgpu::TextureFormat;

use super::{
    backdrop,
    blending::{self, Destination, without_additions},
    resolve,
};
use crate::{
    gpu::{Attachments, DepthUse, Recorder, Texture},
    render::{
        geometry::{Draw, Extent, Glass, GlassLayers, LateStep, MOST_GLASS_LAYERS, MeshPass, draw_meshes},
        lights::LightBatch,
        target::RADIANCE_FORMAT,
        view::Frame,
    },
};

const LAYER_NAMES: [&str; MOST_GLASS_LAYERS as usize] =
    ["glass 1", "glass 2", "glass 3", "glass 4", "glass 5", "glass 6", "glass 7", "glass 8"];

/// Fills the backdrop for the glass of this step.
pub fn gather_backdrop(
    recorder: &mut Recorder,
    frame: &Frame,
    batch: &LightBatch,
    step: usize,
    (layers, extent): (GlassLayers, &Extent),
) -> Result<()> {
    let (glass, blended) = (frame.draws.late_step(step), blended_behind(frame, step, extent));
    if layers.refracting == 1 && blended.is_empty() {
        // The first step finds the opaque frame there already.
        if step > 0 {
            backdrop::take(recorder, frame);
        }
        return Ok(());
    }
    resolve::samples(recorder, frame);
    resolve::depth(recorder, frame);
    let depths = peel(recorder, frame, &without_additions(glass), layers.refracting);
    let radiance = &frame.texture("behind glass", frame.projection.size, RADIANCE_FORMAT);
    recorder.copy("backdrop", &frame.resolved.radiance, radiance);

    let mut is_stale = step > 0;
    for (index, depth) in depths.iter().enumerate().rev() {
        let behind = depths.get(index + 1).unwrap_or(&frame.resolved.depth);
        let layer = if index == 0 { Glass::Nearest } else { Glass::Deeper };
        for (draws, extent) in &blended {
            let into = Destination { radiance, depth: behind, resolved_depth: behind, glass: Some((layer, depth)) };
            blending::draw(recorder, frame, batch, (draws, extent), into)?;
        }
        if layers.may_have_more && index + 1 == depths.len() {
            let into = Destination { radiance, depth: behind, resolved_depth: behind, glass: Some((layer, depth)) };
            blending::draw(recorder, frame, batch, (glass, extent), into)?;
            is_stale = true;
        }
        if is_stale || !blended.is_empty() {
            backdrop::take_from(recorder, frame, radiance);
        }
        if layer == Glass::Deeper {
            let attachments = Attachments { colors: &[radiance], clear: false, depth: Some((depth, DepthUse::Read)) };
            let mut pass = recorder.render_pass("fallback", attachments);
            draw_meshes(&mut pass, frame, glass, MeshPass::Peeled { batch, is_last: false });
            is_stale = true;
        }
    }
    Ok(())
}

/// The blended objects of each later step that may show through the glass.
fn blended_behind<'a>(frame: &'a Frame, glass_step: usize, glass: &Extent) -> Vec<(&'a [Draw], Extent)> {
    let mut behind = Vec::new();
    for (index, step) in frame.draws.late_steps.iter().enumerate().skip(glass_step) {
        if let LateStep::Blended { extent, .. } = *step
            && extent.overlaps(glass)
            && extent.distances.y > glass.distances.x
        {
            behind.push((frame.draws.late_step(index), extent));
        }
    }
    behind
}

/// The nearest layer first. Where a layer has no glass, it holds the opaque frame's depth.
fn peel(recorder: &mut Recorder, frame: &Frame, glass: &[Draw], layers: u8) -> Vec<Texture> {
    let mut depths: Vec<Texture> = Vec::new();
    for name in &LAYER_NAMES[..layers.into()] {
        let depth = frame.texture(name, frame.projection.size, TextureFormat::Depth32Float);
        let mut pass = resolve::pass_over_copy_of_depth(recorder, frame, "peel", &depth);
        let purpose = match depths.last() {
            Some(in_front) => {
                pass.raw.set_bind_group(2, &frame.gpu.bind("peel", &[("peeled", in_front)]), &[]);
                MeshPass::Peel { from_back: false }
            }
            None => MeshPass::Depth,
        };
        draw_meshes(&mut pass, frame, glass, purpose);
        depths.push(depth);
    }
    depths
}
