//! What a stage's default view frames.

use anyhow::Result;

use super::Stage;
use crate::scene::{bounds::Bounds, settings::Settings};

/// Poses that stand for a stretch of an animation.
const POSES: u32 = 32;

impl Stage {
    /// Makes the default view hold the subject all through this stretch of the settings' animation.
    pub(crate) fn frame_animation(
        &mut self,
        settings: &Settings,
        seconds: std::ops::RangeInclusive<f32>,
    ) -> Result<()> {
        let (start, end) = seconds.into_inner();
        let mut times: Vec<_> = (0..=POSES).map(|pose| start + (end - start) * (pose as f32 / POSES as f32)).collect();
        times.dedup();
        self.frame_times(settings, &times)
    }

    /// With no times, or no animation, it frames the present pose.
    pub(in crate::render) fn frame_times(&mut self, settings: &Settings, times: &[f32]) -> Result<()> {
        let present = self.pose.cue();
        let mut subject = Bounds::EMPTY;
        if let Some(clips) = self.scene.animation(settings)? {
            for &time in times {
                self.pose.go_to(&self.scene, Some((clips, time)));
                subject = subject.union(self.survey.subject(&self.scene, &self.pose));
            }
            self.pose.go_to(&self.scene, present);
        }
        self.subject = if subject.radius().is_normal() {
            subject
        } else {
            self.survey.subject(&self.scene, &self.pose).with_a_size()
        };
        Ok(())
    }
}
