use std::path::PathBuf;

use anyhow::Result;

use super::{adapters::AdapterFlags, flags::SettingFlags};
use crate::{app, import::DEMO, scene::settings::Settings};

#[derive(clap::Args)]
pub struct Arguments {
    /// Scene files, models (.gltf, .glb, .vrm or .zip), or a folder; the arrow keys step through them
    #[arg(value_name = "SCENE", default_value = DEMO)]
    scenes: Vec<PathBuf>,
    #[command(flatten)]
    adapter: AdapterFlags,
    #[command(flatten)]
    flags: SettingFlags,
}

pub fn run(Arguments { scenes, adapter, flags }: Arguments) -> Result<()> {
    let size = if flags.gives("size") { Some(flags.over(Settings::default()).size) } else { None };
    let library = app::Library::new(scenes, move |own| flags.over(own))?;
    app::run(library, adapter.choice(), size)
}
