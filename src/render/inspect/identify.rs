//! Which object each pixel shows.

use anyhow::Result;
use glam::{UVec2, Vec2, Vec3, Vec4};
use wgpu::TextureFormat;

use crate::{
    gpu::{Attachments, DepthUse, Gpu, Recorder, RenderPass, Target, Texture},
    render::{
        draws::{
            list::Draw,
            mesh_pass::{MeshPass, Output},
            objects::Objects,
            sorting::cull_and_sort,
        },
        passes::scene_targets::DEPTH,
        shaders::{
            shader,
            switches::{MeshShader, Varyings},
        },
        stage::Stage,
        view::{Frame, FrameRequest},
    },
    scene::{
        camera::{Camera, Crop},
        settings::{Settings, ViewMode},
    },
};

/// Each pixel's place in the world, and its object counted from 1.
pub(super) const OBJECT_IDS: Target = Target::new("object IDs", TextureFormat::Rgba32Float);
pub(super) const IDENTIFY: MeshShader =
    MeshShader { file: shader("identify"), fragment: "identify", varyings: Some(Varyings::Object) };

#[derive(Clone, Copy)]
pub struct SurfaceHit {
    pub object: usize,
    /// In the world.
    pub position: Vec3,
}

/// For each pixel of a picture.
pub struct Hits {
    /// The nearest opaque object.
    pub opaque: Vec<Option<SurfaceHit>>,
    /// The nearest transparent object in front of that.
    pub transparent: Vec<Option<SurfaceHit>>,
}

pub fn identify(gpu: &Gpu, stage: &Stage, camera: Camera, settings: &Settings, size: UVec2) -> Result<Hits> {
    let mut recorder = Recorder::untimed(gpu);
    let frame = begin_bare_frame(&mut recorder, stage, camera, settings, size)?;
    stage.resident.deformer.deform(&mut recorder);
    let objects = Objects::upload(&mut recorder, cull_and_sort(&frame), Default::default())?;
    let depth = recorder.texture(DEPTH, size);
    let mut draw_layer = |number: usize, queues: [&[Draw]; 2], depth_use: DepthUse| {
        let ids = recorder.texture(OBJECT_IDS.numbered(number), size);
        let mut pass = begin_id_pass(&mut recorder, &ids, &depth, depth_use);
        for draws in queues {
            objects.draw(&mut pass, &frame, draws, MeshPass::new(IDENTIFY, Output::Surface));
        }
        ids
    };
    let list = &objects.list;
    let opaque = draw_layer(0, [&list.opaque, &list.opaque_fallback], DepthUse::ClearAndWrite);
    let transparent = draw_layer(1, [&list.transparent, &list.peeled], DepthUse::Write);
    recorder.submit();
    Ok(Hits { opaque: read_hits(gpu, &opaque)?, transparent: read_hits(gpu, &transparent)? })
}

/// The nearest object at one pixel of a picture of the settings' size.
pub fn pick(gpu: &Gpu, stage: &Stage, camera: Camera, settings: &Settings, pixel: UVec2) -> Result<Option<SurfaceHit>> {
    let half_size = settings.size.as_vec2().recip();
    let crop = Some(Crop { centre: (2.0 * pixel.as_vec2() + 1.0) * half_size - Vec2::ONE, half_size });
    let hits = identify(gpu, stage, Camera { crop, ..camera }, settings, UVec2::ONE)?;
    Ok(hits.transparent[0].or(hits.opaque[0]))
}

/// With none of the work that lighting the view's objects would take.
pub(super) fn begin_bare_frame<'a>(
    recorder: &mut Recorder<'a>,
    stage: &'a Stage,
    camera: Camera,
    settings: &Settings,
    size: UVec2,
) -> Result<Frame<'a>> {
    let settings = Settings { path: Settings::default().path, view: ViewMode::Faces, ..settings.clone() };
    Frame::begin(recorder, stage, FrameRequest::single(camera, &settings, size))
}

pub(super) fn begin_id_pass<'a>(
    recorder: &'a mut Recorder,
    ids: &Texture,
    depth: &Texture,
    depth_use: DepthUse,
) -> RenderPass<'a> {
    recorder.render_pass("identify", Attachments { colors: &[ids], clear: true, depth: Some((depth, depth_use)) })
}

fn read_hits(gpu: &Gpu, ids: &Texture) -> Result<Vec<Option<SurfaceHit>>> {
    let hit = |texel: Vec4| Some(SurfaceHit { object: (texel.w as usize).checked_sub(1)?, position: texel.truncate() });
    Ok(ids.read(gpu)?.into_iter().map(hit).collect())
}
