use crate::{
    gpu::{Program, Recorder, Texture},
    render::{lights::LightBatch, view::Frame},
};

/// Adds one batch's frame to the running sum, if there is more than one batch, and returns the light so far.
pub fn add(recorder: &mut Recorder, frame: &Frame, batch: &LightBatch) -> Texture {
    let radiance = &frame.resolved.radiance;
    if frame.light_batches.len() < 2 {
        return radiance.clone();
    }
    let sum = |turn: usize| {
        frame.texture(["light sum", "other light sum"][turn % 2], radiance.size(), wgpu::TextureFormat::Rgba32Float)
    };
    let (earlier, sum) = (sum(batch.index + 1), sum(batch.index));
    let inputs = frame.gpu.bind("accumulate", &[("batch_radiance", radiance), ("earlier_sum", &earlier)]);
    let program = Program::full_screen("accumulate", "accumulate", vec![("FIRST_BATCH", batch.is_first().into())]);
    recorder.fill("accumulate", &sum, program, &[&inputs]).count_inputs(&[radiance, &earlier]);
    sum
}
