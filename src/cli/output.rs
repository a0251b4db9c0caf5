//! Pictures into files.

use std::{
    collections::HashSet,
    io::Cursor,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use glam::UVec2;
use image::{ColorType, ImageFormat};

use super::wrong_usage;
use crate::{
    gpu::Gpu,
    render::ViewTarget,
    scene::settings::{Background, Settings, ViewMode},
};

const EXR_NEEDS_LIGHT: &str = "an EXR holds the lit picture; write other views as PNG";

pub struct PictureFile {
    path: PathBuf,
    format: ImageFormat,
}

impl PictureFile {
    /// Refuses a name that says neither PNG nor EXR, before any work is done.
    pub fn new(path: &Path, settings: &Settings) -> Self {
        match ImageFormat::from_path(path) {
            Ok(ImageFormat::OpenExr) if settings.view != ViewMode::Final => wrong_usage(EXR_NEEDS_LIGHT),
            Ok(format @ (ImageFormat::Png | ImageFormat::OpenExr)) => Self { path: path.to_owned(), format },
            _ => wrong_usage(format!("{} must end in .png or .exr", path.display())),
        }
    }

    /// A PNG gets the picture; an EXR the exposed radiance before tone mapping, premultiplied by coverage.
    pub fn save(&self, gpu: &Gpu, target: &ViewTarget, settings: &Settings) -> Result<()> {
        let (bytes, color) = if self.format == ImageFormat::OpenExr {
            // A scene file may have chosen the view.
            ensure!(settings.view == ViewMode::Final, EXR_NEEDS_LIGHT);
            let background = settings.background.color();
            let radiance = target.read_radiance(gpu)?.into_iter().map(|texel| texel + background * (1.0 - texel.w));
            (bytemuck::cast_slice(&radiance.collect::<Vec<_>>()).to_vec(), ColorType::Rgba32F)
        } else if settings.background == Background::Transparent {
            (target.read_picture(gpu)?.into_flattened(), ColorType::Rgba8)
        } else {
            (target.read_picture(gpu)?.into_iter().flat_map(|[r, g, b, _]| [r, g, b]).collect(), ColorType::Rgb8)
        };
        write_whole(&self.path, &encode(&bytes, target.size(), color, self.format)?)
    }
}

pub fn encode(pixels: &[u8], size: UVec2, color: ColorType, format: ImageFormat) -> Result<Vec<u8>> {
    let mut encoded = Cursor::new(Vec::new());
    image::write_buffer_with_format(&mut encoded, pixels, size.x, size.y, color, format)?;
    Ok(encoded.into_inner())
}

/// Names for the files of one folder, which differ even where letter case does not count.
#[derive(Default)]
pub struct UniqueNames(HashSet<String>);

impl UniqueNames {
    /// `stem`, numbered if it is taken.
    pub fn claim(&mut self, stem: &str) -> String {
        let mut names = std::iter::once(stem.to_owned()).chain((2..).map(|number| format!("{stem}-{number}")));
        names.find(|name| self.0.insert(name.to_lowercase())).expect("the names never run out")
    }
}

/// Writes beside the file and renames, so that a failure leaves what was there.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    let partial = path.with_added_extension(format!("{}.part", std::process::id()));
    let written = std::fs::create_dir_all(path.parent().unwrap_or(Path::new("")))
        .and_then(|()| std::fs::write(&partial, bytes))
        .and_then(|()| std::fs::rename(&partial, path));
    if written.is_err() {
        let _ = std::fs::remove_file(&partial);
    }
    written.with_context(|| format!("cannot write {}", path.display()))
}
