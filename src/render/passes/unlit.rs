//! Which pixels show an unlit colour. Such a colour, as a scan's, is already what the screen should show, so the
//! neutral tone map leaves it alone. RT3 has no room to say so.

use wgpu::{CompareFunction, TextureFormat};

use super::scene_targets::resolve;
use crate::{
    gpu::{Attachments, DepthUse, Program, Recorder, Shader, Target, Texture, switches},
    render::{
        draws::{
            list::{Draw, without_added_lights},
            mesh_pass::{BlendRule, DepthRule, MeshPass, Output},
            objects::Objects,
        },
        shaders::{shader, switches::MeshShader},
        stage::Stage,
        view::Frame,
    },
    scene::{
        material::Model,
        settings::{Tonemap, ViewMode},
        state::State,
    },
};

const SHARE: Target = Target::new("unlit share", TextureFormat::R8Unorm);
const UNLIT_SHARE: MeshShader<UnlitSwitches> =
    MeshShader { file: shader("unlit_share"), fragment: "unlit_share", varyings: None };
const FILL: Shader = shader("fill");

switches! {
    struct UnlitSwitches {
        shows_own_color: bool,
    }
}

/// Returns each pixel's share, or `None` if it is 0 everywhere. `depth` must hold just the opaque objects.
pub fn draw_share(recorder: &mut Recorder, frame: &Frame, objects: &Objects, depth: &Texture) -> Option<Texture> {
    let (stage, list) = (frame.stage, &objects.list);
    let is_unlit = |draw: &Draw| shows_own_color(stage, draw);
    let applies = frame.settings.tonemap == Tonemap::Neutral && frame.settings.view == ViewMode::Final;
    if !applies || !list.queues().into_iter().flatten().any(is_unlit) {
        return None;
    }
    let (unlit, lit): (Vec<_>, Vec<_>) = list.opaque.iter().chain(&list.opaque_fallback).cloned().partition(is_unlit);
    let mut transparent = without_added_lights(&[&list.transparent[..], &list.peeled].concat());
    transparent.retain(|draw| covers_plainly(stage, draw));

    let share = recorder.texture(SHARE.with_samples(depth.samples()), depth.size());
    let mut pass = recorder
        .render_pass("unlit", Attachments { colors: &[&share], clear: true, depth: Some((depth, DepthUse::Read)) });
    // A scan is not drawn a second time: all that is covered starts as unlit, and the lit objects are drawn over it.
    let starts_unlit = index_count(stage, &unlit) > index_count(stage, &lit) && frame.settings.fog == 0.0;
    if starts_unlit {
        pass.full_screen(Program {
            depth_test: CompareFunction::Less,
            ..Program::full_screen(FILL.variant(&()), "white")
        });
    }
    let opaque = if starts_unlit { lit } else { unlit };
    for (draws, depth_rule) in [(opaque, DepthRule::EQUAL), (transparent, DepthRule::UNHIDDEN)] {
        let how =
            MeshPass { blend: BlendRule::Over, depth: Some(depth_rule), ..MeshPass::new(UNLIT_SHARE, Output::Surface) };
        objects.draw_with(&mut pass, frame, &draws, how, |draw| UnlitSwitches { shows_own_color: is_unlit(draw) });
    }
    drop(pass);

    let resolved = recorder.texture(SHARE, depth.size());
    if resolved != share {
        resolve(recorder, &share, &resolved);
    }
    Some(resolved)
}

/// A shader, a mirror or a monitor may give an unlit material light of any strength.
fn shows_own_color(stage: &Stage, draw: &Draw) -> bool {
    let material = draw.material(stage);
    let is_unlit = material.model == Model::Unlit || stage.scene.geometries[draw.kind.geometry].normals.is_empty();
    is_unlit && material.shader.is_none() && material.screen.is_none()
}

/// Glass and tints pass on what is behind them. What may be hidden by a test of its own is not followed.
fn covers_plainly(stage: &Stage, draw: &Draw) -> bool {
    let material = draw.material(stage);
    let state = State { order: 0, depth_write: None, is_depth_primed: false, cull: None, ..material.state };
    state == State::PLAIN && !material.reads_backdrop()
}

fn index_count(stage: &Stage, draws: &[Draw]) -> usize {
    draws.iter().map(|draw| stage.scene.geometries[draw.kind.geometry].indices.len() * draw.instances.len()).sum()
}
