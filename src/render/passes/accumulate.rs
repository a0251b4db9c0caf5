//! Sums and means of frames. They are kept in 32-bit floats, because a half float rounds a small share away.

use glam::Vec4;
use wgpu::TextureFormat;

use crate::{
    gpu::{Program, Recorder, Texture},
    render::{lights::LightBatch, view::Frame},
};

/// Two textures that take turns: each step reads one and writes the other.
pub struct Total {
    names: [&'static str; 2],
    format: TextureFormat,
}

const LIGHT_SUM: Total = Total { names: ["light sum", "other light sum"], format: TextureFormat::Rgba32Float };
pub const MEAN_RADIANCE: Total = Total { names: ["mean", "other mean"], format: TextureFormat::Rgba32Float };
pub const MEAN_UNLIT_SHARE: Total =
    Total { names: ["mean share", "other mean share"], format: TextureFormat::R32Float };

/// Adds one batch's frame to the running sum, if there is more than one batch, and returns the light so far.
pub fn add(recorder: &mut Recorder, frame: &Frame, batch: &LightBatch) -> Texture {
    let radiance = &frame.resolved.radiance;
    if frame.light_batches.len() < 2 {
        return radiance.clone();
    }
    // Coverage is the first batch's.
    let weights = if batch.is_first() { [Vec4::ONE, Vec4::ZERO] } else { [Vec4::ONE.with_w(0.0), Vec4::ONE] };
    LIGHT_SUM.step(recorder, frame, ("accumulate", batch.index), radiance, weights)
}

impl Total {
    /// Takes in one more of a still view's frames, and returns the mean so far.
    pub fn average(&self, recorder: &mut Recorder, frame: &Frame, newest: &Texture) -> Texture {
        let share = 1.0 / frame.sample as f32;
        self.step(recorder, frame, ("converge", frame.sample as usize), newest, [share, 1.0 - share].map(Vec4::splat))
    }

    fn step(
        &self,
        recorder: &mut Recorder,
        frame: &Frame,
        (pass, turn): (&'static str, usize),
        newest: &Texture,
        weights: [Vec4; 2],
    ) -> Texture {
        let [total, earlier] =
            [turn, turn + 1].map(|turn| frame.texture(self.names[turn % 2], newest.size(), self.format));
        let weights = frame.gpu.uniform(&weights);
        let inputs = frame.gpu.bind("accumulate", &[("newest", newest), ("earlier", &earlier), ("weights", &weights)]);
        let program = Program::full_screen("accumulate", "accumulate", Vec::new());
        recorder.fill(pass, &total, program, &[&inputs]).count_inputs(&[newest, &earlier]);
        total
    }
}
