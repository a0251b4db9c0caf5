use super::screen_terms::bind_depth;
use crate::{
    gpu::{Attachments, Program, Recorder},
    render::{surroundings::Surroundings, view::Frame},
    scene::settings::ViewMode,
};

/// The views of the occlusion, the shadow mask, the cascades and the atlas.
pub fn show(recorder: &mut Recorder, frame: &Frame, surroundings: &Surroundings) {
    let entry = match frame.settings.view {
        ViewMode::Ao => "ao",
        ViewMode::ShadowMask => "shadow_mask",
        ViewMode::Cascades => "cascades",
        _ => "shadow_atlas_view",
    };
    let mut pass =
        recorder.render_pass("view", Attachments { colors: &[frame.target.picture()], clear: true, depth: None });
    pass.bind(&[&frame.group, &bind_depth(frame)]);
    pass.raw.set_bind_group(3, &surroundings.bind(frame), &[]);
    pass.full_screen(Program::full_screen("shadow_view", entry, Vec::new()));
}
