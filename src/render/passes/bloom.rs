use glam::UVec2;

use crate::{
    gpu::{Recorder, Target, Texture},
    render::blit::{self, RADIANCE_FORMAT},
};

const GLOW: Target = Target::new("glow", RADIANCE_FORMAT);
/// The widest blur has about this many texels across.
const FEWEST_TEXELS: u32 = 12;

/// The mean of the picture's blurs at every scale, at half size. It holds as much light as the picture does.
pub fn spread(recorder: &mut Recorder, radiance: &Texture) -> Texture {
    let size = (radiance.size() / 2).max(UVec2::ONE);
    let levels = (size.max_element() / FEWEST_TEXELS).max(1).ilog2() + 1;
    let glow = recorder.texture(GLOW.with_levels(levels), size);
    blit::resolve_halved(recorder, "bloom", radiance, glow.level(0));
    blit::blur_levels(recorder, "bloom", &glow);

    // Back up, so that each level becomes the mean of itself and all the coarser ones.
    for level in (1..levels).rev() {
        let coarser_levels = f64::from(levels - level);
        blit::mix_in_blurred(
            recorder,
            "bloom",
            glow.level(level),
            coarser_levels / (coarser_levels + 1.0),
            glow.level(level - 1),
        );
    }
    glow.level(0).clone()
}
