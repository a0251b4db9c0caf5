//! Times several ways of drawing the same frames.
//!
//! The contenders take turns within each frame, and a different one goes first each time, so that heat,
//! clocks and caches favour none. Bringing the stage to a frame is timed once and charged to all.

use std::time::Duration;

use anyhow::Result;

use super::{
    headless::TimedFrame,
    timing::{Spread, typical_frame},
};
use crate::{
    gpu::{FrameRecord, Gpu},
    render::{Moment, Stage, View, ViewTarget},
    scene::{
        camera::Camera,
        settings::{Choice, Settings},
    },
};

/// The first compiles the pipelines.
const WARM_UP_ROUNDS: usize = 2;
const FRAMES_PER_SECOND: f64 = 60.0;

#[derive(Clone)]
pub struct Contender {
    pub name: String,
    pub settings: Settings,
}

impl Contender {
    pub fn named_after_its_path(settings: Settings) -> Self {
        Self { name: settings.path.name().to_owned(), settings }
    }
}

pub struct Entry {
    pub contender: Contender,
    pub target: ViewTarget,
    pub frames: Vec<TimedFrame>,
}

impl Entry {
    pub fn frame_times(&self) -> Vec<f64> {
        self.frames.iter().map(|frame| frame.frame_ms).collect()
    }

    /// The contest must be over.
    pub fn frame_ms(&self) -> Spread {
        Spread::of(self.frame_times()).expect("at least one frame")
    }

    pub fn typical_frame(&self) -> FrameRecord {
        typical_frame(&self.frames.iter().map(|frame| frame.record.clone()).collect::<Vec<_>>())
    }
}

pub struct Contest {
    /// Their settings must agree on all that [`Settings::in_world_of`] shares.
    pub entries: Vec<Entry>,
    /// In place of the one in the settings.
    camera: Option<Camera>,
    turns: std::ops::Range<usize>,
    shared: Duration,
}

impl Contest {
    /// Warms up at the settings' time, then times frames 1 to `frames`.
    pub fn new(gpu: &Gpu, contenders: Vec<Contender>, camera: Option<Camera>, frames: u32) -> Result<Self> {
        let enter = |contender: Contender| {
            Ok(Entry { target: ViewTarget::new(gpu, contender.settings.size)?, contender, frames: Vec::new() })
        };
        let turns = 0..(WARM_UP_ROUNDS + frames as usize) * contenders.len();
        let entries = contenders.into_iter().map(enter).collect::<Result<_>>()?;
        Ok(Self { entries, camera, turns, shared: Duration::ZERO })
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f32 {
        self.turns.start as f32 / self.turns.end as f32
    }

    /// Draws one contender's frame, and returns whether there are more. The stage may be used in between.
    pub fn step(&mut self, gpu: &Gpu, stage: &mut Stage) -> Result<bool> {
        let Some(turn) = self.turns.next() else { return Ok(false) };
        let count = self.entries.len();
        let (round, place) = (turn / count, turn % count);
        let frame = (round + 1).saturating_sub(WARM_UP_ROUNDS);
        let Entry { contender: Contender { settings, .. }, target, frames } =
            &mut self.entries[(round + place) % count];
        let start = f64::from(settings.time.unwrap_or(0.0));
        let moment = |frame: usize| Moment::at(Some((start + frame as f64 / FRAMES_PER_SECOND) as f32));

        gpu.wait_until_idle()?;
        if place == 0 {
            stage.update(gpu, settings, moment(frame.saturating_sub(1)))?;
        }
        let took = stage.update(gpu, settings, moment(frame))?;
        if place == 0 {
            self.shared = took;
        }
        let camera = self.camera.map_or_else(|| stage.camera(settings), Ok)?;
        let timed = TimedFrame::draw(gpu, stage, View { camera, settings, target }, self.shared)?;
        frames.extend((frame > 0).then_some(timed));
        Ok(!self.turns.is_empty())
    }
}
