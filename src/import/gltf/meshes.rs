//! The nodes' meshes into objects: one for each primitive of each instance.

use std::collections::HashMap;

use anyhow::{Result, ensure};
use glam::{Affine3A, Mat4, Quat, Vec3};
use rayon::prelude::*;

use super::{
    accessor,
    document::Document,
    geometry,
    nodes::Tree,
    place::{Place, each, finite, lookup, valid},
    schema::{self, Attributes, Primitive},
};
use crate::{
    import::budget::BYTES_PER_OBJECT,
    scene::{
        Object, Scene,
        animation::unit_rotation,
        geometry::Geometry,
        material::Material,
        node::Transform,
        rig::{Joint, Rig},
    },
};

/// A geometry this many of its radii from its own origin is moved there, and its objects the other way.
const RECENTRE_BEYOND_RADII: f32 = 64.0;

/// One primitive of a mesh, as indices into the scene's lists.
#[derive(Clone, Copy)]
struct Submesh {
    geometry: usize,
    material: usize,
}

/// For each of the file's meshes, its primitives' materials. Empty for a mesh that the scene does not use.
pub fn materials(
    document: &Document,
    tree: &Tree,
    variant: Option<usize>,
    scene: &mut Scene,
) -> Result<Vec<Vec<usize>>> {
    let json = &document.json;
    let mut default_material = None;
    let mut mesh_materials: Vec<Vec<usize>> = vec![Vec::new(); json.meshes.len()];
    for (index, node) in json.nodes.iter().enumerate() {
        let (Some(_), Some(mesh)) = (tree.nodes[index], node.mesh) else { continue };
        let primitives = &lookup(&json.meshes, mesh, "meshes").at("mesh").in_entry("nodes", index)?.primitives;
        if !mesh_materials[mesh].is_empty() {
            continue;
        }
        for (primitive_index, primitive) in primitives.iter().enumerate() {
            let named = material_of(json, primitive, variant)
                .in_entry("primitives", primitive_index)
                .in_entry("meshes", mesh)?;
            let material = match named.or(default_material) {
                Some(material) => material,
                None => {
                    let added = scene.add_material(Material::default().named("default"));
                    default_material = Some(added);
                    added
                }
            };
            mesh_materials[mesh].push(material);
        }
    }
    Ok(mesh_materials)
}

/// The variant's material if it has one for this primitive, or else the primitive's own.
fn material_of(json: &schema::Root, primitive: &Primitive, variant: Option<usize>) -> Result<Option<usize>> {
    let mappings = &primitive.extensions.variants.mappings;
    let mapping = variant.and_then(|variant| mappings.iter().find(|mapping| mapping.variants.contains(&variant)));
    let material = mapping.map(|mapping| mapping.material).or(primitive.material);
    if let Some(index) = material {
        lookup(&json.materials, index, "materials").at("material")?;
    }
    Ok(material)
}

/// The scene's materials must have their textures.
pub fn import(document: &Document, materials: &[Vec<usize>], tree: &mut Tree, scene: &mut Scene) -> Result<()> {
    let submeshes = build_geometries(document, materials, scene)?;
    let mut builder = ObjectBuilder {
        document,
        submeshes,
        offsets: scene.geometries.par_iter_mut().map(recentre).collect(),
        joints_needed: scene.geometries.iter().map(joints_needed).collect(),
        skins: HashMap::new(),
    };
    for (index, json) in document.json.nodes.iter().enumerate() {
        let (Some(node), Some(mesh)) = (tree.nodes[index], json.mesh) else { continue };
        let rig = builder.add_mesh_rig(json, mesh, tree, scene).in_entry("nodes", index)?;
        builder.add_objects(json, node, mesh, rig, scene).in_entry("nodes", index)?;
        tree.rigs[index] = rig;
    }
    Ok(())
}

/// What the nodes share, once the geometries are built.
struct ObjectBuilder<'a> {
    document: &'a Document,
    /// For each of the file's meshes.
    submeshes: Vec<Vec<Submesh>>,
    /// For each geometry that was recentred, where its centre had been.
    offsets: Vec<Option<Vec3>>,
    /// For each geometry, how many joints a skin must have for it.
    joints_needed: Vec<usize>,
    /// The scene's skin for each of the file's skins that has been read.
    skins: HashMap<usize, usize>,
}

impl ObjectBuilder<'_> {
    /// `None` if the node's mesh is neither skinned nor morphed.
    fn add_mesh_rig(
        &mut self,
        json: &schema::Node,
        mesh: usize,
        tree: &Tree,
        scene: &mut Scene,
    ) -> Result<Option<usize>> {
        let mut joint_count: usize = 0;
        let mut morph_target_count: usize = 0;
        for submesh in &self.submeshes[mesh] {
            joint_count = joint_count.max(self.joints_needed[submesh.geometry]);
            morph_target_count = morph_target_count.max(scene.geometries[submesh.geometry].morph_targets.len());
        }
        let skin = match json.skin {
            Some(index) if joint_count > 0 => Some(self.add_skin(index, joint_count, tree, scene).at("skin")?),
            _ => None,
        };

        let mesh_weights = &self.document.json.meshes[mesh].weights;
        let mut weights = if json.weights.is_empty() { mesh_weights.clone() } else { json.weights.clone() };
        finite(weights.iter().copied()).at("weights")?;
        weights.resize(morph_target_count, 0.0);
        if skin.is_none() && morph_target_count == 0 {
            return Ok(None);
        }
        scene.rigs.push(Rig { skin, weights });
        Ok(Some(scene.rigs.len() - 1))
    }

    /// Nodes with the same skin share it.
    fn add_skin(&mut self, index: usize, joints_needed: usize, tree: &Tree, scene: &mut Scene) -> Result<usize> {
        let document = self.document;
        let json = lookup(&document.json.skins, index, "skins")?;
        ensure!(
            joints_needed <= json.joints.len(),
            "its mesh uses joint {}, and skins[{index}] has {}",
            joints_needed - 1,
            json.joints.len()
        );
        if let Some(&skin) = self.skins.get(&index) {
            return Ok(skin);
        }
        let skin = scene.skins.len();
        scene.skins.push(read_joints(document, json, tree).in_referred("skins", index)?);
        self.skins.insert(index, skin);
        Ok(skin)
    }

    fn add_objects(
        &self,
        json: &schema::Node,
        node: usize,
        mesh: usize,
        rig: Option<usize>,
        scene: &mut Scene,
    ) -> Result<()> {
        let submeshes = &self.submeshes[mesh];
        let instances = instances(self.document, &json.extensions.instancing.attributes)
            .at("extensions.EXT_mesh_gpu_instancing.attributes")?;
        let instance_count = instances.as_ref().map_or(1, Vec::len);
        self.document.budget.spend(instance_count as u64, BYTES_PER_OBJECT * submeshes.len())?;
        let instance_nodes: Vec<usize> = match instances {
            Some(transforms) => transforms.into_iter().map(|transform| add_child(scene, node, transform)).collect(),
            None => vec![node],
        };

        let is_skinned = rig.is_some_and(|rig| scene.rigs[rig].skin.is_some());
        for instance_node in instance_nodes {
            for submesh in submeshes {
                let node = match self.offsets[submesh.geometry] {
                    Some(offset) => add_child(scene, instance_node, Transform::at(offset)),
                    None => instance_node,
                };
                let geometry = &scene.geometries[submesh.geometry];
                // A primitive with no joints in a skinned mesh stays with its node.
                let deforms =
                    if is_skinned { !geometry.influences.is_empty() } else { !geometry.morph_targets.is_empty() };
                let rig = if deforms { rig } else { None };
                scene.objects.push(Object { rig, ..Object::new(node, submesh.geometry, submesh.material) });
            }
        }
        Ok(())
    }
}

/// It takes its parent's name, cut short, since there may be very many copies.
fn add_child(scene: &mut Scene, parent: usize, transform: Transform) -> usize {
    let node = scene.add_node(Some(parent), transform);
    scene.nodes[node].name = scene.nodes[parent].name.chars().take(64).collect();
    node
}

/// All that decides what geometry a primitive becomes.
#[derive(PartialEq, Eq, Hash)]
struct GeometryKey<'a> {
    attributes: &'a Attributes,
    indices: Option<usize>,
    morph_targets: &'a [Attributes],
    /// `None` if it is invalid, which building the geometry reports.
    mode: Option<u32>,
    draco_view: Option<usize>,
    tangent_uv_set: Option<usize>,
}

impl<'a> GeometryKey<'a> {
    fn new(primitive: &'a Primitive, tangent_uv_set: Option<usize>) -> Self {
        Self {
            attributes: &primitive.attributes,
            indices: primitive.indices,
            morph_targets: &primitive.targets,
            mode: valid(primitive.mode, "mode").ok().map(|mode| mode as u32),
            draco_view: primitive.extensions.draco.as_ref().map(|draco| draco.buffer_view),
            tangent_uv_set,
        }
    }
}

/// A geometry to build, from the first of the file's primitives that has it.
struct GeometryJob {
    mesh: usize,
    primitive: usize,
    tangent_uv_set: Option<usize>,
}

impl GeometryJob {
    fn run(&self, document: &Document) -> Result<Geometry> {
        let json = &document.json.meshes[self.mesh];
        let built = geometry::build(document, &json.primitives[self.primitive], self.tangent_uv_set)
            .in_entry("primitives", self.primitive)
            .in_entry("meshes", self.mesh)?;
        Ok(built.named(&json.name))
    }
}

/// Returns each mesh's submeshes. Primitives with the same data share a geometry, and so can be instanced.
fn build_geometries(document: &Document, materials: &[Vec<usize>], scene: &mut Scene) -> Result<Vec<Vec<Submesh>>> {
    let mut jobs: Vec<GeometryJob> = Vec::new();
    let mut geometry_by_key = HashMap::new();
    let mut submeshes: Vec<Vec<Submesh>> = vec![Vec::new(); materials.len()];
    for (mesh, json) in document.json.meshes.iter().enumerate() {
        // A mesh that the scene does not use has no materials, and so gets no jobs.
        for (index, (primitive, &material)) in json.primitives.iter().zip(&materials[mesh]).enumerate() {
            if is_empty(document, primitive) {
                continue;
            }
            let tangent_uv_set = scene.materials[material].tangent_uv_set();
            let key = GeometryKey::new(primitive, tangent_uv_set);
            let geometry = *geometry_by_key.entry(key).or_insert(jobs.len());
            if geometry == jobs.len() {
                jobs.push(GeometryJob { mesh, primitive: index, tangent_uv_set });
            }
            submeshes[mesh].push(Submesh { geometry, material });
        }
    }
    document.access.expect_steps(jobs.len());
    scene.geometries = jobs.par_iter().map(|job| document.access.step(|| job.run(document))).collect::<Result<_>>()?;
    for of_mesh in &mut submeshes {
        of_mesh.retain(|submesh| !scene.geometries[submesh.geometry].indices.is_empty());
    }
    Ok(submeshes)
}

/// Exporters leave such primitives behind, often with accessors that point nowhere.
fn is_empty(document: &Document, primitive: &Primitive) -> bool {
    let has_no_elements =
        |index: usize| document.json.accessors.get(index).is_some_and(|accessor| accessor.count.0 == 0);
    let Some(&positions) = primitive.attributes.get("POSITION") else { return true };
    primitive.extensions.draco.is_none()
        && (has_no_elements(positions) || primitive.indices.is_some_and(has_no_elements))
}

/// Vertices in map coordinates would jitter under a camera that is near them. Returns where they were.
fn recentre(geometry: &mut Geometry) -> Option<Vec3> {
    let bounds = geometry.bounds();
    let centre = bounds.centre();
    let is_far_off = centre.is_finite() && centre.length() > RECENTRE_BEYOND_RADII * bounds.radius();
    // Skinned vertices follow their joints, so no node could move them back.
    if !is_far_off || !geometry.influences.is_empty() {
        return None;
    }
    for position in &mut geometry.positions {
        *position -= centre;
    }
    Some(centre)
}

/// One more than the highest joint that it names.
fn joints_needed(geometry: &Geometry) -> usize {
    let influences = geometry.influences.iter().flatten().flatten();
    influences.map(|influence| (influence.joint as usize).saturating_add(1)).max().unwrap_or(0)
}

fn read_joints(document: &Document, skin: &schema::Skin, tree: &Tree) -> Result<Vec<Joint>> {
    let affine = |columns: [f32; 16]| Affine3A::from_mat4(Mat4::from_cols_array(&columns));
    let matrices = match skin.inverse_bind_matrices {
        Some(index) => accessor::elements(document, index, affine).at("inverseBindMatrices")?,
        None => vec![Affine3A::IDENTITY; skin.joints.len()],
    };
    ensure!(
        matrices.len() >= skin.joints.len(),
        "it has {} inverse bind matrices for {} joints",
        matrices.len(),
        skin.joints.len()
    );
    let nodes = each(&skin.joints, "joints", |&node| tree.joint(node))?;
    Ok(nodes.into_iter().zip(matrices).map(|(node, joint_from_mesh)| Joint { node, joint_from_mesh }).collect())
}

/// `None` for a node that is not instanced.
fn instances(document: &Document, attributes: &Attributes) -> Result<Option<Vec<Transform>>> {
    let translations = instance_attribute(document, attributes, "TRANSLATION", Vec3::from_array)?;
    let scales = instance_attribute(document, attributes, "SCALE", Vec3::from_array)?;
    let rotations = instance_attribute(document, attributes, "ROTATION", |xyzw: [f32; 4]| unit_rotation(&xyzw))?;
    let counts = [translations.as_ref().map(Vec::len), rotations.as_ref().map(Vec::len), scales.as_ref().map(Vec::len)];
    let mut counts = counts.into_iter().flatten();
    let Some(count) = counts.next() else { return Ok(None) };
    ensure!(counts.all(|other| other == count), "they differ in length");
    document.budget.spend(count as u64, BYTES_PER_OBJECT)?;
    let instance = |index: usize| {
        let translation = translations.as_ref().map_or(Vec3::ZERO, |translations| translations[index]);
        let rotation = rotations.as_ref().map_or(Quat::IDENTITY, |rotations| rotations[index]);
        let scale = scales.as_ref().map_or(Vec3::ONE, |scales| scales[index]);
        Transform::new(translation, rotation, scale)
    };
    Ok(Some((0..count).map(instance).collect()))
}

fn instance_attribute<T, const N: usize>(
    document: &Document,
    attributes: &Attributes,
    name: &str,
    convert: impl Fn([f32; N]) -> T,
) -> Result<Option<Vec<T>>> {
    let Some(&index) = attributes.get(name) else { return Ok(None) };
    accessor::elements(document, index, convert).at(name).map(Some)
}
