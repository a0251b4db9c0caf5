use anyhow::Result;
use glam::{Vec3, Vec4};

use crate::{
    gpu::{Attachments, DepthUse, Gpu, Recorder, Texture},
    render::{
        Stage, View,
        geometry::{MeshPass, draw_meshes},
        view::Frame,
    },
};

#[derive(Clone, Copy)]
pub struct Sighting {
    pub object: usize,
    pub position: Vec3,
}

/// For each pixel, the nearest opaque object, and then for each the nearest blended object in front of that.
pub fn identify(gpu: &Gpu, stage: &Stage, view: View) -> Result<[Vec<Option<Sighting>>; 2]> {
    let frame = Frame::begin(gpu, stage, view.camera, view.settings, view.target)?;
    let numbers = Texture::target(gpu, "object numbers", frame.projection.size, wgpu::TextureFormat::Rgba32Float);
    let layer = |draws, depth_use| -> Result<_> {
        let mut recorder = Recorder::untimed(gpu);
        let attachments =
            Attachments { colors: &[&numbers], clear: true, depth: Some((&frame.textures.depth, depth_use)) };
        draw_meshes(&mut recorder.render_pass("identify", attachments), &frame, draws, MeshPass::Identify);
        recorder.submit();
        let sighting = |texel: Vec4| {
            let instance = (texel.w as usize).checked_sub(1)?;
            Some(Sighting { object: frame.draws.objects[instance], position: texel.truncate() })
        };
        Ok(numbers.read(gpu)?.into_iter().map(sighting).collect())
    };
    Ok([layer(&frame.draws.opaque, DepthUse::ClearAndWrite)?, layer(&frame.draws.blended, DepthUse::Write)?])
}
