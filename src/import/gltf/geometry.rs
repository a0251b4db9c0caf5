//! One primitive into a [`Geometry`].

use anyhow::{Context, Result, bail, ensure};
use glam::{DVec3, Vec2, Vec3, Vec4};
use gltf::json::mesh::Mode;

use super::{
    accessor::{self, Numbers},
    document::Document,
    draco,
    place::{Place, each, valid},
    schema::{Attributes, Primitive},
};
use crate::{
    import::tangents,
    scene::geometry::{Geometry, Influence, MOST_UV_SETS, Topology},
};

/// `tangent_uv_set` is the coordinate set of its material's tangents, if that needs any.
pub fn build(document: &Document, json: &Primitive, tangent_uv_set: Option<usize>) -> Result<Geometry> {
    let draco = json.extensions.draco.as_ref().map(|draco| draco::Decoded::new(document, draco)).transpose();
    let draco = draco.at("extensions.KHR_draco_mesh_compression")?;
    let mut streams = Streams { document, attributes: &json.attributes, draco: draco.as_ref(), vertex_count: None };
    let mut geometry = streams.vertices(tangent_uv_set.is_some()).at("attributes")?;
    geometry.influences = streams.influences().at("attributes")?;
    let target =
        |attributes: &Attributes| Streams { attributes, draco: None, ..streams }.vertices(tangent_uv_set.is_some());
    geometry.morph_targets = each(&json.targets, "targets", target)?;

    let (mode, vertex_count) = (valid(json.mode, "mode")?, geometry.positions.len());
    let (mode, indices) = match (&draco, json.indices) {
        (Some(draco), _) => (Mode::Triangles, draco.indices()),
        (None, Some(index)) => (mode, accessor::indices(document, index).at("indices")?),
        (None, None) => (mode, (0..vertex_count as u32).collect()),
    };
    (geometry.topology, geometry.indices) = as_list(mode, indices, vertex_count).at("indices")?;

    mend_directions(&mut geometry);

    let is_surface = geometry.topology == Topology::Triangles;
    let tangent_uv_set = tangent_uv_set.filter(|&set| is_surface && set < geometry.uv_sets.len());
    if is_surface && geometry.normals.is_empty() {
        document.budget.spend(geometry.indices.len() as u64, geometry.bytes_per_vertex() + size_of::<Vec3>())?;
        geometry = Geometry { tangents: Vec::new(), ..geometry.flat_shaded() };
    }
    if let Some(uv_set) = tangent_uv_set.filter(|_| geometry.tangents.is_empty()) {
        /// About what MikkTSpace needs.
        const BYTES_PER_CORNER: usize = 64;
        document.budget.spend(geometry.indices.len() as u64, BYTES_PER_CORNER)?;
        tangents::generate(&mut geometry, uv_set)?;
    }
    Ok(geometry)
}

/// Makes the normals unit vectors. Exporters write zeros where they have none: a stream of nothing else is dropped, and
/// a lone one gets the mean normal of the triangles around it.
fn mend_directions(geometry: &mut Geometry) {
    let Geometry { positions, normals, tangents, indices, topology, .. } = geometry;
    if tangents.iter().all(|tangent| tangent.truncate() == Vec3::ZERO) {
        tangents.clear();
    }
    normals.iter_mut().for_each(|normal| *normal = normal.normalize_or_zero());
    if normals.iter().all(|&normal| normal == Vec3::ZERO) {
        normals.clear();
    }
    if !normals.contains(&Vec3::ZERO) {
        return;
    }
    let mut sums = vec![DVec3::ZERO; normals.len()];
    for corners in indices.as_chunks::<3>().0.iter().filter(|_| *topology == Topology::Triangles) {
        let [a, b, c] = corners.map(|corner| positions[corner as usize].as_dvec3());
        corners.iter().for_each(|&corner| sums[corner as usize] += (b - a).cross(c - a));
    }
    for (normal, sum) in normals.iter_mut().zip(sums).filter(|(normal, _)| **normal == Vec3::ZERO) {
        *normal = sum.normalize_or(DVec3::Y).as_vec3();
    }
}

/// Strips, loops and fans become lists.
fn as_list(mode: Mode, mut indices: Vec<u32>, vertex_count: usize) -> Result<(Topology, Vec<u32>)> {
    if let Some(index) = indices.iter().find(|&&index| index as usize >= vertex_count) {
        bail!("index {index} is past its {vertex_count} vertices");
    }
    if mode == Mode::LineLoop {
        indices.extend(indices.first().copied());
    }
    let (topology, mut list) = match mode {
        Mode::Points => (Topology::Points, indices),
        Mode::Lines => (Topology::Lines, indices),
        Mode::LineStrip | Mode::LineLoop => (Topology::Lines, indices.windows(2).flatten().copied().collect()),
        Mode::Triangles => (Topology::Triangles, indices),
        Mode::TriangleStrip => {
            let triangles = indices.windows(3).enumerate().map(|(i, run)| [run[0], run[1 + i % 2], run[2 - i % 2]]);
            (Topology::Triangles, triangles.flatten().collect())
        }
        Mode::TriangleFan => {
            (Topology::Triangles, indices.windows(3).flat_map(|run| [run[1], run[2], indices[0]]).collect())
        }
    };
    list.truncate(list.len() - list.len() % topology as usize);
    Ok((topology, list))
}

/// The attributes of a primitive, or of one of its morph targets.
#[derive(Clone, Copy)]
struct Streams<'a> {
    document: &'a Document,
    attributes: &'a Attributes,
    draco: Option<&'a draco::Decoded<'a>>,
    /// Known once the positions are read.
    vertex_count: Option<usize>,
}

impl Streams<'_> {
    fn vertices(&mut self, wants_tangents: bool) -> Result<Geometry> {
        let is_target = self.vertex_count.is_some();
        let positions = self.read("POSITION", |it| it.elements(Vec3::from_array))?;
        self.vertex_count.get_or_insert(positions.len());
        // Three components leave a colour opaque, and a morph target's fourth unchanged.
        let widened = |numbers: Numbers| match numbers.width {
            3 => numbers.elements(|xyz| Vec3::from_array(xyz).extend(f32::from(!is_target))),
            _ => numbers.elements(Vec4::from_array),
        };
        let last_set = (0..MOST_UV_SETS).rfind(|set| self.attributes.contains_key(&format!("TEXCOORD_{set}")));
        let uv_set = |set| self.read(&format!("TEXCOORD_{set}"), |it| it.elements(Vec2::from_array));
        Ok(Geometry {
            positions,
            normals: self.read("NORMAL", |it| it.elements(Vec3::from_array))?,
            tangents: if wants_tangents { self.read("TANGENT", widened)? } else { Vec::new() },
            uv_sets: (0..last_set.map_or(0, |last| last + 1)).map(uv_set).collect::<Result<_>>()?,
            colors: self.read("COLOR_0", widened)?,
            ..Geometry::default()
        })
    }

    fn influences(&self) -> Result<Vec<Vec<[Influence; 4]>>> {
        let mut sets: Vec<Vec<[Influence; 4]>> = Vec::new();
        while self.attributes.contains_key(&format!("JOINTS_{}", sets.len())) {
            let [joints, weights] = ["JOINTS", "WEIGHTS"]
                .map(|name| self.read(&format!("{name}_{}", sets.len()), |it| it.elements(|four: [f32; 4]| four)));
            let (joints, weights) = (joints?, weights?);
            ensure!(joints.len() == weights.len(), "JOINTS_{0} has no WEIGHTS_{0}", sets.len());
            let influence = |joint: f32, weight: f32| Influence {
                joint: if weight > 0.0 { joint.max(0.0).floor() } else { 0.0 },
                weight: weight.clamp(0.0, 1e6),
            };
            sets.push(
                joints
                    .iter()
                    .zip(weights)
                    .map(|(joints, weights)| [0, 1, 2, 3].map(|it| influence(joints[it], weights[it])))
                    .collect(),
            );
        }
        // Quantised weights miss 1 by a little, and a vertex with none follows the first joint.
        for vertex in 0..sets.first().map_or(0, Vec::len) {
            let total: f32 = sets.iter().flat_map(|set| set[vertex]).map(|it| it.weight).sum();
            if total > 0.0 {
                sets.iter_mut().flat_map(|set| &mut set[vertex]).for_each(|it| it.weight /= total);
            } else {
                sets[0][vertex][0].weight = 1.0;
            }
        }
        Ok(sets)
    }

    /// Empty if there is no such attribute.
    fn read<T>(&self, name: &str, convert: impl FnOnce(Numbers) -> Result<Vec<T>>) -> Result<Vec<T>> {
        let Some(&index) = self.attributes.get(name) else { return Ok(Vec::new()) };
        let read = || {
            let compressed = self.draco.map(|draco| draco.attribute(self.document, name, index)).transpose()?.flatten();
            let stream = convert(compressed.map_or_else(|| accessor::numbers(self.document, index), Ok)?)?;
            let (found, needed) = (stream.len(), self.vertex_count.unwrap_or(stream.len()));
            Some(stream)
                .filter(|_| found == needed)
                .with_context(|| format!("it has {found} elements and POSITION has {needed}"))
        };
        read().at(name)
    }
}
