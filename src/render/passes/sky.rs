use wgpu::CompareFunction;

use super::scene_targets::SceneTargets;
use crate::{
    gpu::{Attachments, DepthUse, Program, Recorder, Shader, switches},
    render::{
        draws::list::FrameNeeds,
        shaders::{shader, switches::ViewSwitches},
        view::Frame,
    },
    scene::settings::Background,
};

const SKY: Shader<SkySwitches> = shader("sky");

switches! {
    struct SkySwitches {
        /// The background colour, in place of the panorama.
        plain: bool,
        blurred: bool,
        ..
        view: ViewSwitches,
    }
}

/// The panorama, into RT3 at the pixels that no opaque object covers.
pub fn draw(recorder: &mut Recorder, frame: &Frame, needs: &FrameNeeds, targets: &SceneTargets) {
    let environment = &frame.stage.lights.environment;
    let plain = frame.settings.background != Background::Environment || !environment.gives_light();
    // The tone map lays a plain colour under the frame, which is enough for most blend modes.
    if frame.settings.view.is_counting() || (plain && !needs.background) {
        return;
    }
    let switches = SkySwitches { plain, blurred: frame.settings.background_blur > 0.0, view: frame.switches };
    let inputs =
        frame.gpu.bind(SKY, &[("panorama", &environment.panorama), ("panorama_sampler", &environment.sampler)]);
    let depth = Some((&targets.depth, DepthUse::Read));
    let mut pass = recorder.render_pass("sky", Attachments { colors: &[&targets.radiance], clear: false, depth });
    pass.bind(&[&frame.group, &inputs]);
    pass.full_screen(Program {
        depth_test: CompareFunction::Equal,
        ..Program::full_screen(SKY.variant(&switches), "sky")
    });
}
