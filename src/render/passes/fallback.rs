//! The forward fallback: objects that are lit as they are drawn, over the lit frame.

use anyhow::Result;
use wgpu::TextureFormat;

use super::{
    backdrop,
    blending::{self, Destination},
    glass, peeling,
    scene_targets::SceneTargets,
};
use crate::{
    gpu::{Attachments, DepthUse, Recorder, Target, Texture},
    render::{
        blit,
        draws::{
            mesh_pass::{BlendRule, MeshPass},
            objects::Objects,
            transparent_steps::TransparentStep,
        },
        lighting_inputs::Lighting,
        view::Frame,
    },
};

/// The opaque objects that the G-buffer cannot hold.
pub fn opaque(recorder: &mut Recorder, frame: &Frame, objects: &Objects, lighting: &Lighting, targets: &SceneTargets) {
    if !objects.list.opaque_fallback.is_empty() {
        let depth = Some((&targets.depth, DepthUse::Write));
        let mut pass =
            recorder.render_pass("fallback", Attachments { colors: &[&targets.radiance], clear: false, depth });
        objects.draw(&mut pass, frame, &objects.list.opaque_fallback, MeshPass::lit(frame, lighting));
    }
}

/// All that blends, refracts or has a state of its own, step by step.
pub fn transparent(
    recorder: &mut Recorder,
    frame: &Frame,
    objects: &Objects,
    lighting: &Lighting,
    targets: &SceneTargets,
) -> Result<()> {
    let needs = &objects.list.needs;
    let distances = needs.distances.then(|| backdrop::take_distances(recorder, frame, &targets.resolved_depth));
    let backdrop = needs.backdrop.then(|| {
        let radiance = targets.resolve_radiance(recorder);
        backdrop::take(recorder, radiance)
    });
    let lighting = &Lighting {
        lights: lighting.lights.clone(),
        inputs: lighting.inputs.for_transparent(backdrop.clone(), distances),
    };

    let depth = &if needs.stencil { with_stencil(recorder, frame, targets) } else { targets.depth.clone() };
    let depth_use = if needs.depth_writes || needs.stencil { DepthUse::Write } else { DepthUse::Read };
    let attachments = Attachments { colors: &[&targets.radiance], clear: false, depth: Some((depth, depth_use)) };

    for (index, &step) in objects.list.transparent_steps.iter().enumerate() {
        let draws = objects.list.transparent_step(index);
        let mut how = MeshPass::lit(frame, lighting);
        match step {
            TransparentStep::Blended { needs_lists: true, extent } => {
                let into = Destination {
                    radiance: &targets.radiance,
                    depth,
                    resolved_depth: &targets.resolved_depth,
                    glass: None,
                };
                blending::draw(recorder, frame, objects, lighting, draws, extent, into)?;
                continue;
            }
            TransparentStep::Glass(glass) => {
                glass::gather_backdrop(recorder, frame, objects, lighting, index, glass, targets)?;
                how.blend = BlendRule::OverBackdrop;
            }
            TransparentStep::InOrder { takes_backdrop: true } => {
                let radiance = targets.resolve_radiance(recorder);
                backdrop::refresh(recorder, radiance, backdrop.as_ref().expect("a backdrop for its reader"));
            }
            TransparentStep::InOrder { takes_backdrop: false }
            | TransparentStep::Blended { needs_lists: false, .. } => {}
        }
        if !draws.is_empty() {
            objects.draw(&mut recorder.render_pass("fallback", attachments), frame, draws, how);
        }
    }
    if !objects.list.peeled.is_empty() {
        peeling::blend_back_to_front(recorder, frame, objects, lighting, targets);
    }
    Ok(())
}

/// A copy of the depth buffer, so that frames with no stencil pay for none.
fn with_stencil(recorder: &mut Recorder, frame: &Frame, targets: &SceneTargets) -> Texture {
    let is_exact = frame.gpu.device.features().contains(wgpu::Features::DEPTH32FLOAT_STENCIL8);
    let format = if is_exact { TextureFormat::Depth32FloatStencil8 } else { TextureFormat::Depth24PlusStencil8 };
    let target = Target::new("depth and stencil", format).with_samples(frame.samples_per_pixel());
    let copy = recorder.texture(target, frame.projection.size);
    blit::pass_over_copy_of_depth(recorder, "fallback", &targets.resolved_depth, &copy);
    copy
}
