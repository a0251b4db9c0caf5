//! Pipelines, compiled on first use and then kept.

use std::{
    borrow::Cow,
    collections::HashMap,
    sync::{Arc, Mutex},
};

use super::{
    Gpu,
    library::ShaderVariant,
    link::UserCode,
    program::{FULL_SCREEN, Program, VertexStream},
};

/// Of a pass's attachments.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Formats {
    pub colors: Vec<wgpu::TextureFormat>,
    pub depth: Option<wgpu::TextureFormat>,
    pub samples: u32,
}

/// A program, compiled for one pass's formats.
pub struct Pipeline {
    pub(super) raw: wgpu::RenderPipeline,
    pub program: Program,
}

/// A shader on the device. Pipelines that differ only in their state share one.
#[derive(Clone)]
struct Module {
    raw: wgpu::ShaderModule,
    layout: wgpu::PipelineLayout,
}

#[derive(Default)]
pub(super) struct Pipelines {
    modules: Mutex<HashMap<(ShaderVariant, Option<UserCode>), Module>>,
    render: Mutex<HashMap<(Program, Formats), Arc<Pipeline>>>,
    compute: Mutex<HashMap<(ShaderVariant, &'static str), wgpu::ComputePipeline>>,
}

fn compose(shader: &ShaderVariant, user_code: Option<&UserCode>) -> naga::Module {
    let host = shader.compose();
    match user_code {
        Some(code) => code.link_into(shader, &host),
        None => host,
    }
}

impl Gpu {
    /// Every shader that has been compiled so far, with its module.
    #[doc(hidden)]
    pub fn compiled_shaders(&self) -> Vec<(ShaderVariant, naga::Module)> {
        let modules = self.pipelines.modules.lock().expect("no panic under the lock");
        modules.keys().map(|(shader, user_code)| (shader.clone(), compose(shader, user_code.as_ref()))).collect()
    }

    pub(super) fn render_pipeline(&self, program: Program, formats: &Formats) -> Arc<Pipeline> {
        let mut pipelines = self.pipelines.render.lock().expect("no panic under the lock");
        let compile = |(program, formats): &(Program, Formats)| {
            Arc::new(Pipeline { raw: self.compile(program, formats), program: program.clone() })
        };
        pipelines.entry((program, formats.clone())).or_insert_with_key(compile).clone()
    }

    pub(super) fn compute_pipeline(&self, shader: &ShaderVariant, entry: &'static str) -> wgpu::ComputePipeline {
        let mut pipelines = self.pipelines.compute.lock().expect("no panic under the lock");
        let compile = || {
            self.count_creation("pipeline", shader.file);
            let module = self.module(shader, None);
            self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(entry),
                layout: Some(&module.layout),
                module: &module.raw,
                entry_point: Some(entry),
                compilation_options: Default::default(),
                cache: None,
            })
        };
        pipelines.entry((shader.clone(), entry)).or_insert_with(compile).clone()
    }

    fn module(&self, shader: &ShaderVariant, user_code: Option<&UserCode>) -> Module {
        let mut modules = self.pipelines.modules.lock().expect("no panic under the lock");
        let create = || {
            log::debug!("compiling {}.wgsl with {:?}", shader.file, shader.defs.names_of_those_set());
            let composed = compose(shader, user_code);
            let layout = self.layouts.of_pipeline(&self.device, shader, &composed);
            let source = wgpu::ShaderSource::Naga(Cow::Owned(composed));
            let raw =
                self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(shader.file), source });
            Module { raw, layout }
        };
        modules.entry((shader.clone(), user_code.cloned())).or_insert_with(create).clone()
    }

    fn compile(&self, program: &Program, formats: &Formats) -> wgpu::RenderPipeline {
        self.count_creation("pipeline", program.shader.file);
        let module = self.module(&program.shader, program.user_code.as_ref());
        let vertex_module = match program.vertex {
            Some(_) => module.clone(),
            None => self.module(&program.shader.of_plain_file(FULL_SCREEN), None),
        };
        let buffers = program.streams.iter().map(|VertexStream { stride, step, attributes }| {
            Some(wgpu::VertexBufferLayout { array_stride: *stride, step_mode: *step, attributes })
        });
        let mut targets: Vec<_> =
            formats.colors.iter().map(|&format| Some(wgpu::ColorTargetState::from(format))).collect();
        if let Some(Some(last)) = targets.last_mut() {
            last.blend = program.blend;
            last.write_mask = program.color_mask;
        }
        let has_stencil = formats.depth.is_some_and(|format| format.has_stencil_aspect());
        let stencil = if has_stencil { program.stencil } else { wgpu::StencilFaceState::IGNORE };
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(program.shader.file),
            layout: Some(&module.layout),
            vertex: wgpu::VertexState {
                module: &vertex_module.raw,
                entry_point: Some(program.vertex.unwrap_or(FULL_SCREEN)),
                compilation_options: Default::default(),
                buffers: &buffers.collect::<Vec<_>>(),
            },
            primitive: program.primitive,
            depth_stencil: formats.depth.map(|format| wgpu::DepthStencilState {
                format,
                depth_write_enabled: Some(program.depth_write),
                depth_compare: Some(program.depth_test),
                stencil: wgpu::StencilState { front: stencil, back: stencil, read_mask: 255, write_mask: 255 },
                bias: wgpu::DepthBiasState { slope_scale: f32::from(program.slope_bias) / 16.0, ..Default::default() },
            }),
            multisample: wgpu::MultisampleState { count: formats.samples, ..Default::default() },
            fragment: program.fragment.map(|entry| wgpu::FragmentState {
                module: &module.raw,
                entry_point: Some(entry),
                compilation_options: Default::default(),
                targets: &targets,
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}
