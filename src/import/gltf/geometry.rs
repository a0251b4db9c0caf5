//! Meshes into objects and their geometry.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};
use glam::{Vec2, Vec3, Vec4};
use gltf::json::{
    Accessor, Index,
    mesh::{Mode, Primitive, Semantic},
    validation::Checked,
};
use rayon::prelude::*;

use super::{
    accessor,
    document::{Document, each, lookup, valid},
    nodes::Tree,
};
use crate::{
    import::tangents,
    scene::{
        Object, Scene,
        geometry::Geometry,
        material::{Material, Slot},
    },
};

/// Everything that decides a geometry. Primitives that agree on it share one, and so can be instanced.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Recipe {
    topology: Topology,
    indices: Option<Index<Accessor>>,
    positions: Index<Accessor>,
    normals: Option<Index<Accessor>>,
    tangents: Option<Index<Accessor>>,
    uv_sets: [Option<Index<Accessor>>; 2],
    colors: Option<Index<Accessor>>,
    normal_map_uv_set: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Topology {
    List,
    Strip,
    Fan,
}

/// Adds an object for each primitive of each node's mesh. The file's materials must be in the scene.
pub fn import(document: &Document, tree: &Tree, scene: &mut Scene) -> Result<()> {
    let mut default_material = None;
    let (mut recipes, mut geometries) = (Vec::new(), HashMap::new());
    let mut parts_of_meshes = vec![None; document.json.meshes.len()];
    for (index, (json, &node)) in document.json.nodes.iter().zip(tree).enumerate() {
        let (Some(node), Some(mesh)) = (node, json.mesh.map(|mesh| mesh.value())) else { continue };
        let primitives =
            &lookup(&document.json.meshes, mesh, "mesh").with_context(|| format!("node {index}"))?.primitives;
        if parts_of_meshes[mesh].is_none() {
            let parts = each(primitives, "primitive", |primitive| {
                let material = match primitive.material.map(|index| index.value()) {
                    Some(index) => lookup(&document.json.materials, index, "material").map(|_| index)?,
                    None => *default_material.get_or_insert_with(|| scene.add_material(Material::default())),
                };
                let recipe = Recipe::of(primitive, &scene.materials[material], &mut scene.warnings)?;
                let geometry = recipe.map(|recipe| {
                    *geometries.entry(recipe.clone()).or_insert_with(|| {
                        recipes.push((mesh, recipe));
                        recipes.len() - 1
                    })
                });
                Ok(geometry.map(|geometry| (geometry, material)))
            });
            parts_of_meshes[mesh] = Some(parts.with_context(|| format!("mesh {mesh}"))?);
        }
        let parts = parts_of_meshes[mesh].iter().flatten().flatten();
        scene.objects.extend(parts.map(|&(geometry, material)| Object { node, geometry, material }));
    }
    let build = |(mesh, recipe): &(usize, Recipe)| recipe.build(document).with_context(|| format!("mesh {mesh}"));
    scene.geometries = recipes.par_iter().map(build).collect::<Result<_>>()?;
    scene.objects.retain(|object| !scene.geometries[object.geometry].indices.is_empty());
    Ok(())
}

impl Recipe {
    /// `None` for a primitive that is not drawn. Streams that the material would not read are left out.
    fn of(primitive: &Primitive, material: &Material, warnings: &mut Vec<String>) -> Result<Option<Self>> {
        let attribute = |semantic| primitive.attributes.get(&Checked::Valid(semantic)).copied();
        let topology = match valid(primitive.mode, "mode")? {
            Mode::Triangles => Topology::List,
            Mode::TriangleStrip => Topology::Strip,
            Mode::TriangleFan => Topology::Fan,
            Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip => {
                warnings.push("points and lines are not drawn".to_owned());
                return Ok(None);
            }
        };
        if primitive.targets.is_some() {
            warnings.push("morph targets are not applied".to_owned());
        }
        let Some(positions) = attribute(Semantic::Positions) else { return Ok(None) };
        let normals = attribute(Semantic::Normals);
        let is_read = |set: usize| material.textures.iter().flatten().any(|texture| texture.uv_set == set);
        let uv_sets = [0, 1].map(|set| attribute(Semantic::TexCoords(set as u32)).filter(|_| is_read(set)));
        let normal_map_uv_set =
            material.texture(Slot::Normal).map(|map| map.uv_set).filter(|&set| uv_sets[set].is_some());
        Ok(Some(Self {
            topology,
            indices: primitive.indices,
            positions,
            normals,
            tangents: normals.and(normal_map_uv_set).and(attribute(Semantic::Tangents)),
            uv_sets,
            colors: attribute(Semantic::Colors(0)),
            normal_map_uv_set,
        }))
    }

    fn build(&self, document: &Document) -> Result<Geometry> {
        let positions = accessor::floats(document, self.positions).context("POSITION")?;
        let streams = Streams { document, vertex_count: positions.len() };
        let colors = match self.colors {
            Some(index) if accessor::width(document, index)? == 3 => {
                streams.read(self.colors, "COLOR_0", |rgb| Vec3::from_array(rgb).extend(1.0))?
            }
            _ => streams.read(self.colors, "COLOR_0", Vec4::from_array)?,
        };
        let mut geometry = Geometry {
            name: String::new(),
            indices: self.triangles(document, positions.len())?,
            positions: positions.into_iter().map(Vec3::from_array).collect(),
            normals: streams.read(self.normals, "NORMAL", |xyz| Vec3::from_array(xyz).normalize_or(Vec3::Y))?,
            tangents: streams.read(self.tangents, "TANGENT", Vec4::from_array)?,
            uv_sets: [
                streams.read(self.uv_sets[0], "TEXCOORD_0", Vec2::from_array)?,
                streams.read(self.uv_sets[1], "TEXCOORD_1", Vec2::from_array)?,
            ],
            colors,
        };
        if self.normals.is_none() {
            geometry.shade_flat();
        }
        if let (Some(uv_set), None) = (self.normal_map_uv_set, self.tangents) {
            tangents::generate(&mut geometry, uv_set)?;
        }
        Ok(geometry)
    }

    fn triangles(&self, document: &Document, vertex_count: usize) -> Result<Vec<u32>> {
        let mut indices = match self.indices {
            Some(index) => accessor::indices(document, index).context("indices")?,
            None => (0..vertex_count as u32).collect(),
        };
        if let Some(index) = indices.iter().find(|&&index| index as usize >= vertex_count) {
            bail!("index {index} is past its {vertex_count} vertices");
        }
        let triples = indices.windows(3);
        Ok(match self.topology {
            Topology::Strip => {
                triples.enumerate().flat_map(|(i, run)| [run[0], run[1 + i % 2], run[2 - i % 2]]).collect()
            }
            Topology::Fan => triples.flat_map(|run| [run[1], run[2], indices[0]]).collect(),
            Topology::List => {
                indices.truncate(indices.len() / 3 * 3);
                indices
            }
        })
    }
}

struct Streams<'a> {
    document: &'a Document,
    vertex_count: usize,
}

impl Streams<'_> {
    fn read<T, const N: usize>(
        &self,
        index: Option<Index<Accessor>>,
        name: &'static str,
        convert: impl Fn([f32; N]) -> T,
    ) -> Result<Vec<T>> {
        let Some(index) = index else { return Ok(Vec::new()) };
        let stream = accessor::floats(self.document, index).context(name)?;
        let (found, needed) = (stream.len(), self.vertex_count);
        ensure!(found == needed, "{name} has {found} elements and POSITION has {needed}");
        Ok(stream.into_iter().map(convert).collect())
    }
}
