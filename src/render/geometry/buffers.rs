use std::{ops::Range, sync::Arc};

use anyhow::Result;
use bytemuck::cast_slice;
use wgpu::{BufferUsages, VertexAttribute, VertexFormat, VertexStepMode};

use crate::{
    gpu::{Gpu, Pipeline, RenderPass, VertexStream},
    scene::geometry::Geometry,
};

/// By shader location: position, normal, tangent, the two coordinate sets and colour.
const STREAM_FORMATS: [VertexFormat; 6] = [
    VertexFormat::Float32x3,
    VertexFormat::Float32x3,
    VertexFormat::Float32x4,
    VertexFormat::Float32x2,
    VertexFormat::Float32x2,
    VertexFormat::Float32x4,
];

/// Which vertex streams there are, by shader location.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Streams([bool; STREAM_FORMATS.len()]);

impl Streams {
    pub const POSITION_ONLY: Self = Self([true, false, false, false, false, false]);

    pub fn has_tangents(self) -> bool {
        self.0[2]
    }

    pub fn has_uv_set(self, set: usize) -> bool {
        self.0[3 + set]
    }

    pub fn has_colors(self) -> bool {
        self.0[5]
    }

    /// The instances in slot 0, then a slot for each stream.
    pub fn layout(self) -> Vec<VertexStream> {
        let rows = wgpu::vertex_attr_array![6 => Float32x4, 7 => Float32x4, 8 => Float32x4].to_vec();
        let mut layout = vec![VertexStream { stride: 48, step: VertexStepMode::Instance, attributes: rows }];
        for ((shader_location, format), present) in (0..).zip(STREAM_FORMATS).zip(self.0) {
            let attribute = VertexAttribute { format, offset: 0, shader_location };
            if present {
                layout.push(VertexStream {
                    stride: format.size(),
                    step: VertexStepMode::Vertex,
                    attributes: vec![attribute],
                });
            } else {
                // Every shader input needs a source, even one that is never read.
                layout[0].attributes.push(attribute);
            }
        }
        layout
    }
}

/// One geometry's streams and indices, one after another in one buffer.
pub struct GeometryBuffers {
    buffer: wgpu::Buffer,
    streams: [Range<u64>; STREAM_FORMATS.len()],
    indices: Range<u64>,
}

impl GeometryBuffers {
    pub fn upload(gpu: &Gpu, geometry: &Geometry) -> Result<Self> {
        let Geometry { positions, normals, tangents, uv_sets: [first_uv, second_uv], colors, indices, .. } = geometry;
        let streams: [&[u8]; _] = [
            cast_slice(positions),
            cast_slice(normals),
            cast_slice(tangents),
            cast_slice(first_uv),
            cast_slice(second_uv),
            cast_slice(colors),
        ];
        let indices: &[u8] = cast_slice(indices);
        let size = streams.iter().map(|stream| stream.len()).sum::<usize>() + indices.len();
        let buffer = gpu.buffer("a mesh", BufferUsages::VERTEX | BufferUsages::INDEX, size as u64)?;
        let mut end = 0;
        let mut append = |bytes: &[u8]| {
            gpu.queue.write_buffer(&buffer, end, bytes);
            end += bytes.len() as u64;
            end - bytes.len() as u64..end
        };
        Ok(Self { streams: streams.map(&mut append), indices: append(indices), buffer })
    }

    pub fn streams(&self) -> Streams {
        Streams(self.streams.each_ref().map(|range| !range.is_empty()))
    }

    /// Binds `streams`, which must be among its own, and draws.
    pub fn draw(&self, pass: &mut RenderPass, pipeline: &Arc<Pipeline>, streams: Streams, instances: Range<u32>) {
        let wanted = self.streams.iter().zip(streams.0).filter(|&(_, wanted)| wanted);
        for (slot, (range, _)) in (1..).zip(wanted) {
            pass.raw.set_vertex_buffer(slot, self.buffer.slice(range.clone()));
            pass.count_traffic(range.end - range.start, 0);
        }
        pass.raw.set_index_buffer(self.buffer.slice(self.indices.clone()), wgpu::IndexFormat::Uint32);
        pass.count_traffic(self.indices.end - self.indices.start, 0);
        pass.draw_indexed(pipeline, 0..((self.indices.end - self.indices.start) / 4) as u32, instances);
    }

    pub fn bytes(&self) -> u64 {
        self.buffer.size()
    }
}
