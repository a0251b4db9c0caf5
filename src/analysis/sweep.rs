//! Frame time against the number of lights or of pixels.

use anyhow::Result;
use glam::UVec2;
use serde::Serialize;

use super::{
    contest::{Contender, Contest},
    figures::{count, rounded},
    light_counts::LightsPerPixel,
    timing::Spread,
};
use crate::{
    gpu::Gpu,
    render::{Stage, View, ViewTarget, palette, with_longer_side},
    scene::{
        camera::Camera,
        settings::{RenderPath, Settings, choice},
    },
};

const LIGHT_COUNTS: [u32; 8] = [1, 4, 16, 64, 256, 1024, 4096, 16_384];
const LONGER_SIDES: [u32; 7] = [320, 480, 640, 960, 1280, 1920, 3840];
const FRAMES: u32 = 5;
const COUNTING_SIDE: u32 = 240;
/// A path is left out of larger steps once it takes this long, or a quarter of it while far behind the fastest.
const TOO_SLOW_MS: f64 = 1000.0;
const FAR_BEHIND: f64 = 4.0;
/// A lead smaller than this is not counted as overtaking.
const CLEAR_LEAD: f64 = 1.03;

choice!(Axis {
    Lights = "lights",
    Resolution = "resolution",
});

#[derive(Clone, Serialize)]
pub struct Curves {
    pub axis: Axis,
    /// What is held constant.
    pub conditions: String,
    pub steps: Vec<Step>,
    pub series: Vec<Series>,
    pub crossovers: Vec<Crossover>,
}

#[derive(Clone, Serialize)]
pub struct Step {
    /// Lights, or pixels.
    pub value: f64,
    pub label: String,
    /// The lights that reach a pixel, once the step has been measured.
    pub lights_per_pixel: Option<f64>,
}

#[derive(Clone, Serialize)]
pub struct Series {
    pub name: String,
    #[serde(skip)]
    pub color: palette::Color,
    /// For each step, from the first.
    pub frame_ms: Vec<Spread>,
    /// Too slow for the steps after these.
    pub left_out: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Crossover {
    pub value: f64,
    pub frame_ms: f64,
    /// From this value on.
    pub faster: String,
    pub slower: String,
}

/// A sweep under way. It draws one frame a step, so that a window can stay alive around it.
pub struct Sweep {
    pub curves: Curves,
    contenders: Vec<Contender>,
    camera: Option<Camera>,
    /// The settings that each step shares among the contenders.
    worlds: Vec<Settings>,
    contest: Option<Contest>,
    measured: usize,
}

impl Sweep {
    /// A sweep of lights keeps the first contender's `light-range`, or with none its `light-overlap`.
    pub fn new(axis: Axis, contenders: Vec<Contender>, camera: Option<Camera>) -> Self {
        let base = &contenders[0].settings;
        let step = |value: u32, label| Step { value: value.into(), label, lights_per_pixel: None };
        let with_lights = |lights: u32| {
            (step(lights, count(lights.into())), Settings { lights, scene_lights: false, ..base.clone() })
        };
        let with_size =
            |size: UVec2| (step(size.x * size.y, format!("{}×{}", size.x, size.y)), Settings { size, ..base.clone() });
        let (steps, worlds) = match axis {
            Axis::Lights => LIGHT_COUNTS.into_iter().map(with_lights).unzip(),
            Axis::Resolution => {
                LONGER_SIDES.into_iter().map(|side| with_size(with_longer_side(base.size, side))).unzip()
            }
        };
        let conditions = match (axis, base.light_range) {
            (Axis::Resolution, _) => "the same view and lights at each size".to_owned(),
            (Axis::Lights, Some(range)) => {
                format!("{}×{}, constant range of {} m", base.size.x, base.size.y, rounded(range.into()))
            }
            (Axis::Lights, None) => {
                format!("{}×{}, constant overlap of {} lights", base.size.x, base.size.y, base.light_overlap)
            }
        };
        let colors = palette::of_sides(contenders.iter().map(|contender| contender.settings.path));
        let series = contenders.iter().zip(colors).map(|(it, color)| Series {
            name: it.name.clone(),
            color,
            frame_ms: Vec::new(),
            left_out: false,
        });
        let curves = Curves { axis, conditions, steps, series: series.collect(), crossovers: Vec::new() };
        Self { curves, contenders, camera, worlds, contest: None, measured: 0 }
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f32 {
        (self.measured as f32 + self.contest.as_ref().map_or(0.0, Contest::progress)) / self.worlds.len() as f32
    }

    /// Draws one frame, and returns whether there are more.
    pub fn step(&mut self, gpu: &Gpu, stage: &mut Stage) -> Result<bool> {
        let running = self.contenders.iter().zip(&self.curves.series).filter(|(_, series)| !series.left_out);
        let Some(world) = self.worlds.get(self.measured).filter(|_| running.clone().next().is_some()) else {
            return Ok(false);
        };
        let contenders =
            running.map(|(it, _)| Contender { name: it.name.clone(), settings: it.settings.in_world_of(world) });
        let mut contest =
            self.contest.take().map_or_else(|| Contest::new(gpu, contenders.collect(), self.camera, FRAMES), Ok)?;
        if contest.step(gpu, stage)? {
            self.contest = Some(contest);
            return Ok(true);
        }

        let settings = &Settings { path: RenderPath::Deferred, ..world.clone() };
        let target = &mut ViewTarget::new(gpu, with_longer_side(world.size, COUNTING_SIDE))?;
        let camera = self.camera.map_or_else(|| stage.camera(settings), Ok)?;
        let lights = LightsPerPixel::count(gpu, stage, View { camera, settings, target })?;
        self.curves.add(
            self.measured,
            lights.reaching,
            &contest.entries.iter().map(|entry| entry.frame_ms()).collect::<Vec<_>>(),
        );
        self.measured += 1;
        Ok(true)
    }
}

impl Curves {
    /// Takes the times of the series that are not left out.
    fn add(&mut self, step: usize, lights_per_pixel: f64, times: &[Spread]) {
        self.steps[step].lights_per_pixel = Some(lights_per_pixel);
        let fastest = times.iter().map(|time| time.median).fold(f64::INFINITY, f64::min);
        let limit = (fastest * FAR_BEHIND).clamp(TOO_SLOW_MS / 4.0, TOO_SLOW_MS);
        for (series, &time) in self.series.iter_mut().filter(|series| !series.left_out).zip(times) {
            series.frame_ms.push(time);
            series.left_out = time.median > limit && step + 1 < self.steps.len();
        }
        let pairs =
            self.series.iter().enumerate().flat_map(|(index, a)| self.series[..index].iter().map(move |b| (a, b)));
        self.crossovers = pairs.flat_map(|(a, b)| crossovers(&self.steps, a, b)).collect();
        self.crossovers.sort_by(|a, b| a.value.total_cmp(&b.value));
    }

    /// The crossovers and the paths left out, as sentences.
    pub fn findings(&self) -> Vec<String> {
        let place = |value: f64| match self.axis {
            Axis::Lights => format!("{} lights", count(value.round() as u64)),
            Axis::Resolution => format!("{} megapixels", rounded(value / 1e6)),
        };
        let crossovers = self
            .crossovers
            .iter()
            .map(|it| format!("{} overtakes {} at about {}.", it.faster, it.slower, place(it.value)));
        let left_out = self.series.iter().filter(|series| series.left_out).map(|series| {
            format!("{} was too slow to run past {}.", series.name, place(self.steps[series.frame_ms.len() - 1].value))
        });
        crossovers.chain(left_out).collect()
    }
}

/// Where the lead changes hands, between straight lines on logarithmic axes.
fn crossovers(steps: &[Step], a: &Series, b: &Series) -> Vec<Crossover> {
    let points = steps.iter().zip(a.frame_ms.iter().zip(&b.frame_ms));
    let points: Vec<_> =
        points.map(|(step, (a, b))| glam::dvec3(step.value, a.median, a.median / b.median).map(f64::ln)).collect();
    let clear: Vec<_> = (0..points.len()).filter(|&index| points[index].z.abs() > CLEAR_LEAD.ln()).collect();
    let changes = clear.windows(2).filter(|ends| points[ends[0]].z * points[ends[1]].z < 0.0);
    let crossing = |ends: &[usize]| {
        let line = points[ends[0]..=ends[1]]
            .windows(2)
            .rfind(|line| line[0].z * line[1].z <= 0.0 && line[0].z != line[1].z)?;
        let at = line[0].lerp(line[1], line[0].z / (line[0].z - line[1].z)).exp();
        let (faster, slower) = if points[ends[1]].z < 0.0 { (a, b) } else { (b, a) };
        Some(Crossover { value: at.x, frame_ms: at.y, faster: faster.name.clone(), slower: slower.name.clone() })
    };
    changes.filter_map(crossing).collect()
}

#[test]
fn a_path_that_grows_faster_is_overtaken_and_then_left_out() {
    let contenders = [RenderPath::Deferred, RenderPath::Forward]
        .map(|path| Contender::named_after_its_path(Settings { path, ..Settings::default() }));
    let mut curves = Sweep::new(Axis::Lights, contenders.to_vec(), None).curves;
    for (step, lights) in LIGHT_COUNTS.into_iter().enumerate() {
        curves.add(step, 1.0, &[32.0, lights.into()].map(|ms| Spread::of([ms]).unwrap()));
    }
    assert_eq!(
        curves.findings(),
        ["deferred overtakes forward at about 32 lights.", "forward was too slow to run past 256 lights."]
    );
    assert_eq!(curves.series.iter().map(|series| series.frame_ms.len()).collect::<Vec<_>>(), [8, 5]);
}
