use std::{borrow::Cow, ops::Range, sync::Arc};

use anyhow::Result;
use bytemuck::cast_slice;
use glam::Vec2;
use wgpu::{BufferUsages, VertexAttribute, VertexFormat, VertexStepMode};

use super::coarse::CoarseIndices;
use crate::{
    gpu::{Gpu, Pipeline, RenderPass, Switches, VertexStream},
    scene::geometry::Geometry,
};

/// Position, normal, tangent, colour, and all the coordinate sets side by side.
pub const STREAM_COUNT: usize = 5;
const SKINNED_STREAMS: usize = 3;
const UV_STREAM: usize = 4;
const ATTRIBUTE_SWITCHES: [&str; 8] =
    ["HAS_POSITIONS", "HAS_NORMALS", "HAS_TANGENTS", "HAS_COLORS", "HAS_UVS_0", "HAS_UVS_1", "HAS_UVS_2", "HAS_UVS_3"];

/// Which of a geometry's vertex attributes a draw reads.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Streams {
    /// By shader location. Each of the last four is a pair of coordinate sets.
    is_read: [bool; ATTRIBUTE_SWITCHES.len()],
    /// Of the geometry.
    pub uv_sets: u8,
}

impl Streams {
    pub const POSITION_ONLY: Self =
        Self { is_read: [true, false, false, false, false, false, false, false], uv_sets: 0 };

    pub fn has_normals(self) -> bool {
        self.is_read[1]
    }

    pub fn switches(self) -> Switches {
        ATTRIBUTE_SWITCHES.into_iter().zip(self.is_read.map(u32::from)).collect()
    }

    fn attributes(self, stream: usize) -> impl Iterator<Item = VertexAttribute> {
        let locations = if stream == UV_STREAM { stream..self.is_read.len() } else { stream..stream + 1 };
        locations.filter(move |&location| self.is_read[location]).map(move |location| VertexAttribute {
            format: match location {
                0 | 1 => VertexFormat::Float32x3,
                4.. if 2 * (location - UV_STREAM) + 1 == usize::from(self.uv_sets) => VertexFormat::Float32x2,
                _ => VertexFormat::Float32x4,
            },
            offset: 16 * (location - stream) as u64,
            shader_location: location as u32,
        })
    }

    /// The instances in slot 0, then a slot for each stream that is read.
    pub fn layout(self) -> Vec<VertexStream> {
        let rows = wgpu::vertex_attr_array![8 => Float32x4, 9 => Float32x4, 10 => Float32x4].to_vec();
        let strides = [12, 12, 16, 16, 8 * u64::from(self.uv_sets)].into_iter().enumerate();
        let streams = strides.map(|(stream, stride)| VertexStream {
            stride,
            step: VertexStepMode::Vertex,
            attributes: self.attributes(stream).collect(),
        });
        let instances = VertexStream { stride: 48, step: VertexStepMode::Instance, attributes: rows };
        [instances].into_iter().chain(streams.filter(|stream| !stream.attributes.is_empty())).collect()
    }
}

/// One geometry in one buffer: its streams, its indices, and then its morph targets. Places are in bytes.
pub struct GeometryBuffers {
    pub buffer: wgpu::Buffer,
    pub streams: [Range<u64>; STREAM_COUNT],
    /// For each stream, every target's. Empty if none of them changes it.
    pub morph_targets: [Range<u64>; STREAM_COUNT],
    pub coarse: CoarseIndices,
    indices: Range<u64>,
    uv_sets: u8,
}

/// With this many coordinate sets, of which those that it lacks are zeros.
fn stream_bytes(geometry: &Geometry, stream: usize, uv_sets: usize) -> Cow<'_, [u8]> {
    match (stream, &geometry.uv_sets[..]) {
        (0, _) => cast_slice(&geometry.positions).into(),
        (1, _) => cast_slice(&geometry.normals).into(),
        (2, _) => cast_slice(&geometry.tangents).into(),
        (3, _) => cast_slice(&geometry.colors).into(),
        (_, [only]) if uv_sets == 1 => cast_slice(only).into(),
        (_, sets) => {
            let uv = |vertex: usize, set: usize| {
                sets.get(set).and_then(|set| set.get(vertex)).copied().unwrap_or(Vec2::ZERO)
            };
            let vertices = 0..sets.iter().map(Vec::len).max().unwrap_or(0);
            cast_slice(&vertices.flat_map(|vertex| (0..uv_sets).map(move |set| uv(vertex, set))).collect::<Vec<_>>())
                .to_vec()
                .into()
        }
    }
}

impl GeometryBuffers {
    pub fn usage(geometry: &Geometry) -> BufferUsages {
        let deforming = if geometry.deforms() { BufferUsages::STORAGE } else { BufferUsages::empty() };
        BufferUsages::VERTEX | BufferUsages::INDEX | deforming
    }

    pub fn upload(gpu: &Gpu, geometry: &Geometry) -> Result<Self> {
        let (uv_sets, mut end, mut pieces) = (geometry.uv_sets.len(), 0, Vec::new());
        // A new buffer holds zeros, so a piece may be shorter than its `room`.
        let mut append = |all: Vec<_>, room: usize| {
            let first = end;
            for bytes in all {
                pieces.push((end, bytes));
                end += room as u64;
            }
            first..end
        };
        let streams: [_; STREAM_COUNT] = std::array::from_fn(|stream| {
            let bytes = stream_bytes(geometry, stream, uv_sets);
            let room = bytes.len();
            append(vec![bytes], room)
        });
        let indices = append(vec![cast_slice(&geometry.indices).into()], size_of_val(&geometry.indices[..]));

        let morph_targets = std::array::from_fn(|stream| {
            let targets: Vec<_> = geometry.morph_targets.iter().map(|it| stream_bytes(it, stream, uv_sets)).collect();
            let room: &Range<u64> = &streams[stream];
            let is_morphed = !room.is_empty() && targets.iter().any(|bytes| !bytes.is_empty());
            append(if is_morphed { targets } else { Vec::new() }, (room.end - room.start) as usize)
        });
        let buffer = gpu.buffer("a mesh", Self::usage(geometry), end)?;
        pieces.iter().for_each(|(start, bytes)| gpu.queue.write_buffer(&buffer, *start, bytes));
        Ok(Self { buffer, streams, morph_targets, coarse: CoarseIndices::default(), indices, uv_sets: uv_sets as u8 })
    }

    /// Colours and coordinates change only under morph targets of their own.
    pub fn deforming_streams(&self) -> usize {
        if self.morph_targets[SKINNED_STREAMS..].iter().all(Range::is_empty) { SKINNED_STREAMS } else { STREAM_COUNT }
    }

    /// What it has of its streams, for a material that reads these coordinate sets.
    pub fn streams(&self, reads_tangents: bool, uv_sets: impl Iterator<Item = usize>) -> Streams {
        let mut is_read = std::array::from_fn(|location| location < UV_STREAM && !self.streams[location].is_empty());
        is_read[2] &= reads_tangents;
        uv_sets.filter(|&set| set < usize::from(self.uv_sets)).for_each(|set| is_read[UV_STREAM + set / 2] = true);
        Streams { is_read, uv_sets: self.uv_sets }
    }

    /// `deformed` is an object's own copy of the streams that deform, and `coarse` stands in for the indices.
    pub fn draw(
        &self,
        pass: &mut RenderPass,
        pipeline: &Arc<Pipeline>,
        streams: Streams,
        deformed: Option<&wgpu::Buffer>,
        coarse: Option<&wgpu::Buffer>,
        instances: Range<u32>,
    ) {
        let wanted = self.streams.iter().enumerate().filter(|&(stream, _)| streams.attributes(stream).next().is_some());
        for (slot, (stream, range)) in (1..).zip(wanted) {
            pass.raw.set_vertex_buffer(
                slot,
                deformed.filter(|_| stream < self.deforming_streams()).unwrap_or(&self.buffer).slice(range.clone()),
            );
            pass.count_traffic(range.end - range.start, 0);
        }
        let (buffer, indices) = coarse.map_or((&self.buffer, self.indices.clone()), |it| (it, 0..it.size()));
        pass.raw.set_index_buffer(buffer.slice(indices.clone()), wgpu::IndexFormat::Uint32);
        pass.count_traffic(indices.end - indices.start, 0);
        pass.draw_indexed(pipeline, 0..((indices.end - indices.start) / 4) as u32, instances);
    }
}
