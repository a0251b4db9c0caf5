//! A render pass that counts its draws, and sets only the state that changes between them.

use std::{ops::Range, sync::Arc};

use glam::UVec2;

use super::{
    Gpu,
    binding::BindGroup,
    buffer::Buffer,
    capture::{Capture, Step},
    pipeline::{Formats, Pipeline},
    program::Program,
    record::PassRecord,
    rectangle::Rectangle,
    texture::Texture,
};

pub struct RenderPass<'a> {
    pub(super) raw: wgpu::RenderPass<'static>,
    pub(super) gpu: &'a Gpu,
    pub(super) formats: Formats,
    pub(super) record: &'a mut PassRecord,
    pub(super) capture: Option<&'a mut Capture>,
    /// What any draw may touch.
    pub(super) region: Rectangle,
    pub(super) bound: Bound,
}

/// What is set already.
#[derive(Default)]
pub(super) struct Bound {
    groups: [Option<BindGroup>; 4],
    /// For each slot, a buffer and the byte that it starts at.
    vertices: [Option<(Buffer, u64)>; 8],
    indices: Option<Buffer>,
    scissor: Option<Rectangle>,
}

impl RenderPass<'_> {
    pub fn name(&self) -> &'static str {
        self.record.name
    }

    pub fn pipeline(&self, program: Program) -> Arc<Pipeline> {
        self.gpu.render_pipeline(program, &self.formats)
    }

    /// Each goes to its own `@group`.
    pub fn bind(&mut self, groups: &[&BindGroup]) {
        for &group in groups {
            let bound = &mut self.bound.groups[group.index as usize];
            if bound.as_ref() != Some(group) {
                self.raw.set_bind_group(group.index, &group.raw, &group.offsets);
                *bound = Some(group.clone());
            }
        }
    }

    pub fn set_vertices(&mut self, slot: usize, buffer: &Buffer, first_byte: u64) {
        let bound = &mut self.bound.vertices[slot];
        if !bound.as_ref().is_some_and(|(bound, start)| bound == buffer && *start == first_byte) {
            self.raw.set_vertex_buffer(slot as u32, buffer.raw().slice(first_byte..));
            *bound = Some((buffer.clone(), first_byte));
        }
    }

    pub fn set_indices(&mut self, buffer: &Buffer) {
        if self.bound.indices.as_ref() != Some(buffer) {
            self.raw.set_index_buffer(buffer.raw().slice(..), wgpu::IndexFormat::Uint32);
            self.bound.indices = Some(buffer.clone());
        }
    }

    pub fn set_stencil_reference(&mut self, reference: u8) {
        self.raw.set_stencil_reference(reference.into());
    }

    /// The factor of a blend with `BlendFactor::Constant`.
    pub fn set_blend_constant(&mut self, share: f64) {
        self.raw.set_blend_constant(wgpu::Color { r: share, g: share, b: share, a: share });
    }

    /// Maps clip space onto a part of the target.
    pub fn set_viewport(&mut self, corner: UVec2, size: UVec2) {
        self.raw.set_viewport(corner.x as f32, corner.y as f32, size.x as f32, size.y as f32, 0.0, 1.0);
    }

    /// Limits later draws to a rectangle, or lifts the limit.
    pub fn scissor(&mut self, rectangle: Option<Rectangle>) {
        if self.bound.scissor != rectangle {
            self.bound.scissor = rectangle;
            self.apply_scissor();
        }
    }

    /// As [`Self::scissor`], but for the rest of the pass and whatever that is given.
    pub fn confine(&mut self, region: Rectangle) {
        self.region = region;
        self.apply_scissor();
    }

    fn apply_scissor(&mut self) {
        let wanted = self.bound.scissor.unwrap_or(self.region);
        let first = wanted.first.max(self.region.first);
        let size = (wanted.last.min(self.region.last) + 1).saturating_sub(first);
        self.raw.set_scissor_rect(first.x, first.y, size.x, size.y);
    }

    /// Adds to the estimate of the pass's memory traffic, which starts with each attachment touched once.
    pub fn count_traffic(&mut self, read: u64, written: u64) {
        self.record.bytes_read += read;
        self.record.bytes_written += written;
    }

    /// For a pass that touches only a part of its attachments.
    pub fn forget_traffic(&mut self) {
        self.record.bytes_read = 0;
        self.record.bytes_written = 0;
    }

    pub fn count_inputs(&mut self, inputs: &[&Texture]) {
        self.count_traffic(inputs.iter().map(|texture| texture.bytes()).sum(), 0);
    }

    pub fn full_screen(&mut self, program: Program) {
        if self.begin_draw(&self.pipeline(program), 1) {
            self.raw.draw(0..3, 0..1);
        }
    }

    pub fn draw_indexed(
        &mut self,
        pipeline: &Arc<Pipeline>,
        indices: Range<u32>,
        base_vertex: u32,
        instances: Range<u32>,
    ) {
        let is_surface = pipeline.program.primitive.topology == wgpu::PrimitiveTopology::TriangleList;
        let triangles = if is_surface { indices.len() as u64 / 3 * instances.len() as u64 } else { 0 };
        if self.begin_draw(pipeline, triangles) {
            self.raw.draw_indexed(indices, base_vertex as i32, instances);
        }
    }

    /// Tells the frame debugger, if it is listening, what the last draw was of.
    pub fn describe_draw(&mut self, objects: &[usize], added_light: Option<u32>) {
        if let Some(step) = self.capture.as_mut().and_then(|capture| capture.steps.last_mut()) {
            step.objects = objects.to_vec();
            step.added_light = added_light;
        }
    }

    /// Returns whether the draw should run.
    fn begin_draw(&mut self, pipeline: &Arc<Pipeline>, triangles: u64) -> bool {
        self.record.draws += 1;
        self.record.triangles += triangles;
        // wgpu itself skips a pipeline that is already set.
        self.raw.set_pipeline(&pipeline.raw);
        let Some(capture) = &mut self.capture else { return true };
        capture.admit(Step {
            pass: self.record.name,
            pipeline: Some(pipeline.clone()),
            triangles,
            scissor: self.bound.scissor,
            ..Default::default()
        })
    }
}
