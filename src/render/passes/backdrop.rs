//! The copy of the frame that refraction reads, blurred further at each level.

use super::{resolve, screen_terms::bind_depth};
use crate::{
    gpu::{Program, Recorder, Texture},
    render::{target::RADIANCE_FORMAT, view::Frame},
};

/// `None` if nothing in view reads it.
pub fn texture(frame: &Frame) -> Option<Texture> {
    let size = frame.projection.size;
    frame.draws.refracts.then(|| {
        frame.target.pool.mipmapped(frame.gpu, "backdrop", size, size.max_element().ilog2() + 1, RADIANCE_FORMAT)
    })
}

/// The opaque frame's distances along the view, if a shader reads them.
pub fn distances(frame: &Frame) -> Option<Texture> {
    frame
        .draws
        .reads_distances
        .then(|| frame.texture("distances", frame.projection.size, wgpu::TextureFormat::R16Float))
}

pub fn take_distances(recorder: &mut Recorder, frame: &Frame) {
    if let Some(distances) = distances(frame) {
        recorder.fill(
            "backdrop",
            &distances,
            Program::full_screen("distance", "copy_distance", Vec::new()),
            &[&frame.group, &bind_depth(frame)],
        );
    }
}

/// Of the frame as it stands.
pub fn take(recorder: &mut Recorder, frame: &Frame) {
    if frame.draws.refracts {
        resolve::samples(recorder, frame);
        take_from(recorder, frame, &frame.resolved.radiance);
    }
}

pub fn take_from(recorder: &mut Recorder, frame: &Frame, radiance: &Texture) {
    let Some(backdrop) = texture(frame) else { return };
    recorder.copy("backdrop", radiance, &backdrop.slice(0, 0));
    blur_levels(recorder, "backdrop", &backdrop);
}

/// Makes each level from the one before.
pub fn blur_levels(recorder: &mut Recorder, name: &'static str, texture: &Texture) {
    for level in 1..texture.level_count() {
        let inputs = recorder
            .gpu
            .bind("copy", &[("source", &texture.slice(0, level - 1)), ("source_sampler", &recorder.gpu.sampler)]);
        recorder.fill(name, &texture.slice(0, level), Program::full_screen("copy", "halve", Vec::new()), &[&inputs]);
    }
}
