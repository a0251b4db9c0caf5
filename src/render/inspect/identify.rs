use anyhow::Result;
use glam::{Vec3, Vec4};

use crate::{
    gpu::{Attachments, DepthUse, Gpu, Recorder, Texture},
    render::{
        Stage, View,
        geometry::{Draw, MeshPass, draw_meshes},
        view::Frame,
    },
    scene::settings::{AntiAliasing, Settings},
};

#[derive(Clone, Copy)]
pub struct Sighting {
    pub object: usize,
    pub position: Vec3,
}

/// For each pixel, the nearest opaque object, and then for each the nearest blended object in front of that.
pub fn identify(gpu: &Gpu, stage: &Stage, view: View) -> Result<[Vec<Option<Sighting>>; 2]> {
    let frame = Frame::begin(
        gpu,
        stage,
        view.camera,
        &Settings { aa: AntiAliasing::None, ..view.settings.clone() },
        view.target,
        0,
    )?;
    let numbers = Texture::target(gpu, "object numbers", frame.projection.size, wgpu::TextureFormat::Rgba32Float);
    let layer = |draws: &[&[Draw]], depth_use| -> Result<_> {
        let mut recorder = Recorder::untimed(gpu);
        frame.deform(&mut recorder);
        let attachments =
            Attachments { colors: &[&numbers], clear: true, depth: Some((&frame.canvas.depth, depth_use)) };
        let mut pass = recorder.render_pass("identify", attachments);
        draws.iter().for_each(|draws| draw_meshes(&mut pass, &frame, draws, MeshPass::Identify));
        drop(pass);
        recorder.submit();
        let sighting = |texel: Vec4| {
            let instance = (texel.w as usize).checked_sub(1)?;
            Some(Sighting { object: frame.draws.objects[instance], position: texel.truncate() })
        };
        Ok(numbers.read(gpu)?.into_iter().map(sighting).collect())
    };
    Ok([
        layer(&[&frame.draws.opaque, &frame.draws.layered], DepthUse::ClearAndWrite)?,
        layer(&[&frame.draws.late, &frame.draws.peeled], DepthUse::Write)?,
    ])
}
