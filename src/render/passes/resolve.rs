//! Several samples into one pixel.

use crate::{
    gpu::{Attachments, DepthUse, Program, Recorder, RenderPass, Texture},
    render::{target::RADIANCE_FORMAT, view::Frame},
};

pub fn samples(recorder: &mut Recorder, frame: &Frame) {
    if frame.is_multisampled() {
        samples_of(recorder, &frame.canvas.radiance, &frame.resolved.radiance);
    }
}

pub fn samples_of(recorder: &mut Recorder, source: &Texture, resolved: &Texture) {
    let inputs = recorder.gpu.bind("resolve_samples", &[("source", source)]);
    let program = Program::full_screen("resolve_samples", "resolve", Vec::new());
    recorder.fill("resolve", resolved, program, &[&inputs]).count_inputs(&[source]);
}

pub fn depth(recorder: &mut Recorder, frame: &Frame) {
    if frame.is_multisampled() {
        let depth = Some((&frame.resolved.depth, DepthUse::ClearAndWrite));
        let mut pass = recorder.render_pass("resolve", Attachments { depth, ..Default::default() });
        pass.bind(&[&frame.gpu.bind("resolve_samples", &[("source", &frame.canvas.depth)])]);
        pass.full_screen(Program::depth_fill("resolve_samples", Some("resolve_depth")));
    }
}

/// Starts a depth-only pass whose target begins as the frame's resolved depth.
pub fn pass_over_copy_of_depth<'a>(
    recorder: &'a mut Recorder,
    frame: &Frame,
    name: &'static str,
    copy: &Texture,
) -> RenderPass<'a> {
    let mut pass =
        recorder.render_pass(name, Attachments { depth: Some((copy, DepthUse::ClearAndWrite)), ..Default::default() });
    pass.bind(&[&frame.gpu.bind("load", &[("source", &frame.resolved.depth)])]);
    pass.full_screen(Program::depth_fill("load", Some("copy_depth")));
    pass
}

/// Into the texture of this name.
pub fn supersamples(recorder: &mut Recorder, frame: &Frame, source: &Texture, name: &'static str) -> Texture {
    let halved = frame.texture(name, frame.target.size(), RADIANCE_FORMAT);
    let inputs = frame.gpu.bind("load", &[("source", source)]);
    recorder
        .fill("resolve", &halved, Program::full_screen("load", "halve", Vec::new()), &[&inputs])
        .count_inputs(&[source]);
    halved
}
