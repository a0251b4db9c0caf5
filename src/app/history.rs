//! The records of a pane's recent frames, collected as the GPU finishes them.

use std::collections::VecDeque;

use anyhow::Result;

use crate::{
    analysis::timing::typical_frame,
    gpu::{FrameRecord, Gpu, Submission},
};

pub const FRAMES_KEPT: usize = 120;
const FRAMES_IN_MEDIAN: usize = 15;

#[derive(Default)]
pub struct History {
    /// Submitted, and not yet finished by the GPU. Oldest first.
    in_flight: VecDeque<InFlight>,
    /// Oldest first.
    pub frames: Vec<FrameRecord>,
    /// How many of the latest frames were drawn with the same settings.
    comparable: usize,
}

struct InFlight {
    submission: Submission,
    /// Whether the frame before it had other settings.
    has_new_settings: bool,
}

impl History {
    pub fn expect(&mut self, submission: Submission, has_new_settings: bool) {
        self.in_flight.push_back(InFlight { submission, has_new_settings });
    }

    /// Takes in the frames that are finished, without waiting for any. Returns whether there were some.
    pub fn collect(&mut self, gpu: &Gpu) -> Result<bool> {
        let waiting = self.in_flight.len();
        while let Some(frame) = self.in_flight.pop_front_if(|frame| frame.submission.has_record(gpu)) {
            self.frames.push(frame.submission.record(gpu)?);
            self.comparable = if frame.has_new_settings { 1 } else { self.comparable + 1 };
        }
        self.frames.drain(..self.frames.len().saturating_sub(FRAMES_KEPT));
        Ok(self.in_flight.len() < waiting)
    }

    pub fn is_waiting(&self) -> bool {
        !self.in_flight.is_empty()
    }

    /// The last few frames with the present settings.
    pub fn recent(&self) -> &[FrameRecord] {
        &self.frames[self.frames.len() - self.comparable.min(FRAMES_IN_MEDIAN)..]
    }

    /// Medians, which hold still enough to be read.
    pub fn typical(&self) -> FrameRecord {
        typical_frame(self.recent())
    }
}
