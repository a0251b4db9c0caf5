//! Files and built-in content into a checked [`Scene`] or [`Panorama`].

mod access;
pub(crate) mod basis;
mod budget;
mod builtin;
mod folder;
mod gltf;
mod guard;
mod image;
mod inputs;
mod ktx;
mod locate;
#[cfg(feature = "internals")]
pub mod mipmaps;
#[cfg(not(feature = "internals"))]
pub(crate) mod mipmaps;
mod panorama;
mod radiance;
mod scene_file;
mod tangents;
mod text;
mod user_shader;

use std::{io::Read, path::Path};

use anyhow::{Context, Result, ensure};

use crate::{
    error::Error,
    scene::{
        Scene,
        bounds::Bounds,
        camera,
        panorama::Panorama,
        pose::Pose,
        settings::{Environment, Settings},
    },
};

internal! {
    access::Access,
    folder::{ARCHIVE_EXTENSION, MODEL_EXTENSIONS, PANORAMA_EXTENSIONS, has_extension, models_in},
    guard::hush_panics_of_decoders,
    inputs::{files_named_by, files_of_environment},
    scene_file::{is_scene_file, scene_text, write},
}

/// The name that stands for the built-in scene wherever a file is expected.
pub(crate) const DEMO: &str = "demo";
/// A scene this many of its own radii from zero gets an origin of its own.
const RECENTRE_BEYOND_RADII: f32 = 16.0;

/// Opens a scene as the headless commands do, and returns it with the settings that it asks for.
pub fn open(path: &Path) -> Result<(Scene, Settings), Error> {
    Ok(open_with(path, &Access::default(), &|settings| settings)?)
}

/// `adjust` has the last word on the settings, some of which choose what is read.
#[doc(hidden)]
pub fn open_with(path: &Path, access: &Access, adjust: &dyn Fn(Settings) -> Settings) -> Result<(Scene, Settings)> {
    let (mut scene, mut scene_settings) =
        read_scene(path, access, adjust).with_context(|| format!("cannot open {}", path.display()))?;
    scene.make_names_printable();
    scene.origins.settings = scene_settings.clone();

    // The chosen camera's rendering path replaces the scene's, and `adjust` may replace that in turn.
    if let Some(name) = adjust(scene_settings.clone()).camera
        && let Ok(camera) = camera::find(&scene, &name)
        && let Some(render_path) = scene.cameras[camera].path
    {
        scene_settings.path = render_path;
    }
    let settings = adjust(scene_settings);
    if let Environment::File(path) = &settings.environment {
        access.note(path.clone());
    }
    recentre(&mut scene);
    Ok((scene, settings))
}

/// The scene with its own settings, to which `adjust` has not been applied.
fn read_scene(path: &Path, access: &Access, adjust: &dyn Fn(Settings) -> Settings) -> Result<(Scene, Settings)> {
    if path == Path::new(DEMO) {
        return Ok(builtin::demo());
    }
    access.note(path.to_owned());
    let Settings { scene, variant, .. } = adjust(Settings::default());
    if scene_file::is_scene_file(path) {
        ensure!(
            scene.is_none() && variant.is_none(),
            "a scene file chooses each model's scene and variant in its [[models]] table"
        );
        return scene_file::import(path, access);
    }
    let options = gltf::Options { scene, variant, ..Default::default() };
    Ok((gltf::import(path, access, &options)?, Settings::default()))
}

/// Puts the origin in the middle of a scene that is far from zero, where `f32` positions would be too coarse.
fn recentre(scene: &mut Scene) {
    let bounds = Pose::at_rest(scene).bounds();
    let centre = bounds.centre();
    if centre.length() > RECENTRE_BEYOND_RADII * bounds.radius() {
        scene.origin = centre.into();
        for probe in &mut scene.probes {
            probe.position -= centre;
            probe.bounds = Bounds::around(probe.bounds.centre() - centre, probe.bounds.half_size());
        }
    }
}

/// What to open for each built-in scene.
#[doc(hidden)]
pub fn examples() -> impl Iterator<Item = String> {
    std::iter::once(DEMO.to_owned()).chain(scene_file::examples())
}

/// Whether it names something that needs no file.
pub(crate) fn is_built_in(path: &Path) -> bool {
    path == Path::new(DEMO) || path.to_string_lossy().starts_with(scene_file::EXAMPLE)
}

#[doc(hidden)]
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
    let metadata = std::fs::metadata(path)?;
    ensure!(metadata.is_file(), "it is not a file");
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(metadata.len() as usize)?;
    std::fs::File::open(path)?.take(metadata.len()).read_to_end(&mut bytes)?;
    Ok(bytes)
}
