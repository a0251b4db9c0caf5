use crate::{
    gpu::{Attachments, DepthUse, Recorder},
    render::{
        geometry::{Draw, MeshPass, draw_meshes},
        lights::LightBatch,
        view::Frame,
    },
};

/// The forward fallback: objects that are lit as they are drawn, over the lit frame.
pub fn draw(recorder: &mut Recorder, frame: &Frame, draws: &[Draw], batch: &LightBatch, is_opaque: bool) {
    if draws.is_empty() {
        return;
    }
    let depth =
        Some((&frame.canvas.depth, if frame.draws.writes_depth_late { DepthUse::Write } else { DepthUse::Read }));
    let mut pass =
        recorder.render_pass("fallback", Attachments { colors: &[&frame.canvas.radiance], clear: false, depth });
    draw_meshes(&mut pass, frame, draws, MeshPass::Late { batch, is_opaque });
}
