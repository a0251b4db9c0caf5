use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use png::ColorType;

use super::{
    drawing::{Drawing, runnable},
    flags::{Assignment, SettingFlags},
    terminal::{print, progress_bar, table},
};
use crate::{
    analysis::{
        comparison::Comparison,
        contest::{Contender, Contest},
        report::{self, SidePngs},
        sweep::{Axis, Curves, Sweep},
        timing::FEWEST_FRAMES,
    },
    export::{UniqueNames, png, write_whole},
    gpu::Gpu,
    render::Stage,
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
struct Entrant {
    /// The first sets the path.
    flags: SettingFlags,
}

impl Entrant {
    fn parse(text: &str) -> Result<Self> {
        let flags = SettingFlags::of_pairs(format!("path={text}").split(':'))?;
        for assignment in flags.assignments() {
            let field = assignment.key.trim().replace('-', "_");
            ensure!(
                Settings::OWN_KEYS.contains(&field.as_str()),
                "the paths share one camera, size and light; set those with flags"
            );
        }
        Ok(Self { flags })
    }

    /// It is named after the path that the adapter runs and its own settings, as in `forward_pixel-lights=8`.
    fn contender(&self, gpu: &Gpu, shared: &Settings, names: &mut UniqueNames) -> Contender {
        let settings = runnable(gpu, &self.flags.over(shared.clone()));
        let mut name = settings.path.name().to_owned();
        for Assignment { key, value } in self.flags.assignments().iter().skip(1) {
            name.push_str(&format!("_{}={}", key.trim(), value.trim()));
        }
        Contender { name: names.claim(&name), settings }
    }
}

pub fn run(arguments: Arguments) -> Result<()> {
    let (gpu, mut stage, settings) = arguments.drawing.stage(&arguments.file, None)?;
    let mut names = UniqueNames::default();
    let mut contenders = Vec::new();
    for entrant in &arguments.paths {
        contenders.push(entrant.contender(&gpu, &settings, &mut names));
    }
    // The pictures are named after the paths that the adapter can run, so this cannot come sooner.
    arguments.drawing.allow_writing(&arguments.file, output_files(&arguments, &contenders))?;

    let contest = run_contest(&gpu, &mut stage, contenders.clone(), arguments.frames)?;
    let name = printable(&arguments.file.file_name().unwrap_or_default().to_string_lossy());
    let mut comparison = Comparison::new(&gpu, &mut stage, name, &settings, contest)?;
    // A sweep takes minutes, so the rest is saved first.
    save(&comparison, &arguments.output)?;
    if let Some(axis) = arguments.sweep {
        let curves = run_sweep(&gpu, &mut stage, contenders, axis)?;
        write_whole(&arguments.output.join(PLOT), report::svg(&curves).into_string().as_bytes())?;
        comparison.sweep = Some(curves);
        save(&comparison, &arguments.output)?;
    }
    if arguments.json {
        print(&serde_json::to_string_pretty(&comparison)?)
    } else {
        print(&text(&comparison, &arguments.output))
    }
}

fn run_contest(gpu: &Gpu, stage: &mut Stage, contenders: Vec<Contender>, frames: u32) -> Result<Contest> {
    let mut contest = Contest::new(gpu, contenders, None, frames)?;
    let show_progress = progress_bar("Timing");
    while contest.step(gpu, stage)? {
        show_progress(contest.progress());
    }
    Ok(contest)
}

fn run_sweep(gpu: &Gpu, stage: &mut Stage, contenders: Vec<Contender>, axis: Axis) -> Result<Curves> {
    let mut sweep = Sweep::new(axis, contenders, None);
    let show_progress = progress_bar("Sweeping");
    while sweep.step(gpu, stage)? {
        show_progress(sweep.progress());
    }
    Ok(sweep.curves)
}

/// Every file that the command will write.
fn output_files(arguments: &Arguments, contenders: &[Contender]) -> Vec<PathBuf> {
    let folder = &arguments.output;
    let mut files = Vec::new();
    for contender in contenders {
        files.push(picture_file(folder, &contender.name));
        files.push(heat_map_file(folder, &contender.name));
    }
    files.push(folder.join(FIGURES));
    files.push(folder.join(REPORT));
    if arguments.sweep.is_some() {
        files.push(folder.join(PLOT));
    }
    files
}

fn picture_file(folder: &Path, side: &str) -> PathBuf {
    folder.join(format!("{side}.png"))
}

fn heat_map_file(folder: &Path, side: &str) -> PathBuf {
    folder.join(format!("{side}.flip.png"))
}

fn save(comparison: &Comparison, folder: &Path) -> Result<()> {
    let mut pictures = Vec::new();
    for side in &comparison.paths {
        let picture = png(side.picture.pixels.as_flattened(), side.picture.size, ColorType::Rgba)?;
        let heat_map = png(&side.heat_map, side.picture.size, ColorType::Rgb)?;
        write_whole(&picture_file(folder, &side.name), &picture)?;
        write_whole(&heat_map_file(folder, &side.name), &heat_map)?;
        pictures.push(SidePngs { picture, heat_map });
    }
    write_whole(&folder.join(FIGURES), &serde_json::to_vec_pretty(comparison)?)?;
    write_whole(&folder.join(REPORT), report::page(comparison, &pictures).as_bytes())
}

fn text(comparison: &Comparison, folder: &Path) -> String {
    let mut sentences = comparison.verdict.clone();
    if let Some(curves) = &comparison.sweep {
        sentences.extend(curves.findings());
    }

    // A terminal is narrow, so the report's columns are rows here, and each side is a column.
    let mut header = vec![String::new()];
    header.extend(comparison.paths.iter().map(|side| side.name.clone()));
    let mut rows = vec![header];
    for (heading, figure) in report::COLUMNS {
        let mut row = vec![heading.to_owned()];
        row.extend(comparison.paths.iter().map(figure));
        rows.push(row);
    }

    let report_file = printable(&folder.join(REPORT).to_string_lossy());
    format!("{}\n\n{}\n\nThe report is {report_file}", sentences.join("\n"), table(&rows))
}
