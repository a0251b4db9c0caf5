//! What `--output` may name.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use anyhow::{Result, bail, ensure};

use super::{WrongUsage, flags::SettingFlags};
use crate::{
    export::{ensure_writable, real_path},
    import::{files_named_by, files_of_environment},
    scene::settings::{Choice, Settings, choice},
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

/// Every file that a command's scenes name, none of which it may write.
pub struct Inputs {
    /// Absolute, with their links followed.
    real_paths: HashSet<PathBuf>,
}

impl Inputs {
    pub fn of<'a>(scenes: impl IntoIterator<Item = &'a Path>, flags: &SettingFlags) -> Self {
        let mut files = files_of_environment(&flags.over(Settings::default()).environment);
        files.extend(scenes.into_iter().flat_map(files_named_by));
        Self { real_paths: files.iter().filter_map(|file| real_path(file).ok()).collect() }
    }

    /// For use before any work is done.
    pub fn allow_writing(&self, outputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
        for output in outputs {
            let output = output.as_ref();
            let is_input = real_path(output).is_ok_and(|file| self.real_paths.contains(&file));
            ensure!(!is_input, "{} is a file that a scene reads; send the output elsewhere", output.display());
            ensure_writable(output)?;
        }
        Ok(())
    }
}
