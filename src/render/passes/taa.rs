//! Temporal anti-aliasing. The G-buffer has no room for motion, so the objects that move are drawn once more.

use std::collections::HashMap;

use anyhow::Result;
use glam::{Affine3A, Mat4, Vec2};
use wgpu::BufferUsages;

use super::scene_targets::bind_depth;
use crate::{
    gpu::{Attachments, DepthUse, Program, Recorder, Shader, Target, Texture, switches},
    render::{
        blit::RADIANCE_FORMAT,
        draws::{
            list::Draw,
            mesh_pass::{DepthRule, MeshPass, Output},
            objects::Objects,
        },
        shaders::{
            shader,
            switches::{MeshShader, Varyings},
        },
        stage::resident::transform_rows,
        view::{Frame, jitter::jitter},
    },
};

const COLOR: Target = Target::new("history", RADIANCE_FORMAT);
const MOTION: Target = Target::new("motion", RADIANCE_FORMAT);
const PREVIOUS_TRANSFORMS: Shader = shader("lib/previous_transforms");
const TAA: Shader = shader("taa");
const WRITE_MOTION: MeshShader<MotionSwitches> =
    MeshShader { file: shader("motion"), fragment: "write_motion", varyings: Some(Varyings::Motion) };

/// The frames after which the jitter repeats. It is even, as the textures' turns need.
const JITTERS: u32 = 8;

switches! {
    struct MotionSwitches {
        /// Its shape changes too, which its motion does not show.
        deforms: bool,
    }
}

/// What the frame before left.
pub struct TaaHistory {
    /// Counts up to [`JITTERS`].
    frame: u32,
    /// Each pair takes turns: a frame writes one, and reads what the frame before wrote into the other.
    colors: [Texture; 2],
    motions: [Texture; 2],
    /// With no jitter. Zero if there was no frame before, so that no pixel is found in it.
    clip_from_world: Mat4,
    /// Of the objects that move.
    transforms: HashMap<usize, Affine3A>,
}

impl TaaHistory {
    pub fn new(frame: &Frame) -> Self {
        let pair = |target: Target| [(); 2].map(|()| target.create(frame.gpu, frame.projection.size));
        Self {
            frame: JITTERS - 1,
            colors: pair(COLOR),
            motions: pair(MOTION),
            clip_from_world: Mat4::ZERO,
            transforms: HashMap::new(),
        }
    }

    /// In steps of three, so that frames that follow each other are far apart.
    pub fn next_jitter(&self) -> Vec2 {
        jitter(3 * self.frame % JITTERS + 1, JITTERS)
    }

    pub fn bytes(&self) -> u64 {
        self.colors.iter().chain(&self.motions).map(Texture::bytes).sum()
    }
}

/// Returns `radiance` blended with the history, which it brings up to date.
pub fn blend(
    recorder: &mut Recorder,
    frame: &Frame,
    objects: &Objects,
    radiance: &Texture,
    depth: &Texture,
    history: &mut TaaHistory,
) -> Result<Texture> {
    let (gpu, pose, projection) = (frame.gpu, &frame.stage.pose, &frame.projection);
    history.frame = (history.frame + 1) % JITTERS;
    let (now, before) = (history.frame as usize % 2, (history.frame as usize + 1) % 2);
    let (blended, motion) = (&history.colors[now], &history.motions[now]);
    draw_motion(recorder, frame, objects, &history.transforms, depth, motion)?;

    let reprojection = recorder.uniform(&(history.clip_from_world * Mat4::from_translation(projection.eye)));
    let current =
        gpu.bind(TAA, &[("current", radiance), ("motion", motion), ("earlier_motion", &history.motions[before])]);
    let earlier = gpu.bind(
        TAA,
        &[
            ("history", &history.colors[before]),
            ("history_sampler", &gpu.sampler),
            ("earlier_clip_from_relative", &reprojection),
        ],
    );
    let groups = [&frame.group, &bind_depth(gpu, depth), &current, &earlier];
    let program = Program::full_screen(TAA.variant(&()), "taa");
    recorder.fill("taa", blended, program, &groups).count_inputs(&[radiance, &history.colors[before], motion]);

    let jitter_in_clip_space = projection.jitter / projection.size.as_vec2() * Vec2::new(2.0, -2.0);
    let unjitter = Mat4::from_translation(-jitter_in_clip_space.extend(0.0));
    history.clip_from_world = unjitter * projection.clip_from_relative() * Mat4::from_translation(-projection.eye);
    history.transforms = pose.moving.objects.iter().map(|&object| (object, *pose.world_from_object(object))).collect();
    Ok(blended.clone())
}

fn draw_motion(
    recorder: &mut Recorder,
    frame: &Frame,
    objects: &Objects,
    previous: &HashMap<usize, Affine3A>,
    depth: &Texture,
    motion: &Texture,
) -> Result<()> {
    let (stage, list) = (frame.stage, &objects.list);
    let attachments = Attachments { colors: &[motion], clear: true, depth: Some((depth, DepthUse::Read)) };
    if previous.is_empty() {
        recorder.render_pass("taa", attachments);
        return Ok(());
    }
    let relative_rows = |&object: &usize| {
        let world_from_object = *previous.get(&object).unwrap_or(stage.pose.world_from_object(object));
        transform_rows(&(Affine3A::from_translation(-frame.projection.eye) * world_from_object))
    };
    let rows: Vec<_> = list.objects.iter().map(relative_rows).collect();
    let rows = recorder.upload("the objects' earlier places", BufferUsages::STORAGE, &rows)?;
    let has_moved = |draw: &&Draw| list.objects(draw).iter().any(|object| previous.contains_key(object));
    let moving: Vec<_> = list.opaque.iter().chain(&list.opaque_fallback).filter(has_moved).cloned().collect();

    let mut pass = recorder.render_pass("taa", attachments);
    pass.bind(&[&frame.gpu.bind(PREVIOUS_TRANSFORMS, &[("previous_transforms", &rows)])]);
    let how = MeshPass { depth: Some(DepthRule::EQUAL), ..MeshPass::new(WRITE_MOTION, Output::Surface) };
    objects.draw_with(&mut pass, frame, &moving, how, |draw| MotionSwitches {
        deforms: stage.scene.geometries[draw.kind.geometry].deforms() || draw.material(stage).is_restless(),
    });
    Ok(())
}
