//! MikkTSpace tangents, which glTF prescribes for a normal-mapped mesh that has none.

use std::collections::HashMap;

use anyhow::Result;
use glam::Vec4;

use crate::scene::geometry::Geometry;

pub fn generate(geometry: &mut Geometry, uv_set: usize) -> Result<()> {
    let mut corners = Corners { geometry, uv_set, tangents: vec![Vec4::ZERO; geometry.indices.len()] };
    bevy_mikktspace::generate_tangents(&mut corners)?;
    let corner_tangents = corners.tangents;

    // A vertex is split where its corners disagree, as on a mirrored seam.
    let mut sources = Vec::new();
    let mut tangents = Vec::new();
    let mut welded = HashMap::new();
    for (index, tangent) in geometry.indices.iter_mut().zip(corner_tangents) {
        let source = *index;
        let next_vertex = sources.len() as u32;
        let tangent_bits = tangent.to_array().map(f32::to_bits);
        *index = *welded.entry((source, tangent_bits)).or_insert(next_vertex);
        if *index == next_vertex {
            sources.push(source);
            tangents.push(tangent);
        }
    }
    let indices = std::mem::take(&mut geometry.indices);
    *geometry = Geometry { tangents, ..geometry.gathered(&sources, indices) };
    Ok(())
}

/// A geometry as MikkTSpace sees it: triangle corners, with no shared vertices.
struct Corners<'a> {
    geometry: &'a Geometry,
    uv_set: usize,
    /// One for each index. `w` is the sign of the bitangent.
    tangents: Vec<Vec4>,
}

impl Corners<'_> {
    fn vertex(&self, face: usize, corner: usize) -> usize {
        self.geometry.indices[3 * face + corner] as usize
    }
}

impl bevy_mikktspace::Geometry for Corners<'_> {
    fn num_faces(&self) -> usize {
        self.geometry.indices.len() / 3
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.geometry.positions[self.vertex(face, corner)].into()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.geometry.normals[self.vertex(face, corner)].into()
    }

    /// MikkTSpace's v runs up the image, and glTF's down.
    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        let uv = self.geometry.uv_sets[self.uv_set][self.vertex(face, corner)];
        [uv.x, 1.0 - uv.y]
    }

    fn set_tangent(&mut self, space: Option<bevy_mikktspace::TangentSpace>, face: usize, corner: usize) {
        self.tangents[3 * face + corner] = space.unwrap_or_default().tangent_encoded().into();
    }
}
