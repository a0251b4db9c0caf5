//! A scene's own full-screen passes.

use super::{resolve, screen_terms::bind_depth};
use crate::{
    gpu::{Program, Recorder, Texture},
    render::{target::RADIANCE_FORMAT, view::Frame},
    scene::{
        settings::ViewMode,
        shader::{Effect, EffectStage},
    },
};

fn at<'a>(frame: &'a Frame, stage: EffectStage) -> impl Iterator<Item = &'a Effect> {
    frame
        .stage
        .scene
        .effects
        .iter()
        .filter(move |effect| effect.stage == stage && frame.settings.view == ViewMode::Final)
}

pub fn has_any_after_opaque(frame: &Frame) -> bool {
    at(frame, EffectStage::AfterOpaque).next().is_some()
}

/// Takes the opaque frame's light, and leaves the result in RT3.
pub fn after_opaque(recorder: &mut Recorder, frame: &Frame, mut source: Texture) {
    for effect in at(frame, EffectStage::AfterOpaque) {
        run(recorder, frame, effect, &source, "effect's source", &frame.canvas.radiance);
        resolve::samples(recorder, frame);
        source = frame.resolved.radiance.clone();
    }
}

pub fn before_tonemap(recorder: &mut Recorder, frame: &Frame, radiance: Texture) -> Texture {
    at(frame, EffectStage::BeforeTonemap).fold(radiance, |source, effect| {
        let result = frame.texture("effect's result", source.size(), RADIANCE_FORMAT);
        run(recorder, frame, effect, &source, "last effect's source", &result);
        result
    })
}

fn run(
    recorder: &mut Recorder,
    frame: &Frame,
    effect: &Effect,
    source: &Texture,
    copy: &'static str,
    target: &Texture,
) {
    let (gpu, copy) = (frame.gpu, frame.texture(copy, source.size(), RADIANCE_FORMAT));
    recorder.copy("effect", source, &copy);
    let inputs = gpu.bind(
        "effect",
        &[("source", &copy), ("source_sampler", &gpu.sampler), ("parameters", &gpu.uniform(&effect.shader.values()))],
    );
    let program = Program {
        plug: Some(effect.shader.code.clone()),
        ..Program::full_screen("effect", "effect", vec![("USER_SHADER", 1)])
    };
    recorder.fill("effect", target, program, &[&frame.group, &bind_depth(frame), &inputs]).count_inputs(&[&copy]);
}
