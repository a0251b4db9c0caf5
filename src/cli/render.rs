use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use image::ImageFormat;

use super::{
    RootFlag, SettingFlags, open,
    output::{PictureFile, UniqueNames},
    runnable, tell, warn, wrong_usage,
};
use crate::{analysis::headless::Headless, gpu::Gpu, scene::settings::Settings};

#[derive(clap::Args)]
pub struct Arguments {
    /// Scene files, .gltf or .glb files, or `demo`
    #[arg(value_name = "SCENE", required = true)]
    scenes: Vec<PathBuf>,
    /// A .png or .exr file, or a folder, which gets a PNG for each scene
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    root: RootFlag,
    #[command(flatten)]
    flags: SettingFlags,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let settings = arguments.flags.over(Settings::default());
    let files: Vec<_> = destinations(&arguments).iter().map(|path| PictureFile::new(path, &settings)).collect();
    let gpu = Gpu::headless()?;
    let render = |path: &Path, file: &PictureFile| {
        let (scene, settings) = open(path, &arguments.root, &arguments.flags)?;
        let mut headless = Headless::open(&gpu, scene, &settings)?;
        warn(path, &headless.stage.scene);
        headless.converge(&runnable(&gpu, &settings))?;
        file.save(&gpu, &headless.target, &settings)
    };
    if let [scene] = &arguments.scenes[..] {
        return render(scene, &files[0]);
    }
    let errors = arguments.scenes.iter().zip(&files).filter_map(|(scene, file)| render(scene, file).err());
    let failures = errors.inspect(|error| tell(&format!("{error:#}"))).count();
    ensure!(failures == 0, "{failures} of {} scenes failed", files.len());
    Ok(())
}

/// In a folder each picture is named after its scene, and numbered if the name is taken.
fn destinations(Arguments { scenes, output, .. }: &Arguments) -> Vec<PathBuf> {
    let is_folder = output.is_dir() || output.to_string_lossy().ends_with(std::path::is_separator);
    if !is_folder && scenes.len() == 1 {
        return vec![output.clone()];
    }
    if !is_folder && ImageFormat::from_path(output).is_ok() {
        wrong_usage("several scenes need a folder as --output");
    }
    let mut names = UniqueNames::default();
    let stems = scenes
        .iter()
        .map(|scene| names.claim(&scene.file_stem().unwrap_or_default().to_string_lossy().replace(':', "-")));
    stems.map(|stem| output.join(format!("{stem}.png"))).collect()
}
