use std::{path::PathBuf, sync::mpsc};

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
    let known_frames = arguments.sequence.map(|_| arguments.frames.unwrap_or(1));
    let (count, mut allowed, mut failures) = (jobs.len(), Vec::new(), Vec::new());
    for job in jobs {
        match inputs.allow_writing(job.pictures(known_frames)) {
            Ok(()) => allowed.push(job),
            Err(error) => failures.push(error),
        }
    }
    if !allowed.is_empty() {
        failures.extend(draw_all(&arguments, &allowed, &inputs)?);
    }
    if count == 1 {
        return failures.pop().map_or(Ok(()), Err);
    }
    failures.iter().for_each(|error| tell(&format!("{error:#}")));
    ensure!(failures.is_empty(), "{} of {count} scenes failed", failures.len());
    Ok(())
}

/// Returns what went wrong with each scene that failed.
fn draw_all(arguments: &Arguments, jobs: &[Job], inputs: &Inputs) -> Result<Vec<anyhow::Error>> {
    // Only the first scene is uploaded as it is read. A later one might run the adapter out of memory under another.
    let first = arguments.drawing.root.access();
    let (sender, opened) = mpsc::sync_channel(0);
    std::thread::scope(|scope| {
        // Each scene is read while the one before it is drawn.
        scope.spawn(|| {
            let (drawing, sender) = (&arguments.drawing, sender);
            let accesses = std::iter::once(first.clone()).chain(std::iter::repeat_with(|| drawing.root.access()));
            jobs.iter()
                .zip(accesses)
                .map(|(job, access)| drawing.open(&job.scene, &access))
                .try_for_each(|it| sender.send(it).ok())
        });
        let (opened, bar) = (opened.into_iter(), progress_bar("Rendering"));
        let (mut gpu, mut environment, mut failed) =
            (arguments.drawing.gpu_for(&first)?, None::<EnvironmentMaps>, Vec::new());
        for ((done, job), opened) in jobs.iter().enumerate().zip(opened) {
            // A scene that ran the adapter out of memory must not fail the rest. The first keeps the device,
            // which already has its images.
            if done > 0 && gpu.fault().is_some() {
                (gpu, environment) = (arguments.drawing.gpu()?, None);
            }
            let progress = |share| bar((done as f32 + share) / jobs.len() as f32);
            let mut draw = |(scene, settings): (Scene, Settings)| {
                let kept = environment.take().filter(|maps| maps.source == settings.environment);
                let maps =
                    environment.insert(kept.map_or_else(|| EnvironmentMaps::load(&gpu, &settings.environment), Ok)?);
                let stage = Stage::open_under(&gpu, scene, &settings, maps.clone())?;
                arguments.draw(&gpu, job, stage, &runnable(&gpu, &settings), inputs, progress)
            };
            let drawn = opened.and_then(|it| draw(it).with_context(|| format!("cannot draw {}", job.scene.display())));
            failed.extend(drawn.err());
            progress(1.0);
        }
        Ok(failed)
    })
}

impl Arguments {
    /// What can be known before any work is done.
    fn check(&self, format: Format) -> Result<()> {
        let settings = self.drawing.flags.over(Settings::default());
        match format {
            Format::Png if self.gbuffer => bail!(WrongUsage("--gbuffer needs an EXR".to_owned())),
            Format::Png => {}
            Format::Exr => {
                Layers::ensure_has_numbers(settings.view).or_else(|error| bail!(WrongUsage(error.to_string())))?
            }
        }
        ensure_drawable(settings.size)
    }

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

        let save = |frame, stage: &Stage, camera, settings: &Settings| {
            write_whole(&job.picture(frame), &self.encoded(gpu, job.format, stage, camera, settings)?)
        };
        let Some(sequence) = self.sequence else { return save(None, &stage, stage.camera(settings)?, settings) };
        let frames = self.frames.map_or_else(|| sequence.natural_length(&stage, settings, self.fps), Ok)?;
        inputs.allow_writing(job.pictures(Some(frames)))?;
        sequence.frame(&mut stage, settings, frames, self.fps)?;
        for frame in 0..frames {
            progress(frame as f32 / frames as f32);
            let (camera, settings) = sequence.go_to(gpu, &mut stage, settings, (frame, frames), self.fps)?;
            save(Some(frame), &stage, camera, &settings)?;
        }
        Ok(())
    }

    fn encoded(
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
