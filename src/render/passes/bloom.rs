use glam::UVec2;

use super::backdrop::blur_levels;
use crate::{
    gpu::{Program, Recorder, Texture},
    render::{target::RADIANCE_FORMAT, view::Frame},
};

/// The widest blur has about this many texels across.
const FEWEST_TEXELS: u32 = 12;

/// The mean of the picture's blurs at every scale, which holds as much light as the picture does.
pub fn spread(recorder: &mut Recorder, frame: &Frame, radiance: &Texture) -> Option<Texture> {
    (frame.settings.bloom > 0.0).then_some(())?;
    let size = (radiance.size() / 2).max(UVec2::ONE);
    let levels = (size.max_element() / FEWEST_TEXELS).max(1).ilog2() + 1;
    let glow = frame.target.pool.mipmapped(frame.gpu, "glow", size, levels, RADIANCE_FORMAT);
    let inputs = frame.gpu.bind("load", &[("source", radiance)]);
    recorder.fill("bloom", &glow.slice(0, 0), Program::full_screen("load", "halve", Vec::new()), &[&inputs]);
    blur_levels(recorder, "bloom", &glow);

    for level in (1..levels).rev() {
        let inputs =
            frame.gpu.bind("copy", &[("source", &glow.slice(0, level)), ("source_sampler", &frame.gpu.sampler)]);
        let share = f64::from(levels - level) / f64::from(levels - level + 1);
        recorder.mix_in(
            "bloom",
            &glow.slice(0, level - 1),
            share,
            Program::full_screen("copy", "halve", Vec::new()),
            &inputs,
        );
    }
    Some(glow.slice(0, 0))
}
