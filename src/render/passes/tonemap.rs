use crate::{
    gpu::{Program, Recorder},
    render::view::Frame,
    scene::settings::Tonemap,
};

/// Radiance into the picture: tone mapping, the background colour, sRGB and dithering.
pub fn draw(recorder: &mut Recorder, frame: &Frame) {
    let radiance = frame.gpu.bind("tonemap", &[("radiance", frame.textures.total_radiance())]);
    let switches = vec![("NEUTRAL", (frame.settings.tonemap == Tonemap::Neutral).into())];
    let program = Program::full_screen("tonemap", "tonemap", switches);
    recorder
        .fill("tonemap", &frame.textures.picture, program, &[&frame.group, &radiance])
        .count_inputs(&[frame.textures.total_radiance()]);
}
