//! The views of what meshes and materials give, before any lighting.

use crate::{
    gpu::{Attachments, DepthUse, Program, Recorder},
    render::{
        geometry::{MeshPass, draw_meshes},
        view::Frame,
    },
    scene::settings::Background,
};

pub fn show(recorder: &mut Recorder, frame: &Frame) {
    let depth = Some((&frame.canvas.depth, DepthUse::ClearAndWrite));
    let mut pass = recorder.render_pass("view", Attachments { colors: &[frame.target.picture()], clear: true, depth });
    pass.bind(&[&frame.group]);
    let slate = ("SLATE", (frame.settings.background == Background::Environment).into());
    pass.full_screen(Program::full_screen("background", "background", [frame.switches(), vec![slate]].concat()));
    frame.draws.queues().into_iter().for_each(|draws| draw_meshes(&mut pass, frame, draws, MeshPass::Input));
}
