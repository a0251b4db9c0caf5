use std::path::PathBuf;

use anyhow::Result;

use super::SettingFlags;
use crate::{app, import::DEMO};

#[derive(clap::Args)]
pub struct Arguments {
    /// Scene files, .gltf or .glb files; the window lists them and shows one at a time
    #[arg(value_name = "SCENE", default_value = DEMO)]
    scenes: Vec<PathBuf>,
    #[command(flatten)]
    flags: SettingFlags,
}

pub fn run(Arguments { scenes, flags }: Arguments) -> Result<()> {
    app::run(app::Library::new(scenes, move |own| flags.over(own)))
}
