//! Which pixels show an unlit colour. Such a colour, as a scan's, is already what the screen should show, so the
//! neutral tone map leaves it alone. RT3 has no room to say so.

use wgpu::{CompareFunction, TextureFormat};

use super::{blending::without_additions, resolve};
use crate::{
    gpu::{Attachments, DepthUse, Program, Recorder, Texture},
    render::{
        Stage,
        geometry::{Draw, DrawKind, MeshPass, draw_meshes},
        view::Frame,
    },
    scene::{
        material::Model,
        settings::{Tonemap, ViewMode},
        state::State,
    },
};

const FORMAT: TextureFormat = TextureFormat::R8Unorm;

/// A shader, a mirror or a monitor may give an unlit material light of any strength.
pub fn shows_own_color(stage: &Stage, kind: DrawKind) -> bool {
    let material = &stage.scene.materials[kind.material];
    let is_unlit = material.model == Model::Unlit || stage.scene.geometries[kind.geometry].normals.is_empty();
    is_unlit && material.shader.is_none() && material.screen.is_none()
}

/// Returns each pixel's share, or `None` if it is 0 everywhere. The depth buffer must hold just the opaque objects.
pub fn draw_share(recorder: &mut Recorder, frame: &Frame) -> Option<Texture> {
    let (stage, draws) = (frame.stage, &frame.draws);
    let is_own = |draw: &Draw| shows_own_color(stage, draw.kind);
    let applies = frame.settings.tonemap == Tonemap::Neutral && frame.settings.view == ViewMode::Final;
    if !applies || !draws.queues().into_iter().flatten().any(is_own) {
        return None;
    }
    let (own, lit): (Vec<_>, Vec<_>) = draws.opaque.iter().chain(&draws.layered).cloned().partition(is_own);
    let indices = |draws: &[Draw]| -> usize {
        draws.iter().map(|it| stage.scene.geometries[it.kind.geometry].indices.len() * it.instances.len()).sum()
    };
    // Glass and tints pass on what is behind them. What may be hidden by a test of its own is not followed.
    let mut late = without_additions(&[&draws.late[..], &draws.peeled].concat());
    late.retain(|draw| {
        let material = &stage.scene.materials[draw.kind.material];
        let state = State { order: 0, depth_write: None, is_depth_primed: false, cull: None, ..material.state };
        state == State::PLAIN && !material.reads_backdrop()
    });

    let size = frame.projection.size;
    let share = frame.target.pool.get(frame.gpu, "unlit share", size, FORMAT, frame.canvas.depth.samples());
    let depth = Some((&frame.canvas.depth, DepthUse::Read));
    let mut pass = recorder.render_pass("unlit", Attachments { colors: &[&share], clear: true, depth });
    // A scan is not drawn a second time: all that is covered starts as unlit, and the lit objects are drawn over it.
    if indices(&own) > indices(&lit) && frame.settings.fog == 0.0 {
        pass.full_screen(Program {
            depth_test: CompareFunction::Less,
            ..Program::full_screen("fill", "white", Vec::new())
        });
        draw_meshes(&mut pass, frame, &lit, MeshPass::UnlitShare { is_opaque: true });
    } else {
        draw_meshes(&mut pass, frame, &own, MeshPass::UnlitShare { is_opaque: true });
    }
    draw_meshes(&mut pass, frame, &late, MeshPass::UnlitShare { is_opaque: false });
    drop(pass);
    if !frame.is_multisampled() {
        return Some(share);
    }
    let resolved = frame.texture("resolved unlit share", size, FORMAT);
    resolve::samples_of(recorder, &share, &resolved);
    Some(resolved)
}
