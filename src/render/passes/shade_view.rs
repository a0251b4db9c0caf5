//! The views of the occlusion, the shadow mask, the cascades and the atlas.

use super::scene_targets::bind_depth;
use crate::{
    gpu::{Program, Recorder, Shader, Texture},
    render::{
        lighting_inputs::LightingInputs,
        shaders::{shader, switches::LightingSwitches},
        view::Frame,
    },
    scene::settings::ViewMode,
};

const SHADOW_VIEW: Shader<LightingSwitches> = shader("shadow_view");

pub fn show(recorder: &mut Recorder, frame: &Frame, depth: &Texture, inputs: &LightingInputs, picture: &Texture) {
    let entry = match frame.settings.view {
        ViewMode::Ao => "ao",
        ViewMode::ShadowMask => "shadow_mask",
        ViewMode::Cascades => "cascades",
        _ => "shadow_atlas_view",
    };
    let program = Program::full_screen(SHADOW_VIEW.variant(&Default::default()), entry);
    recorder.fill("view", picture, program, &[&frame.group, &bind_depth(frame.gpu, depth), &inputs.bind(frame)]);
}
