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
    /// Each by name or index.
    pub scene: Option<String>,
    pub variant: Option<String>,
    /// Materials whose alpha mode a scene file changes, by name, and whether their clear texels are then hidden.
    pub hides_clear_texels: BTreeMap<String, bool>,
}

pub fn import(path: &Path, access: &Access, options: &Options) -> Result<Scene> {
    let document = Document::open(path, access)?;
    let json = &document.json;
    document.budget.spend(json.materials.len() as u64, size_of::<crate::scene::material::Material>())?;
    let mut scene = Scene {
        materials: each(&json.materials, "materials", material::convert)?,
        file_scenes: json.scenes.iter().map(|scene| scene.name.clone()).collect(),
        variants: json.extensions.variants.variants.iter().map(|variant| variant.name.clone()).collect(),
        extensions: json.extensions_used.clone(),
        warnings: unsupported(&json.extensions_used)
            .map(|names| format!("drawn without {names}"))
            .into_iter()
            .collect(),
        ..Scene::default()
    };
    if let Resolver::Archive(archive) = &document.resolver {
        scene.warnings.extend(archive.warning());
    }
    scene.make_names_printable();
    let chosen = options.scene.as_ref().map(|name| choose("scene", name, scene.file_scenes.iter())).transpose()?;
    let variant = options.variant.as_ref().map(|name| choose("variant", name, scene.variants.iter())).transpose()?;
    let mut tree = nodes::import(json, chosen, &mut scene)?;
    let materials = meshes::materials(&document, &tree, variant, &mut scene)?;
    animation::mark_animated_factors(&document, &mut scene);

    let mut wanted = textures::WantedImages::default();
    for &used in
        materials.iter().flatten().collect::<BTreeSet<_>>().into_iter().filter(|&&it| it < json.materials.len())
    {
        let material = &mut scene.materials[used];
        let changed = options.hides_clear_texels.iter().find(|(name, _)| printable(name) == material.name);
        let hides_clear_texels = changed.map_or(material.hides_clear_texels(), |(_, &hides)| hides);
        wanted
            .give_textures(&document, &json.materials[used], material, hides_clear_texels)
            .in_entry("materials", used)?;
    }
    let (images, objects) =
        rayon::join(|| wanted.decode(&document), || meshes::import(&document, &materials, &mut tree, &mut scene));
    let ((), (images, warnings)) = (objects?, images?);
    let mut uv_sets = scene.materials.iter().flat_map(|it| it.textures.iter().flatten()).map(|it| it.uv_set);
    if uv_sets.any(|set| set >= MOST_UV_SETS) {
        scene.warnings.push(format!("drawn without TEXCOORD_{MOST_UV_SETS} and later sets"));
    }
    scene.images = images;
    scene.warnings.extend(warnings.into_iter().flatten());
    animation::import(&document, &tree, &mut scene)?;
    scene.make_names_printable();
    let mut spans = scene.spans_since(&Default::default());
    spans[List::Nodes as usize].start = usize::from(tree.root.is_some());
    scene.origins.models = vec![vec![spans]];
    Ok(scene)
}

fn check_requirements(json: &schema::Root) -> Result<()> {
    let asset = json.asset.as_ref().context("it is not valid glTF: it has no asset")?;
    let version = asset.min_version.as_ref().unwrap_or(&asset.version);
    let readable = if asset.min_version.is_some() { version == "2.0" } else { version.split('.').next() == Some("2") };
    ensure!(readable, wrong_version(version));
    match unsupported(&json.extensions_required) {
        Some(missing) => anyhow::bail!("it requires {missing}, which latelight does not support"),
        None => Ok(()),
    }
}

fn wrong_version(version: &str) -> anyhow::Error {
    anyhow::anyhow!("it is glTF {version}, and latelight reads glTF 2.0")
}

fn unsupported(extensions: &[String]) -> Option<String> {
    let names = extensions.iter().map(String::as_str).filter(|name| !SUPPORTED_EXTENSIONS.contains(name));
    Some(names.collect::<Vec<_>>().join(", ")).filter(|names| !names.is_empty())
}
