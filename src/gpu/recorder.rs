//! Every pass goes through a [`Recorder`], which labels it, times it and counts its draws.

use std::time::{Duration, Instant};

use anyhow::Result;
use bytemuck::NoUninit;
use glam::{UVec2, UVec4};
use wgpu::BufferUsages;

use super::{
    Gpu,
    binding::BindGroup,
    buffer::Buffer,
    capture::{Capture, Step},
    library::ShaderVariant,
    pipeline::Formats,
    pool::{Pool, Scratch, Target},
    program::Program,
    record::{FrameRecord, PassRecord},
    rectangle::Rectangle,
    render_pass::RenderPass,
    texture::Texture,
    timestamps::Timestamps,
    uniforms::{Uniform, Uniforms},
};

pub struct Recorder<'gpu> {
    pub gpu: &'gpu Gpu,
    encoder: wgpu::CommandEncoder,
    /// A view's while [`Self::with_pool`] runs, and otherwise one that ends with the recorder.
    pool: Pool,
    uniforms: Uniforms,
    passes: Vec<PassRecord>,
    timestamps: Option<Timestamps>,
    capture: Option<Capture>,
    began: Instant,
}

/// One dispatch of a compute pass.
pub struct Dispatch<'a> {
    pub groups: [&'a BindGroup; 2],
    pub workgroups: [u32; 3],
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

impl<'a> Attachments<'a> {
    pub fn depth_only(depth: &'a Texture, depth_use: DepthUse) -> Self {
        Self { colors: &[], clear: false, depth: Some((depth, depth_use)) }
    }

    fn first(&self) -> &Texture {
        self.colors.first().copied().or(self.depth.map(|(depth, _)| depth)).expect("an attachment")
    }

    /// A pass's record, with the traffic of touching each texel once.
    fn record(&self, name: &'static str) -> PassRecord {
        let colors: u64 = self.colors.iter().map(|texture| texture.bytes()).sum();
        let bytes_read = if self.clear { 0 } else { colors };
        let mut record = PassRecord { name, bytes_read, bytes_written: colors, ..Default::default() };
        if let Some((depth, depth_use)) = self.depth {
            record.bytes_read += depth.bytes();
            record.bytes_written += if depth_use == DepthUse::Read { 0 } else { depth.bytes() };
        }
        record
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
        Self {
            gpu,
            encoder: gpu.device.create_command_encoder(&Default::default()),
            pool: Pool::default(),
            uniforms: Uniforms::default(),
            passes: Vec::new(),
            timestamps: None,
            capture: None,
            began: Instant::now(),
        }
    }

    /// Lists every draw and dispatch, and leaves the targets as they stand after step `last`.
    pub fn stopping_after(gpu: &'gpu Gpu, last: usize) -> Self {
        Self { capture: Some(Capture { steps: Vec::new(), last }), ..Self::untimed(gpu) }
    }

    /// Counts CPU work that was done beforehand, for this view and perhaps for others.
    pub fn charge(&mut self, shared: Duration) {
        self.began -= shared;
    }

    /// What `record` asks the recorder for comes from this pool. A submission can hold one frame of each pool.
    pub fn with_pool<T>(&mut self, pool: &mut Pool, record: impl FnOnce(&mut Self) -> T) -> T {
        std::mem::swap(&mut self.pool, pool);
        let outcome = record(self);
        std::mem::swap(&mut self.pool, pool);
        outcome
    }

    /// Its contents are undefined until a pass of this frame draws into it.
    pub fn texture(&mut self, target: Target, size: UVec2) -> Texture {
        self.pool.texture(self.gpu, target, size)
    }

    /// Of at least this size, with undefined contents.
    pub fn scratch(&mut self, scratch: Scratch, bytes: u64) -> Result<Buffer> {
        self.pool.scratch(self.gpu, scratch, bytes)
    }

    /// Data for this frame alone. `label` says what it is, for the message when it is too large.
    pub fn upload<T: NoUninit>(&mut self, label: &'static str, usage: BufferUsages, data: &[T]) -> Result<Buffer> {
        self.pool.upload(self.gpu, label, usage, data)
    }

    /// The same, as a [`Table`](super::Table) of these parts.
    pub fn upload_table(&mut self, label: &'static str, parts: &[&[UVec4]]) -> Result<Texture> {
        self.pool.upload_table(self.gpu, label, parts)
    }

    /// Good for this recorder's passes only.
    pub fn uniform<T: NoUninit>(&mut self, value: &T) -> Uniform {
        self.uniforms.push(self.gpu, bytemuck::bytes_of(value))
    }

    pub fn render_pass(&mut self, name: &'static str, attachments: Attachments) -> RenderPass<'_> {
        let is_live = !self.capture.as_ref().is_some_and(Capture::has_stopped);
        let clears = attachments.clear && is_live;
        let load = if clears { wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT) } else { wgpu::LoadOp::Load };
        let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
        let colors = attachments.colors.iter().map(|texture| {
            Some(wgpu::RenderPassColorAttachment { view: texture.view(), depth_slice: None, resolve_target: None, ops })
        });
        let depth = attachments.depth.map(|(texture, depth_use)| wgpu::RenderPassDepthStencilAttachment {
            view: texture.view(),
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
        RenderPass {
            gpu: self.gpu,
            raw: raw.forget_lifetime(),
            formats,
            record: self.passes.push_mut(attachments.record(name)),
            capture: self.capture.as_mut(),
            region: Rectangle::whole(attachments.first().size()),
            bound: Default::default(),
        }
    }

    /// A pass that overwrites `target` with one full-screen draw.
    pub fn fill(
        &mut self,
        name: &'static str,
        target: &Texture,
        program: Program,
        groups: &[&BindGroup],
    ) -> RenderPass<'_> {
        let mut pass = self.render_pass(name, Attachments { colors: &[target], clear: true, depth: None });
        pass.bind(groups);
        pass.full_screen(program);
        pass
    }

    /// Zeroes its first bytes. The time counts towards the next pass.
    pub fn clear(&mut self, buffer: &Buffer, bytes: u64) {
        self.encoder.clear_buffer(buffer.raw(), 0, Some(bytes));
    }

    /// Returns its record, for the caller to estimate the traffic in.
    pub fn compute_pass(
        &mut self,
        name: &'static str,
        shader: &ShaderVariant,
        entry: &'static str,
        dispatches: &[Dispatch],
    ) -> &mut PassRecord {
        let pipeline = self.gpu.compute_pipeline(shader, entry);
        let runs = self.capture.as_mut().is_none_or(|capture| capture.admit(Step { pass: name, ..Default::default() }));
        let mut pass = self.begin_compute_pass(name);
        if runs {
            pass.set_pipeline(&pipeline);
            for &Dispatch { groups, workgroups: [x, y, z] } in dispatches {
                for group in groups {
                    pass.set_bind_group(group.index, &group.raw, &group.offsets);
                }
                pass.dispatch_workgroups(x, y, z);
            }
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
        self.uniforms.upload(self.gpu);
        let commands = self.encoder.finish();
        let at = Instant::now();
        self.gpu.submit(Some(commands));
        self.uniforms.give_back(self.gpu);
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
        let has_failed = !matches!(gpu.unless_lost(|| gpu.device.poll(wgpu::PollType::Poll)), Ok(Ok(_)));
        has_failed || self.timestamps.as_ref().is_none_or(Timestamps::are_readable)
    }

    /// Waits for the timestamps, if they are not in yet.
    pub fn record(mut self, gpu: &Gpu) -> Result<FrameRecord> {
        if let Some(timestamps) = self.timestamps {
            while !timestamps.are_readable() {
                gpu.wait_until_idle()?;
            }
            let after_start = timestamps.read(gpu)?.into_iter().skip(1);
            for (pass, ms) in self.passes.iter_mut().zip(after_start) {
                pass.gpu_ms = Some(ms);
            }
        }
        let mut record = FrameRecord { passes: Vec::new(), cpu_ms: self.cpu_ms };
        for pass in self.passes {
            record.add(pass);
        }
        gpu.check()?;
        Ok(record)
    }
}
