//! Which scenes `render` draws, and where each picture goes.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::{WrongUsage, output::Format};
use crate::{export::UniqueNames, import::models_in, scene::settings::Choice};

pub struct Job {
    pub scene: PathBuf,
    pub format: Format,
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
        (0..frames.unwrap_or(1)).map(move |frame| self.picture(frames.and(Some(frame))))
    }
}

/// In a folder each picture is named after its scene, and numbered if the name is taken.
pub fn plan(scenes: &[PathBuf], output: &Path, format: Option<Format>) -> Result<Vec<Job>> {
    let is_folder = output.is_dir() || output.to_string_lossy().ends_with(std::path::is_separator);
    if let ([scene], false) = (scenes, is_folder || scenes[0].is_dir()) {
        let (named, format) = (Format::of(output).ok(), format.map_or_else(|| Format::of(output), Ok)?);
        ensure!(
            named.is_none_or(|it| it == format),
            WrongUsage(format!("{} is no name for --format {}", output.display(), format.name()))
        );
        return Ok(vec![Job { scene: scene.clone(), format, picture: output.to_owned() }]);
    }
    if !is_folder && Format::of(output).is_ok() {
        bail!(WrongUsage("several scenes need a folder as --output".to_owned()));
    }
    let (mut jobs, mut names, format) = (Vec::new(), UniqueNames::default(), format.unwrap_or(Format::Png));
    for given in scenes {
        let found = if given.is_dir() { models_in(given, usize::MAX) } else { vec![given.clone()] };
        ensure!(!found.is_empty(), "{} holds no .gltf, .glb or .vrm file", given.display());
        for scene in found {
            let folders = scene.strip_prefix(given).ok().and_then(Path::parent).unwrap_or(Path::new(""));
            let stem = folders.join(scene.file_stem().unwrap_or_default()).to_string_lossy().replace(':', "-");
            jobs.push(Job { scene, format, picture: output.join(format!("{}.{}", names.claim(&stem), format.name())) });
        }
    }
    Ok(jobs)
}
