use std::{path::PathBuf, time::Instant};

use anyhow::{Result, ensure};
use serde::Serialize;

use super::{
    WrongUsage,
    drawing::{Drawing, runnable},
    output::Format,
    terminal::{print, table},
};
use crate::{
    analysis::{
        contest::{Contender, Contest},
        figures::{count, counted, megabytes, milliseconds},
        light_counts::LightsPerPixel,
        timing::{Spread, median},
        trace::trace,
    },
    export::{Layers, Picture, write_whole},
    gpu::FrameRecord,
    render::View,
    scene::settings::{Background, Choice, RenderPath, ViewMode},
};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  latelight bench level.glb --camera 0
  latelight bench level.glb --path forward-plus --json
  latelight bench level.glb --trace frames.json")]
pub struct Arguments {
    /// A scene file, a model (.gltf, .glb, .vrm or .zip), or `demo`
    #[arg(value_name = "SCENE")]
    file: PathBuf,
    /// Frames to time; frame i is i/60 seconds after --time
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    frames: u32,
    /// Also count the lights that a pixel evaluates, and those that reach it
    #[arg(long)]
    count_lights: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Save the last frame as .png or .exr
    #[arg(short, long, value_name = "LAST_FRAME")]
    output: Option<PathBuf>,
    /// Save the frames and their passes as a Chrome trace, for Perfetto
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    #[command(flatten)]
    drawing: Drawing,
}

#[derive(Serialize)]
struct Report {
    adapter: String,
    path: RenderPath,
    size: [u32; 2],
    lights: u32,
    frames: u32,
    /// From the program's start, so it includes loading the scene and compiling the pipelines.
    first_frame_ms: f64,
    frame_ms: Spread,
    /// The median.
    submit_to_idle_ms: f64,
    /// Of all the passes. `None` on an adapter with no timestamp queries.
    gpu_ms: Option<f64>,
    /// The passes of a frame, each with its median time.
    #[serde(flatten)]
    frame: FrameRecord,
    memory_bytes: Memory,
    /// Only with `--count-lights`.
    lights_per_pixel: Option<LightsPerPixel>,
}

#[derive(Serialize)]
struct Memory {
    scene: u64,
    targets: u64,
}

pub fn run(arguments: Arguments, started: Instant) -> Result<()> {
    let format = arguments.output.as_deref().map(Format::of).transpose()?;
    arguments.drawing.allow_writing(&arguments.file, arguments.output.iter().chain(&arguments.trace))?;
    let (gpu, mut stage, settings) = arguments.drawing.stage(&arguments.file, Some(0.0))?;
    ensure!(
        format != Some(Format::Exr) || settings.view == ViewMode::Final,
        WrongUsage("only `render` writes other views than final as EXR".to_owned())
    );
    let settings = &runnable(&gpu, &settings);

    let contender = Contender::named_after_its_path(settings.clone());
    let mut contest = Contest::new(&gpu, vec![contender], None, arguments.frames)?;
    contest.step(&gpu, &mut stage)?;
    let first_frame_ms = started.elapsed().as_secs_f64() * 1e3;
    while contest.step(&gpu, &mut stage)? {}

    let entry = &mut contest.entries[0];
    if let Some(file) = &arguments.output
        && let Some(format) = format
    {
        let picture = match format {
            Format::Png => Picture::of(&gpu, &entry.target)?.png(settings.background == Background::Transparent)?,
            Format::Exr => Layers::of(&gpu, &entry.target, settings)?.exr()?,
        };
        write_whole(file, &picture)?;
    }
    if let Some(file) = arguments.trace {
        write_whole(&file, &serde_json::to_vec(&trace(&entry.frames, &gpu.name()))?)?;
    }

    let frame = entry.typical_frame();
    let mut report = Report {
        adapter: gpu.name(),
        path: settings.path,
        size: settings.size.into(),
        lights: stage.light_count(),
        frames: arguments.frames,
        first_frame_ms,
        frame_ms: entry.frame_ms(),
        submit_to_idle_ms: median(entry.frames.iter().map(|frame| frame.submit_to_idle_ms))
            .expect("at least one frame"),
        gpu_ms: frame.gpu_ms(),
        frame,
        memory_bytes: Memory { scene: stage.bytes(), targets: entry.target.bytes() },
        lights_per_pixel: None,
    };
    // Last, since it draws over the picture.
    if arguments.count_lights {
        let view = View { camera: stage.camera(settings)?, settings, target: &mut entry.target };
        report.lights_per_pixel = Some(LightsPerPixel::count(&gpu, &stage, view)?);
    }
    print(&if arguments.json { serde_json::to_string_pretty(&report)? } else { report.text() })
}

impl Report {
    fn text(&self) -> String {
        let Self { adapter, path, size: [width, height], lights, frames, frame_ms, .. } = self;
        let lights = counted(u64::from(*lights), "light");
        let frames = counted(u64::from(*frames), "frame");
        let times = [
            ("first frame", self.first_frame_ms),
            ("frame, median", frame_ms.median),
            ("  CPU", self.frame.cpu_ms),
            ("  submit to idle", self.submit_to_idle_ms),
            ("frame, min", frame_ms.min),
            ("frame, p95", frame_ms.p95),
        ];
        let mut passes = vec![["pass", "GPU", "draws", "triangles"].map(str::to_owned).to_vec()];
        for pass in &self.frame.passes {
            let gpu_time = pass.gpu_ms.map_or("-".to_owned(), milliseconds);
            passes.push(vec![pass.name.to_owned(), gpu_time, count(pass.draws), count(pass.triangles)]);
        }
        let mut parts = vec![
            format!("{}, {width}x{height}, {lights}, {frames} on {adapter}", path.name()),
            table(&times.map(|(label, ms)| vec![label.to_owned(), milliseconds(ms)])),
            table(&passes),
            format!(
                "GPU memory: {} scene, {} targets",
                megabytes(self.memory_bytes.scene),
                megabytes(self.memory_bytes.targets)
            ),
        ];
        if let Some(LightsPerPixel { evaluated, reaching }) = self.lights_per_pixel {
            parts.push(format!("Lights per pixel: {evaluated:.2} evaluated, {reaching:.2} reaching"));
        }
        if self.gpu_ms.is_none() {
            parts.push("This adapter has no timestamp queries, so passes are not timed.".to_owned());
        }
        parts.join("\n\n")
    }
}
