//! Surfaces into RT0-RT3, and the full-screen pass that lights them.

use wgpu::{BlendComponent, BlendFactor, BlendState, CompareFunction, TextureFormat};

use super::scene_targets::SceneTargets;
use crate::{
    gpu::{Attachments, BindGroup, Binding, DepthUse, Gpu, Program, Recorder, Shader, Target, Texture, switches},
    render::{
        counters::{COUNTING_BLEND, counted_pass},
        culling::lists::LightBatch,
        draws::{
            mesh_pass::{MeshPass, Output},
            objects::Objects,
        },
        shaders::{
            shader,
            switches::{LightingSwitches, MaterialSwitches, MeshShader, ViewSwitches},
        },
        view::Frame,
    },
};

const RT0: Target = Target::new("RT0", TextureFormat::Rgba8UnormSrgb);
const RT1: Target = Target::new("RT1", TextureFormat::Rgba8UnormSrgb);
const RT2: Target = Target::new("RT2", TextureFormat::Rgb10a2Unorm);

const FILL_GBUFFER: MeshShader = MeshShader { file: shader("gbuffer"), fragment: "fill_gbuffer", varyings: None };
const GBUFFER_READ: Shader = shader("lib/gbuffer_read");
const LIGHTING: Shader<DeferredSwitches> = shader("lighting");
const LIGHTING_SAMPLES: Shader<DeferredSwitches> = shader("lighting_samples");

switches! {
    struct DeferredSwitches {
        counted_pass: u32,
        ..
        view: ViewSwitches,
        lighting: LightingSwitches,
        plain_material: MaterialSwitches,
    }
}

/// RT0 to RT2. RT3 is the radiance target, which every path has.
#[derive(Clone)]
pub struct GBuffer {
    pub diffuse_occlusion: Texture,
    pub specular_gloss: Texture,
    pub normal_flags: Texture,
}

impl GBuffer {
    /// Group 1 of the passes that read it.
    pub(in crate::render) fn bind(&self, gpu: &Gpu, depth: &Texture) -> BindGroup {
        let variables: [(&str, &dyn Binding); 4] = [
            ("diffuse_occlusion_target", &self.diffuse_occlusion),
            ("specular_gloss_target", &self.specular_gloss),
            ("normal_flags_target", &self.normal_flags),
            ("depth_buffer", depth),
        ];
        if depth.samples() > 1 { gpu.bind(LIGHTING_SAMPLES, &variables) } else { gpu.bind(GBUFFER_READ, &variables) }
    }
}

/// Also leaves emission and coverage in RT3, and the opaque queue's depth.
pub fn fill_gbuffer(recorder: &mut Recorder, frame: &Frame, objects: &Objects, targets: &SceneTargets) -> GBuffer {
    let [diffuse_occlusion, specular_gloss, normal_flags] = [RT0, RT1, RT2]
        .map(|target| recorder.texture(target.with_samples(frame.samples_per_pixel()), frame.projection.size));
    let colors = &[&diffuse_occlusion, &specular_gloss, &normal_flags, &targets.radiance];
    let depth = Some((&targets.depth, DepthUse::ClearAndWrite));
    let mut pass = recorder.render_pass("gbuffer", Attachments { colors, clear: true, depth });
    objects.draw(&mut pass, frame, &objects.list.opaque, MeshPass::new(FILL_GBUFFER, Output::GBuffer));
    GBuffer { diffuse_occlusion, specular_gloss, normal_flags }
}

/// Adds the batch's light into RT3. A further batch starts from black.
pub fn light(recorder: &mut Recorder, frame: &Frame, gbuffer: &GBuffer, batch: &LightBatch, targets: &SceneTargets) {
    let name = frame.path().pass.name;
    let switches = DeferredSwitches {
        counted_pass: counted_pass(frame.settings.view, name),
        view: frame.switches,
        lighting: batch.opaque.inputs.switches,
        plain_material: MaterialSwitches::default(),
    };
    let add = BlendComponent { dst_factor: BlendFactor::One, ..BlendComponent::REPLACE };
    let blend = if switches.counted_pass > 0 { COUNTING_BLEND } else { BlendState { color: add, alpha: add } };
    let (shader, entries): (_, &[_]) = match frame.samples_per_pixel() {
        1 => (LIGHTING, &["light_pixel"]),
        _ => (LIGHTING_SAMPLES, &["light_inner_pixel", "light_edge_sample"]),
    };

    let depth = Some((&targets.depth, DepthUse::Read));
    let mut pass =
        recorder.render_pass(name, Attachments { colors: &[&targets.radiance], clear: !batch.is_first(), depth });
    let surfaces = gbuffer.bind(frame.gpu, &targets.depth);
    pass.bind(&[&frame.group, &surfaces, &batch.opaque.lights, &batch.opaque.inputs.bind(frame)]);
    pass.count_inputs(&[&gbuffer.diffuse_occlusion, &gbuffer.specular_gloss, &gbuffer.normal_flags]);
    for entry in entries {
        pass.full_screen(Program {
            blend: Some(blend),
            // The triangle lies on the far plane, so this leaves out the pixels that no object covers.
            depth_test: CompareFunction::Less,
            ..Program::full_screen(shader.variant(&switches), entry)
        });
    }
}
