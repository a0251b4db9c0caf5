//! A frame draw by draw, for the frame debugger.

use std::sync::Arc;

use glam::UVec2;

use super::Pipeline;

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
    /// The first and last pixel.
    pub scissor: Option<[UVec2; 2]>,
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
}

/// Whether the step should run.
pub(super) fn admit(capture: Option<&mut Capture>, step: impl FnOnce() -> Step) -> bool {
    capture.is_none_or(|capture| {
        let runs = !capture.has_stopped();
        capture.steps.push(step());
        runs
    })
}
