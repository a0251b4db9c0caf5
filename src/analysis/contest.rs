//! Times several ways of drawing the same frames.
//!
//! The contenders take turns within each frame, and a different one goes first each time, so that heat,
//! clocks and caches favour none. Bringing the stage to a frame is timed once and charged to all.

use std::time::Duration;

use anyhow::Result;

use super::{
    timed_frame::TimedFrame,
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

/// One way of drawing: a path and its settings.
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

/// A contender in a contest.
pub struct Entry {
    pub contender: Contender,
    pub target: ViewTarget,
    /// Those timed so far, without the warm-up.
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
        let records: Vec<FrameRecord> = self.frames.iter().map(|frame| frame.record.clone()).collect();
        typical_frame(&records)
    }
}

pub struct Contest {
    /// Their settings must agree on all that [`Settings::in_world_of`] shares.
    pub entries: Vec<Entry>,
    /// In place of the one in the settings.
    camera: Option<Camera>,
    /// Those still to come. A turn is one contender's frame, and a round is a turn for each.
    turns: std::ops::Range<usize>,
    /// How long the stage took to reach this round's frame.
    update_time: Duration,
}

impl Contest {
    /// Warms up at the settings' time, then times frames 1 to `frames`.
    pub fn new(gpu: &Gpu, contenders: Vec<Contender>, camera: Option<Camera>, frames: u32) -> Result<Self> {
        let rounds = WARM_UP_ROUNDS + frames as usize;
        let turns = 0..rounds * contenders.len();
        let mut entries = Vec::new();
        for contender in contenders {
            let target = ViewTarget::new(gpu, contender.settings.size)?;
            entries.push(Entry { contender, target, frames: Vec::new() });
        }
        Ok(Self { entries, camera, turns, update_time: Duration::ZERO })
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f32 {
        self.turns.start as f32 / self.turns.end as f32
    }

    /// Draws one contender's frame, and returns whether there are more. The stage may be used in between.
    pub fn step(&mut self, gpu: &Gpu, stage: &mut Stage) -> Result<bool> {
        let Some(turn) = self.turns.next() else { return Ok(false) };
        let count = self.entries.len();
        let round = turn / count;
        let place_in_round = turn % count;
        // Every warm-up round draws frame 0.
        let frame = (round + 1).saturating_sub(WARM_UP_ROUNDS);
        let entry = &mut self.entries[(round + place_in_round) % count];
        let settings = &entry.contender.settings;

        gpu.wait_until_idle()?;
        if place_in_round == 0 {
            // The stage may have been moved since the last round, and the time to charge is that of one frame's step.
            stage.update(gpu, settings, moment_of(frame.saturating_sub(1), settings))?;
            self.update_time = stage.update(gpu, settings, moment_of(frame, settings))?;
        } else {
            stage.update(gpu, settings, moment_of(frame, settings))?;
        }
        let camera = match self.camera {
            Some(camera) => camera,
            None => stage.camera(settings)?,
        };
        let view = View { camera, settings, target: &mut entry.target };
        let timed = TimedFrame::draw(gpu, stage, view, self.update_time)?;
        if frame > 0 {
            entry.frames.push(timed);
        }
        Ok(!self.turns.is_empty())
    }
}

/// Frame 0 is at the settings' time.
fn moment_of(frame: usize, settings: &Settings) -> Moment {
    let seconds = f64::from(settings.time.unwrap_or(0.0)) + frame as f64 / FRAMES_PER_SECOND;
    Moment::at(Some(seconds as f32))
}
