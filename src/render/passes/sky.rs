use crate::{
    gpu::{Attachments, DepthUse, Program, Recorder},
    render::view::Frame,
    scene::settings::Background,
};

/// The panorama, at the pixels that no opaque object covers.
pub fn draw(recorder: &mut Recorder, frame: &Frame) {
    let is_plain = frame.settings.background != Background::Environment || !frame.stage.environment.gives_light();
    if frame.settings.view.is_tally() || (is_plain && !frame.draws.blends_freely) {
        return;
    }
    let depth = Some((&frame.canvas.depth, DepthUse::Read));
    let mut pass = recorder.render_pass("sky", Attachments { colors: &[&frame.canvas.radiance], clear: false, depth });
    let environment = &frame.stage.environment;
    pass.bind(&[
        &frame.group,
        &frame.gpu.bind("sky", &[("panorama", &environment.panorama), ("panorama_sampler", &environment.sampler)]),
    ]);
    pass.full_screen(Program {
        depth_test: wgpu::CompareFunction::Equal,
        ..Program::full_screen(
            "sky",
            "sky",
            [
                frame.switches(),
                vec![("PLAIN", is_plain.into()), ("BLURRED", (frame.settings.background_blur > 0.0).into())],
            ]
            .concat(),
        )
    });
}
