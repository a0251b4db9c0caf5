//! How many lights a path evaluates at a pixel, against how many it needs to.

use anyhow::Result;
use serde::Serialize;

use crate::{
    gpu::{Gpu, Recorder},
    render::{self, Stage, View},
    scene::settings::{Settings, ViewMode},
};

/// Means over the pixels that geometry covers. A pixel that is shaded twice counts its lights twice.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct LightsPerPixel {
    /// The lights that the shader loops over.
    pub evaluated: f64,
    /// Those of them that reach the surface.
    pub reaching: f64,
}

impl LightsPerPixel {
    /// Draws the `lights` view, which overwrites the target's picture.
    pub fn count(gpu: &Gpu, stage: &Stage, view: View) -> Result<Self> {
        let settings = &Settings { view: ViewMode::Lights, ..view.settings.clone() };
        let mut recorder = Recorder::untimed(gpu);
        render::draw(&mut recorder, stage, View { camera: view.camera, settings, target: view.target })?;
        recorder.submit();

        // That view writes counts in place of radiance: lights evaluated in x, and lights reaching in z.
        let mut evaluated = 0.0;
        let mut reaching = 0.0;
        let mut covered_pixels: u64 = 0;
        for texel in view.target.read_radiance(gpu)? {
            if texel.w > 0.0 {
                evaluated += f64::from(texel.x);
                reaching += f64::from(texel.z);
                covered_pixels += 1;
            }
        }
        let pixels = covered_pixels.max(1) as f64;
        Ok(Self { evaluated: evaluated / pixels, reaching: reaching / pixels })
    }
}
