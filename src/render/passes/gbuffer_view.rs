//! Pictures of the G-buffer. They are drawn before lighting adds into RT3, so no copy of it is needed.

use super::{deferred::GBuffer, scene_targets::SceneTargets};
use crate::{
    gpu::{Program, Recorder, Shader, Texture},
    render::{
        shaders::{shader, switches::ViewSwitches},
        view::Frame,
    },
    scene::settings::{Choice, ViewMode},
};

/// It has an entry point for each view, of that view's name.
const GBUFFER_VIEW: Shader<ViewSwitches> = shader("gbuffer_view");
/// What the thumbnails of RT0 to RT3 show.
pub const THUMBNAIL_VIEWS: [ViewMode; 4] = [ViewMode::Albedo, ViewMode::Specular, ViewMode::Normal, ViewMode::Emission];

pub fn show(recorder: &mut Recorder, frame: &Frame, gbuffer: &GBuffer, targets: &SceneTargets, picture: &Texture) {
    draw(recorder, "view", frame, gbuffer, targets, frame.settings.view, picture);
}

pub fn thumbnails(
    recorder: &mut Recorder,
    frame: &Frame,
    gbuffer: &GBuffer,
    targets: &SceneTargets,
    thumbnails: &[Texture; 4],
) {
    // A still view's further frames would only shake them.
    if !frame.settings.view.is_counting() && frame.samples_per_pixel() == 1 && frame.sample == 0 {
        for (view, thumbnail) in THUMBNAIL_VIEWS.into_iter().zip(thumbnails) {
            draw(recorder, "thumbnails", frame, gbuffer, targets, view, thumbnail);
        }
    }
}

fn draw(
    recorder: &mut Recorder,
    pass: &'static str,
    frame: &Frame,
    gbuffer: &GBuffer,
    targets: &SceneTargets,
    view: ViewMode,
    picture: &Texture,
) {
    let rt3 = frame.gpu.bind(GBUFFER_VIEW, &[("rt3", &targets.radiance)]);
    let program = Program::full_screen(GBUFFER_VIEW.variant(&frame.switches), view.name());
    recorder.fill(pass, picture, program, &[&frame.group, &gbuffer.bind(frame.gpu, &targets.depth), &rt3]);
}
