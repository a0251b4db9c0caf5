use std::{path::PathBuf, time::Instant};

use anyhow::Result;
use serde::Serialize;

use super::{SettingFlags, open, output::PictureFile, print};
use crate::{
    analysis::{
        headless::Headless,
        timing::{Spread, median, typical_frame},
    },
    gpu::Gpu,
    scene::settings::{Choice, Settings},
};

const WARM_UP_FRAMES: u32 = 2;
const FRAMES_PER_SECOND: f64 = 60.0;

#[derive(clap::Args)]
pub struct Arguments {
    /// A .gltf or .glb file, or `demo`
    scene: PathBuf,
    /// Frames to time; frame i is i/60 seconds after --time
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    frames: u32,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Save the last frame as .png or .exr
    #[arg(short, long, value_name = "LAST_FRAME")]
    output: Option<PathBuf>,
    #[command(flatten)]
    flags: SettingFlags,
}

#[derive(Serialize)]
struct Report {
    adapter: String,
    path: &'static str,
    size: [u32; 2],
    lights: u32,
    frames: u32,
    first_frame_ms: f64,
    frame_ms: Spread,
    cpu_ms: f64,
    submit_to_idle_ms: f64,
    gpu_ms: Option<f64>,
    passes: Vec<Pass>,
    memory_bytes: Memory,
}

#[derive(Serialize)]
struct Pass {
    name: &'static str,
    gpu_ms: Option<f64>,
    draws: u64,
    triangles: u64,
}

#[derive(Serialize)]
struct Memory {
    scene: u64,
    targets: u64,
}

pub fn run(arguments: Arguments, started: Instant) -> Result<()> {
    let file = arguments.output.map(|path| PictureFile::new(&path, &arguments.flags.over(Settings::default())));
    let (opened, gpu) = rayon::join(|| open(&arguments.scene, &arguments.flags), Gpu::headless);
    let ((scene, settings), gpu) = (opened?, gpu?);
    let start = f64::from(settings.time.unwrap_or(0.0));
    let at_frame =
        |frame| Settings { time: Some((start + f64::from(frame) / FRAMES_PER_SECOND) as f32), ..settings.clone() };

    let mut headless = Headless::open(&gpu, scene, &at_frame(0))?;
    headless.draw(&at_frame(0))?;
    let first_frame_ms = started.elapsed().as_secs_f64() * 1e3;
    for _ in 0..WARM_UP_FRAMES {
        headless.draw(&at_frame(0))?;
    }
    let frames = (1..=arguments.frames).map(|frame| headless.draw(&at_frame(frame))).collect::<Result<Vec<_>>>()?;
    if let Some(file) = file {
        file.save(&headless, &settings)?;
    }

    let typical = typical_frame(&frames.iter().map(|frame| frame.record.clone()).collect::<Vec<_>>());
    let passes = typical.passes.iter().map(|it| Pass {
        name: it.name,
        gpu_ms: it.gpu_ms,
        draws: it.draws,
        triangles: it.triangles,
    });
    let report = Report {
        adapter: gpu.name(),
        path: settings.path.name(),
        size: settings.size.into(),
        lights: headless.stage.light_count(),
        frames: arguments.frames,
        first_frame_ms,
        frame_ms: Spread::of(frames.iter().map(|frame| frame.frame_ms)).expect("at least one frame"),
        cpu_ms: typical.cpu_ms,
        submit_to_idle_ms: median(frames.iter().map(|frame| frame.submit_to_idle_ms)).expect("at least one frame"),
        gpu_ms: typical.gpu_ms(),
        passes: passes.collect(),
        memory_bytes: Memory { scene: headless.stage.bytes(), targets: headless.target.bytes() },
    };
    print(&if arguments.json { serde_json::to_string_pretty(&report)? } else { report.text() })
}

impl Report {
    fn text(&self) -> String {
        let Self {
            adapter, path, size: [width, height], lights, frames, frame_ms: Spread { min, median, p95 }, ..
        } = self;
        let mut lines = vec![
            format!("{path}, {width}x{height}, {lights} lights, {frames} frames on {adapter}\n"),
            format!("first frame     {:9.2} ms", self.first_frame_ms),
            format!("frame           {median:9.2} ms  (median; min {min:.2}, p95 {p95:.2})"),
            format!("  CPU           {:9.2} ms", self.cpu_ms),
            format!("  submit to idle{:9.2} ms\n", self.submit_to_idle_ms),
            format!("{:16}{:>9}{:>9}{:>12}", "pass", "GPU ms", "draws", "triangles"),
        ];
        lines.extend(self.passes.iter().map(|Pass { name, gpu_ms, draws, triangles }| {
            format!("{name:16}{:>9}{draws:9}{triangles:12}", gpu_ms.map_or("-".to_owned(), |ms| format!("{ms:.2}")))
        }));
        if self.gpu_ms.is_none() {
            lines.push("This adapter has no timestamp queries, so passes are not timed.".to_owned());
        }
        let [scene, targets] = [self.memory_bytes.scene, self.memory_bytes.targets].map(|bytes| bytes as f64 / 1e6);
        lines.push(format!("\nGPU memory: {scene:.1} MB scene, {targets:.1} MB targets"));
        lines.join("\n")
    }
}
