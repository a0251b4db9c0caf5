//! The difference between the sides, worked out on another thread.

use std::time::Duration;

use anyhow::Result;

use super::Side;
use crate::{
    analysis::difference::{Difference, Snapshot},
    app::{
        job::{Job, POLL},
        world::Shot,
    },
    gpu::{Gpu, Texture},
    scene::settings::Settings,
};

#[derive(Default)]
pub struct HeatMap {
    pub picture: Option<Texture>,
    job: Option<Job<Difference>>,
    /// What the last job was given.
    subject: Option<([Settings; 2], Shot)>,
    /// PSNR and mean FLIP.
    figures: Option<(f64, f64)>,
}

impl HeatMap {
    pub fn figures(&self) -> Option<(f64, f64)> {
        self.figures
    }

    /// Returns how soon to come back.
    pub fn update(&mut self, gpu: &Gpu, sides: &[Side; 2], shot: Shot, may_stall: bool) -> Result<Option<Duration>> {
        if let Some((job, ([settings, _], _))) = self.job.take_if(|job| job.is_finished()).zip(self.subject.as_ref()) {
            let Difference { psnr, flip, heat_map } = job.outcome()?;
            let texels: Vec<u8> = heat_map.as_chunks().0.iter().flat_map(|&[r, g, b]| [r, g, b, 255]).collect();
            let texture = Texture::from_levels(gpu, "FLIP", settings.size, wgpu::TextureFormat::Rgba8Unorm, &[&texels]);
            (self.picture, self.figures) = (Some(texture), Some((psnr, flip)));
            return Ok(Some(Duration::ZERO));
        }
        let subject = Some((sides.each_ref().map(|side| side.settings.clone()), shot));
        if self.subject != subject && !may_stall {
            self.figures = None;
            self.subject.take_if(|_| self.job.is_none());
        } else if let (true, None, [Some(a), Some(b)]) =
            (self.subject != subject, &self.job, sides.each_ref().map(|it| &it.pane.target))
        {
            let (a, b) = (Snapshot::of(gpu, a)?, Snapshot::of(gpu, b)?);
            (self.subject, self.job) = (subject, Some(Job::start(move || Ok(Difference::between(&a, &b)))));
        }
        Ok(self.job.is_some().then_some(POLL))
    }
}
