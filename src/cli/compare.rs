use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use image::{ColorType, ImageFormat};

use super::{
    drawing::{Drawing, runnable},
    flags::SettingFlags,
    terminal::{print, progress_bar, table},
};
use crate::{
    analysis::{
        comparison::Comparison,
        contest::{Contender, Contest},
        report,
        sweep::{Axis, Sweep},
        timing::FEWEST_FRAMES,
    },
    export::{UniqueNames, encode},
    gpu::Gpu,
    scene::settings::{Choice, Settings, parse},
};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  latelight compare level.glb -o out --camera 0
  latelight compare level.glb -o out --sweep
  latelight compare level.glb -o out --lights 500 --paths deferred,forward:pixel-lights=8")]
pub struct Arguments {
    /// A scene file, a .gltf or .glb file, or `demo`
    #[arg(value_name = "SCENE")]
    file: PathBuf,
    /// The folder for the pictures, comparison.json and report.html
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// The paths to compare. Each may have settings of its own, as in forward:pixel-lights=8:prepass=on
    #[arg(long, value_name = "A,B,...", value_delimiter = ',', value_parser = Entrant::parse)]
    #[arg(default_value = "deferred,forward-plus,forward,vertex-lit")]
    paths: Vec<Entrant>,
    /// Frames to time on each path
    #[arg(long, value_name = "N", default_value_t = 12)]
    #[arg(value_parser = clap::value_parser!(u32).range(FEWEST_FRAMES as i64..=10_000))]
    frames: u32,
    /// Also plot time against `lights` (1 to 16,384 at constant --light-range, or else --light-overlap) or `resolution`
    #[arg(long, value_name = "AXIS", num_args = 0..=1, require_equals = true, default_missing_value = "lights")]
    #[arg(value_parser = parse::choice::<Axis>)]
    sweep: Option<Axis>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    drawing: Drawing,
}

/// A path, and the settings that only it has.
#[derive(Clone)]
struct Entrant(SettingFlags);

impl Entrant {
    fn parse(text: &str) -> Result<Self> {
        let flags = SettingFlags::of_pairs(format!("path={text}").split(':'))?;
        let is_own = |(key, _): &(String, String)| Settings::OWN_KEYS.contains(&key.trim().replace('-', "_").as_str());
        ensure!(flags.pairs().iter().all(is_own), "the paths share one camera, size and light; set those with flags");
        Ok(Self(flags))
    }

    fn contender(&self, gpu: &Gpu, shared: &Settings, names: &mut UniqueNames) -> Contender {
        let settings = runnable(gpu, &self.0.over(shared.clone()));
        let own = self.0.pairs().iter().skip(1).map(|(key, value)| format!("_{}={}", key.trim(), value.trim()));
        Contender { name: names.claim(&format!("{}{}", settings.path.name(), own.collect::<String>())), settings }
    }
}

pub fn run(arguments: Arguments) -> Result<()> {
    let (gpu, mut stage, settings, outputs) = arguments.drawing.stage(&arguments.file, None)?;
    let names = &mut UniqueNames::default();
    let contenders: Vec<_> = arguments.paths.iter().map(|it| it.contender(&gpu, &settings, names)).collect();

    let mut contest = Contest::new(&gpu, contenders.clone(), None, arguments.frames)?;
    let bar = progress_bar("Timing");
    while contest.step(&gpu, &mut stage)? {
        bar(contest.progress());
    }
    drop(bar);
    let name = arguments.file.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let mut comparison = Comparison::new(&gpu, &mut stage, name, &settings, contest)?;
    let write = |name: &str, bytes| outputs.write(&arguments.output.join(name), || Ok(bytes));
    // A sweep takes minutes, so the rest is saved first.
    save(&comparison, write)?;
    if let Some(axis) = arguments.sweep {
        let (mut sweep, bar) = (Sweep::new(axis, contenders, None), progress_bar("Sweeping"));
        while sweep.step(&gpu, &mut stage)? {
            bar(sweep.progress());
        }
        write("sweep.svg", report::svg(&sweep.curves).into_string().into_bytes())?;
        comparison.sweep = Some(sweep.curves);
        save(&comparison, write)?;
    }
    print(&if arguments.json {
        serde_json::to_string_pretty(&comparison)?
    } else {
        text(&comparison, &arguments.output)
    })
}

fn save(comparison: &Comparison, write: impl Fn(&str, Vec<u8>) -> Result<()>) -> Result<()> {
    let mut pictures = Vec::new();
    for side in &comparison.paths {
        let png = |suffix: &str, bytes: &[u8], color| -> Result<_> {
            let png = encode(bytes, side.picture.size, color, ImageFormat::Png)?;
            write(&format!("{}{suffix}.png", side.name), png.clone()).map(|()| png)
        };
        pictures.push([
            png("", side.picture.pixels.as_flattened(), ColorType::Rgba8)?,
            png(".flip", &side.heat_map, ColorType::Rgb8)?,
        ]);
    }
    write("comparison.json", serde_json::to_vec_pretty(comparison)?)?;
    write("report.html", report::page(comparison, &pictures).into_bytes())
}

fn text(comparison: &Comparison, folder: &Path) -> String {
    let sides = || comparison.paths.iter();
    let names = [String::new()].into_iter().chain(sides().map(|side| side.name.clone())).collect();
    let rows =
        report::COLUMNS.map(|(heading, figure)| [heading.to_owned()].into_iter().chain(sides().map(figure)).collect());
    let findings = comparison.sweep.iter().flat_map(|curves| curves.findings());
    let parts = [
        comparison.verdict.iter().cloned().chain(findings).collect::<Vec<_>>().join("\n"),
        table(&[names].into_iter().chain(rows).collect::<Vec<_>>()),
        format!("The report is {}", folder.join("report.html").display()),
    ];
    parts.join("\n\n")
}
