//! Each object lit as it is drawn: `forward-plus` from the culled lists, `reference` from every light.

use crate::{
    gpu::{Attachments, DepthUse, Recorder},
    render::{
        geometry::{MeshPass, draw_meshes},
        lights::LightBatch,
        view::Frame,
    },
};

pub fn prepass(recorder: &mut Recorder, frame: &Frame) {
    let depth = Some((&frame.textures.depth, DepthUse::ClearAndWrite));
    let mut pass = recorder.render_pass("prepass", Attachments { depth, ..Default::default() });
    draw_meshes(&mut pass, frame, &frame.draws.opaque, MeshPass::Depth);
}

pub fn light(recorder: &mut Recorder, frame: &Frame, batch: &LightBatch) {
    let after_prepass = frame.has_depth_before_lighting();
    let depth = Some((&frame.textures.depth, if after_prepass { DepthUse::Read } else { DepthUse::ClearAndWrite }));
    let mut pass =
        recorder.render_pass("forward", Attachments { colors: &[&frame.textures.radiance], clear: true, depth });
    draw_meshes(&mut pass, frame, &frame.draws.opaque, MeshPass::Opaque { batch, after_prepass });
}
