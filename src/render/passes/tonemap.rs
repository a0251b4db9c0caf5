use crate::{
    gpu::{Program, Recorder, Texture},
    render::{target::PICTURE_FORMAT, view::Frame},
    scene::settings::{AntiAliasing, Tonemap},
};

/// Radiance into the picture: bloom, tone mapping, the background colour, sRGB and dithering, and then FXAA.
pub fn draw(
    recorder: &mut Recorder,
    frame: &Frame,
    radiance: &Texture,
    unlit_share: Option<&Texture>,
    glow: Option<&Texture>,
) {
    let (gpu, picture, tonemap) = (frame.gpu, frame.target.picture(), frame.settings.tonemap);
    let has_fxaa =
        frame.settings.aa == AntiAliasing::Fxaa || (frame.settings.aa == AntiAliasing::Auto && frame.sample == 0);
    let mapped = if has_fxaa { &frame.texture("aliased picture", picture.size(), PICTURE_FORMAT) } else { picture };

    let switches = [
        ("NEUTRAL", tonemap == Tonemap::Neutral),
        ("AGX", tonemap == Tonemap::Agx),
        ("ACES", tonemap == Tonemap::Aces),
        ("BLOOM", glow.is_some()),
        ("HAS_UNLIT", unlit_share.is_some()),
    ];
    let program = Program::full_screen("tonemap", "tonemap", switches.map(|(name, is_on)| (name, is_on.into())).into());
    let glow =
        gpu.bind("tonemap", &[("glow", glow.unwrap_or(&frame.stage.blank.flat)), ("glow_sampler", &gpu.sampler)]);
    let inputs =
        gpu.bind("tonemap", &[("radiance", radiance), ("unlit_share", unlit_share.unwrap_or(&frame.stage.blank.flat))]);
    recorder.fill("tonemap", mapped, program, &[&frame.group, &inputs, &glow]).count_inputs(&[radiance]);
    if has_fxaa {
        let inputs = gpu.bind("fxaa", &[("source", mapped), ("source_sampler", &gpu.sampler)]);
        recorder
            .fill("fxaa", picture, Program::full_screen("fxaa", "fxaa", Vec::new()), &[&inputs])
            .count_inputs(&[mapped]);
    }
}
