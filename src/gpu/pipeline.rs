//! Pipelines, described as values and compiled on first use.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

use super::{Gpu, Switches};

/// What a draw runs, apart from the formats of the pass that it is in.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Program {
    pub shader: &'static str,
    pub vertex: &'static str,
    pub fragment: Option<&'static str>,
    pub switches: Switches,
    pub streams: Vec<VertexStream>,
    pub primitive: wgpu::PrimitiveState,
    /// For the last colour target. The others are overwritten.
    pub blend: Option<wgpu::BlendState>,
    pub depth_test: wgpu::CompareFunction,
    pub depth_write: bool,
    /// Brings a triangle's depth nearer by its change over this many sixteenths of a pixel.
    pub slope_bias: i8,
    pub color_mask: wgpu::ColorWrites,
    pub stencil: wgpu::StencilFaceState,
    /// A user's code.
    pub plug: Option<Arc<str>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct VertexStream {
    pub stride: u64,
    pub step: wgpu::VertexStepMode,
    pub attributes: Vec<wgpu::VertexAttribute>,
}

impl Program {
    /// Runs `fragment` at every pixel, at the far plane. The shader must import lib/full_screen.
    pub fn full_screen(shader: &'static str, fragment: &'static str, switches: Switches) -> Self {
        Self {
            shader,
            vertex: "full_screen",
            fragment: Some(fragment),
            switches,
            streams: Vec::new(),
            primitive: Default::default(),
            blend: None,
            depth_test: wgpu::CompareFunction::Always,
            depth_write: false,
            slope_bias: 0,
            color_mask: wgpu::ColorWrites::ALL,
            stencil: wgpu::StencilFaceState::IGNORE,
            plug: None,
        }
    }

    pub fn source(&self) -> String {
        super::compose::compose(self.shader, &self.switches, self.plug.as_deref())
    }

    /// Overwrites depth alone: with what `fragment` gives, or with the far plane.
    pub fn depth_fill(shader: &'static str, fragment: Option<&'static str>) -> Self {
        Self { fragment, depth_write: true, ..Self::full_screen(shader, "", Vec::new()) }
    }
}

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

#[derive(Default)]
pub(super) struct Pipelines {
    render: Mutex<HashMap<(Program, Formats), Arc<Pipeline>>>,
    compute: Mutex<HashMap<(&'static str, &'static str, Switches), wgpu::ComputePipeline>>,
}

impl Gpu {
    /// All that has been drawn with so far.
    pub fn programs(&self) -> Vec<Program> {
        self.pipelines
            .render
            .lock()
            .expect("no panic under the lock")
            .keys()
            .map(|(program, _)| program.clone())
            .collect()
    }

    pub(super) fn render_pipeline(&self, program: Program, formats: &Formats) -> Arc<Pipeline> {
        let mut pipelines = self.pipelines.render.lock().expect("no panic under the lock");
        let compile = |(program, formats): &(Program, Formats)| {
            Arc::new(Pipeline { raw: self.compile(program, formats), program: program.clone() })
        };
        pipelines.entry((program, formats.clone())).or_insert_with_key(compile).clone()
    }

    pub(super) fn compute_pipeline(
        &self,
        shader: &'static str,
        entry: &'static str,
        switches: &Switches,
    ) -> wgpu::ComputePipeline {
        let mut pipelines = self.pipelines.compute.lock().expect("no panic under the lock");
        let compile = || {
            let shader = self.shader(shader, switches, None);
            self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(entry),
                layout: Some(&shader.layout),
                module: shader.module(),
                entry_point: Some(entry),
                compilation_options: wgpu::PipelineCompilationOptions {
                    constants: &shader.constants(switches),
                    ..Default::default()
                },
                cache: None,
            })
        };
        pipelines.entry((shader, entry, switches.clone())).or_insert_with(compile).clone()
    }

    fn compile(&self, program: &Program, formats: &Formats) -> wgpu::RenderPipeline {
        let shader = self.shader(program.shader, &program.switches, program.plug.as_deref());
        let constants = shader.constants(&program.switches);
        let compilation_options = wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
        let buffers = program.streams.iter().map(|VertexStream { stride, step, attributes }| {
            Some(wgpu::VertexBufferLayout { array_stride: *stride, step_mode: *step, attributes })
        });
        let mut targets: Vec<_> =
            formats.colors.iter().map(|&format| Some(wgpu::ColorTargetState::from(format))).collect();
        if let Some(Some(last)) = targets.last_mut() {
            (last.blend, last.write_mask) = (program.blend, program.color_mask);
        }
        let stencil = formats
            .depth
            .filter(|it| it.has_stencil_aspect())
            .map_or(wgpu::StencilFaceState::IGNORE, |_| program.stencil);
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(program.shader),
            layout: Some(&shader.layout),
            vertex: wgpu::VertexState {
                module: shader.module(),
                entry_point: Some(program.vertex),
                compilation_options: compilation_options.clone(),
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
                module: shader.module(),
                entry_point: Some(entry),
                compilation_options,
                targets: &targets,
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}
