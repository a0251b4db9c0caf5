//! Frame time against the number of lights or of pixels.

use anyhow::Result;
use glam::{DVec2, dvec2};
use serde::Serialize;

use super::{
    contest::{Contender, Contest, Entry},
    figures::{count, rounded},
    light_counts::LightsPerPixel,
    timing::Spread,
};
use crate::{
    gpu::Gpu,
    render::{Stage, View, ViewTarget, palette, with_longer_side},
    scene::{
        camera::Camera,
        settings::{Settings, choice},
    },
};

const LIGHT_COUNTS: [u32; 8] = [1, 4, 16, 64, 256, 1024, 4096, 16_384];
const LONGER_SIDES: [u32; 7] = [320, 480, 640, 960, 1280, 1920, 3840];
/// Timed for each contender at each step.
const FRAMES: u32 = 5;
/// The longer side, in pixels, of the small picture in which lights are counted.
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

/// A sweep's results so far.
#[derive(Clone, Serialize)]
pub struct Curves {
    pub axis: Axis,
    /// What is held constant.
    pub conditions: String,
    pub steps: Vec<Step>,
    /// One for each contender.
    pub series: Vec<Series>,
    /// In order along the axis.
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

/// Where two series take the same time and the lead changes hands.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Crossover {
    /// Lights, or pixels. It usually falls between two steps.
    pub value: f64,
    pub frame_ms: f64,
    /// From this value on.
    pub faster: String,
    pub slower: String,
}

/// A sweep under way. It draws one frame a step, so that a window can stay alive around it.
pub struct Sweep {
    pub curves: Curves,
    /// In the order of `curves.series`.
    contenders: Vec<Contender>,
    /// In place of the one in the settings.
    camera: Option<Camera>,
    /// The settings that each step shares among the contenders.
    step_settings: Vec<Settings>,
    /// Of the step under way.
    contest: Option<Contest>,
    /// Also the index of the step under way.
    steps_done: usize,
}

impl Sweep {
    /// A sweep of lights keeps the first contender's `light-range`, or with none its `light-overlap`.
    pub fn new(axis: Axis, contenders: Vec<Contender>, camera: Option<Camera>) -> Self {
        let base = &contenders[0].settings;
        let step_settings = settings_along(axis, base);
        let colors = palette::of_sides(contenders.iter().map(|contender| contender.settings.path));
        let series = contenders.iter().zip(colors).map(|(contender, color)| Series {
            name: contender.name.clone(),
            color,
            frame_ms: Vec::new(),
            left_out: false,
        });
        let curves = Curves {
            axis,
            conditions: conditions(axis, base),
            steps: step_settings.iter().map(|settings| Step::new(axis, settings)).collect(),
            series: series.collect(),
            crossovers: Vec::new(),
        };
        Self { curves, contenders, camera, step_settings, contest: None, steps_done: 0 }
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f32 {
        let within_step = self.contest.as_ref().map_or(0.0, Contest::progress);
        (self.steps_done as f32 + within_step) / self.step_settings.len() as f32
    }

    /// Draws one frame, and returns whether there are more.
    pub fn step(&mut self, gpu: &Gpu, stage: &mut Stage) -> Result<bool> {
        let Some(shared) = self.step_settings.get(self.steps_done) else { return Ok(false) };
        if self.curves.series.iter().all(|series| series.left_out) {
            return Ok(false);
        }
        let mut contest = match self.contest.take() {
            Some(contest) => contest,
            None => Contest::new(gpu, self.remaining_contenders(shared), self.camera, FRAMES)?,
        };
        if contest.step(gpu, stage)? {
            self.contest = Some(contest);
            return Ok(true);
        }

        let lights = self.count_lights(gpu, stage, shared)?;
        let times: Vec<Spread> = contest.entries.iter().map(Entry::frame_ms).collect();
        self.curves.add(self.steps_done, lights.reaching, &times);
        self.steps_done += 1;
        Ok(true)
    }

    /// Those that are not left out, each with a step's shared settings.
    fn remaining_contenders(&self, shared: &Settings) -> Vec<Contender> {
        let mut remaining = Vec::new();
        for (contender, series) in self.contenders.iter().zip(&self.curves.series) {
            if !series.left_out {
                let settings = contender.settings.in_world_of(shared);
                remaining.push(Contender { name: contender.name.clone(), settings });
            }
        }
        remaining
    }

    fn count_lights(&self, gpu: &Gpu, stage: &Stage, shared: &Settings) -> Result<LightsPerPixel> {
        let settings = &Settings { path: Settings::default().path, ..shared.clone() };
        let target = &mut ViewTarget::new(gpu, with_longer_side(shared.size, COUNTING_SIDE))?;
        let camera = match self.camera {
            Some(camera) => camera,
            None => stage.camera(settings)?,
        };
        LightsPerPixel::count(gpu, stage, View { camera, settings, target })
    }
}

/// `base` at each step of the axis.
fn settings_along(axis: Axis, base: &Settings) -> Vec<Settings> {
    match axis {
        Axis::Lights => {
            LIGHT_COUNTS.iter().map(|&lights| Settings { lights, scene_lights: false, ..base.clone() }).collect()
        }
        Axis::Resolution => LONGER_SIDES
            .iter()
            .map(|&side| Settings { size: with_longer_side(base.size, side), ..base.clone() })
            .collect(),
    }
}

/// What a sweep holds constant, in words.
fn conditions(axis: Axis, base: &Settings) -> String {
    match (axis, base.light_range) {
        (Axis::Resolution, _) => "the same view and lights at each size".to_owned(),
        (Axis::Lights, Some(range)) => {
            format!("{}×{}, constant range of {} m", base.size.x, base.size.y, rounded(range.into()))
        }
        (Axis::Lights, None) => {
            format!("{}×{}, constant overlap of {} lights", base.size.x, base.size.y, base.light_overlap)
        }
    }
}

impl Step {
    fn new(axis: Axis, settings: &Settings) -> Self {
        let size = settings.size;
        let (value, label) = match axis {
            Axis::Lights => (settings.lights, count(settings.lights.into())),
            Axis::Resolution => (size.x * size.y, format!("{}×{}", size.x, size.y)),
        };
        Self { value: value.into(), label, lights_per_pixel: None }
    }
}

impl Curves {
    /// Takes the times of the series that are not left out.
    fn add(&mut self, step: usize, lights_per_pixel: f64, times: &[Spread]) {
        self.steps[step].lights_per_pixel = Some(lights_per_pixel);
        let fastest_ms = times.iter().map(|time| time.median).reduce(f64::min).unwrap_or(f64::INFINITY);
        let limit_ms = (fastest_ms * FAR_BEHIND).clamp(TOO_SLOW_MS / 4.0, TOO_SLOW_MS);
        let has_more_steps = step + 1 < self.steps.len();
        let remaining = self.series.iter_mut().filter(|series| !series.left_out);
        for (series, &time) in remaining.zip(times) {
            series.frame_ms.push(time);
            series.left_out = has_more_steps && time.median > limit_ms;
        }

        self.crossovers.clear();
        for (index, a) in self.series.iter().enumerate() {
            for b in &self.series[..index] {
                self.crossovers.extend(crossovers(&self.steps, a, b));
            }
        }
        self.crossovers.sort_by(|a, b| a.value.total_cmp(&b.value));
    }

    /// The crossovers and the paths left out, as sentences.
    pub fn findings(&self) -> Vec<String> {
        let place = |value: f64| match self.axis {
            Axis::Lights => format!("{} lights", count(value.round() as u64)),
            Axis::Resolution => format!("{} megapixels", rounded(value / 1e6)),
        };
        let mut findings = Vec::new();
        for Crossover { faster, slower, value, .. } in &self.crossovers {
            findings.push(format!("{faster} overtakes {slower} at about {}.", place(*value)));
        }
        for series in self.series.iter().filter(|series| series.left_out) {
            let last_step = &self.steps[series.frame_ms.len() - 1];
            findings.push(format!("{} was too slow to run past {}.", series.name, place(last_step.value)));
        }
        findings
    }
}

/// Two series, `a` and `b`, at one step.
struct LogPoint {
    /// The logarithms of the step's value and of `a`'s time.
    position: DVec2,
    /// The logarithm of `a`'s time over `b`'s: negative where `a` is faster.
    log_ratio: f64,
}

/// Where the lead changes hands, between straight lines on logarithmic axes.
fn crossovers(steps: &[Step], a: &Series, b: &Series) -> Vec<Crossover> {
    let mut points = Vec::new();
    for ((step, time_a), time_b) in steps.iter().zip(&a.frame_ms).zip(&b.frame_ms) {
        points.push(LogPoint {
            position: dvec2(step.value.ln(), time_a.median.ln()),
            log_ratio: (time_a.median / time_b.median).ln(),
        });
    }
    // Series that run level cross back and forth by chance, so only a change from one clear lead to another counts.
    let clear_leads: Vec<usize> =
        (0..points.len()).filter(|&index| points[index].log_ratio.abs() > CLEAR_LEAD.ln()).collect();
    let mut found = Vec::new();
    for pair in clear_leads.windows(2) {
        let (before, after) = (pair[0], pair[1]);
        let changes_hands = points[before].log_ratio * points[after].log_ratio < 0.0;
        if changes_hands && let Some(crossing) = last_crossing(&points[before..=after]) {
            let (faster, slower) = if points[after].log_ratio < 0.0 { (a, b) } else { (b, a) };
            found.push(Crossover {
                value: crossing.x.exp(),
                frame_ms: crossing.y.exp(),
                faster: faster.name.clone(),
                slower: slower.name.clone(),
            });
        }
    }
    found
}

/// The last position on the line through the points at which the two times are equal.
fn last_crossing(points: &[LogPoint]) -> Option<DVec2> {
    for segment in points.windows(2).rev() {
        let (from, to) = (&segment[0], &segment[1]);
        if from.log_ratio * to.log_ratio <= 0.0 && from.log_ratio != to.log_ratio {
            return Some(from.position.lerp(to.position, from.log_ratio / (from.log_ratio - to.log_ratio)));
        }
    }
    None
}

#[test]
fn a_path_that_grows_faster_is_overtaken_and_then_left_out() {
    use crate::scene::settings::RenderPath;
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
