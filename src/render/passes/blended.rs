use crate::{
    gpu::{Attachments, DepthUse, Recorder},
    render::{
        geometry::{MeshPass, draw_meshes},
        lights::LightBatch,
        view::Frame,
    },
};

/// The forward fallback: blended objects, back to front, over the lit opaque ones.
pub fn draw(recorder: &mut Recorder, frame: &Frame, batch: &LightBatch) {
    if frame.draws.blended.is_empty() {
        return;
    }
    let depth = Some((&frame.textures.depth, DepthUse::Read));
    let mut pass =
        recorder.render_pass("fallback", Attachments { colors: &[&frame.textures.radiance], clear: false, depth });
    draw_meshes(&mut pass, frame, &frame.draws.blended, MeshPass::Blended { batch });
}
