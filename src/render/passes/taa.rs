//! Temporal anti-aliasing. The G-buffer has no room for motion, so the objects that move are drawn once more.

use std::collections::HashMap;

use glam::{Affine3A, Mat4, Vec2};

use super::screen_terms::bind_depth;
use crate::{
    gpu::{Attachments, DepthUse, Program, Recorder, Texture},
    render::{
        converge,
        geometry::{MeshPass, draw_meshes, instance_rows},
        target::RADIANCE_FORMAT,
        view::Frame,
    },
};

const JITTERS: u32 = 8;

/// The frame before.
pub struct Past {
    number: u32,
    clip_from_world: Mat4,
    places: HashMap<usize, Affine3A>,
}

impl Past {
    pub fn next_jitter(&self) -> Vec2 {
        converge::jitter(3 * self.number % JITTERS + 1, JITTERS)
    }
}

pub fn blend(recorder: &mut Recorder, frame: &Frame, radiance: &Texture) -> Texture {
    let (gpu, pose, projection) = (frame.gpu, &frame.stage.pose, &frame.projection);
    let past = frame.target.kept.borrow_mut().past.take().filter(|_| frame.target.pool.find("history").is_some());
    let number = past.as_ref().map_or(0, |past| past.number + 1) % JITTERS;
    let turns = |names: [&'static str; 2]| {
        [0, 1].map(|turn| frame.texture(names[(number as usize + turn) % 2], radiance.size(), RADIANCE_FORMAT))
    };
    let ([blended, history], [motion, earlier_motion]) =
        (turns(["history", "other history"]), turns(["motion", "other motion"]));
    draw_motion(recorder, frame, &motion, past.as_ref());

    let earlier = past.map_or(Mat4::ZERO, |past| past.clip_from_world * Mat4::from_translation(projection.eye));
    let now = gpu.bind("taa", &[("current", radiance), ("motion", &motion), ("earlier_motion", &earlier_motion)]);
    let before = gpu.bind(
        "taa",
        &[
            ("history", &history),
            ("history_sampler", &gpu.sampler),
            ("earlier_clip_from_relative", &gpu.uniform(&earlier)),
        ],
    );
    let groups = [&frame.group, &bind_depth(frame), &now, &before];
    recorder
        .fill("taa", &blended, Program::full_screen("taa", "taa", Vec::new()), &groups)
        .count_inputs(&[radiance, &history, &motion]);

    let unjitter =
        Mat4::from_translation((projection.jitter / projection.size.as_vec2() * Vec2::new(-2.0, 2.0)).extend(0.0));
    let clip_from_world = unjitter * projection.clip_from_relative() * Mat4::from_translation(-projection.eye);
    let places = pose.moving.objects.iter().map(|&object| (object, *pose.world_from_object(object))).collect();
    frame.target.kept.borrow_mut().past = Some(Past { number, clip_from_world, places });
    blended
}

fn draw_motion(recorder: &mut Recorder, frame: &Frame, motion: &Texture, past: Option<&Past>) {
    let depth = Some((&frame.canvas.depth, DepthUse::Read));
    let mut pass = recorder.render_pass("taa", Attachments { colors: &[motion], clear: true, depth });
    let Some(past) = past.filter(|past| !past.places.is_empty()) else { return };
    let place = |object: &usize| past.places.get(object).unwrap_or(frame.stage.pose.world_from_object(*object));
    let rows: Vec<_> =
        frame.draws.objects.iter().map(|object| instance_rows(place(object), frame.projection.eye)).collect();
    let Ok(earlier) = frame.gpu.storage("the objects' earlier places", &rows) else { return };
    pass.raw.set_bind_group(2, &frame.gpu.bind("motion", &[("earlier", &earlier)]), &[]);
    let draws = [&frame.draws.opaque, &frame.draws.layered].into_iter().flatten();
    let moving: Vec<_> =
        draws.filter(|draw| frame.draws.objects(draw).iter().any(|it| past.places.contains_key(it))).cloned().collect();
    draw_meshes(&mut pass, frame, &moving, MeshPass::Motion);
}
