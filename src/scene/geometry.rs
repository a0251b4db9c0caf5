use std::collections::HashMap;

use glam::{Vec2, Vec3, Vec4};

use super::bounds::Bounds;

pub const MOST_UV_SETS: usize = 8;

/// Indexed primitives. Any vertex stream but the positions may be empty; the rest have one length.
#[derive(Clone, Default)]
pub struct Geometry {
    pub name: String,
    pub topology: Topology,
    pub positions: Vec<Vec3>,
    /// Triangles always have them. Points and lines with none are unlit.
    pub normals: Vec<Vec3>,
    /// `w` is the bitangent's sign, as in glTF.
    pub tangents: Vec<Vec4>,
    pub uv_sets: Vec<Vec<Vec2>>,
    /// Linear RGBA.
    pub colors: Vec<Vec4>,
    /// Four joints of the skin for each vertex, as many times as there are sets. The weights add up to 1.
    pub influences: Vec<Vec<[Influence; 4]>>,
    /// Each holds what it adds to the vertex streams.
    pub morph_targets: Vec<Geometry>,
    pub indices: Vec<u32>,
    /// Each triangle has vertices of its own, in order, with the normal of its plane.
    pub is_flat: bool,
    /// How many surfaces of the mesh that it was split from lie under it: see [`overlays`](super::overlays).
    pub decal_layer: u8,
}

/// The number is the indices in one primitive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Topology {
    Points = 1,
    Lines = 2,
    #[default]
    Triangles = 3,
}

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Influence {
    /// A whole number.
    pub joint: f32,
    pub weight: f32,
}

impl Geometry {
    pub fn named(self, name: &str) -> Self {
        Self { name: name.to_owned(), ..self }
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::of_points(self.positions.iter().copied())
    }

    pub fn triangle_count(&self) -> usize {
        if self.topology == Topology::Triangles { self.indices.len() / 3 } else { 0 }
    }

    /// The corners of each. None for points and lines.
    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        let (triangles, _) = self.indices.as_chunks::<3>();
        triangles.iter().take(self.triangle_count()).map(|indices| indices.map(|index| self.positions[index as usize]))
    }

    pub fn triangle(&self, triangle: u32) -> [Vec3; 3] {
        let (triangles, _) = self.indices.as_chunks::<3>();
        triangles[triangle as usize].map(|index| self.positions[index as usize])
    }

    pub fn deforms(&self) -> bool {
        !self.influences.is_empty() || !self.morph_targets.is_empty()
    }

    /// At the most, with each morph target as large as the vertex itself.
    pub fn bytes_per_vertex(&self) -> usize {
        fn stride<T>(stream: &[T]) -> usize {
            if stream.is_empty() { 0 } else { size_of::<T>() }
        }
        let attributes = stride(&self.positions)
            + stride(&self.normals)
            + stride(&self.tangents)
            + stride(&self.colors)
            + self.uv_sets.len() * size_of::<Vec2>();
        attributes * (1 + self.morph_targets.len()) + self.influences.len() * size_of::<[Influence; 4]>()
    }

    pub fn bytes(&self) -> usize {
        self.positions.len() * self.bytes_per_vertex() + size_of_val(&self.indices[..])
    }

    /// A geometry whose vertex `i` is a copy of this one's vertex `sources[i]`.
    pub fn gathered(&self, sources: &[u32], indices: Vec<u32>) -> Self {
        fn gather<T: Copy>(stream: &[T], sources: &[u32]) -> Vec<T> {
            if stream.is_empty() { Vec::new() } else { sources.iter().map(|&source| stream[source as usize]).collect() }
        }
        Self {
            name: self.name.clone(),
            positions: gather(&self.positions, sources),
            normals: gather(&self.normals, sources),
            tangents: gather(&self.tangents, sources),
            uv_sets: self.uv_sets.iter().map(|set| gather(set, sources)).collect(),
            colors: gather(&self.colors, sources),
            influences: self.influences.iter().map(|set| gather(set, sources)).collect(),
            morph_targets: self.morph_targets.iter().map(|target| target.gathered(sources, Vec::new())).collect(),
            indices,
            ..*self
        }
    }

    pub fn flat_shaded(&self) -> Self {
        let flat = self.gathered(&self.indices, (0..self.indices.len() as u32).collect());
        let normal = |&[a, b, c]: &[Vec3; 3]| (b - a).as_dvec3().cross((c - a).as_dvec3()).normalize_or(glam::DVec3::Y);
        let (triangles, _) = flat.positions.as_chunks::<3>();
        let normals = triangles.iter().flat_map(|corners| [normal(corners).as_vec3(); 3]).collect();
        Self { normals, is_flat: true, ..flat }
    }

    /// The same primitives, as geometries that each take no more than `bytes`.
    pub fn split(&self, bytes: usize) -> Vec<Self> {
        let corners = self.topology as usize;
        let primitives = (bytes / (corners * (self.bytes_per_vertex() + size_of::<u32>()))).max(1);
        self.indices.chunks(primitives * corners).map(|indices| self.part(indices)).collect()
    }

    /// Some of its primitives, with just the vertices that they use.
    pub fn part(&self, indices: &[u32]) -> Self {
        let mut sources = Vec::new();
        let mut new_index_of = HashMap::new();
        let mut new_indices = Vec::with_capacity(indices.len());
        for &index in indices {
            let next_unused = sources.len() as u32;
            let new_index = *new_index_of.entry(index).or_insert(next_unused);
            if new_index == next_unused {
                sources.push(index);
            }
            new_indices.push(new_index);
        }
        self.gathered(&sources, new_indices)
    }
}
