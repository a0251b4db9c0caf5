//! A frame draw by draw, for the frame debugger.

use std::sync::Arc;

use super::{pipeline::Pipeline, rectangle::Rectangle};

/// One draw or dispatch.
#[derive(Clone, Default)]
pub struct Step {
    pub pass: &'static str,
    /// `None` for a dispatch.
    pub pipeline: Option<Arc<Pipeline>>,
    /// Empty unless it draws objects.
    pub objects: Vec<usize>,
    /// Of an additive draw.
    pub added_light: Option<u32>,
    pub triangles: u64,
    pub scissor: Option<Rectangle>,
}

/// Lists every step of a frame, and lets those up to `last` reach the GPU.
pub(super) struct Capture {
    pub steps: Vec<Step>,
    pub last: usize,
}

impl Capture {
    pub fn has_stopped(&self) -> bool {
        self.steps.len() > self.last
    }

    /// Returns whether the step should run.
    pub fn admit(&mut self, step: Step) -> bool {
        let runs = !self.has_stopped();
        self.steps.push(step);
        runs
    }
}
