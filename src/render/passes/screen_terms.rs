//! Ambient occlusion and the shadow mask. They are made from depth alone, so every path gets the same.

use wgpu::TextureFormat;

use super::resolve;
use crate::{
    gpu::{Attachments, DepthUse, Program, Recorder},
    render::{
        geometry::{MeshPass, draw_meshes},
        surroundings::Surroundings,
        view::Frame,
    },
};

pub fn bind_depth(frame: &Frame) -> wgpu::BindGroup {
    frame.gpu.bind("lib/depth_read", &[("depth_buffer", &frame.resolved.depth)])
}

pub fn draw(recorder: &mut Recorder, frame: &Frame, surroundings: Surroundings) -> Surroundings {
    if !frame.has_screen_terms() {
        return surroundings;
    }
    if !frame.draws.layered.is_empty() {
        let depth = Some((&frame.canvas.depth, DepthUse::Write));
        draw_meshes(
            &mut recorder.render_pass("prepass", Attachments { depth, ..Default::default() }),
            frame,
            &frame.draws.layered,
            MeshPass::Depth,
        );
        resolve::depth(recorder, frame);
    }

    let (gpu, size, depth) = (frame.gpu, frame.projection.size, bind_depth(frame));
    let (occludes, mut halved) = (frame.settings.ao && !frame.samples_sky(), frame.stage.blank.flat.clone());
    for (name, entry) in [("noisy occlusion", "occlude"), ("occlusion", "blur")].into_iter().filter(|_| occludes) {
        let inputs = gpu.bind("occlusion", &[("noisy", &halved)]);
        halved = frame.texture(name, (size + 1) / 2, TextureFormat::Rg16Float);
        recorder.fill(
            "occlusion",
            &halved,
            Program::full_screen("occlusion", entry, Vec::new()),
            &[&frame.group, &depth, &inputs],
        );
    }

    let terms = frame.texture("screen terms", size, TextureFormat::Rg8Unorm);
    let switches = vec![("OCCLUSION", occludes.into()), ("MASKED_DETAIL", surroundings.masked_detail)];
    let groups = [&frame.group, &depth, &gpu.bind("screen_terms", &[("halved", &halved)]), &surroundings.bind(frame)];
    let name = if surroundings.masked_detail > 0 { "shadow-mask" } else { "occlusion" };
    recorder
        .fill(name, &terms, Program::full_screen("screen_terms", "screen_terms_at", switches), &groups)
        .count_inputs(&[&frame.resolved.depth]);
    Surroundings { screen_terms: Some(terms), ..surroundings }
}
