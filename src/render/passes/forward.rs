//! Each opaque object lit as it is drawn, by the shader of the frame's path.

use super::scene_targets::SceneTargets;
use crate::{
    gpu::{Attachments, DepthUse, Recorder},
    render::{
        draws::{
            list::Draw,
            mesh_pass::{DepthRule, MeshPass},
            objects::Objects,
        },
        lighting_inputs::Lighting,
        view::Frame,
    },
};

pub fn prepass(
    recorder: &mut Recorder,
    frame: &Frame,
    objects: &Objects,
    draws: &[Draw],
    targets: &SceneTargets,
    depth_use: DepthUse,
) {
    let mut pass = recorder.render_pass("prepass", Attachments::depth_only(&targets.depth, depth_use));
    objects.draw(&mut pass, frame, draws, MeshPass::depth_only());
}

/// Fills RT3, and the depth buffer too if no prepass has.
pub fn light(recorder: &mut Recorder, frame: &Frame, objects: &Objects, lighting: &Lighting, targets: &SceneTargets) {
    let mut how = MeshPass::lit(frame, lighting);
    let mut depth_use = DepthUse::ClearAndWrite;
    if frame.has_depth_before_lighting() {
        how.depth = Some(DepthRule::EQUAL);
        depth_use = DepthUse::Read;
    }
    let colors = &[&targets.radiance];
    let base = Attachments { colors, clear: true, depth: Some((&targets.depth, depth_use)) };
    objects.draw(&mut recorder.render_pass(frame.path().pass.name, base), frame, &objects.list.opaque, how);

    if let Some(additive_pass) = frame.path().additive_pass
        && !objects.list.additive.is_empty()
    {
        let over_base = Attachments { colors, clear: false, depth: Some((&targets.depth, DepthUse::Read)) };
        objects.draw(&mut recorder.render_pass(additive_pass.name, over_base), frame, &objects.list.additive, how);
    }
}
