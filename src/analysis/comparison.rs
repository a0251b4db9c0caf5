//! Several paths on one scene: their times, their pictures, and how far each is from the right one.

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;

use super::{
    advice::{Topic, advise},
    contest::Contest,
    difference::{Difference, Snapshot},
    light_counts::LightsPerPixel,
    sweep::Curves,
    timed_frame::TimedFrame,
    timing::Spread,
    verdict::{Standing, verdict},
};
use crate::{
    gpu::{FrameRecord, Gpu},
    render::paths::{ORACLE, QUICK_ORACLE},
    render::{Moment, Stage, View, ViewTarget, step_down},
    scene::settings::{RenderPath, Settings},
};

pub const SOFTWARE_WARNING: &str = "This adapter is a software renderer: its timings do not predict a GPU's.";

#[derive(Serialize)]
pub struct Comparison {
    pub scene: String,
    pub adapter: String,
    pub software_adapter: bool,
    pub size: [u32; 2],
    pub lights: u32,
    /// Timed on each side.
    pub frames: usize,
    /// The path whose picture counts as right.
    pub measured_against: RenderPath,
    /// Sentences. On a software adapter the first is [`SOFTWARE_WARNING`].
    pub verdict: Vec<String>,
    pub paths: Vec<Side>,
    pub advice: Vec<Topic>,
    pub sweep: Option<Curves>,
}

/// One contender's results.
#[derive(Serialize)]
pub struct Side {
    pub name: String,
    pub path: RenderPath,
    pub frame_ms: Spread,
    /// The other sides whose times are within the noise of this one's.
    pub ties_with: Vec<String>,
    /// The passes of a frame, each with its median time.
    #[serde(flatten)]
    pub frame: FrameRecord,
    /// The GPU memory that its render targets take.
    pub target_bytes: u64,
    pub lights_per_pixel: LightsPerPixel,
    /// Infinite, which JSON writes as null, for the very same picture.
    pub psnr_db: f64,
    /// The mean FLIP error, from 0 to 1.
    pub flip: f64,
    #[serde(skip)]
    pub picture: Snapshot,
    /// FLIP at each pixel, as RGB.
    #[serde(skip)]
    pub heat_map: Vec<u8>,
}

/// What is read back from one contender's target once the timing is over.
struct Capture {
    picture: Snapshot,
    target_bytes: u64,
    lights_per_pixel: LightsPerPixel,
}

impl Comparison {
    /// Takes a contest that is over. The pictures are of the settings' own time, and of one frame each.
    pub fn new(gpu: &Gpu, stage: &mut Stage, scene: String, settings: &Settings, mut contest: Contest) -> Result<Self> {
        let update_time = stage.update(gpu, settings, Moment::at(settings.time))?;
        let stage: &Stage = stage;
        let camera = stage.camera(settings)?;
        let draw = |settings: &Settings, target: &mut ViewTarget| -> Result<Snapshot> {
            TimedFrame::draw(gpu, stage, View { camera, settings, target }, update_time)?;
            Snapshot::of(gpu, target)
        };
        let path = ground_truth_path(gpu, settings, &contest);
        let ground_truth = draw(&Settings { path, ..settings.clone() }, &mut ViewTarget::new(gpu, settings.size)?)?;

        let mut captures = Vec::new();
        for entry in &mut contest.entries {
            let settings = &entry.contender.settings;
            let picture = draw(settings, &mut entry.target)?;
            let target_bytes = entry.target.bytes();
            // Last, since it draws over the picture.
            let view = View { camera, settings, target: &mut entry.target };
            let lights_per_pixel = LightsPerPixel::count(gpu, stage, view)?;
            captures.push(Capture { picture, target_bytes, lights_per_pixel });
        }
        let differences: Vec<Difference> =
            captures.par_iter().map(|capture| Difference::between(&ground_truth, &capture.picture)).collect();

        let mut standings = Vec::new();
        for (entry, difference) in contest.entries.iter().zip(&differences) {
            standings.push(Standing {
                contender: entry.contender.clone(),
                times: entry.frame_times(),
                psnr: difference.psnr,
                flip: difference.flip,
            });
        }
        let mut sentences = verdict(&standings);
        if gpu.is_software() {
            sentences.insert(0, SOFTWARE_WARNING.to_owned());
        }

        let mut sides = Vec::new();
        for (index, (capture, difference)) in captures.into_iter().zip(differences).enumerate() {
            let entry = &contest.entries[index];
            let ties = standings[index].ties_among(&standings);
            sides.push(Side {
                name: entry.contender.name.clone(),
                path: entry.contender.settings.path,
                frame_ms: entry.frame_ms(),
                ties_with: ties.map(|other| other.contender.name.clone()).collect(),
                frame: entry.typical_frame(),
                target_bytes: capture.target_bytes,
                lights_per_pixel: capture.lights_per_pixel,
                psnr_db: difference.psnr,
                flip: difference.flip,
                picture: capture.picture,
                heat_map: difference.heat_map,
            });
        }
        Ok(Self {
            scene,
            adapter: gpu.name(),
            software_adapter: gpu.is_software(),
            size: settings.size.into(),
            lights: stage.light_count(),
            frames: contest.entries[0].frames.len(),
            measured_against: path,
            verdict: sentences,
            paths: sides,
            advice: advise(gpu, stage, camera, settings)?,
            sweep: None,
        })
    }
}

/// `reference` may take minutes, so `forward-plus`, which is tested to give its picture, stands in where it can.
fn ground_truth_path(gpu: &Gpu, settings: &Settings, contest: &Contest) -> RenderPath {
    let has_reference = contest.entries.iter().any(|entry| entry.contender.settings.path == ORACLE);
    let (runnable, _) = step_down(gpu, &Settings { path: QUICK_ORACLE, ..settings.clone() });
    if has_reference || runnable.path != QUICK_ORACLE { ORACLE } else { QUICK_ORACLE }
}
