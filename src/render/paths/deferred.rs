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
    let colors = [&gbuffer.diffuse_occlusion, &gbuffer.specular_gloss, &gbuffer.normal_flags, &frame.textures.radiance];
    let depth = Some((&frame.textures.depth, DepthUse::ClearAndWrite));
    let mut pass = recorder.render_pass("gbuffer", Attachments { colors: &colors, clear: true, depth });
    draw_meshes(&mut pass, frame, &frame.draws.opaque, MeshPass::GBuffer);
}

pub fn light(recorder: &mut Recorder, frame: &Frame, gbuffer: &GBuffer, batch: &LightBatch) {
    let depth = Some((&frame.textures.depth, DepthUse::Read));
    let attachments = Attachments { colors: &[&frame.textures.radiance], clear: !batch.is_first(), depth };
    let mut pass = recorder.render_pass("lighting", attachments);
    pass.bind(&[&frame.group, &bind_gbuffer(frame, gbuffer), &batch.for_opaque]);
    let add = wgpu::BlendComponent { dst_factor: wgpu::BlendFactor::One, ..wgpu::BlendComponent::REPLACE };
    pass.count_inputs(&[&gbuffer.diffuse_occlusion, &gbuffer.specular_gloss, &gbuffer.normal_flags]);
    let program = Program {
        blend: Some(wgpu::BlendState { color: add, alpha: add }),
        // The triangle lies on the far plane, so this leaves out the pixels that no object covers.
        depth_test: wgpu::CompareFunction::Less,
        ..Program::full_screen("lighting", "light_pixel", batch.switches.clone())
    };
    pass.full_screen(tally::if_wanted(frame.settings.view, pass.name(), program));
}

pub fn bind_gbuffer(frame: &Frame, gbuffer: &GBuffer) -> wgpu::BindGroup {
    frame.gpu.bind(
        "lib/gbuffer_read",
        &[
            ("rt0", &gbuffer.diffuse_occlusion),
            ("rt1", &gbuffer.specular_gloss),
            ("rt2", &gbuffer.normal_flags),
            ("depth_buffer", &frame.textures.depth),
        ],
    )
}
