//! The present picture, for use elsewhere: as a file, or as the command that draws it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::{files::Document, world::World};
use crate::{
    export::{Picture, unused_path, write_whole},
    gpu::Gpu,
    import::is_built_in,
    render::ViewTarget,
    render::paths::rival_of,
    scene::settings::{Environment, Settings},
};

/// Into the user's folder of pictures, or with none the working folder.
pub fn screenshot(gpu: &Gpu, target: &ViewTarget, document: &Document) -> Result<PathBuf> {
    let folder = match dirs::picture_dir() {
        Some(folder) if folder.is_dir() => folder,
        _ => std::env::current_dir()?,
    };
    let file = unused_path(&folder, &document.stem(), "png");
    write_whole(&file, &Picture::of(gpu, target)?.png(false)?)?;
    Ok(file)
}

/// The `latelight render` command that draws the present picture. It works from any folder.
pub fn render_command(world: &World, document: &Document) -> Result<String> {
    let anywhere = |path: &Path| if is_built_in(path) { Ok(path.to_owned()) } else { std::path::absolute(path) };
    let mut settings = document.settings_for_file(world);
    let mut base = document.settings_in_file().clone();
    if let Environment::File(file) = &mut settings.environment
        && base.environment != Environment::File(file.clone())
    {
        *file = anywhere(file)?;
    }
    // A camera's own path gives way only to a flag. A base with another path makes sure that there is one.
    if world.stage.scene.cameras.iter().any(|camera| camera.path.is_some()) {
        base.path = rival_of(settings.path);
    }
    let flags = Settings { size: world.settings.size, ..settings }.changes_from(&base);
    let scene = anywhere(document.path())?;
    let picture = unused_path(Path::new(""), &document.stem(), "png");
    let scene = scene.to_str().context("the scene's name is not valid text")?;
    let mut words =
        ["latelight", "render", scene, "--output", &format!("./{}", picture.display())].map(str::to_owned).to_vec();
    for (key, value) in flags {
        words.extend([format!("--{key}"), value.typed()]);
    }
    // The window lets a model's URIs climb out of its folder.
    if let Some(root) = document.root() {
        words.extend(["--root".to_owned(), root.display().to_string()]);
    }
    // Pasted into a terminal, a control character would act as a key press, whatever the quotes round it.
    ensure!(!words.concat().contains(char::is_control), "a command cannot name a file that has a control character");
    Ok(shlex::try_join(words.iter().map(String::as_str))?)
}
