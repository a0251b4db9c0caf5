//! The views of what meshes and materials give, before any lighting.

use crate::{
    gpu::{Attachments, DepthUse, Program, Recorder, Shader, Texture, switches},
    render::{
        draws::{
            list::Draw,
            mesh_pass::{CullRule, MeshPass, Output},
            objects::Objects,
        },
        shaders::{
            shader,
            switches::{MeshShader, ViewSwitches},
        },
        view::Frame,
    },
    scene::settings::{Background, ViewMode},
};

const BACKGROUND: Shader<BackgroundSwitches> = shader("background");
const INPUT_VIEW: MeshShader<InputSwitches> =
    MeshShader { file: shader("input_view"), fragment: "show_input", varyings: None };

switches! {
    struct BackgroundSwitches {
        slate: bool,
        ..
        view: ViewSwitches,
    }
}

switches! {
    struct InputSwitches {
        view: Option<ViewMode>,
        /// That the mesh has.
        uv_sets: u32,
    }
}

pub fn show(recorder: &mut Recorder, frame: &Frame, objects: &Objects, depth: &Texture, picture: &Texture) {
    let depth = Some((depth, DepthUse::ClearAndWrite));
    let mut pass = recorder.render_pass("view", Attachments { colors: &[picture], clear: true, depth });
    let background =
        BackgroundSwitches { slate: frame.settings.background == Background::Environment, view: frame.switches };
    pass.bind(&[&frame.group]);
    pass.full_screen(Program::full_screen(BACKGROUND.variant(&background), "background"));

    let view = frame.settings.view;
    let cull = if view == ViewMode::Faces { CullRule::OnlyIfNamed } else { CullRule::Material };
    let switches = |draw: &Draw| InputSwitches {
        view: Some(view),
        uv_sets: frame.stage.resident.meshes.layout(draw.kind.mesh).uv_sets() as u32,
    };
    for draws in objects.list.queues() {
        objects.draw_with(
            &mut pass,
            frame,
            draws,
            MeshPass { cull, ..MeshPass::new(INPUT_VIEW, Output::MeshInputs) },
            switches,
        );
    }
}
