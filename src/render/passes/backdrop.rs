use crate::{
    gpu::{Program, Recorder},
    render::view::Frame,
};

/// The one copy of the opaque frame that refraction reads, blurred further at each level.
pub fn take(recorder: &mut Recorder, frame: &Frame) {
    let Some(backdrop) = &frame.textures.backdrop else { return };
    let mut source = frame.textures.radiance.clone();
    for level in 0..backdrop.level_count() {
        let inputs = frame.gpu.bind("copy", &[("source", &source), ("source_sampler", &frame.gpu.sampler)]);
        source = backdrop.slice(0, level);
        recorder.fill(
            "backdrop",
            &source,
            Program::full_screen("copy", if level == 0 { "copy" } else { "halve" }, Vec::new()),
            &[&inputs],
        );
    }
}
