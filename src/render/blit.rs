//! One texture into another, by a full-screen draw.

use wgpu::{BlendComponent, BlendFactor, BlendState, TextureFormat};

use super::shaders::shader;
use crate::gpu::{Attachments, DepthUse, Program, Recorder, RenderPass, Shader, Texture};

/// Of RT3, and of every other texture that holds exposed light.
pub const RADIANCE_FORMAT: TextureFormat = TextureFormat::Rgba16Float;
/// sRGB-encoded by the shader, which has to dither after encoding.
pub const PICTURE_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;

/// Reads texels one by one, so it takes any format.
pub const LOAD: Shader = shader("load");
const FILTER: Shader = shader("copy");

/// Between textures of one size and any colour formats.
pub fn copy(recorder: &mut Recorder, pass: &'static str, source: &Texture, target: &Texture) {
    load(recorder, pass, "copy", source, target);
}

/// Into half the size, with each four texels weighted as the tone map will show them.
pub fn resolve_halved(recorder: &mut Recorder, pass: &'static str, source: &Texture, target: &Texture) {
    load(recorder, pass, "halve", source, target);
}

fn load(recorder: &mut Recorder, pass: &'static str, entry: &'static str, source: &Texture, target: &Texture) {
    let inputs = recorder.gpu.bind(LOAD, &[("source", source)]);
    recorder.fill(pass, target, Program::full_screen(LOAD.variant(&()), entry), &[&inputs]).count_inputs(&[source]);
}

/// Starts a depth-only pass whose `target` begins as a copy of `depth`.
pub fn pass_over_copy_of_depth<'a>(
    recorder: &'a mut Recorder,
    name: &'static str,
    depth: &Texture,
    target: &Texture,
) -> RenderPass<'a> {
    let inputs = recorder.gpu.bind(LOAD, &[("source", depth)]);
    let mut pass = recorder.render_pass(name, Attachments::depth_only(target, DepthUse::ClearAndWrite));
    pass.bind(&[&inputs]);
    pass.full_screen(Program::depth_fill(LOAD.variant(&()), Some("copy_depth")));
    pass
}

/// Into any size.
pub fn resample(
    recorder: &mut Recorder,
    pass: &'static str,
    source: &Texture,
    sampler: &wgpu::Sampler,
    target: &Texture,
) {
    let inputs = recorder.gpu.bind(FILTER, &[("source", source), ("source_sampler", sampler)]);
    recorder.fill(pass, target, Program::full_screen(FILTER.variant(&()), "copy"), &[&inputs]);
}

/// Makes each mipmap level from the one before.
pub fn blur_levels(recorder: &mut Recorder, pass: &'static str, texture: &Texture) {
    let gpu = recorder.gpu;
    for level in 1..texture.level_count() {
        let inputs = gpu.bind(FILTER, &[("source", texture.level(level - 1)), ("source_sampler", &gpu.sampler)]);
        recorder.fill(pass, texture.level(level), Program::full_screen(FILTER.variant(&()), "halve"), &[&inputs]);
    }
}

/// A blurred `source` takes this `share` of `target`, and leaves the rest to what is there.
pub fn mix_in_blurred(recorder: &mut Recorder, pass: &'static str, source: &Texture, share: f64, target: &Texture) {
    let gpu = recorder.gpu;
    let mix = BlendComponent {
        src_factor: BlendFactor::Constant,
        dst_factor: BlendFactor::OneMinusConstant,
        ..BlendComponent::REPLACE
    };
    let mut pass = recorder.render_pass(pass, Attachments { colors: &[target], clear: false, depth: None });
    pass.set_blend_constant(share);
    pass.bind(&[&gpu.bind(FILTER, &[("source", source), ("source_sampler", &gpu.sampler)])]);
    let blend = Some(BlendState { color: mix, alpha: mix });
    pass.full_screen(Program { blend, ..Program::full_screen(FILTER.variant(&()), "halve") });
}
