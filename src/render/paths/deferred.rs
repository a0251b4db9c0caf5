//! Surfaces into RT0-RT3, then one full-screen pass that lights them.

use crate::{
    gpu::{Attachments, DepthUse, Program, Recorder},
    render::{
        GBuffer,
        geometry::{MeshPass, draw_meshes},
        lights::LightBatch,
        tally,
        view::Frame,
    },
};

pub fn fill_gbuffer(recorder: &mut Recorder, frame: &Frame, gbuffer: &GBuffer) {
    let colors = [&gbuffer.diffuse_occlusion, &gbuffer.specular_gloss, &gbuffer.normal_flags, &frame.canvas.radiance];
    let depth = Some((&frame.canvas.depth, DepthUse::ClearAndWrite));
    let mut pass = recorder.render_pass("gbuffer", Attachments { colors: &colors, clear: true, depth });
    draw_meshes(&mut pass, frame, &frame.draws.opaque, MeshPass::GBuffer);
}

pub fn light(recorder: &mut Recorder, frame: &Frame, gbuffer: &GBuffer, batch: &LightBatch) {
    let depth = Some((&frame.canvas.depth, DepthUse::Read));
    let attachments = Attachments { colors: &[&frame.canvas.radiance], clear: !batch.is_first(), depth };
    let mut pass = recorder.render_pass("lighting", attachments);
    pass.bind(&[&frame.group, &bind_gbuffer(frame, gbuffer), &batch.for_opaque, &batch.surroundings]);
    let add = wgpu::BlendComponent { dst_factor: wgpu::BlendFactor::One, ..wgpu::BlendComponent::REPLACE };
    pass.count_inputs(&[&gbuffer.diffuse_occlusion, &gbuffer.specular_gloss, &gbuffer.normal_flags]);
    let entries: &[_] =
        if frame.is_multisampled() { &["light_inner_pixel", "light_edge_sample"] } else { &["light_pixel"] };
    for entry in entries {
        let program = Program {
            blend: Some(wgpu::BlendState { color: add, alpha: add }),
            // The triangle lies on the far plane, so this leaves out the pixels that no object covers.
            depth_test: wgpu::CompareFunction::Less,
            ..Program::full_screen(lighting_shader(frame), entry, [&batch.switches[..], &batch.on_screen].concat())
        };
        pass.full_screen(tally::if_wanted(frame.settings.view, pass.name(), program));
    }
}

fn lighting_shader(frame: &Frame) -> &'static str {
    if frame.is_multisampled() { "lighting_samples" } else { "lighting" }
}

pub fn bind_gbuffer(frame: &Frame, gbuffer: &GBuffer) -> wgpu::BindGroup {
    frame.gpu.bind(
        lighting_shader(frame),
        &[
            ("rt0", &gbuffer.diffuse_occlusion),
            ("rt1", &gbuffer.specular_gloss),
            ("rt2", &gbuffer.normal_flags),
            ("depth_buffer", &frame.canvas.depth),
        ],
    )
}
