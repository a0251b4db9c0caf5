//! How a geometry's vertex streams are stored, and which of them a draw reads. lib/mesh.wgsl has the locations.

use std::borrow::Cow;

use bytemuck::cast_slice;
use glam::Vec2;
use wgpu::{VertexAttribute, VertexFormat, VertexStepMode};

use crate::{
    gpu::VertexStream,
    render::shaders::{
        shared::{NORMAL_STREAM, POSITION_STREAM, STREAM_COUNT, TANGENT_STREAM},
        switches::StreamSwitches,
    },
    scene::geometry::Geometry,
};

pub const STREAMS: usize = STREAM_COUNT as usize;
const POSITION: usize = POSITION_STREAM as usize;
const NORMAL: usize = NORMAL_STREAM as usize;
const TANGENT: usize = TANGENT_STREAM as usize;
pub const COLOR: usize = TANGENT + 1;
/// All the coordinate sets, side by side.
const UVS: usize = COLOR + 1;
/// A stream's location is its number. Each further pair of coordinate sets takes the next, and the object the last.
const OBJECT_LOCATION: u32 = 8;

/// The streams that a geometry has.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct VertexLayout {
    /// For each stream, the bytes of one vertex, or 0.
    pub strides: [u8; STREAMS],
}

impl VertexLayout {
    pub fn of(geometry: &Geometry) -> Self {
        fn stride<T>(stream: &[T]) -> u8 {
            if stream.is_empty() { 0 } else { size_of::<T>() as u8 }
        }
        let mut strides = [0; STREAMS];
        strides[POSITION] = size_of::<glam::Vec3>() as u8;
        strides[NORMAL] = stride(&geometry.normals);
        strides[TANGENT] = stride(&geometry.tangents);
        strides[COLOR] = stride(&geometry.colors);
        strides[UVS] = (geometry.uv_sets.len() * size_of::<Vec2>()) as u8;
        Self { strides }
    }

    pub fn vertex_bytes(self) -> u64 {
        self.strides.into_iter().map(u64::from).sum()
    }

    pub fn uv_sets(self) -> usize {
        usize::from(self.strides[UVS]) / size_of::<Vec2>()
    }

    /// One stream of a geometry or of one of its morph targets. The coordinate sets that it lacks are zeros.
    pub fn stream_bytes(self, geometry: &Geometry, stream: usize) -> Cow<'_, [u8]> {
        match (stream, &geometry.uv_sets[..]) {
            (POSITION, _) => cast_slice(&geometry.positions).into(),
            (NORMAL, _) => cast_slice(&geometry.normals).into(),
            (TANGENT, _) => cast_slice(&geometry.tangents).into(),
            (COLOR, _) => cast_slice(&geometry.colors).into(),
            (_, [only]) if self.uv_sets() == 1 => cast_slice(only).into(),
            (_, sets) => {
                let vertex_count = sets.iter().map(Vec::len).max().unwrap_or(0);
                let mut interleaved = vec![Vec2::ZERO; vertex_count * self.uv_sets()];
                for (set, uvs) in sets.iter().enumerate().take(self.uv_sets()) {
                    for (vertex, &uv) in uvs.iter().enumerate() {
                        interleaved[vertex * self.uv_sets() + set] = uv;
                    }
                }
                cast_slice(&interleaved).to_vec().into()
            }
        }
    }

    /// What it has of its streams, for a material that reads these coordinate sets.
    pub fn input(self, reads_tangents: bool, uv_sets: impl Iterator<Item = usize>) -> VertexInput {
        let mut input =
            VertexInput { layout: self, reads: self.strides.map(|stride| stride > 0), uv_pairs: [false; 4] };
        for set in uv_sets.filter(|&set| set < self.uv_sets()) {
            input.uv_pairs[set / 2] = true;
        }
        input.reads[TANGENT] &= reads_tangents;
        input.reads[UVS] = input.uv_pairs.contains(&true);
        input
    }
}

/// The attributes that a draw reads.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct VertexInput {
    pub layout: VertexLayout,
    /// By stream.
    reads: [bool; STREAMS],
    /// Each attribute holds two coordinate sets.
    uv_pairs: [bool; 4],
}

impl VertexInput {
    pub fn positions_only() -> Self {
        VertexLayout::of(&Geometry::default()).input(false, std::iter::empty())
    }

    pub fn switches(self) -> StreamSwitches {
        let [has_uvs_a, has_uvs_b, has_uvs_c, has_uvs_d] = self.uv_pairs;
        StreamSwitches {
            has_normals: self.reads[NORMAL],
            has_tangents: self.reads[TANGENT],
            has_colors: self.reads[COLOR],
            has_uvs_a,
            has_uvs_b,
            has_uvs_c,
            has_uvs_d,
        }
    }

    /// Those that it reads. They take the slots from 1 on, in this order.
    pub fn streams(self) -> impl Iterator<Item = usize> {
        (0..STREAMS).filter(move |&stream| self.reads[stream])
    }

    /// Slot 0 has each instance's object.
    pub fn slots(self) -> Vec<VertexStream> {
        let object = VertexAttribute { format: VertexFormat::Uint32, offset: 0, shader_location: OBJECT_LOCATION };
        let mut slots = vec![VertexStream { stride: 4, step: VertexStepMode::Instance, attributes: vec![object] }];
        for stream in self.streams() {
            let stride = self.layout.strides[stream].into();
            slots.push(VertexStream { stride, step: VertexStepMode::Vertex, attributes: self.attributes(stream) });
        }
        slots
    }

    fn attributes(self, stream: usize) -> Vec<VertexAttribute> {
        let whole = |format| vec![VertexAttribute { format, offset: 0, shader_location: stream as u32 }];
        match stream {
            POSITION | NORMAL => whole(VertexFormat::Float32x3),
            TANGENT | COLOR => whole(VertexFormat::Float32x4),
            _ => (0..self.uv_pairs.len())
                .filter(|&pair| self.uv_pairs[pair])
                .map(|pair| self.uv_attribute(pair))
                .collect(),
        }
    }

    fn uv_attribute(self, pair: usize) -> VertexAttribute {
        let has_both = 2 * pair + 1 < self.layout.uv_sets();
        VertexAttribute {
            format: if has_both { VertexFormat::Float32x4 } else { VertexFormat::Float32x2 },
            offset: (2 * pair * size_of::<Vec2>()) as u64,
            shader_location: (UVS + pair) as u32,
        }
    }
}
