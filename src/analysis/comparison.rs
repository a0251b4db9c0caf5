//! Several paths on one scene: their times, their pictures, and how far each is from the right one.

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;

use super::{
    advice::{Topic, advise},
    contest::{Contest, Entry},
    difference::{Difference, Snapshot},
    headless::TimedFrame,
    light_counts::LightsPerPixel,
    sweep::Curves,
    timing::Spread,
    verdict::{Standing, verdict},
};
use crate::{
    gpu::{FrameRecord, Gpu},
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
    pub frames: usize,
    /// The path whose picture counts as right.
    pub measured_against: RenderPath,
    /// Sentences.
    pub verdict: Vec<String>,
    pub paths: Vec<Side>,
    pub advice: Vec<Topic>,
    pub sweep: Option<Curves>,
}

#[derive(Serialize)]
pub struct Side {
    pub name: String,
    pub path: RenderPath,
    pub frame_ms: Spread,
    /// The other sides whose times are within the noise of this one's.
    pub ties_with: Vec<String>,
    #[serde(flatten)]
    pub frame: FrameRecord,
    pub target_bytes: u64,
    pub lights_per_pixel: LightsPerPixel,
    /// Infinite, which JSON writes as null, for the very same picture.
    pub psnr_db: f64,
    pub flip: f64,
    #[serde(skip)]
    pub picture: Snapshot,
    #[serde(skip)]
    pub heat_map: Vec<u8>,
}

impl Comparison {
    /// Takes a contest that is over. The pictures are of the settings' own time, and of one frame each.
    pub fn new(gpu: &Gpu, stage: &mut Stage, scene: String, settings: &Settings, mut contest: Contest) -> Result<Self> {
        let shared = stage.update(gpu, settings, Moment::at(settings.time))?;
        let (stage, camera) = (&*stage, stage.camera(settings)?);
        let picture = |settings: &Settings, target: &mut ViewTarget| {
            TimedFrame::draw(gpu, stage, View { camera, settings, target }, shared)?;
            Snapshot::of(gpu, target)
        };
        // `reference` may take minutes, and `forward-plus` is tested to give its picture.
        let has_reference = contest.entries.iter().any(|entry| entry.contender.settings.path == RenderPath::Reference);
        let quick = step_down(gpu, &Settings { path: RenderPath::ForwardPlus, ..settings.clone() }).0.path;
        let path = if has_reference || quick != RenderPath::ForwardPlus { RenderPath::Reference } else { quick };
        let right = picture(&Settings { path, ..settings.clone() }, &mut ViewTarget::new(gpu, settings.size)?)?;

        let measure = |Entry { contender, target, .. }: &mut Entry| {
            let (settings, picture) = (&contender.settings, picture(&contender.settings, target)?);
            Ok((picture, target.bytes(), LightsPerPixel::count(gpu, stage, View { camera, settings, target })?))
        };
        let measured = contest.entries.iter_mut().map(measure).collect::<Result<Vec<_>>>()?;
        let differences: Vec<_> =
            measured.par_iter().map(|(picture, ..)| Difference::between(&right, picture)).collect();
        let standing = |(entry, difference): (&Entry, &Difference)| Standing {
            contender: entry.contender.clone(),
            times: entry.frame_times(),
            psnr: difference.psnr,
            flip: difference.flip,
        };
        let standings: Vec<_> = contest.entries.iter().zip(&differences).map(standing).collect();
        let sides = contest.entries.iter().zip(&standings).zip(measured.into_iter().zip(differences));
        let sides = sides.map(|((entry, standing), ((picture, target_bytes, lights_per_pixel), difference))| Side {
            name: entry.contender.name.clone(),
            path: entry.contender.settings.path,
            frame_ms: entry.frame_ms(),
            ties_with: standing.ties_among(&standings).map(|other| other.contender.name.clone()).collect(),
            frame: entry.typical_frame(),
            target_bytes,
            lights_per_pixel,
            psnr_db: difference.psnr,
            flip: difference.flip,
            picture,
            heat_map: difference.heat_map,
        });
        let warning = gpu.is_software().then(|| SOFTWARE_WARNING.to_owned());
        Ok(Self {
            scene,
            adapter: gpu.name(),
            software_adapter: gpu.is_software(),
            size: settings.size.into(),
            lights: stage.light_count(),
            frames: contest.entries[0].frames.len(),
            measured_against: path,
            verdict: warning.into_iter().chain(verdict(&standings)).collect(),
            paths: sides.collect(),
            advice: advise(gpu, stage, camera, settings)?,
            sweep: None,
        })
    }
}
