//! One primitive into a [`Geometry`].

use anyhow::{Result, bail, ensure};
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
    let draco = match &json.extensions.draco {
        Some(compressed) => {
            Some(draco::Decoded::new(document, compressed).at("extensions.KHR_draco_mesh_compression")?)
        }
        None => None,
    };
    let wants_tangents = tangent_uv_set.is_some();
    let mut streams = Streams { document, attributes: &json.attributes, draco: draco.as_ref(), vertex_count: None };
    let mut geometry = streams.vertices(wants_tangents).at("attributes")?;
    geometry.influences = streams.influences().at("attributes")?;
    let morph_target =
        |attributes: &Attributes| Streams { attributes, draco: None, ..streams }.vertices(wants_tangents);
    geometry.morph_targets = each(&json.targets, "targets", morph_target)?;

    let mode = valid(json.mode, "mode")?;
    let vertex_count = geometry.positions.len();
    let (mode, indices) = match (&draco, json.indices) {
        (Some(draco), _) => (Mode::Triangles, draco.indices()),
        (None, Some(index)) => (mode, accessor::indices(document, index).at("indices")?),
        (None, None) => (mode, (0..vertex_count as u32).collect()),
    };
    (geometry.topology, geometry.indices) = as_list(mode, indices, vertex_count).at("indices")?;

    repair_normals_and_tangents(&mut geometry);

    if geometry.topology != Topology::Triangles {
        return Ok(geometry);
    }
    let tangent_uv_set = tangent_uv_set.filter(|&set| geometry.uv_sets.get(set).is_some_and(|uvs| !uvs.is_empty()));
    // Where there are no normals, glTF asks for flat shading, and for the file's tangents to be ignored.
    if geometry.normals.is_empty() {
        document.budget.spend(geometry.indices.len() as u64, geometry.bytes_per_vertex() + size_of::<Vec3>())?;
        geometry = Geometry { tangents: Vec::new(), ..geometry.flat_shaded() };
    }
    if let Some(uv_set) = tangent_uv_set
        && geometry.tangents.is_empty()
    {
        /// About what MikkTSpace needs.
        const BYTES_PER_CORNER: usize = 64;
        document.budget.spend(geometry.indices.len() as u64, BYTES_PER_CORNER)?;
        tangents::generate(&mut geometry, uv_set)?;
    }
    Ok(geometry)
}

/// Makes the normals unit vectors. Exporters write zeros where they have none: a stream of nothing else is dropped, and
/// a lone one gets the mean normal of the triangles around it.
fn repair_normals_and_tangents(geometry: &mut Geometry) {
    let Geometry { positions, normals, tangents, indices, topology, .. } = geometry;
    if tangents.iter().all(|tangent| tangent.truncate() == Vec3::ZERO) {
        tangents.clear();
    }
    for normal in normals.iter_mut() {
        *normal = normal.normalize_or_zero();
    }
    if normals.iter().all(|&normal| normal == Vec3::ZERO) {
        normals.clear();
    }
    if !normals.contains(&Vec3::ZERO) {
        return;
    }
    let mut sums = vec![DVec3::ZERO; normals.len()];
    if *topology == Topology::Triangles {
        let (triangles, _) = indices.as_chunks::<3>();
        for corners in triangles {
            let [a, b, c] = corners.map(|corner| positions[corner as usize].as_dvec3());
            let area_weighted_normal = (b - a).cross(c - a);
            for &corner in corners {
                sums[corner as usize] += area_weighted_normal;
            }
        }
    }
    for (normal, sum) in normals.iter_mut().zip(sums) {
        if *normal == Vec3::ZERO {
            *normal = sum.normalize_or(DVec3::Y).as_vec3();
        }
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
            // Every other triangle has two corners swapped, to keep the winding.
            let triangles = indices.windows(3).enumerate().map(|(i, run)| [run[0], run[1 + i % 2], run[2 - i % 2]]);
            (Topology::Triangles, triangles.flatten().collect())
        }
        Mode::TriangleFan => {
            (Topology::Triangles, indices.windows(3).flat_map(|run| [run[1], run[2], indices[0]]).collect())
        }
    };
    // An unfinished line or triangle at the end is dropped.
    let indices_per_primitive = topology as usize;
    list.truncate(list.len() - list.len() % indices_per_primitive);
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
        // A morph target starts with its primitive's count.
        let is_morph_target = self.vertex_count.is_some();
        let positions = self.read("POSITION", |numbers| numbers.elements(Vec3::from_array))?;
        self.vertex_count.get_or_insert(positions.len());
        // Three components leave a colour opaque, and a morph target's fourth unchanged.
        let missing_w: f32 = if is_morph_target { 0.0 } else { 1.0 };
        let widened = |numbers: Numbers| match numbers.width {
            3 => numbers.elements(|xyz| Vec3::from_array(xyz).extend(missing_w)),
            _ => numbers.elements(Vec4::from_array),
        };
        let last_set = (0..MOST_UV_SETS).rfind(|set| self.attributes.contains_key(&format!("TEXCOORD_{set}")));
        let uv_set = |set| self.read(&format!("TEXCOORD_{set}"), |numbers| numbers.elements(Vec2::from_array));
        Ok(Geometry {
            positions,
            normals: self.read("NORMAL", |numbers| numbers.elements(Vec3::from_array))?,
            tangents: if wants_tangents { self.read("TANGENT", widened)? } else { Vec::new() },
            uv_sets: (0..last_set.map_or(0, |last| last + 1)).map(uv_set).collect::<Result<_>>()?,
            colors: self.read("COLOR_0", widened)?,
            ..Geometry::default()
        })
    }

    fn influences(&self) -> Result<Vec<Vec<[Influence; 4]>>> {
        let mut sets: Vec<Vec<[Influence; 4]>> = Vec::new();
        while self.attributes.contains_key(&format!("JOINTS_{}", sets.len())) {
            let set = self.influence_set(sets.len())?;
            sets.push(set);
        }
        normalise_weights(&mut sets);
        Ok(sets)
    }

    /// Four influences for each vertex, from JOINTS_n and WEIGHTS_n.
    fn influence_set(&self, set: usize) -> Result<Vec<[Influence; 4]>> {
        let read = |name: &str| self.read(&format!("{name}_{set}"), |numbers| numbers.elements(|four: [f32; 4]| four));
        let joints = read("JOINTS")?;
        let weights = read("WEIGHTS")?;
        ensure!(joints.len() == weights.len(), "JOINTS_{set} has no WEIGHTS_{set}");
        // A joint with no weight may hold any number, which must not count as a joint that the skin needs.
        let influence = |joint: f32, weight: f32| Influence {
            joint: if weight > 0.0 { joint.max(0.0).floor() } else { 0.0 },
            weight: weight.clamp(0.0, 1e6),
        };
        let vertices = joints.iter().zip(weights);
        Ok(vertices.map(|(joints, weights)| [0, 1, 2, 3].map(|slot| influence(joints[slot], weights[slot]))).collect())
    }

    /// Empty if there is no such attribute.
    fn read<T>(&self, name: &str, convert: impl FnOnce(Numbers) -> Result<Vec<T>>) -> Result<Vec<T>> {
        let Some(&index) = self.attributes.get(name) else { return Ok(Vec::new()) };
        let stream = self.numbers(name, index).and_then(convert).at(name)?;
        self.check_length(stream.len()).at(name)?;
        Ok(stream)
    }

    /// From the Draco data if that holds the attribute, or else from its accessor.
    fn numbers(&self, name: &str, index: usize) -> Result<Numbers> {
        if let Some(draco) = self.draco
            && let Some(numbers) = draco.attribute(self.document, name, index)?
        {
            return Ok(numbers);
        }
        accessor::numbers(self.document, index)
    }

    fn check_length(&self, found: usize) -> Result<()> {
        if let Some(needed) = self.vertex_count {
            ensure!(found == needed, "it has {found} elements and POSITION has {needed}");
        }
        Ok(())
    }
}

/// Quantised weights miss 1 by a little, and a vertex with none follows the first joint.
fn normalise_weights(sets: &mut [Vec<[Influence; 4]>]) {
    let vertex_count = sets.first().map_or(0, Vec::len);
    for vertex in 0..vertex_count {
        let total: f32 = sets.iter().flat_map(|set| set[vertex]).map(|influence| influence.weight).sum();
        if total > 0.0 {
            for influence in sets.iter_mut().flat_map(|set| &mut set[vertex]) {
                influence.weight /= total;
            }
        } else {
            sets[0][vertex][0].weight = 1.0;
        }
    }
}
