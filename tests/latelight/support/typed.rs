//! Scenes from the text of a scene file.

use std::path::Path;

use glam::Vec3;
use latelight::{
    import,
    scene::{Scene, settings::Settings},
};

use super::{
    GPU, Headless,
    gltf::{png, write},
    place, plain_settings,
    samples::QUARTERS,
};

pub fn open_in(folder: &Path, text: &str) -> anyhow::Result<(Scene, Settings)> {
    let (scene, settings) = import::open(&write(folder, "scene.toml", text.as_bytes()))?;
    Headless::open(&GPU, scene.clone(), &plain_settings(1, 1)).map(|_| (scene, settings))
}

pub fn scene(text: &str) -> Scene {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "quarters.png", &png(2, &QUARTERS));
    open_in(folder.path(), &format!("version = 1\n{text}")).unwrap().0
}

pub fn facing(side: u32) -> Settings {
    Settings { eye: place(Vec3::Z * 4.0), target: place(Vec3::ZERO), ..plain_settings(side, side) }
}

/// Squares of side 2, each with its own material, at these depths.
pub fn squares(all: &[(f32, &str)]) -> String {
    let square = |(index, (z, keys)): (usize, &(f32, &str))| {
        format!(
            "[materials.m{index}]\n{}\n[[shapes]]\nshape = 'square'\nmaterial = 'm{index}'\nposition = [0, 0, {z}]\nscale = 2\n",
            keys.replace("; ", "\n")
        )
    };
    all.iter().enumerate().map(square).collect()
}
