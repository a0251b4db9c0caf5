//! The scenes that the window steps through.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result, ensure};

use crate::{
    import::{examples, is_built_in, models_in},
    scene::settings::Settings,
};

/// What the command line changes in each scene's own settings.
pub type Adjust = Arc<dyn Fn(Settings) -> Settings + Send + Sync>;

pub struct Library {
    /// Those that were given together.
    given: Vec<PathBuf>,
    /// The last that was asked for, so that a step can go on past one that would not open.
    pub(super) place: PathBuf,
    pub(super) adjust: Adjust,
}

impl Library {
    pub fn new(paths: Vec<PathBuf>, adjust: impl Fn(Settings) -> Settings + Send + Sync + 'static) -> Result<Self> {
        let mut library = Self { given: Vec::new(), place: PathBuf::new(), adjust: Arc::new(adjust) };
        library.place = library.give(paths)?;
        Ok(library)
    }

    /// A folder stands for every model below it. Returns the first scene.
    pub(super) fn give(&mut self, paths: Vec<PathBuf>) -> Result<PathBuf> {
        let mut given = Vec::new();
        for path in paths {
            let found = if path.is_dir() { models_in(&path, usize::MAX) } else { vec![path.clone()] };
            ensure!(!found.is_empty(), "{} holds no .gltf, .glb or .vrm file", path.display());
            given.extend(found);
        }
        let first = given.first().context("there is no scene to open")?.clone();
        if !is_built_in(&first) {
            first.metadata().with_context(|| format!("cannot open {}", first.display()))?;
        }
        self.given = given;
        Ok(first)
    }

    /// Those that were given, or else the models beside the present one.
    pub fn scenes(&self) -> Vec<PathBuf> {
        if self.given.len() > 1 && self.given.contains(&self.place) {
            return self.given.clone();
        }
        if is_built_in(&self.place) {
            return examples().map(PathBuf::from).collect();
        }
        let folder = self.place.parent().unwrap_or(Path::new(""));
        let beside = models_in(&Path::new(".").join(folder), 1);
        beside.iter().filter_map(|model| Some(folder.join(model.file_name()?))).collect()
    }

    /// It wraps round at the ends.
    pub(super) fn neighbour(&self, step: isize) -> Option<PathBuf> {
        let scenes = self.scenes();
        let index = match scenes.iter().position(|scene| *scene == self.place) {
            Some(index) => index as isize,
            // From outside the list, a step forwards lands on the first scene and a step back on the last.
            None if step > 0 => -1,
            None => 0,
        };
        let next = (index + step).checked_rem_euclid(scenes.len() as isize)?;
        let scene = &scenes[next as usize];
        (*scene != self.place).then(|| scene.clone())
    }
}
