//! RT3 and depth, which every path draws its objects into, and their samples resolved into pixels.

use wgpu::TextureFormat;

use crate::{
    gpu::{Attachments, BindGroup, DepthUse, Gpu, Program, Recorder, Shader, Target, Texture},
    render::{blit::RADIANCE_FORMAT, shaders::shader, view::Frame},
};

const RT3: Target = Target::new("RT3", RADIANCE_FORMAT);
pub const DEPTH: Target = Target::new("depth", TextureFormat::Depth32Float);
const RESOLVE: Shader = shader("resolve_samples");
const DEPTH_READ: Shader = shader("lib/depth_read");

#[derive(Clone)]
pub struct SceneTargets {
    /// RT3: exposed light, premultiplied by the coverage in alpha.
    pub radiance: Texture,
    pub depth: Texture,
    /// The same with one sample a pixel, for passes to read. Without MSAA they are the very same textures.
    pub resolved_radiance: Texture,
    pub resolved_depth: Texture,
}

impl SceneTargets {
    pub fn new(recorder: &mut Recorder, frame: &Frame) -> Self {
        let (size, samples) = (frame.projection.size, frame.samples_per_pixel());
        Self {
            radiance: recorder.texture(RT3.with_samples(samples), size),
            depth: recorder.texture(DEPTH.with_samples(samples), size),
            resolved_radiance: recorder.texture(RT3, size),
            resolved_depth: recorder.texture(DEPTH, size),
        }
    }

    /// Returns the light as it now stands.
    pub fn resolve_radiance(&self, recorder: &mut Recorder) -> &Texture {
        if self.radiance != self.resolved_radiance {
            resolve(recorder, &self.radiance, &self.resolved_radiance);
        }
        &self.resolved_radiance
    }

    pub fn resolve_depth(&self, recorder: &mut Recorder) {
        if self.depth != self.resolved_depth {
            let inputs = recorder.gpu.bind(RESOLVE, &[("source", &self.depth)]);
            let mut pass =
                recorder.render_pass("resolve", Attachments::depth_only(&self.resolved_depth, DepthUse::ClearAndWrite));
            pass.bind(&[&inputs]);
            pass.full_screen(Program::depth_fill(RESOLVE.variant(&()), Some("resolve_depth")));
        }
    }
}

/// Several samples into one pixel.
pub fn resolve(recorder: &mut Recorder, source: &Texture, target: &Texture) {
    let inputs = recorder.gpu.bind(RESOLVE, &[("source", source)]);
    let program = Program::full_screen(RESOLVE.variant(&()), "resolve");
    recorder.fill("resolve", target, program, &[&inputs]).count_inputs(&[source]);
}

/// Group 1 of the passes that read depth alone.
pub fn bind_depth(gpu: &Gpu, depth: &Texture) -> BindGroup {
    gpu.bind(DEPTH_READ, &[("depth_buffer", depth)])
}
