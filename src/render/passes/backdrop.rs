//! What transparent objects read of the frame behind them.

use wgpu::TextureFormat;

use super::scene_targets::bind_depth;
use crate::{
    gpu::{Program, Recorder, Shader, Target, Texture},
    render::{
        blit::{self, RADIANCE_FORMAT},
        shaders::shader,
        view::Frame,
    },
};

const BACKDROP: Target = Target::new("backdrop", RADIANCE_FORMAT);
const DISTANCES: Target = Target::new("distances", TextureFormat::R16Float);
const DISTANCE: Shader = shader("distance");

/// A copy of the light, blurred further at each level, for refraction.
pub fn take(recorder: &mut Recorder, radiance: &Texture) -> Texture {
    let levels = radiance.size().max_element().ilog2() + 1;
    let backdrop = recorder.texture(BACKDROP.with_levels(levels), radiance.size());
    refresh(recorder, radiance, &backdrop);
    backdrop
}

/// Overwrites a backdrop with the light as it now stands.
pub fn refresh(recorder: &mut Recorder, radiance: &Texture, backdrop: &Texture) {
    blit::copy(recorder, "backdrop", radiance, backdrop.level(0));
    blit::blur_levels(recorder, "backdrop", backdrop);
}

/// Along the view. The depth buffer itself cannot be read while it is written.
pub fn take_distances(recorder: &mut Recorder, frame: &Frame, depth: &Texture) -> Texture {
    let distances = recorder.texture(DISTANCES, depth.size());
    let program = Program::full_screen(DISTANCE.variant(&()), "copy_distance");
    recorder.fill("backdrop", &distances, program, &[&frame.group, &bind_depth(frame.gpu, depth)]);
    distances
}
