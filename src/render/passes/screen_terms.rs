//! Ambient occlusion and the shadow mask. They are made from depth alone, so every path gets the same.

use wgpu::TextureFormat;

use super::scene_targets::bind_depth;
use crate::{
    gpu::{Program, Recorder, Shader, Target, Texture, switches},
    render::{
        lighting_inputs::LightingInputs,
        shaders::{shader, switches::LightingSwitches},
        view::Frame,
    },
};

const NOISY_OCCLUSION: Target = Target::new("noisy occlusion", TextureFormat::Rg16Float);
const BLURRED_OCCLUSION: Target = Target::new("occlusion", TextureFormat::Rg16Float);
const TERMS: Target = Target::new("screen terms", TextureFormat::Rg8Unorm);
const OCCLUSION: Shader = shader("occlusion");
const SCREEN_TERMS: Shader<TermSwitches> = shader("screen_terms");

switches! {
    struct TermSwitches {
        occlusion: bool,
        /// The record of the main light's features, or 0 for no shadow mask.
        shadow_mask_record: u32,
        ..
        lighting: LightingSwitches,
    }
}

/// Returns the occlusion in red, and the main light's shadow in green.
pub fn draw(recorder: &mut Recorder, frame: &Frame, depth: &Texture, inputs: &LightingInputs) -> Texture {
    let gpu = frame.gpu;
    let switches = TermSwitches {
        occlusion: frame.has_screen_space_ao(),
        shadow_mask_record: inputs.shadow_mask_record,
        ..Default::default()
    };
    let no_occlusion = &frame.stage.resident.placeholders.flat;
    let halved = if switches.occlusion { &half_size_occlusion(recorder, frame, depth) } else { no_occlusion };

    let terms = recorder.texture(TERMS, depth.size());
    let groups =
        [&frame.group, &bind_depth(gpu, depth), &gpu.bind(SCREEN_TERMS, &[("halved", halved)]), &inputs.bind(frame)];
    let name = if switches.shadow_mask_record > 0 { "shadow-mask" } else { "occlusion" };
    let program = Program::full_screen(SCREEN_TERMS.variant(&switches), "screen_terms_at");
    recorder.fill(name, &terms, program, &groups).count_inputs(&[depth]);
    terms
}

fn half_size_occlusion(recorder: &mut Recorder, frame: &Frame, depth: &Texture) -> Texture {
    let mut run = |entry: &'static str, source: &Texture, target: Target| {
        let result = recorder.texture(target, (depth.size() + 1) / 2);
        let groups = [&frame.group, &bind_depth(frame.gpu, depth), &frame.gpu.bind(OCCLUSION, &[("noisy", source)])];
        recorder.fill("occlusion", &result, Program::full_screen(OCCLUSION.variant(&()), entry), &groups);
        result
    };
    let noisy = run("occlude", &frame.stage.resident.placeholders.flat, NOISY_OCCLUSION);
    run("blur", &noisy, BLURRED_OCCLUSION)
}
