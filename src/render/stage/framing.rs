//! A stage's extent, and what its default view frames.

use anyhow::Result;

use super::Stage;
use crate::scene::{Casting, bounds::Bounds, settings::Settings, sky_dome, subject};

/// Poses that stand for a stretch of an animation.
const POSES: u32 = 32;

impl Stage {
    /// The pose must be at rest.
    pub(super) fn measure_at_rest(&mut self) {
        self.sky_dome = sky_dome::find(&self.scene, &self.pose, &self.glows);
        let objects = (0..self.scene.objects.len()).filter(|&object| !self.is_sky(object));
        self.bounds = self.pose.bounds_of(objects).with_a_size();
    }

    /// Whether it is part of a sky dome that has not been told to cast, and so takes no part in shadows or sizes.
    pub(in crate::render) fn is_sky(&self, object: usize) -> bool {
        self.sky_dome.contains(&object) && self.scene.objects[object].casts != Casting::On
    }

    pub(super) fn posed_subject(&self) -> Bounds {
        subject::bounds(&self.scene, &self.pose, &self.sky_dome)
    }

    /// Makes the default view hold the subject all through this stretch of the settings' animation.
    pub fn frame_animation(&mut self, settings: &Settings, seconds: std::ops::RangeInclusive<f32>) -> Result<()> {
        let (start, end) = seconds.into_inner();
        let mut times: Vec<_> = (0..=POSES).map(|pose| start + (end - start) * (pose as f32 / POSES as f32)).collect();
        times.dedup();
        self.frame_times(settings, &times)
    }

    /// With no times, or no animation, it frames the present pose.
    pub(super) fn frame_times(&mut self, settings: &Settings, times: &[f32]) -> Result<()> {
        let (present, mut subject) = (self.pose.cue(), Bounds::EMPTY);
        if let Some(clips) = self.scene.animation(settings)? {
            for &time in times {
                self.pose.go_to(&self.scene, Some((clips, time)));
                subject = subject.union(self.posed_subject());
            }
            self.pose.go_to(&self.scene, present);
        }
        self.subject = if subject.radius().is_normal() { subject } else { self.posed_subject().with_a_size() };
        Ok(())
    }
}
