//! glTF 2.0. The `gltf` crate supplies part of the schema; checking, accessors and URIs are done here.

mod accessor;
mod animation;
mod archive;
mod document;
mod draco;
mod geometry;
mod material;
mod meshes;
mod meshopt;
mod nodes;
mod place;
mod schema;
mod textures;
mod uri;

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use anyhow::{Context, Result, ensure};

use super::Access;
use crate::scene::{Scene, choose, geometry::MOST_UV_SETS, names::printable, origins::List};
use document::Document;
use place::{Place, each};
use textures::ImageRequests;
use uri::Resolver;
pub use uri::spellings_of;

const SUPPORTED_EXTENSIONS: &[&str] = &[
    "CESIUM_RTC",
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    // These three change nothing in the picture.
    "FB_ngon_encoding",
    "KHR_xmp",
    "KHR_xmp_json_ld",
];

/// All that decides what is read from a file.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Options {
    /// By name or index.
    pub scene: Option<String>,
    /// Of KHR_materials_variants, by name or index.
    pub variant: Option<String>,
    /// Materials whose alpha mode a scene file changes, by name, and whether their clear texels are then hidden.
    pub hides_clear_texels: BTreeMap<String, bool>,
}

pub fn import(path: &Path, access: &Access, options: &Options) -> Result<Scene> {
    let document = Document::open(path, access)?;
    let mut scene = scene_with_materials(&document)?;
    let chosen = options.scene.as_ref().map(|name| choose("scene", name, scene.file_scenes.iter())).transpose()?;
    let variant = options.variant.as_ref().map(|name| choose("variant", name, scene.variants.iter())).transpose()?;
    let mut tree = nodes::import(&document.json, chosen, &mut scene)?;
    let mesh_materials = meshes::materials(&document, &tree, variant, &mut scene)?;
    animation::mark_animated_factors(&document, &mut scene);
    let image_requests = assign_textures(&document, &mesh_materials, options, &mut scene)?;

    let (images, meshes_imported) = rayon::join(
        || image_requests.decode(&document),
        || meshes::import(&document, &mesh_materials, &mut tree, &mut scene),
    );
    meshes_imported?;
    let images = images?;
    let mut textures = scene.materials.iter().flat_map(|material| material.textures.iter().flatten());
    if textures.any(|texture| texture.uv_set >= MOST_UV_SETS) {
        scene.warnings.push(format!("drawn without TEXCOORD_{MOST_UV_SETS} and later sets"));
    }
    for decoded in images {
        scene.images.push(decoded.image);
        if let Some(warning) = decoded.warning {
            scene.warnings.push(warning);
        }
    }

    animation::import(&document, &tree, &mut scene)?;
    scene.make_names_printable();
    let mut spans = scene.spans_since(&Default::default());
    // An added root comes first, and is not one of the model's own nodes.
    spans[List::Nodes as usize].start = usize::from(tree.root.is_some());
    scene.origins.models = vec![vec![spans]];
    Ok(scene)
}

/// What does not depend on the choice of scene and variant. The materials have no textures yet.
fn scene_with_materials(document: &Document) -> Result<Scene> {
    let json = &document.json;
    document.budget.spend(json.materials.len() as u64, size_of::<crate::scene::material::Material>())?;
    let mut scene = Scene {
        materials: each(&json.materials, "materials", material::convert)?,
        file_scenes: json.scenes.iter().map(|scene| scene.name.clone()).collect(),
        variants: json.extensions.variants.variants.iter().map(|variant| variant.name.clone()).collect(),
        extensions: json.extensions_used.clone(),
        ..Scene::default()
    };
    if let Some(names) = unsupported(&json.extensions_used) {
        scene.warnings.push(format!("drawn without {names}"));
    }
    if let Resolver::Archive(archive) = &document.resolver {
        scene.warnings.extend(archive.warning());
    }
    // Options give names as they are printed.
    scene.make_names_printable();
    Ok(scene)
}

/// Gives textures only to the materials that the meshes use, so that no other image is decoded.
fn assign_textures(
    document: &Document,
    mesh_materials: &[Vec<usize>],
    options: &Options,
    scene: &mut Scene,
) -> Result<ImageRequests> {
    let mut requests = ImageRequests::default();
    let used: BTreeSet<usize> = mesh_materials.iter().flatten().copied().collect();
    for index in used {
        // The default material is not in the file.
        let Some(json) = document.json.materials.get(index) else { continue };
        let material = &mut scene.materials[index];
        let overridden = options.hides_clear_texels.iter().find(|(name, _)| printable(name) == material.name);
        let hides_clear_texels = match overridden {
            Some((_, &hides)) => hides,
            None => material.hides_clear_texels(),
        };
        requests.assign_textures(document, json, material, hides_clear_texels).in_entry("materials", index)?;
    }
    Ok(requests)
}

fn check_requirements(json: &schema::Root) -> Result<()> {
    let asset = json.asset.as_ref().context("it is not valid glTF: it has no asset")?;
    // A later 2.x can be read as 2.0, unless its minVersion says otherwise.
    match &asset.min_version {
        Some(min_version) => ensure!(min_version == "2.0", wrong_version(min_version)),
        None => ensure!(asset.version.split('.').next() == Some("2"), wrong_version(&asset.version)),
    }
    match unsupported(&json.extensions_required) {
        Some(missing) => anyhow::bail!("it requires {missing}, which latelight does not support"),
        None => Ok(()),
    }
}

fn wrong_version(version: &str) -> anyhow::Error {
    anyhow::anyhow!("it is glTF {version}, and latelight reads glTF 2.0")
}

/// Those that are not supported, as a list for a message. `None` if all are.
fn unsupported(extensions: &[String]) -> Option<String> {
    let names = extensions.iter().map(String::as_str).filter(|name| !SUPPORTED_EXTENSIONS.contains(name));
    let list = names.collect::<Vec<_>>().join(", ");
    if list.is_empty() { None } else { Some(list) }
}
