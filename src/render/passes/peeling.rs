//! Depth peeling: each pass finds the depth of the next layer of surfaces at every pixel.

use wgpu::{CompareFunction, TextureFormat};

use super::scene_targets::SceneTargets;
use crate::{
    gpu::{Attachments, DepthUse, Program, Recorder, Shader, Target, Texture},
    render::{
        blit,
        draws::{
            list::{Draw, without_added_lights},
            mesh_pass::{DepthRule, MeshPass, Output},
            objects::Objects,
        },
        lighting_inputs::Lighting,
        shaders::{shader, switches::MeshShader},
        view::Frame,
    },
};

const LAYER: Target = Target::new("peeled depth", TextureFormat::Depth32Float);
const FROM_BACK: MeshShader = MeshShader { file: shader("peel"), fragment: "peel_from_back", varyings: None };
const FROM_FRONT: MeshShader = MeshShader { fragment: "peel_from_front", ..FROM_BACK };
const FILL: Shader = shader("fill");

/// For `--transparency peeled`. Any more layers on a pixel are drawn sorted.
const BLENDED_LAYERS: usize = 8;

/// Finds each pixel's farthest surface that is not drawn yet, blends it, and goes on to the next.
pub fn blend_back_to_front(
    recorder: &mut Recorder,
    frame: &Frame,
    objects: &Objects,
    lighting: &Lighting,
    targets: &SceneTargets,
) {
    let blend = |recorder: &mut Recorder, depth: &Texture, rule: DepthRule| {
        let attachments =
            Attachments { colors: &[&targets.radiance], clear: false, depth: Some((depth, DepthUse::Read)) };
        let how = MeshPass { depth: Some(rule), ..MeshPass::lit(frame, lighting) };
        objects.draw(&mut recorder.render_pass("fallback", attachments), frame, &objects.list.peeled, how);
    };
    let surfaces = without_added_lights(&objects.list.peeled);
    let farthest_wins = DepthRule { test: CompareFunction::Less, writes: true };
    let mut drawn = targets.depth.clone();
    for layer in 0..BLENDED_LAYERS {
        let next = recorder.texture(LAYER.numbered(layer % 2), frame.projection.size);
        let mut pass = recorder.render_pass("peel", Attachments::depth_only(&next, DepthUse::ClearAndWrite));
        pass.full_screen(Program::depth_fill(FILL.variant(&()), Some("nearest_depth")));
        pass.bind(&[&frame.gpu.bind(FROM_BACK.file, &[("peeled", &drawn)])]);
        objects.draw(
            &mut pass,
            frame,
            &surfaces,
            MeshPass { depth: Some(farthest_wins), ..MeshPass::new(FROM_BACK, Output::Surface) },
        );
        drop(pass);
        blend(recorder, &next, DepthRule::EQUAL);
        drawn = next;
    }
    blend(recorder, &drawn, DepthRule { test: CompareFunction::Greater, writes: false });
}

/// The depths of so many layers, the nearest first. Where a layer has no surface, it holds `opaque_depth`.
pub fn nearest_layers(
    recorder: &mut Recorder,
    frame: &Frame,
    objects: &Objects,
    draws: &[Draw],
    count: usize,
    opaque_depth: &Texture,
) -> Vec<Texture> {
    let surfaces = without_added_lights(draws);
    let mut layers: Vec<Texture> = Vec::new();
    for layer in 0..count {
        let depth = recorder.texture(LAYER.numbered(layer), frame.projection.size);
        let mut pass = blit::pass_over_copy_of_depth(recorder, "peel", opaque_depth, &depth);
        let mut how = MeshPass::depth_only();
        if let Some(in_front) = layers.last() {
            pass.bind(&[&frame.gpu.bind(FROM_FRONT.file, &[("peeled", in_front)])]);
            how = MeshPass::new(FROM_FRONT, Output::Surface);
        }
        objects.draw(&mut pass, frame, &surfaces, how);
        layers.push(depth);
    }
    layers
}
