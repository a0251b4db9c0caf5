use std::{ops::Range, sync::Arc};

use glam::UVec2;

use super::{
    Gpu, PassRecord, Pipeline, Program, Step, Texture,
    capture::{Capture, admit},
    pipeline::Formats,
};

pub struct RenderPass<'a> {
    /// For buffers and bind groups. Draws go through this type's methods, so that they are recorded.
    pub raw: wgpu::RenderPass<'static>,
    pub(super) gpu: &'a Gpu,
    pub(super) formats: Formats,
    pub(super) record: &'a mut PassRecord,
    pub(super) capture: Option<&'a mut Capture>,
    /// The first and last pixel that any draw may touch.
    pub(super) region: [UVec2; 2],
    pub(super) scissor: Option<[UVec2; 2]>,
}

impl RenderPass<'_> {
    pub fn name(&self) -> &'static str {
        self.record.name
    }

    pub fn pipeline(&self, program: Program) -> Arc<Pipeline> {
        self.gpu.render_pipeline(program, &self.formats)
    }

    /// Sets the groups from 0 up.
    pub fn bind(&mut self, groups: &[&wgpu::BindGroup]) {
        (0..).zip(groups).for_each(|(index, &group)| self.raw.set_bind_group(index, group, &[]));
    }

    /// Limits later draws to the pixels from the first to the last, or lifts the limit.
    pub fn scissor(&mut self, rectangle: Option<[UVec2; 2]>) {
        if std::mem::replace(&mut self.scissor, rectangle) != rectangle {
            self.set_scissor_rectangle();
        }
    }

    /// As [`Self::scissor`], but for the rest of the pass and whatever that is given.
    pub fn confine(&mut self, region: [UVec2; 2]) {
        self.region = region;
        self.set_scissor_rectangle();
    }

    fn set_scissor_rectangle(&mut self) {
        let [first, last] = self.scissor.unwrap_or(self.region);
        let first = first.max(self.region[0]);
        let size = (last.min(self.region[1]) + 1).saturating_sub(first);
        self.raw.set_scissor_rect(first.x, first.y, size.x, size.y);
    }

    /// Adds to the estimate of the pass's memory traffic, which starts with each attachment touched once.
    pub fn count_traffic(&mut self, read: u64, written: u64) {
        self.record.bytes_read += read;
        self.record.bytes_written += written;
    }

    /// For a pass that touches only a part of its attachments.
    pub fn forget_traffic(&mut self) {
        (self.record.bytes_read, self.record.bytes_written) = (0, 0);
    }

    pub fn count_inputs(&mut self, inputs: &[&Texture]) {
        self.count_traffic(inputs.iter().map(|texture| texture.bytes()).sum(), 0);
    }

    pub fn full_screen(&mut self, program: Program) {
        if self.begin_draw(&self.pipeline(program), 1) {
            self.raw.draw(0..3, 0..1);
        }
    }

    pub fn draw_indexed(&mut self, pipeline: &Arc<Pipeline>, indices: Range<u32>, instances: Range<u32>) {
        let is_surface = pipeline.program.primitive.topology == wgpu::PrimitiveTopology::TriangleList;
        let triangles = if is_surface { indices.len() as u64 / 3 * instances.len() as u64 } else { 0 };
        if self.begin_draw(pipeline, triangles) {
            self.raw.draw_indexed(indices, 0, instances);
        }
    }

    /// Tells the frame debugger, if it is listening, what the last draw was of.
    pub fn describe_draw(&mut self, objects: &[usize], added_light: Option<u32>) {
        if let Some(step) = self.capture.as_mut().and_then(|capture| capture.steps.last_mut()) {
            (step.objects, step.added_light) = (objects.to_vec(), added_light);
        }
    }

    fn begin_draw(&mut self, pipeline: &Arc<Pipeline>, triangles: u64) -> bool {
        self.record.draws += 1;
        self.record.triangles += triangles;
        self.raw.set_pipeline(&pipeline.raw);
        let (pass, scissor) = (self.record.name, self.scissor);
        admit(self.capture.as_deref_mut(), || Step {
            pass,
            pipeline: Some(pipeline.clone()),
            objects: Vec::new(),
            added_light: None,
            triangles,
            scissor,
        })
    }
}
