use std::{
    path::PathBuf,
    sync::{Arc, mpsc},
};

use anyhow::{Context, Result, bail, ensure};

use super::{
    WrongUsage,
    batch::{Job, plan},
    drawing::{Drawing, runnable, warn},
    output::{Format, Inputs},
    terminal::{progress_bar, tell},
};
use crate::{
    export::{Layers, Picture, Sequence, ensure_drawable, write_whole},
    gpu::Gpu,
    import::Access,
    render::{EnvironmentMaps, Stage},
    scene::{
        Scene,
        camera::Camera,
        settings::{Background, Settings, parse},
    },
};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  latelight render model.glb -o model.png
  latelight render models -o thumbs --size 256x256 --background transparent
  latelight render model.glb -o frames/turn.png --sequence turntable --frames 60
  latelight render model.glb -o model.exr --gbuffer
  latelight render model.glb -o uv.png --view uv")]
pub struct Arguments {
    /// Scene files, models (.gltf, .glb, .vrm or .zip), `demo`, or folders, which stand for every model below them
    #[arg(value_name = "SCENE", required = true)]
    scenes: Vec<PathBuf>,
    /// A .png or .exr file, or a folder, which gets a picture for each scene
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// png or exr; by default what OUT ends in, or for a folder png
    #[arg(long, value_name = "NAME", value_parser = parse::choice::<Format>)]
    format: Option<Format>,
    /// Give an EXR more channels, for the G-buffer's fields and the depth
    #[arg(long)]
    gbuffer: bool,
    /// Draw numbered frames: `animation`, from --time on, or `turntable`
    #[arg(long, value_name = "KIND", value_parser = parse::choice::<Sequence>)]
    sequence: Option<Sequence>,
    /// The sequence's frames; by default the rest of the animation, or a turn in four seconds
    #[arg(long, value_name = "N", requires = "sequence", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    frames: Option<u32>,
    /// The sequence's frames a second
    #[arg(long, value_name = "N", requires = "sequence", default_value_t = 30.0)]
    #[arg(value_parser = |text: &str| parse::within(0.001f32..=10_000.0)(text))]
    fps: f32,
    #[command(flatten)]
    drawing: Drawing,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let jobs = plan(&arguments.scenes, &arguments.output, arguments.format)?;
    arguments.check(jobs[0].format)?;
    let inputs = Inputs::of(jobs.iter().map(|job| job.scene.as_path()), &arguments.drawing.flags);
    // A sequence's natural length is known only once its scene is open, when its files are checked again.
    let known_frames = arguments.sequence.map(|_| arguments.frames.unwrap_or(1));
    let count = jobs.len();
    let mut allowed = Vec::new();
    let mut failures = Vec::new();
    for job in jobs {
        match inputs.allow_writing(job.pictures(known_frames)) {
            Ok(()) => allowed.push(job),
            Err(error) => failures.push(error),
        }
    }
    if !allowed.is_empty() {
        failures.extend(draw_all(&arguments, &allowed, &inputs)?);
    }
    if count == 1
        && let Some(error) = failures.pop()
    {
        return Err(error);
    }
    for error in &failures {
        tell(&format!("{error:#}"));
    }
    ensure!(failures.is_empty(), "{} of {count} scenes failed", failures.len());
    Ok(())
}

/// Returns what went wrong with each scene that failed.
fn draw_all(arguments: &Arguments, jobs: &[Job], inputs: &Inputs) -> Result<Vec<anyhow::Error>> {
    let drawing = &arguments.drawing;
    // Only the first scene is uploaded as it is read. A later one might run the adapter out of memory under another.
    let first_access = &drawing.root.access();
    std::thread::scope(|scope| {
        // Each scene is read while the one before it is drawn. The channel holds none, so reading waits there.
        let (sender, receiver) = mpsc::sync_channel(0);
        scope.spawn(move || read_scenes(drawing, jobs, first_access, sender));

        let show_progress = progress_bar("Rendering");
        let mut batch = Batch { arguments, inputs, gpu: drawing.gpu_for(first_access)?, environment: None };
        let mut failures = Vec::new();
        for (index, (job, opened)) in jobs.iter().zip(receiver).enumerate() {
            // A scene that ran the adapter out of memory must not fail the rest. The first keeps the device,
            // which already has its images.
            if index > 0 && batch.gpu.fault().is_some() {
                batch.gpu = drawing.gpu()?;
                batch.environment = None;
            }
            let progress = |share: f32| show_progress((index as f32 + share) / jobs.len() as f32);
            let drawn = match opened {
                Ok((scene, settings)) => batch
                    .draw(job, scene, &settings, progress)
                    .with_context(|| format!("cannot draw {}", job.scene.display())),
                Err(error) => Err(error),
            };
            if let Err(error) = drawn {
                failures.push(error);
            }
            progress(1.0);
        }
        Ok(failures)
    })
}

/// Sends each job's scene in turn, and stops early if the receiver has gone.
fn read_scenes(
    drawing: &Drawing,
    jobs: &[Job],
    first_access: &Access,
    sender: mpsc::SyncSender<Result<(Scene, Settings)>>,
) {
    for (index, job) in jobs.iter().enumerate() {
        let access = if index == 0 { first_access.clone() } else { drawing.root.access() };
        if sender.send(drawing.open(&job.scene, &access)).is_err() {
            return;
        }
    }
}

/// What the scenes of one command share.
struct Batch<'a> {
    arguments: &'a Arguments,
    inputs: &'a Inputs,
    gpu: Arc<Gpu>,
    /// The last scene's, on `gpu`. The next scene is likely to want the same.
    environment: Option<EnvironmentMaps>,
}

impl Batch<'_> {
    fn draw(&mut self, job: &Job, scene: Scene, settings: &Settings, progress: impl Fn(f32)) -> Result<()> {
        let environment = self.environment_for(settings)?;
        let stage = Stage::open_under(&self.gpu, scene, settings, environment)?;
        self.arguments.draw(&self.gpu, job, stage, &runnable(&self.gpu, settings), self.inputs, progress)
    }

    fn environment_for(&mut self, settings: &Settings) -> Result<EnvironmentMaps> {
        if let Some(maps) = &self.environment
            && maps.source == settings.environment
        {
            return Ok(maps.clone());
        }
        // The old maps go first, so that the two are never in memory together.
        self.environment = None;
        let maps = EnvironmentMaps::load(&self.gpu, &settings.environment)?;
        self.environment = Some(maps.clone());
        Ok(maps)
    }
}

impl Arguments {
    /// What can be known before any work is done.
    fn check(&self, format: Format) -> Result<()> {
        let settings = self.drawing.flags.over(Settings::default());
        if format == Format::Png && self.gbuffer {
            bail!(WrongUsage("--gbuffer needs an EXR".to_owned()));
        }
        if format == Format::Exr
            && let Err(error) = Layers::ensure_has_numbers(settings.view)
        {
            bail!(WrongUsage(error.to_string()));
        }
        ensure_drawable(settings.size)
    }

    /// Draws and saves a job's one picture, or each frame of its sequence.
    fn draw(
        &self,
        gpu: &Gpu,
        job: &Job,
        mut stage: Stage,
        settings: &Settings,
        inputs: &Inputs,
        progress: impl Fn(f32),
    ) -> Result<()> {
        warn(&job.scene, &stage.scene);

        let Some(sequence) = self.sequence else {
            let encoded = self.draw_encoded(gpu, job.format, &stage, stage.camera(settings)?, settings)?;
            return write_whole(&job.picture(None), &encoded);
        };
        let frames = match self.frames {
            Some(frames) => frames,
            None => sequence.natural_length(&stage, settings, self.fps)?,
        };
        inputs.allow_writing(job.pictures(Some(frames)))?;
        sequence.frame(&mut stage, settings, frames, self.fps)?;
        for frame in 0..frames {
            progress(frame as f32 / frames as f32);
            let (camera, settings) = sequence.go_to(gpu, &mut stage, settings, frame, frames, self.fps)?;
            let encoded = self.draw_encoded(gpu, job.format, &stage, camera, &settings)?;
            write_whole(&job.picture(Some(frame)), &encoded)?;
        }
        Ok(())
    }

    /// One picture, as the bytes of its file.
    fn draw_encoded(
        &self,
        gpu: &Gpu,
        format: Format,
        stage: &Stage,
        camera: Camera,
        settings: &Settings,
    ) -> Result<Vec<u8>> {
        if format == Format::Png {
            return Picture::draw(gpu, stage, camera, settings)?.png(settings.background == Background::Transparent);
        }
        let mut layers = Layers::draw(gpu, stage, camera, settings)?;
        if self.gbuffer {
            layers.add_gbuffer(gpu, stage, camera, settings)?;
        }
        layers.exr()
    }
}
