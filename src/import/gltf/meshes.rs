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
    place::{Place, each, finite, lookup},
    schema::{self, Attributes, Primitive},
};
use crate::import::budget::BYTES_PER_OBJECT;
use crate::scene::{
    Object, Scene,
    animation::unit_rotation,
    geometry::Geometry,
    material::Material,
    node::Transform,
    rig::{Joint, Rig},
};

/// A geometry this many of its radii from its own origin is moved there, and its objects the other way.
const FAR_OFF: f32 = 64.0;

/// For each of the file's meshes, its primitives' materials. Empty for a mesh that the scene does not use.
pub fn materials(
    document: &Document,
    tree: &Tree,
    variant: Option<usize>,
    scene: &mut Scene,
) -> Result<Vec<Vec<usize>>> {
    let (json, mut default) = (&document.json, None);
    let mut of_meshes = vec![Vec::new(); json.meshes.len()];
    for (index, node) in json.nodes.iter().enumerate().filter(|&(index, _)| tree.nodes[index].is_some()) {
        let Some(mesh) = node.mesh else { continue };
        let primitives = &lookup(&json.meshes, mesh, "meshes").at("mesh").in_entry("nodes", index)?.primitives;
        let material = |primitive: &Primitive| {
            let mapping = primitive
                .extensions
                .variants
                .mappings
                .iter()
                .find(|it| variant.is_some_and(|variant| it.variants.contains(&variant)));
            match mapping.map(|mapping| mapping.material).or(primitive.material) {
                Some(index) => lookup(&json.materials, index, "materials").map(|_| index).at("material"),
                None => Ok(*default.get_or_insert_with(|| scene.add_material(Material::default().named("default")))),
            }
        };
        if of_meshes[mesh].is_empty() {
            of_meshes[mesh] = each(primitives, "primitives", material).in_entry("meshes", mesh)?;
        }
    }
    Ok(of_meshes)
}

/// The scene's materials must have their textures.
pub fn import(document: &Document, materials: &[Vec<usize>], tree: &mut Tree, scene: &mut Scene) -> Result<()> {
    let parts = build_geometries(document, materials, scene)?;
    let shifts: Vec<_> = scene.geometries.par_iter_mut().map(recentre).collect();
    let joints_needed: Vec<_> = scene.geometries.iter().map(joints_needed).collect();
    let mut skins = HashMap::new();
    for (index, json) in document.json.nodes.iter().enumerate() {
        let (Some(node), Some(mesh)) = (tree.nodes[index], json.mesh) else { continue };
        let mut place = || -> Result<_> {
            let needed = parts[mesh].iter().map(|&(geometry, _)| joints_needed[geometry]).max().unwrap_or(0);
            let skin = json
                .skin
                .filter(|_| needed > 0)
                .map(|skin| add_skin(document, skin, needed, tree, &mut skins, scene))
                .transpose()
                .at("skin")?;
            let targets = parts[mesh]
                .iter()
                .map(|&(geometry, _)| scene.geometries[geometry].morph_targets.len())
                .max()
                .unwrap_or(0);
            let rig = add_rig(json, &document.json.meshes[mesh], skin, targets, scene)?;
            let instances = instances(document, &json.extensions.instancing.attributes)
                .at("extensions.EXT_mesh_gpu_instancing.attributes")?;
            document
                .budget
                .spend(instances.as_ref().map_or(1, Vec::len) as u64, BYTES_PER_OBJECT * parts[mesh].len())?;
            let nodes = instances.map_or(vec![node], |all| all.into_iter().map(|it| child(scene, node, it)).collect());
            for (node, &(geometry, material)) in
                nodes.into_iter().flat_map(|node| parts[mesh].iter().map(move |part| (node, part)))
            {
                let node = shifts[geometry].map_or(node, |shift| child(scene, node, Transform::at(shift)));
                let own = &scene.geometries[geometry];
                // A primitive with no joints in a skinned mesh stays with its node.
                let rig =
                    rig.filter(
                        |_| if skin.is_some() { !own.influences.is_empty() } else { !own.morph_targets.is_empty() },
                    );
                scene.objects.push(Object { rig, ..Object::new(node, geometry, material) });
            }
            Ok(rig)
        };
        tree.rigs[index] = place().in_entry("nodes", index)?;
    }
    Ok(())
}

fn child(scene: &mut Scene, parent: usize, transform: Transform) -> usize {
    let node = scene.add_node(Some(parent), transform);
    scene.nodes[node].name = scene.nodes[parent].name.chars().take(64).collect();
    node
}

/// Each mesh's geometries and materials. Primitives with the same data share a geometry, and so can be instanced.
fn build_geometries(
    document: &Document,
    materials: &[Vec<usize>],
    scene: &mut Scene,
) -> Result<Vec<Vec<(usize, usize)>>> {
    let (mut jobs, mut known, mut parts) = (Vec::new(), HashMap::new(), vec![Vec::new(); materials.len()]);
    for (mesh, (json, materials)) in document.json.meshes.iter().zip(materials).enumerate() {
        for (index, (it, &material)) in
            json.primitives.iter().zip(materials).enumerate().filter(|(_, (it, _))| !is_empty(document, it))
        {
            let uv_set = scene.materials[material].tangent_uv_set();
            let draco = it.extensions.draco.as_ref().map(|draco| draco.buffer_view);
            let mode = super::place::valid(it.mode, "").ok().map(|mode| mode as u32);
            let geometry =
                *known.entry((&it.attributes, it.indices, &it.targets, mode, draco, uv_set)).or_insert(jobs.len());
            jobs.extend((geometry == jobs.len()).then_some((mesh, index, uv_set)));
            parts[mesh].push((geometry, material));
        }
    }
    let build = |&(mesh, index, uv_set): &(usize, usize, _)| {
        let json = &document.json.meshes[mesh];
        let built = geometry::build(document, &json.primitives[index], uv_set)
            .in_entry("primitives", index)
            .in_entry("meshes", mesh);
        built.map(|geometry| geometry.named(&json.name))
    };
    document.access.expect_steps(jobs.len());
    scene.geometries = jobs.par_iter().map(|job| document.access.step(|| build(job))).collect::<Result<_>>()?;
    parts.iter_mut().for_each(|parts| parts.retain(|&(geometry, _)| !scene.geometries[geometry].indices.is_empty()));
    Ok(parts)
}

/// Exporters leave such primitives behind, often with accessors that point nowhere.
fn is_empty(document: &Document, primitive: &Primitive) -> bool {
    let has_no_elements = |index: usize| document.json.accessors.get(index).is_some_and(|it| it.count.0 == 0);
    let Some(&positions) = primitive.attributes.get("POSITION") else { return true };
    primitive.extensions.draco.is_none()
        && (has_no_elements(positions) || primitive.indices.is_some_and(has_no_elements))
}

/// Vertices in map coordinates would jitter under a camera that is near them. Returns where they were.
fn recentre(geometry: &mut Geometry) -> Option<Vec3> {
    let bounds = geometry.bounds();
    let centre = Some(bounds.centre()).filter(|centre| {
        centre.is_finite() && centre.length() > FAR_OFF * bounds.radius() && geometry.influences.is_empty()
    })?;
    geometry.positions.iter_mut().for_each(|position| *position -= centre);
    Some(centre)
}

fn joints_needed(geometry: &Geometry) -> usize {
    geometry.influences.iter().flatten().flatten().map(|it| (it.joint as usize).saturating_add(1)).max().unwrap_or(0)
}

fn add_skin(
    document: &Document,
    index: usize,
    needed: usize,
    tree: &Tree,
    known: &mut HashMap<usize, usize>,
    scene: &mut Scene,
) -> Result<usize> {
    let json = lookup(&document.json.skins, index, "skins")?;
    ensure!(
        needed <= json.joints.len(),
        "its mesh uses joint {}, and skins[{index}] has {}",
        needed - 1,
        json.joints.len()
    );
    if let Some(&skin) = known.get(&index) {
        return Ok(skin);
    }
    let joints = || {
        let read = |accessor| {
            accessor::numbers(document, accessor)?.elements(|it| Affine3A::from_mat4(Mat4::from_cols_array(&it)))
        };
        let matrices = json
            .inverse_bind_matrices
            .map_or(Ok(vec![Affine3A::IDENTITY; json.joints.len()]), read)
            .at("inverseBindMatrices")?;
        ensure!(
            matrices.len() >= json.joints.len(),
            "it has {} inverse bind matrices for {} joints",
            matrices.len(),
            json.joints.len()
        );
        let nodes = each(&json.joints, "joints", |&node| tree.joint(node))?;
        Ok(nodes.into_iter().zip(matrices).map(|(node, joint_from_mesh)| Joint { node, joint_from_mesh }).collect())
    };
    scene.skins.push(joints().in_referred("skins", index)?);
    Ok(*known.entry(index).or_insert(scene.skins.len() - 1))
}

fn add_rig(
    node: &schema::Node,
    mesh: &schema::Mesh,
    skin: Option<usize>,
    targets: usize,
    scene: &mut Scene,
) -> Result<Option<usize>> {
    let mut weights = if node.weights.is_empty() { &mesh.weights } else { &node.weights }.clone();
    finite(weights.iter().copied()).at("weights")?;
    weights.resize(targets, 0.0);
    Ok((skin.is_some() || targets > 0).then(|| {
        scene.rigs.push(Rig { skin, weights });
        scene.rigs.len() - 1
    }))
}

/// `None` for a node that is not instanced.
fn instances(document: &Document, attributes: &Attributes) -> Result<Option<Vec<Transform>>> {
    let read = |name| attributes.get(name).map(|&index| accessor::numbers(document, index)).transpose();
    let vectors = |name| read(name).and_then(|it| it.map(|it| it.elements(Vec3::from_array)).transpose()).at(name);
    let (translations, scales) = (vectors("TRANSLATION")?, vectors("SCALE")?);
    let rotations = read("ROTATION")
        .and_then(|it| it.map(|it| it.elements(|xyzw: [f32; 4]| unit_rotation(&xyzw))).transpose())
        .at("ROTATION")?;
    let counts = [translations.as_ref().map(Vec::len), rotations.as_ref().map(Vec::len), scales.as_ref().map(Vec::len)];
    let Some(count) = counts.into_iter().flatten().next() else { return Ok(None) };
    ensure!(counts.into_iter().flatten().all(|other| other == count), "they differ in length");
    document.budget.spend(count as u64, BYTES_PER_OBJECT)?;
    let instance = |index: usize| {
        let [translation, scale] = [(&translations, Vec3::ZERO), (&scales, Vec3::ONE)]
            .map(|(all, default)| all.as_ref().map_or(default, |it| it[index]));
        Transform::new(translation, rotations.as_ref().map_or(Quat::IDENTITY, |it| it[index]), scale)
    };
    Ok(Some((0..count).map(instance).collect()))
}
