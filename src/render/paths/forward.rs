//! Each object lit as it is drawn. The path decides the shader, in `geometry/variant.rs`.

use crate::{
    gpu::{Attachments, DepthUse, Recorder},
    render::{
        geometry::{MeshPass, draw_meshes},
        lights::LightBatch,
        view::Frame,
    },
    scene::settings::RenderPath,
};

pub fn prepass(recorder: &mut Recorder, frame: &Frame) {
    let depth = Some((&frame.canvas.depth, DepthUse::ClearAndWrite));
    let mut pass = recorder.render_pass("prepass", Attachments { depth, ..Default::default() });
    draw_meshes(&mut pass, frame, &frame.draws.opaque, MeshPass::Depth);
}

pub fn light(recorder: &mut Recorder, frame: &Frame, batch: &LightBatch) {
    let mut draw = |name, draws, clear, depth_use| {
        let depth = Some((&frame.canvas.depth, depth_use));
        let mut pass = recorder.render_pass(name, Attachments { colors: &[&frame.canvas.radiance], clear, depth });
        draw_meshes(&mut pass, frame, draws, MeshPass::Opaque { batch });
    };
    let name = match frame.settings.path {
        RenderPath::Forward => "forward-base",
        RenderPath::VertexLit => "vertex-lit",
        _ => "forward",
    };
    let depth_use = if frame.has_depth_before_lighting() { DepthUse::Read } else { DepthUse::ClearAndWrite };
    draw(name, &frame.draws.opaque, true, depth_use);
    if !frame.draws.additive.is_empty() {
        draw("forward-add", &frame.draws.additive, false, DepthUse::Read);
    }
}
