//! What `--output` may name.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use anyhow::{Result, bail, ensure};

use super::WrongUsage;
use crate::{
    export::write_whole,
    scene::settings::{Choice, choice},
};

choice!(Format {
    Png = "png",
    Exr = "exr",
});

impl Format {
    pub fn of(path: &Path) -> Result<Self> {
        match Self::ALL.iter().find(|format| crate::import::has_extension(path, &[format.name()])) {
            Some(&format) => Ok(format),
            None => bail!(WrongUsage(format!("{} must end in .png or .exr", path.display()))),
        }
    }
}

/// Writes a command's files, but never over those that its scenes read.
#[derive(Default)]
pub struct Outputs {
    spared: HashSet<PathBuf>,
}

impl Outputs {
    pub fn spare(&mut self, inputs: Vec<PathBuf>) {
        self.spared.extend(inputs.into_iter().flat_map(|file| file.canonicalize()));
    }

    pub fn write(&self, file: &Path, make: impl FnOnce() -> Result<Vec<u8>>) -> Result<()> {
        let is_input = file.canonicalize().is_ok_and(|file| self.spared.contains(&file));
        ensure!(!is_input, "{} is a file that a scene reads; send the output elsewhere", file.display());
        write_whole(file, &make()?)
    }
}
