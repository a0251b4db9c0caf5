//! Files and built-in content into a checked [`Scene`] or [`Panorama`].

mod builtin;
mod gltf;
mod image;
pub mod mipmaps;
mod panorama;
mod tangents;

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::scene::{
    Scene,
    panorama::Panorama,
    settings::{Environment, Settings},
};

/// The name that stands for the built-in scene wherever a file is expected.
pub const DEMO: &str = "demo";

/// Opens a scene, and returns it with the settings that it asks for.
pub fn open(path: &Path) -> Result<(Scene, Settings)> {
    if path == Path::new(DEMO) {
        return Ok(builtin::demo());
    }
    let scene = gltf::import(path).with_context(|| format!("cannot open {}", path.display()))?;
    Ok((scene, Settings::default()))
}

pub fn environment(environment: &Environment) -> Result<Option<Panorama>> {
    Ok(match environment {
        Environment::None => None,
        Environment::Studio => Some(builtin::studio()),
        Environment::Dusk => Some(builtin::dusk()),
        Environment::File(path) => {
            Some(panorama::import(path).with_context(|| format!("cannot open the environment {}", path.display()))?)
        }
    })
}

/// Reads a regular file. A pipe or a device might never end.
fn read_file(path: &Path) -> Result<Vec<u8>> {
    ensure!(std::fs::metadata(path)?.is_file(), "it is not a file");
    Ok(std::fs::read(path)?)
}
