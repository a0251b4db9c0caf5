//! Primitives under KHR_draco_mesh_compression.

use anyhow::{Context, Result, anyhow};
use draco_core::{DecoderBuffer, Mesh, MeshDecoder, decode_limits::DecodeLimits};

use super::{
    accessor::{self, Numbers},
    document::Document,
    place::lookup,
    schema::Draco,
};

pub struct Decoded<'a> {
    json: &'a Draco,
    mesh: Mesh,
}

impl<'a> Decoded<'a> {
    pub fn new(document: &Document, json: &'a Draco) -> Result<Self> {
        /// The decoder's own tables take about this much for each face.
        const BYTES_PER_FACE: u64 = 100;
        const BYTES_PER_POINT: u64 = size_of::<[f32; 3]>() as u64;
        let bytes_left = document.budget.left();
        let mut limits = DecodeLimits::default();
        limits.max_faces = bytes_left / BYTES_PER_FACE;
        limits.max_points = bytes_left / BYTES_PER_POINT;
        limits.max_decoded_bytes = bytes_left;
        let mut mesh = Mesh::new();
        let mut buffer = DecoderBuffer::new(document.view(json.buffer_view)?.bytes).with_limits(limits);
        MeshDecoder::new().decode(&mut buffer, &mut mesh).map_err(|error| anyhow!("it cannot be decoded: {error}"))?;
        document.budget.spend(mesh.num_faces() as u64, size_of::<[u32; 3]>())?;
        Ok(Self { json, mesh })
    }

    /// A list of triangles.
    pub fn indices(&self) -> Vec<u32> {
        self.mesh.faces().iter().flatten().map(|corner| corner.0).collect()
    }

    /// `None` if this attribute is not among the compressed ones.
    pub fn attribute(&self, document: &Document, name: &str, accessor: usize) -> Result<Option<Numbers>> {
        let Some(&id) = self.json.attributes.get(name) else { return Ok(None) };
        let attribute = self
            .mesh
            .attribute_by_unique_id(id as u32)
            .with_context(|| format!("the Draco data has no attribute {id}"))?;
        let accessor = lookup(&document.json.accessors, accessor, "accessors")?;
        let count = self.mesh.num_points();
        let width = accessor::width(accessor)?;
        document.budget.spend(count as u64, width * size_of::<f32>())?;
        Numbers::new(attribute.read_f32s(count, width), accessor).map(Some)
    }
}
