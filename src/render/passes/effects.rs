//! A scene's own full-screen passes.

use super::scene_targets::{SceneTargets, bind_depth};
use crate::{
    gpu::{Program, Recorder, Shader, Target, Texture, UserCode},
    render::{
        blit::{self, RADIANCE_FORMAT},
        shaders::shader,
        view::Frame,
    },
    scene::{
        settings::ViewMode,
        shader::{Effect, EffectStage, UserShader},
    },
};

const EFFECT: Shader = shader("effect");
const EFFECT_INPUTS: Shader = shader("lib/effect_inputs");
/// A copy, since an effect may write the texture that it reads, and must be able to filter it.
const SOURCE: Target = Target::new("effect's source", RADIANCE_FORMAT);
const RESULT: Target = Target::new("effect's result", RADIANCE_FORMAT);

fn effects_at<'a>(frame: &Frame<'a>, stage: EffectStage) -> impl Iterator<Item = &'a Effect> {
    let all = if frame.settings.view == ViewMode::Final { &frame.stage.scene.effects[..] } else { &[] };
    all.iter().filter(move |effect| effect.stage == stage)
}

pub fn has_any_after_opaque(frame: &Frame) -> bool {
    effects_at(frame, EffectStage::AfterOpaque).next().is_some()
}

/// Takes the opaque frame's light, and leaves the result in RT3.
pub fn after_opaque(recorder: &mut Recorder, frame: &Frame, mut radiance: Texture, targets: &SceneTargets) {
    for effect in effects_at(frame, EffectStage::AfterOpaque) {
        run(recorder, frame, &effect.shader, &radiance, &targets.resolved_depth, &targets.radiance);
        radiance = targets.resolve_radiance(recorder).clone();
    }
}

pub fn before_tonemap(recorder: &mut Recorder, frame: &Frame, mut radiance: Texture, depth: &Texture) -> Texture {
    for effect in effects_at(frame, EffectStage::BeforeTonemap) {
        let result = recorder.texture(RESULT, radiance.size());
        run(recorder, frame, &effect.shader, &radiance, depth, &result);
        radiance = result;
    }
    radiance
}

fn run(
    recorder: &mut Recorder,
    frame: &Frame,
    user: &UserShader,
    radiance: &Texture,
    depth: &Texture,
    target: &Texture,
) {
    let gpu = frame.gpu;
    let source = recorder.texture(SOURCE, radiance.size());
    blit::copy(recorder, "effect", radiance, &source);
    let parameters = recorder.uniform(&user.values());
    let inputs =
        gpu.bind(EFFECT_INPUTS, &[("source", &source), ("source_sampler", &gpu.sampler), ("parameters", &parameters)]);
    let user_code = UserCode {
        module: user.module.clone(),
        source: user.source.clone(),
        helpers: user.helpers.clone(),
        helper_file: "effect_helpers",
        hook_file: EFFECT.file,
        hooks: vec![UserShader::PROCESS],
    };
    let program = Program { user_code: Some(user_code), ..Program::full_screen(EFFECT.variant(&()), "effect") };
    recorder
        .fill("effect", target, program, &[&frame.group, &bind_depth(gpu, depth), &inputs])
        .count_inputs(&[&source]);
}
