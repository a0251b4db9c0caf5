//! Files and built-in content into a checked [`Scene`] or [`Panorama`].

pub mod basis;
mod budget;
mod builtin;
mod gltf;
mod image;
mod ktx;
pub mod mipmaps;
mod panorama;
mod scene_file;
mod tangents;

use std::{
    io::Read,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use anyhow::{Context, Result, ensure};

use crate::scene::{
    Scene,
    bounds::Bounds,
    camera,
    panorama::Panorama,
    pose::Pose,
    settings::{Environment, Settings},
};

pub use scene_file::examples;

/// The name that stands for the built-in scene wherever a file is expected.
pub const DEMO: &str = "demo";
/// A scene this many of its own radii from zero gets an origin of its own.
const FAR_OFF: f32 = 16.0;

/// How far a file is trusted.
#[derive(Clone)]
pub enum Access {
    /// Its URIs stay below this folder, or with none below its own. Any fault is an error.
    Unattended(Option<PathBuf>),
    /// Its URIs may climb out with `../`, and a texture that cannot be read becomes a placeholder.
    /// Each file that it names is added to the list, even if the opening fails.
    Attended(Arc<Mutex<Vec<PathBuf>>>),
}

impl Access {
    fn note(&self, path: PathBuf) -> PathBuf {
        if let Self::Attended(files) = self {
            files.lock().expect("no panic under the lock").push(path.clone());
        }
        path
    }
}

/// Opens a scene as the headless commands do, and returns it with the settings that it asks for.
pub fn open(path: &Path) -> Result<(Scene, Settings)> {
    open_with(path, &Access::Unattended(None), &|settings| settings)
}

/// `adjust` has the last word on the settings, some of which choose what is read.
pub fn open_with(path: &Path, access: &Access, adjust: &dyn Fn(Settings) -> Settings) -> Result<(Scene, Settings)> {
    if path == Path::new(DEMO) {
        let (scene, settings) = builtin::demo();
        return Ok((scene, adjust(settings)));
    }
    let read = || {
        if scene_file::is_scene_file(path) {
            let Settings { scene, variant, .. } = adjust(Settings::default());
            ensure!(
                scene.is_none() && variant.is_none(),
                "a scene file chooses each model's scene and variant in its [[models]] table"
            );
            return scene_file::import(path, access);
        }
        Ok((gltf::import(path, access, &adjust(Settings::default()))?, Settings::default()))
    };
    access.note(path.to_owned());
    let (mut scene, mut own) = read().with_context(|| format!("cannot open {}", path.display()))?;
    let camera = adjust(own.clone()).camera.and_then(|name| camera::find(&scene, &name).ok());
    own.path = camera.and_then(|camera| scene.cameras[camera].path).unwrap_or(own.path);
    let settings = adjust(own);
    if let Environment::File(path) = &settings.environment {
        access.note(path.clone());
    }
    let bounds = Pose::at_rest(&scene).bounds();
    if bounds.centre().length() > FAR_OFF * bounds.radius() {
        scene.origin = bounds.centre().into();
        scene.probes.iter_mut().for_each(|it| {
            (it.position, it.bounds) = (
                it.position - bounds.centre(),
                Bounds::around(it.bounds.centre() - bounds.centre(), it.bounds.half_size()),
            )
        });
    }
    Ok((scene, settings))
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

/// Reads a regular file, up to its stated length. A pipe or a device might never end.
fn read_file(path: &Path) -> Result<Vec<u8>> {
    let (metadata, mut bytes) = (std::fs::metadata(path)?, Vec::new());
    ensure!(metadata.is_file(), "it is not a file");
    bytes.try_reserve_exact(metadata.len() as usize)?;
    std::fs::File::open(path)?.take(metadata.len()).read_to_end(&mut bytes)?;
    Ok(bytes)
}
