use crate::{
    gpu::{Program, Recorder},
    render::{lights::LightBatch, view::Frame},
};

/// Adds one batch's frame to the running sum, if there is more than one batch.
pub fn add(recorder: &mut Recorder, frame: &Frame, batch: &LightBatch) {
    let Some(sums) = &frame.textures.sums else { return };
    let turn = (frame.light_batches.len() - 1 - batch.index) % 2;
    let inputs =
        frame.gpu.bind("accumulate", &[("batch_radiance", &frame.textures.radiance), ("earlier_sum", &sums[1 - turn])]);
    let program = Program::full_screen("accumulate", "accumulate", vec![("FIRST_BATCH", batch.is_first().into())]);
    recorder
        .fill("accumulate", &sums[turn], program, &[&inputs])
        .count_inputs(&[&frame.textures.radiance, &sums[1 - turn]]);
}
