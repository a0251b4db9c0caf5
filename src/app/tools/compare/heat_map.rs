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
    subject: Option<Subject>,
    /// `None` while the view is changing, unless the map is on show.
    figures: Option<Figures>,
}

/// All that decides the sides' pictures.
#[derive(PartialEq)]
struct Subject {
    settings: [Settings; 2],
    shot: Shot,
}

#[derive(Clone, Copy)]
pub struct Figures {
    /// In decibels.
    pub psnr: f64,
    /// The mean over the picture.
    pub flip: f64,
}

impl HeatMap {
    pub fn figures(&self) -> Option<Figures> {
        self.figures
    }

    /// Returns how soon to come back. It starts a job only if it `may_stall` the GPU to read the pictures back.
    pub fn update(&mut self, gpu: &Gpu, sides: &[Side; 2], shot: Shot, may_stall: bool) -> Result<Option<Duration>> {
        if let Some(job) = self.job.take_if(|job| job.is_finished())
            && let Some(subject) = &self.subject
        {
            let Difference { psnr, flip, heat_map } = job.outcome()?;
            let (pixels, _) = heat_map.as_chunks::<3>();
            let texels: Vec<u8> = pixels.iter().flat_map(|&[r, g, b]| [r, g, b, 255]).collect();
            let size = subject.settings[0].size;
            self.picture = Some(Texture::from_levels(gpu, "FLIP", size, wgpu::TextureFormat::Rgba8Unorm, &[&texels]));
            self.figures = Some(Figures { psnr, flip });
            return Ok(Some(Duration::ZERO));
        }
        let subject = Subject { settings: sides.each_ref().map(|side| side.settings.clone()), shot };
        let is_stale = self.subject.as_ref() != Some(&subject);
        if is_stale && !may_stall {
            self.figures = None;
            // A job that is under way still needs its subject, for the size of its map.
            if self.job.is_none() {
                self.subject = None;
            }
        } else if is_stale
            && self.job.is_none()
            && let [Some(a), Some(b)] = sides.each_ref().map(|side| &side.pane.target)
        {
            let a = Snapshot::of(gpu, a)?;
            let b = Snapshot::of(gpu, b)?;
            self.subject = Some(subject);
            self.job = Some(Job::start(move || Ok(Difference::between(&a, &b))));
        }
        Ok(self.job.is_some().then_some(POLL))
    }
}
