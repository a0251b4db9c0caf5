//! glTF 2.0. The `gltf` crate supplies the schema; checking, accessors and URIs are done here.

mod accessor;
mod animation;
mod document;
mod geometry;
mod material;
mod nodes;
mod uri;

use std::path::Path;

use anyhow::{Result, ensure};

use crate::scene::Scene;
use document::Document;

const SUPPORTED_EXTENSIONS: &[&str] =
    &["KHR_lights_punctual", "KHR_materials_emissive_strength", "KHR_mesh_quantization"];

pub fn import(path: &Path) -> Result<Scene> {
    let document = Document::open(path)?;
    let mut scene = Scene::default();
    let ignored = unsupported(&document.json.extensions_used);
    if !ignored.is_empty() {
        scene.warnings.push(format!("drawn without {ignored}"));
    }
    let tree = nodes::import(&document, &mut scene)?;
    let images = material::import(&document, &mut scene)?;
    animation::import(&document, &tree, &mut scene)?;
    let (images, objects) = rayon::join(|| images.decode(&document), || geometry::import(&document, &tree, &mut scene));
    objects?;
    scene.images = images?;
    scene.warnings.sort();
    scene.warnings.dedup();
    Ok(scene)
}

fn check_requirements(json: &document::Json) -> Result<()> {
    let version = json.asset.min_version.as_ref().unwrap_or(&json.asset.version);
    let readable =
        if json.asset.min_version.is_some() { version == "2.0" } else { version.split('.').next() == Some("2") };
    ensure!(readable, "it needs glTF {version}, and latelight reads glTF 2.0");
    let missing = unsupported(&json.extensions_required);
    ensure!(missing.is_empty(), "it requires {missing}, which latelight does not support");
    Ok(())
}

fn unsupported(extensions: &[String]) -> String {
    let names = extensions.iter().map(String::as_str).filter(|name| !SUPPORTED_EXTENSIONS.contains(name));
    names.collect::<Vec<_>>().join(", ")
}
