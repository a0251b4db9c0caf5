use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use png::ColorType;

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
    export::{UniqueNames, png, write_whole},
    gpu::Gpu,
    scene::{
        names::printable,
        settings::{Choice, Settings, parse},
    },
};

const FIGURES: &str = "comparison.json";
const REPORT: &str = "report.html";
const PLOT: &str = "sweep.svg";

#[derive(clap::Args)]
#[command(after_help = "Examples:
  latelight compare level.glb -o out --camera 0
  latelight compare level.glb -o out --sweep
  latelight compare level.glb -o out --lights 500 --paths deferred,forward:pixel-lights=8")]
pub struct Arguments {
    /// A scene file, a model (.gltf, .glb, .vrm or .zip), or `demo`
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
    let (gpu, mut stage, settings) = arguments.drawing.stage(&arguments.file, None)?;
    let names = &mut UniqueNames::default();
    let contenders: Vec<_> = arguments.paths.iter().map(|it| it.contender(&gpu, &settings, names)).collect();
    // The pictures are named after the paths that the adapter can run, so this cannot come sooner.
    let mut files: Vec<_> = contenders.iter().flat_map(|it| picture_names(&it.name)).collect();
    files.extend([FIGURES, REPORT].into_iter().chain(arguments.sweep.map(|_| PLOT)).map(str::to_owned));
    arguments.drawing.allow_writing(&arguments.file, files.iter().map(|name| arguments.output.join(name)))?;

    let mut contest = Contest::new(&gpu, contenders.clone(), None, arguments.frames)?;
    let bar = progress_bar("Timing");
    while contest.step(&gpu, &mut stage)? {
        bar(contest.progress());
    }
    drop(bar);
    let name = printable(&arguments.file.file_name().unwrap_or_default().to_string_lossy());
    let mut comparison = Comparison::new(&gpu, &mut stage, name, &settings, contest)?;
    // A sweep takes minutes, so the rest is saved first.
    save(&comparison, &arguments.output)?;
    if let Some(axis) = arguments.sweep {
        let (mut sweep, bar) = (Sweep::new(axis, contenders, None), progress_bar("Sweeping"));
        while sweep.step(&gpu, &mut stage)? {
            bar(sweep.progress());
        }
        write_whole(&arguments.output.join(PLOT), report::svg(&sweep.curves).into_string().as_bytes())?;
        comparison.sweep = Some(sweep.curves);
        save(&comparison, &arguments.output)?;
    }
    print(&if arguments.json {
        serde_json::to_string_pretty(&comparison)?
    } else {
        text(&comparison, &arguments.output)
    })
}

/// Of a side's picture and of its heat map.
fn picture_names(side: &str) -> [String; 2] {
    [format!("{side}.png"), format!("{side}.flip.png")]
}

fn save(comparison: &Comparison, folder: &Path) -> Result<()> {
    let mut pictures = Vec::new();
    for side in &comparison.paths {
        let encoded = [
            png(side.picture.pixels.as_flattened(), side.picture.size, ColorType::Rgba)?,
            png(&side.heat_map, side.picture.size, ColorType::Rgb)?,
        ];
        for (name, bytes) in picture_names(&side.name).iter().zip(&encoded) {
            write_whole(&folder.join(name), bytes)?;
        }
        pictures.push(encoded);
    }
    write_whole(&folder.join(FIGURES), &serde_json::to_vec_pretty(comparison)?)?;
    write_whole(&folder.join(REPORT), report::page(comparison, &pictures).as_bytes())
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
        format!("The report is {}", printable(&folder.join(REPORT).to_string_lossy())),
    ];
    parts.join("\n\n")
}
