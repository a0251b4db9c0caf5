//! Radiance into the picture: bloom, tone mapping, the background colour, sRGB and dithering, and then FXAA.

use crate::{
    gpu::{Program, Recorder, Shader, Target, Texture, switches},
    render::{blit::PICTURE_FORMAT, shaders::shader, view::Frame},
    scene::settings::{AntiAliasing, Tonemap},
};

const ALIASED_PICTURE: Target = Target::new("aliased picture", PICTURE_FORMAT);
const TONEMAP: Shader<TonemapSwitches> = shader("tonemap");
const FXAA: Shader = shader("fxaa");

switches! {
    struct TonemapSwitches {
        curve: Option<Tonemap>,
        bloom: bool,
        has_unlit: bool,
    }
}

pub fn draw(
    recorder: &mut Recorder,
    frame: &Frame,
    radiance: &Texture,
    unlit_share: Option<&Texture>,
    glow: Option<&Texture>,
    picture: &Texture,
) {
    let (gpu, none) = (frame.gpu, &frame.stage.resident.placeholders.flat);
    let has_fxaa =
        frame.settings.aa == AntiAliasing::Fxaa || (frame.settings.aa == AntiAliasing::Auto && frame.sample == 0);
    let mapped = if has_fxaa { &recorder.texture(ALIASED_PICTURE, picture.size()) } else { picture };

    let switches = TonemapSwitches {
        curve: Some(frame.settings.tonemap),
        bloom: glow.is_some(),
        has_unlit: unlit_share.is_some(),
    };
    let inputs = gpu.bind(TONEMAP, &[("radiance", radiance), ("unlit_share", unlit_share.unwrap_or(none))]);
    let bloom = gpu.bind(TONEMAP, &[("glow", glow.unwrap_or(none)), ("glow_sampler", &gpu.sampler)]);
    let program = Program::full_screen(TONEMAP.variant(&switches), "tonemap");
    recorder.fill("tonemap", mapped, program, &[&frame.group, &inputs, &bloom]).count_inputs(&[radiance]);

    if has_fxaa {
        let inputs = gpu.bind(FXAA, &[("source", mapped), ("source_sampler", &gpu.sampler)]);
        recorder
            .fill("fxaa", picture, Program::full_screen(FXAA.variant(&()), "fxaa"), &[&inputs])
            .count_inputs(&[mapped]);
    }
}
