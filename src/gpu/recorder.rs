//! Every pass goes through a [`Recorder`], which labels it, times it and counts its draws.

use std::time::{Duration, Instant};

use anyhow::Result;
use glam::UVec2;

use super::{
    FrameRecord, Gpu, PassRecord, Program, RenderPass, Step, Switches, Texture,
    capture::{Capture, admit},
    pipeline::Formats,
    timestamps::Timestamps,
};

pub struct Recorder<'gpu> {
    pub gpu: &'gpu Gpu,
    encoder: wgpu::CommandEncoder,
    passes: Vec<PassRecord>,
    timestamps: Option<Timestamps>,
    capture: Option<Capture>,
    began: Instant,
}

/// What a render pass draws into.
#[derive(Clone, Copy, Default)]
pub struct Attachments<'a> {
    pub colors: &'a [&'a Texture],
    /// Clears the colours to zero, instead of keeping them.
    pub clear: bool,
    pub depth: Option<(&'a Texture, DepthUse)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum DepthUse {
    /// Starts at the far plane, which is 0.
    ClearAndWrite,
    Write,
    /// Tests only, so shaders may sample it too.
    Read,
}

impl DepthUse {
    /// For depth, and for stencil. The debugger clears nothing once it has stopped.
    fn operations<T: Default>(self, may_clear: bool) -> Option<wgpu::Operations<T>> {
        match self {
            Self::Read => None,
            Self::ClearAndWrite if may_clear => Some(wgpu::Operations::default()),
            _ => Some(wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store }),
        }
    }
}

impl Attachments<'_> {
    fn first(&self) -> &Texture {
        self.colors.first().copied().or(self.depth.map(|(depth, _)| depth)).expect("an attachment")
    }

    /// Bytes read and written if each texel is touched once.
    fn traffic(&self) -> (u64, u64) {
        let colors: u64 = self.colors.iter().map(|texture| texture.bytes()).sum();
        let (depth, depth_use) =
            self.depth.map_or((0, DepthUse::Read), |(depth, depth_use)| (depth.bytes(), depth_use));
        (depth + if self.clear { 0 } else { colors }, colors + if depth_use == DepthUse::Read { 0 } else { depth })
    }
}

impl<'gpu> Recorder<'gpu> {
    pub fn new(gpu: &'gpu Gpu) -> Self {
        let mut recorder = Self { timestamps: gpu.has_timestamps().then(Timestamps::default), ..Self::untimed(gpu) };
        // The first real pass is timed from the end of this empty one.
        drop(recorder.begin_compute_pass("start"));
        recorder
    }

    /// For work whose record nobody reads.
    pub fn untimed(gpu: &'gpu Gpu) -> Self {
        let encoder = gpu.device.create_command_encoder(&Default::default());
        Self { gpu, encoder, passes: Vec::new(), timestamps: None, capture: None, began: Instant::now() }
    }

    /// Lists every draw and dispatch, and leaves the targets as they stand after step `last`.
    pub fn stopping_after(gpu: &'gpu Gpu, last: usize) -> Self {
        Self { capture: Some(Capture { steps: Vec::new(), last }), ..Self::untimed(gpu) }
    }

    /// Counts CPU work that was done beforehand, for this view and perhaps for others.
    pub fn charge(&mut self, shared: Duration) {
        self.began -= shared;
    }

    pub fn render_pass(&mut self, name: &'static str, attachments: Attachments) -> RenderPass<'_> {
        self.render_pass_on([0.0; 4], name, attachments)
    }

    /// Colours that it clears become `ground`.
    pub fn render_pass_on(&mut self, ground: [f32; 4], name: &'static str, attachments: Attachments) -> RenderPass<'_> {
        let [r, g, b, a] = ground.map(f64::from);
        let is_live = !self.capture.as_ref().is_some_and(Capture::has_stopped);
        let load = if attachments.clear && is_live {
            wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a })
        } else {
            wgpu::LoadOp::Load
        };
        let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
        let colors = attachments.colors.iter().map(|texture| {
            Some(wgpu::RenderPassColorAttachment { view: &texture.view, depth_slice: None, resolve_target: None, ops })
        });
        let depth = attachments.depth.map(|(texture, depth_use)| wgpu::RenderPassDepthStencilAttachment {
            view: &texture.view,
            depth_ops: depth_use.operations(is_live),
            stencil_ops: depth_use.operations(is_live).filter(|_| texture.format().has_stencil_aspect()),
        });
        let timestamp_writes = self.timestamps.as_mut().map(|timestamps| {
            let (query_set, beginning_of_pass_write_index, end_of_pass_write_index) = timestamps.next_pass(self.gpu);
            wgpu::RenderPassTimestampWrites { query_set, beginning_of_pass_write_index, end_of_pass_write_index }
        });
        let raw = self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(name),
            color_attachments: &colors.collect::<Vec<_>>(),
            depth_stencil_attachment: depth,
            timestamp_writes,
            ..Default::default()
        });
        let formats = Formats {
            colors: attachments.colors.iter().map(|texture| texture.format()).collect(),
            depth: attachments.depth.map(|(texture, _)| texture.format()),
            samples: attachments.first().samples(),
        };
        let (bytes_read, bytes_written) = attachments.traffic();
        let record = self.passes.push_mut(PassRecord { name, bytes_read, bytes_written, ..Default::default() });
        let (raw, capture) = (raw.forget_lifetime(), self.capture.as_mut());
        RenderPass {
            gpu: self.gpu,
            raw,
            formats,
            record,
            capture,
            region: [UVec2::ZERO, attachments.first().size() - 1],
            scissor: None,
        }
    }

    /// A pass that overwrites `target` with one full-screen draw.
    pub fn fill(
        &mut self,
        name: &'static str,
        target: &Texture,
        program: Program,
        groups: &[&wgpu::BindGroup],
    ) -> RenderPass<'_> {
        let mut pass = self.render_pass(name, Attachments { colors: &[target], clear: true, depth: None });
        pass.bind(groups);
        pass.full_screen(program);
        pass
    }

    /// Between textures of one size and any colour formats.
    pub fn copy(&mut self, name: &'static str, source: &Texture, target: &Texture) {
        let inputs = self.gpu.bind("load", &[("source", source)]);
        self.fill(name, target, Program::full_screen("load", "copy", Vec::new()), &[&inputs]).count_inputs(&[source]);
    }

    /// A full-screen draw that takes this `share` of `target`, and leaves the rest to what is there.
    pub fn mix_in(
        &mut self,
        name: &'static str,
        target: &Texture,
        share: f64,
        program: Program,
        group: &wgpu::BindGroup,
    ) {
        let (src_factor, dst_factor) = (wgpu::BlendFactor::Constant, wgpu::BlendFactor::OneMinusConstant);
        let mix = wgpu::BlendComponent { src_factor, dst_factor, ..wgpu::BlendComponent::REPLACE };
        let mut pass = self.render_pass(name, Attachments { colors: &[target], clear: share == 1.0, depth: None });
        pass.raw.set_blend_constant(wgpu::Color { r: share, g: share, b: share, a: share });
        pass.bind(&[group]);
        pass.full_screen(Program { blend: Some(wgpu::BlendState { color: mix, alpha: mix }), ..program });
    }

    /// Zeroes its first bytes. The time counts towards the next pass.
    pub fn clear(&mut self, buffer: &wgpu::Buffer, bytes: u64) {
        self.encoder.clear_buffer(buffer, 0, Some(bytes));
    }

    /// A compute pass. Each job is its bind groups and its workgroups.
    pub fn dispatch(
        &mut self,
        name: &'static str,
        (shader, entry): (&'static str, &'static str),
        switches: &Switches,
        jobs: &[([&wgpu::BindGroup; 2], [u32; 3])],
    ) -> &mut PassRecord {
        let pipeline = self.gpu.compute_pipeline(shader, entry, switches);
        let runs = admit(self.capture.as_mut(), || Step { pass: name, ..Default::default() });
        let mut pass = self.begin_compute_pass(name);
        pass.set_pipeline(&pipeline);
        for &(groups, [x, y, z]) in jobs.iter().filter(|_| runs) {
            (0..).zip(groups).for_each(|(index, group)| pass.set_bind_group(index, group, &[]));
            pass.dispatch_workgroups(x, y, z);
        }
        drop(pass);
        self.passes.push_mut(PassRecord { name, ..Default::default() })
    }

    fn begin_compute_pass(&mut self, name: &str) -> wgpu::ComputePass<'_> {
        let timestamp_writes = self.timestamps.as_mut().map(|timestamps| {
            let (query_set, beginning_of_pass_write_index, end_of_pass_write_index) = timestamps.next_pass(self.gpu);
            wgpu::ComputePassTimestampWrites { query_set, beginning_of_pass_write_index, end_of_pass_write_index }
        });
        self.encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some(name), timestamp_writes })
    }

    pub fn submit(mut self) -> Submission {
        if let Some(timestamps) = &self.timestamps {
            timestamps.resolve(&mut self.encoder);
        }
        let commands = self.encoder.finish();
        let at = Instant::now();
        self.gpu.submit(Some(commands));
        Submission {
            at,
            cpu_ms: (at - self.began).as_secs_f64() * 1e3,
            steps: self.capture.map_or(Vec::new(), |capture| capture.steps),
            passes: self.passes,
            timestamps: self.timestamps,
        }
    }
}

/// A frame on its way through the GPU.
pub struct Submission {
    pub at: Instant,
    /// Empty unless the recorder was made to list them.
    pub steps: Vec<Step>,
    cpu_ms: f64,
    passes: Vec<PassRecord>,
    timestamps: Option<Timestamps>,
}

impl Submission {
    /// Whether [`Self::record`] would return at once. Never waits.
    pub fn has_record(&self, gpu: &Gpu) -> bool {
        !matches!(gpu.unless_lost(|| gpu.device.poll(wgpu::PollType::Poll)), Ok(Ok(_)))
            || self.timestamps.as_ref().is_none_or(Timestamps::are_readable)
    }

    /// Waits for the timestamps, if they are not in yet.
    pub fn record(mut self, gpu: &Gpu) -> Result<FrameRecord> {
        if let Some(timestamps) = self.timestamps {
            while !timestamps.are_readable() {
                gpu.wait_until_idle()?;
            }
            let after_start = timestamps.read(gpu)?.into_iter().skip(1);
            self.passes.iter_mut().zip(after_start).for_each(|(pass, ms)| pass.gpu_ms = Some(ms));
        }
        let mut record = FrameRecord { passes: Vec::new(), cpu_ms: self.cpu_ms };
        self.passes.into_iter().for_each(|pass| record.add(pass));
        gpu.check().map(|()| record)
    }
}
