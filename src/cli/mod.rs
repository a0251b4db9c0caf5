//! The command line. Results go to standard output and the rest to standard error.

mod adapters;
mod batch;
mod bench;
mod compare;
mod drawing;
mod flags;
mod info;
mod output;
mod probe;
mod render;
mod terminal;
mod window;

use std::{process::ExitCode, time::Instant};

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand, error::ErrorKind};

use terminal::{print, tell};

/// A deferred-shading glTF renderer that shows what each rendering path costs.
///
/// With no command it opens a window. Wherever a SCENE is expected, it may be a .gltf, .glb, .vrm, .zip or .toml
/// file, `demo`, or one of the examples, such as `example:mirrors`.
#[derive(Parser)]
#[command(
    version,
    args_conflicts_with_subcommands = true,
    after_help = "Examples:
  latelight                                       the demo, in a window
  latelight level.glb --lights 500                a model, with extra moving lights
  latelight compare level.glb -o out              which path suits it; see out/report.html
  latelight render models -o thumbs --size 256x256   a picture of each model in a folder
  latelight help render                           a command's own flags and examples"
)]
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
    /// List the graphics adapters that --adapter can choose
    Adapters(adapters::Arguments),
    /// Print a script that lets a shell complete latelight's commands and flags
    #[command(
        after_help = "Example:\n  latelight completions bash > ~/.local/share/bash-completion/completions/latelight"
    )]
    Completions { shell: clap_complete::Shell },
}

/// A failure that ends the process with status 2.
#[derive(Debug)]
struct WrongUsage(String);

impl std::fmt::Display for WrongUsage {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(formatter)
    }
}

pub fn main() -> ExitCode {
    crate::gpu::hush_panics_over_faults();
    crate::import::hush_panics_of_decoders();
    let started = Instant::now();
    let mut grammar = Cli::command();
    let matches = grammar.get_matches_mut();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let outcome = match cli.command {
        None => window::run(cli.window),
        Some(Command::Render(arguments)) => render::run(arguments),
        Some(Command::Compare(arguments)) => compare::run(arguments),
        Some(Command::Bench(arguments)) => bench::run(arguments, started),
        Some(Command::Probe(arguments)) => probe::run(arguments),
        Some(Command::Info(arguments)) => info::run(arguments),
        Some(Command::Adapters(arguments)) => adapters::run(arguments),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "latelight", &mut script);
            print(&String::from_utf8_lossy(&script))
        }
    };
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    // It is reported as clap reports its own errors, with the subcommand's usage.
    if let Some(usage) = error.downcast_ref::<WrongUsage>()
        && let Some(name) = matches.subcommand_name()
        && let Some(command) = grammar.find_subcommand_mut(name)
    {
        command.error(ErrorKind::ValueValidation, usage).exit();
    }
    tell(&format!("{error:#}"));
    ExitCode::FAILURE
}
