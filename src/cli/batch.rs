//! Which scenes `render` draws, and where each picture goes.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::{WrongUsage, output::Format};
use crate::{export::UniqueNames, import::models_in, scene::settings::Choice};

/// One scene to draw.
pub struct Job {
    pub scene: PathBuf,
    pub format: Format,
    /// The output file. A sequence adds each frame's number to its stem.
    picture: PathBuf,
}

impl Job {
    /// A sequence's frames are numbered from 1.
    pub fn picture(&self, frame: Option<u32>) -> PathBuf {
        let Some(frame) = frame else { return self.picture.clone() };
        let mut name = self.picture.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{:04}.{}", frame + 1, self.format.name()));
        self.picture.with_file_name(name)
    }

    /// Its one picture, or those of a sequence of so many frames.
    pub fn pictures(&self, frames: Option<u32>) -> impl Iterator<Item = PathBuf> {
        (0..frames.unwrap_or(1)).map(move |frame| match frames {
            Some(_) => self.picture(Some(frame)),
            None => self.picture(None),
        })
    }
}

/// One scene may go to one file. Anything more goes into a folder.
pub fn plan(scenes: &[PathBuf], output: &Path, format: Option<Format>) -> Result<Vec<Job>> {
    let output_is_folder = output.is_dir() || output.to_string_lossy().ends_with(std::path::is_separator);
    if !output_is_folder {
        if let [scene] = scenes
            && !scene.is_dir()
        {
            let format = format_of_file(output, format)?;
            return Ok(vec![Job { scene: scene.clone(), format, picture: output.to_owned() }]);
        }
        if Format::of(output).is_ok() {
            bail!(WrongUsage("several scenes need a folder as --output".to_owned()));
        }
    }
    plan_folder(scenes, output, format.unwrap_or(Format::Png))
}

/// `--format` allows any name but one that ends as another format's does.
fn format_of_file(output: &Path, asked: Option<Format>) -> Result<Format> {
    let Some(asked) = asked else { return Format::of(output) };
    if Format::of(output).is_ok_and(|named| named != asked) {
        bail!(WrongUsage(format!("{} is no name for --format {}", output.display(), asked.name())));
    }
    Ok(asked)
}

/// Each picture is named after its scene, and numbered if the name is taken.
fn plan_folder(scenes: &[PathBuf], output: &Path, format: Format) -> Result<Vec<Job>> {
    let mut jobs = Vec::new();
    let mut names = UniqueNames::default();
    for given in scenes {
        let found = if given.is_dir() { models_in(given, usize::MAX) } else { vec![given.clone()] };
        ensure!(!found.is_empty(), "{} holds no .gltf, .glb or .vrm file", given.display());
        for scene in found {
            let subfolders = scene.strip_prefix(given).ok().and_then(Path::parent).unwrap_or(Path::new(""));
            // Windows allows no colon in a file's name, and `example:mirrors` has one.
            let stem = subfolders.join(scene.file_stem().unwrap_or_default()).to_string_lossy().replace(':', "-");
            let picture = output.join(format!("{}.{}", names.claim(&stem), format.name()));
            jobs.push(Job { scene, format, picture });
        }
    }
    Ok(jobs)
}
