//! What `--output` may name.

use std::path::Path;

use anyhow::{Result, bail};

use super::WrongUsage;
use crate::scene::settings::{Choice, choice};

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
