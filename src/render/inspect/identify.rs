//! Which object each pixel shows.

use anyhow::Result;
use glam::{UVec2, Vec2, Vec3, Vec4};

use crate::{
    gpu::{Attachments, DepthUse, Gpu, Recorder, Texture},
    render::{
        Stage, View, ViewTarget,
        geometry::{Draw, MeshPass, draw_meshes},
        view::Frame,
    },
    scene::{
        camera::{Camera, Crop},
        settings::{AntiAliasing, RenderPath, Settings, ViewMode},
    },
};

#[derive(Clone, Copy)]
pub struct Sighting {
    pub object: usize,
    pub position: Vec3,
}

/// For each pixel, the nearest opaque object, and then for each the nearest blended object in front of that.
pub fn identify(gpu: &Gpu, stage: &Stage, view: View) -> Result<[Vec<Option<Sighting>>; 2]> {
    let frame = bare_frame(gpu, stage, view)?;
    let layer = |queues: &[&[Draw]], depth_use| -> Result<_> {
        let mut recorder = Recorder::untimed(gpu);
        frame.deform(&mut recorder);
        let numbers = number(&mut recorder, &frame, queues, depth_use, false);
        recorder.submit();
        let sighting = |texel: Vec4| {
            let instance = (texel.w as usize).checked_sub(1)?;
            Some(Sighting { object: frame.draws.objects[instance], position: texel.truncate() })
        };
        Ok(numbers.read(gpu)?.into_iter().map(sighting).collect())
    };
    let queues = frame.draws.queues();
    Ok([layer(&queues[..2], DepthUse::ClearAndWrite)?, layer(&queues[2..], DepthUse::Write)?])
}

/// The nearest object at one pixel of a picture of the settings' size.
pub fn pick(gpu: &Gpu, stage: &Stage, camera: Camera, settings: &Settings, pixel: UVec2) -> Result<Option<Sighting>> {
    let half_size = settings.size.as_vec2().recip();
    let crop = Some(Crop { centre: (2.0 * pixel.as_vec2() + 1.0) * half_size - Vec2::ONE, half_size });
    let target = &mut ViewTarget::new(gpu, UVec2::ONE)?;
    let [opaque, blended] = identify(gpu, stage, View { camera: Camera { crop, ..camera }, settings, target })?;
    Ok(blended[0].or(opaque[0]))
}

/// With the view's objects, and none of the work that lighting them would take.
pub(super) fn bare_frame<'a>(gpu: &'a Gpu, stage: &'a Stage, view: View<'a>) -> Result<Frame<'a>> {
    let (path, aa) = (RenderPath::ForwardPlus, AntiAliasing::None);
    let settings = Settings { path, aa, view: ViewMode::Faces, ..view.settings.clone() };
    Frame::begin(gpu, stage, view.camera, &settings, view.target, 0)
}

/// Returns each pixel's position, and its instance counted from 1.
pub(super) fn number(
    recorder: &mut Recorder,
    frame: &Frame,
    queues: &[&[Draw]],
    depth_use: DepthUse,
    is_backing: bool,
) -> Texture {
    let numbers = frame.texture("object numbers", frame.projection.size, wgpu::TextureFormat::Rgba32Float);
    let attachments = Attachments { colors: &[&numbers], clear: true, depth: Some((&frame.canvas.depth, depth_use)) };
    let mut pass = recorder.render_pass("identify", attachments);
    queues.iter().for_each(|draws| draw_meshes(&mut pass, frame, draws, MeshPass::Identify { is_backing }));
    numbers
}
