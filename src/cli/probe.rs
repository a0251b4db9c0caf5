use std::{io::Cursor, path::PathBuf};

use anyhow::{Context, Result, ensure};
use image::{ColorType, ImageFormat};

use super::{WrongUsage, drawing::Drawing, output::Format};
use crate::{export::write_whole, render::capture_faces};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  latelight probe example:mirrors --index 0 -o room.exr")]
pub struct Arguments {
    /// A scene file, a model (.gltf, .glb, .vrm or .zip), or `demo`
    #[arg(value_name = "SCENE")]
    file: PathBuf,
    /// An .exr file: +X, -X, +Y, -Y, +Z and -Z one under another, which --environment reads
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// One of the scene's probes; without it, the cube map is taken from the camera's place
    #[arg(long, value_name = "N")]
    index: Option<usize>,
    /// The texels along each side of a face
    #[arg(long, value_name = "N", default_value_t = 256, value_parser = clap::value_parser!(u32).range(1..=4096))]
    side: u32,
    #[command(flatten)]
    drawing: Drawing,
}

pub fn run(Arguments { file, output, index, side, drawing }: Arguments) -> Result<()> {
    ensure!(
        Format::of(&output).ok() == Some(Format::Exr),
        WrongUsage(format!("{} must end in .exr", output.display()))
    );
    drawing.allow_writing(&file, [&output])?;
    let (gpu, stage, settings) = drawing.stage(&file, None)?;
    let probes = &stage.scene.probes;
    let position = match index {
        Some(index) => {
            let probe = probes
                .get(index)
                .with_context(|| format!("there is no probe {index}; the scene has {}", probes.len()))?;
            probe.position
        }
        None => stage.camera(&settings)?.eye,
    };
    let faces = capture_faces(&gpu, &stage, position, side, &settings)?;
    let texels: &[u8] = bytemuck::cast_slice(&faces);
    let mut encoded = Cursor::new(Vec::new());
    image::write_buffer_with_format(&mut encoded, texels, side, 6 * side, ColorType::Rgb32F, ImageFormat::OpenExr)?;
    write_whole(&output, encoded.get_ref())
}
