//! Every pass goes through a [`Recorder`], which labels it, times it and counts its draws.

use std::{ops::Range, time::Instant};

use anyhow::Result;

use super::{FrameRecord, Gpu, PassRecord, Program, Texture, pipeline::Formats, timestamps::Timestamps};

pub struct Recorder<'gpu> {
    pub gpu: &'gpu Gpu,
    encoder: wgpu::CommandEncoder,
    passes: Vec<PassRecord>,
    timestamps: Option<Timestamps>,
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
    /// Tests only, so shaders may sample it too.
    Read,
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
        Self { gpu, encoder, passes: Vec::new(), timestamps: None, began: Instant::now() }
    }

    pub fn render_pass(&mut self, name: &'static str, attachments: Attachments) -> RenderPass<'_> {
        let load = if attachments.clear { wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT) } else { wgpu::LoadOp::Load };
        let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
        let colors = attachments.colors.iter().map(|texture| {
            Some(wgpu::RenderPassColorAttachment { view: &texture.view, depth_slice: None, resolve_target: None, ops })
        });
        let depth = attachments.depth.map(|(texture, depth_use)| wgpu::RenderPassDepthStencilAttachment {
            view: &texture.view,
            depth_ops: (depth_use == DepthUse::ClearAndWrite).then(Default::default),
            stencil_ops: None,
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
        };
        let record = self.passes.push_mut(PassRecord { name, ..Default::default() });
        RenderPass { gpu: self.gpu, raw: raw.forget_lifetime(), formats, record }
    }

    /// A pass that overwrites `target` with one full-screen draw.
    pub fn fill(&mut self, name: &'static str, target: &Texture, program: Program, groups: &[&wgpu::BindGroup]) {
        let mut pass = self.render_pass(name, Attachments { colors: &[target], clear: true, depth: None });
        pass.bind(groups);
        pass.full_screen(program);
    }

    /// A compute pass with one dispatch.
    pub fn dispatch(
        &mut self,
        name: &'static str,
        (shader, entry): (&'static str, &'static str),
        groups: &[&wgpu::BindGroup],
        [x, y, z]: [u32; 3],
    ) {
        let pipeline = self.gpu.compute_pipeline(shader, entry);
        self.passes.push(PassRecord { name, ..Default::default() });
        let mut pass = self.begin_compute_pass(name);
        pass.set_pipeline(&pipeline);
        (0..).zip(groups).for_each(|(index, &group)| pass.set_bind_group(index, group, &[]));
        pass.dispatch_workgroups(x, y, z);
    }

    fn begin_compute_pass(&mut self, name: &str) -> wgpu::ComputePass<'_> {
        let timestamp_writes = self.timestamps.as_mut().map(|timestamps| {
            let (query_set, beginning_of_pass_write_index, end_of_pass_write_index) = timestamps.next_pass(self.gpu);
            wgpu::ComputePassTimestampWrites { query_set, beginning_of_pass_write_index, end_of_pass_write_index }
        });
        self.encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some(name), timestamp_writes })
    }

    /// For a library that records its own uploads.
    pub fn encoder(&mut self) -> &mut wgpu::CommandEncoder {
        &mut self.encoder
    }

    pub fn submit(mut self) -> Submission {
        if let Some(timestamps) = &self.timestamps {
            timestamps.resolve(&mut self.encoder);
        }
        let commands = self.encoder.finish();
        let at = Instant::now();
        self.gpu.queue.submit([commands]);
        Submission {
            at,
            cpu_ms: (at - self.began).as_secs_f64() * 1e3,
            passes: self.passes,
            timestamps: self.timestamps,
        }
    }
}

pub struct RenderPass<'a> {
    gpu: &'a Gpu,
    /// For state. Draws go through this type's methods, so that they are counted.
    pub raw: wgpu::RenderPass<'static>,
    formats: Formats,
    record: &'a mut PassRecord,
}

impl RenderPass<'_> {
    pub fn pipeline(&self, program: Program) -> wgpu::RenderPipeline {
        self.gpu.render_pipeline(program, &self.formats)
    }

    /// Sets the groups from 0 up.
    pub fn bind(&mut self, groups: &[&wgpu::BindGroup]) {
        (0..).zip(groups).for_each(|(index, &group)| self.raw.set_bind_group(index, group, &[]));
    }

    pub fn full_screen(&mut self, program: Program) {
        let pipeline = self.pipeline(program);
        self.raw.set_pipeline(&pipeline);
        self.raw.draw(0..3, 0..1);
        self.count_draw(1);
    }

    pub fn draw_indexed(&mut self, index_count: u32, instances: Range<u32>) {
        self.count_draw(u64::from(index_count / 3) * instances.len() as u64);
        self.raw.draw_indexed(0..index_count, 0, instances);
    }

    fn count_draw(&mut self, triangles: u64) {
        self.record.draws += 1;
        self.record.triangles += triangles;
    }
}

/// A frame on its way through the GPU.
pub struct Submission {
    pub at: Instant,
    cpu_ms: f64,
    passes: Vec<PassRecord>,
    timestamps: Option<Timestamps>,
}

impl Submission {
    /// Whether [`Self::record`] would return at once. Never waits.
    pub fn has_record(&self, gpu: &Gpu) -> bool {
        gpu.device.poll(wgpu::PollType::Poll).is_err() || self.timestamps.as_ref().is_none_or(Timestamps::are_readable)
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
