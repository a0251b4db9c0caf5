use std::path::PathBuf;

use anyhow::Result;

use super::{adapters::AdapterFlags, flags::SettingFlags};
use crate::{app, import::DEMO};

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
    let size = flags.gives("size").then(|| flags.over(Default::default()).size);
    app::run(app::Library::new(scenes, move |own| flags.over(own))?, adapter.choice(), size)
}
