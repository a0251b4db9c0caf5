use std::path::PathBuf;

use clap::{Parser, ValueEnum};

/// Times Bevy on a glTF file's own camera, lights and animation, with no window, and prints JSON.
#[derive(Parser)]
pub struct Options {
    pub scene: PathBuf,
    #[arg(long, default_value_t = 1280)]
    pub width: u32,
    #[arg(long, default_value_t = 720)]
    pub height: u32,
    /// How many frames to time
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..))]
    pub frames: u32,
    /// A picture file for the last of them
    #[arg(long)]
    pub output: Option<PathBuf>,
    #[arg(long, value_enum, default_value = "deferred")]
    pub path: RenderPath,
    /// Give all lights shadow maps
    #[arg(long)]
    pub shadows: bool,
    /// The size of the light grid, in place of Bevy's 4,096
    #[arg(long)]
    pub clusters: Option<u32>,
    /// Fill the light grid on the CPU, which suits a software driver
    #[arg(long)]
    pub cpu_clustering: bool,
    /// Skip objects that others hide
    #[arg(long)]
    pub occlusion_culling: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum RenderPath {
    Deferred,
    Forward,
    ForwardPrepass,
}
