//! Several samples into one pixel.

use crate::{
    gpu::{Attachments, DepthUse, Program, Recorder, Texture},
    render::{target::RADIANCE_FORMAT, view::Frame},
};

pub fn samples(recorder: &mut Recorder, frame: &Frame) {
    if frame.is_multisampled() {
        let inputs = frame.gpu.bind("resolve_samples", &[("source", &frame.canvas.radiance)]);
        let program = Program::full_screen("resolve_samples", "resolve", Vec::new());
        recorder.fill("resolve", &frame.resolved.radiance, program, &[&inputs]).count_inputs(&[&frame.canvas.radiance]);
    }
}

pub fn depth(recorder: &mut Recorder, frame: &Frame) {
    if frame.is_multisampled() {
        let depth = Some((&frame.resolved.depth, DepthUse::ClearAndWrite));
        let mut pass = recorder.render_pass("resolve", Attachments { depth, ..Default::default() });
        pass.bind(&[&frame.gpu.bind("resolve_samples", &[("source", &frame.canvas.depth)])]);
        pass.full_screen(Program::depth_fill("resolve_samples", Some("resolve_depth")));
    }
}

pub fn supersamples(recorder: &mut Recorder, frame: &Frame, radiance: &Texture) -> Texture {
    let (halved, inputs) = (
        frame.texture("halved", frame.target.size(), RADIANCE_FORMAT),
        frame.gpu.bind("load", &[("source", radiance)]),
    );
    recorder
        .fill("resolve", &halved, Program::full_screen("load", "halve", Vec::new()), &[&inputs])
        .count_inputs(&[radiance]);
    halved
}
