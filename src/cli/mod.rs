//! The command line. Results go to standard output and the rest to standard error.

mod bench;
mod compare;
mod flags;
mod info;
mod output;
mod probe;
mod render;
mod terminal;
mod window;

use std::{path::Path, process::ExitCode, time::Instant};

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use crate::{
    gpu::Gpu,
    import,
    render::Stage,
    scene::{Scene, settings::Settings},
};
use flags::{RootFlag, SettingFlags};
use terminal::{print, printable, progress_bar, table, tell};

/// A deferred-shading glTF renderer that shows what each rendering path costs.
///
/// With no command it opens a window. Wherever a SCENE is expected, it may be a .gltf, .glb or .toml file, `demo`, or
/// one of the examples, such as `example:mirrors`.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    window: window::Arguments,
}

#[derive(Subcommand)]
enum Command {
    /// Draw pictures, with no display
    Render(render::Arguments),
    /// Time several paths on a scene, compare their pictures and write a report
    Compare(compare::Arguments),
    /// Time frames, with no display
    Bench(bench::Arguments),
    /// Say what a scene holds
    Info(info::Arguments),
    /// Save a cube map of what is all round a probe or the camera
    Probe(probe::Arguments),
}

pub fn main() -> ExitCode {
    let started = Instant::now();
    let cli = Cli::parse();
    let outcome = match cli.command {
        None => window::run(cli.window),
        Some(Command::Render(arguments)) => render::run(arguments),
        Some(Command::Compare(arguments)) => compare::run(arguments),
        Some(Command::Bench(arguments)) => bench::run(arguments, started),
        Some(Command::Probe(arguments)) => probe::run(arguments),
        Some(Command::Info(arguments)) => info::run(arguments),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            tell(&format!("{error:#}"));
            ExitCode::FAILURE
        }
    }
}

/// Opens a scene, and lays the flags over its own settings.
fn open(path: &Path, root: &RootFlag, flags: &SettingFlags) -> Result<(Scene, Settings)> {
    import::open_with(path, &root.access(), &|own| flags.over(own))
}

/// Opens a scene while the adapter is being found, and uploads it.
fn stage(path: &Path, root: &RootFlag, flags: &SettingFlags, time: Option<f32>) -> Result<(Gpu, Stage, Settings)> {
    let (opened, gpu) = rayon::join(|| open(path, root, flags), Gpu::headless);
    let ((scene, settings), gpu) = (opened?, gpu?);
    let settings = Settings { time: settings.time.or(time), ..settings };
    let stage = Stage::open(&gpu, scene, &settings)?;
    warn(path, &stage.scene);
    Ok((gpu, stage, settings))
}

fn warn(path: &Path, scene: &Scene) {
    scene.warnings.iter().for_each(|warning| tell(&format!("{}: {warning}", path.display())));
}

/// Ends the process with status 2.
fn wrong_usage(message: impl std::fmt::Display) -> ! {
    Cli::command().error(clap::error::ErrorKind::ValueValidation, message).exit()
}

/// The settings as the adapter can run them. Says so if they differ.
fn runnable(gpu: &Gpu, wanted: &Settings) -> Settings {
    let (settings, notice) = crate::render::step_down(gpu, wanted);
    notice.iter().for_each(|notice| tell(notice));
    settings
}
