//! Pictures of the G-buffer. They are drawn before lighting adds into RT3, so no copy of it is needed.

use crate::{
    gpu::{Program, Recorder, Texture},
    render::{GBuffer, THUMBNAIL_VIEWS, paths::deferred::bind_gbuffer, view::Frame},
    scene::settings::{Choice, ViewMode},
};

pub fn show(recorder: &mut Recorder, frame: &Frame, gbuffer: &GBuffer) {
    draw(recorder, "view", frame, gbuffer, [(frame.settings.view, frame.target.picture())]);
}

pub fn thumbnails(recorder: &mut Recorder, frame: &Frame, gbuffer: &GBuffer) {
    if let Some(thumbnails) = frame
        .target
        .thumbnails()
        .filter(|_| !frame.settings.view.is_tally() && !frame.is_multisampled() && frame.sample == 0)
    {
        draw(recorder, "thumbnails", frame, gbuffer, THUMBNAIL_VIEWS.into_iter().zip(thumbnails));
    }
}

fn draw<'a>(
    recorder: &mut Recorder,
    name: &'static str,
    frame: &Frame,
    gbuffer: &GBuffer,
    pictures: impl IntoIterator<Item = (ViewMode, &'a Texture)>,
) {
    let rt3 = frame.gpu.bind("gbuffer_view", &[("rt3", &frame.canvas.radiance)]);
    let groups = [&frame.group, &bind_gbuffer(frame, gbuffer), &rt3];
    for (mode, picture) in pictures {
        recorder.fill(name, picture, Program::full_screen("gbuffer_view", mode.name(), frame.switches()), &groups);
    }
}
