//! The forward fallback: objects that are lit as they are drawn, over the lit frame.

use anyhow::Result;
use wgpu::TextureFormat;

use super::{
    backdrop,
    blending::{self, Destination, without_additions},
    glass, resolve,
};
use crate::{
    gpu::{Attachments, DepthUse, Program, Recorder, Texture},
    render::{
        geometry::{Draw, LateStep, MeshPass, draw_meshes},
        lights::LightBatch,
        view::Frame,
    },
};

/// Any more layers on a pixel are drawn sorted.
const PEELED_LAYERS: usize = 8;

fn draw(recorder: &mut Recorder, frame: &Frame, draws: &[Draw], depth: (&Texture, DepthUse), purpose: MeshPass) {
    if !draws.is_empty() {
        let attachments = Attachments { colors: &[&frame.canvas.radiance], clear: false, depth: Some(depth) };
        draw_meshes(&mut recorder.render_pass("fallback", attachments), frame, draws, purpose);
    }
}

pub fn layered(recorder: &mut Recorder, frame: &Frame, batch: &LightBatch) {
    draw(
        recorder,
        frame,
        &frame.draws.layered,
        (&frame.canvas.depth, DepthUse::Write),
        MeshPass::Late { batch, is_opaque: true },
    );
}

pub fn late(recorder: &mut Recorder, frame: &Frame, batch: &LightBatch) -> Result<()> {
    backdrop::take_distances(recorder, frame);
    backdrop::take(recorder, frame);
    let depth = if frame.draws.uses_stencil { &with_stencil(recorder, frame) } else { &frame.canvas.depth };
    let depth_use =
        if frame.draws.writes_depth_late || frame.draws.uses_stencil { DepthUse::Write } else { DepthUse::Read };
    for (index, step) in frame.draws.late_steps.iter().enumerate() {
        let draws = frame.draws.late_step(index);
        match step {
            LateStep::Glass { layers, extent } => {
                glass::gather_backdrop(recorder, frame, batch, index, (*layers, extent))?;
                draw(recorder, frame, draws, (depth, depth_use), MeshPass::NearestGlass { batch });
            }
            LateStep::Blended { needs_lists: true, extent } => {
                let (radiance, resolved_depth) = (&frame.canvas.radiance, &frame.resolved.depth);
                let into = Destination { radiance, depth, resolved_depth, glass: None };
                blending::draw(recorder, frame, batch, (draws, extent), into)?;
            }
            LateStep::InOrder { .. } | LateStep::Blended { needs_lists: false, .. } => {
                if matches!(step, LateStep::InOrder { takes_backdrop: true }) {
                    backdrop::take(recorder, frame);
                }
                draw(recorder, frame, draws, (depth, depth_use), MeshPass::Late { batch, is_opaque: false });
            }
        }
    }
    if !frame.draws.peeled.is_empty() {
        peel(recorder, frame, batch);
    }
    Ok(())
}

/// A copy of the depth buffer, so that frames with no stencil pay for none.
fn with_stencil(recorder: &mut Recorder, frame: &Frame) -> Texture {
    let is_exact = frame.gpu.device.features().contains(wgpu::Features::DEPTH32FLOAT_STENCIL8);
    let format = if is_exact { TextureFormat::Depth32FloatStencil8 } else { TextureFormat::Depth24PlusStencil8 };
    let copy = frame.target.pool.get(
        frame.gpu,
        "depth and stencil",
        frame.projection.size,
        format,
        frame.canvas.depth.samples(),
    );
    resolve::pass_over_copy_of_depth(recorder, frame, "fallback", &copy);
    copy
}

/// Finds each pixel's farthest surface that is not drawn yet, blends it, and goes on to the next.
fn peel(recorder: &mut Recorder, frame: &Frame, batch: &LightBatch) {
    let (gpu, draws, mut drawn) = (frame.gpu, &frame.draws.peeled, frame.canvas.depth.clone());
    for name in ["peeled depth", "other peeled depth"].into_iter().cycle().take(PEELED_LAYERS) {
        let next = frame.texture(name, frame.projection.size, TextureFormat::Depth32Float);
        let mut pass = recorder
            .render_pass("peel", Attachments { depth: Some((&next, DepthUse::ClearAndWrite)), ..Default::default() });
        pass.full_screen(Program::depth_fill("fill", Some("nearest_depth")));
        pass.raw.set_bind_group(2, &gpu.bind("peel", &[("peeled", &drawn)]), &[]);
        draw_meshes(&mut pass, frame, &without_additions(draws), MeshPass::Peel { from_back: true });
        drop(pass);
        draw(recorder, frame, draws, (&next, DepthUse::Read), MeshPass::Peeled { batch, is_last: false });
        drawn = next;
    }
    draw(recorder, frame, draws, (&drawn, DepthUse::Read), MeshPass::Peeled { batch, is_last: true });
}
