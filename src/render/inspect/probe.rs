use anyhow::Result;
use glam::{UVec2, Vec3, Vec4};
use half::f16;

use crate::{
    gpu::{Gpu, Program, Recorder, Texture},
    render::{Stage, View, draw, paths::deferred, view::Frame},
    scene::settings::{Settings, ViewMode},
};

/// Everything about one pixel.
pub struct Probe {
    /// `None` where no opaque object is, or the adapter cannot hold the G-buffer.
    pub surface: Option<ProbedSurface>,
    /// Exposed, before tone mapping.
    pub radiance: Vec3,
    pub shown: [u8; 4],
}

pub struct ProbedSurface {
    /// The stored codes of RT0, RT1 and RT2, and the values of RT3.
    pub raw: [Vec4; 4],
    pub depth: f32,
    pub diffuse: Vec3,
    pub occlusion: f32,
    pub f0: Vec3,
    pub roughness: f32,
    pub normal: Vec3,
    pub emission: Vec3,
    pub position: Vec3,
    pub distance: f32,
}

/// Draws the view's G-buffer and then its lit picture, and waits for both.
pub fn probe(gpu: &Gpu, stage: &Stage, View { camera, settings, target }: View, pixel: UVec2) -> Result<Probe> {
    let unlit = Frame::begin(gpu, stage, camera, &Settings { view: ViewMode::Albedo, ..settings.clone() }, target, 0)?;
    let surface = read_surface(&unlit, pixel)?;

    let mut recorder = Recorder::untimed(gpu);
    draw(
        &mut recorder,
        stage,
        View { camera, settings: &Settings { view: ViewMode::Final, ..settings.clone() }, target },
    )?;
    recorder.submit();
    let radiance = target.read_radiance(gpu)?[(pixel.y * target.size().x + pixel.x) as usize].truncate();
    Ok(Probe { surface, radiance, shown: target.picture().read_texel(gpu, pixel)? })
}

fn read_surface(frame: &Frame, pixel: UVec2) -> Result<Option<ProbedSurface>> {
    let (gpu, Some(gbuffer)) = (frame.gpu, &frame.gbuffer) else { return Ok(None) };
    let decoded = Texture::target(gpu, "probe", UVec2::new(5, 1), wgpu::TextureFormat::Rgba32Float);
    let mut recorder = Recorder::untimed(gpu);
    frame.deform(&mut recorder);
    deferred::fill_gbuffer(&mut recorder, frame, gbuffer);
    let inputs = gpu.bind("probe", &[("rt3", &frame.canvas.radiance), ("probed", &gpu.uniform(&pixel))]);
    let groups = [&frame.group, &deferred::bind_gbuffer(frame, gbuffer), &inputs];
    recorder.fill("probe", &decoded, Program::full_screen("probe", "probe", Vec::new()), &groups);
    recorder.submit();

    let codes =
        |texture: &Texture| texture.read_texel::<[u8; 4]>(gpu, pixel).map(|codes| Vec4::from(codes.map(f32::from)));
    let rt2: u32 = gbuffer.normal_flags.read_texel(gpu, pixel)?;
    let rt2 = Vec4::from([0, 10, 20, 30].map(|shift| (rt2 >> shift & 1023) as f32));
    let rt3 = Vec4::from(frame.canvas.radiance.read_texel::<[f16; 4]>(gpu, pixel)?.map(f32::from));
    let fields: Vec<Vec4> = decoded.read(gpu)?;
    let surface = ProbedSurface {
        raw: [codes(&gbuffer.diffuse_occlusion)?, codes(&gbuffer.specular_gloss)?, rt2, rt3],
        depth: frame.canvas.depth.read_texel(gpu, pixel)?,
        diffuse: fields[0].truncate(),
        occlusion: fields[0].w,
        f0: fields[1].truncate(),
        roughness: fields[1].w,
        normal: fields[2].truncate(),
        emission: fields[3].truncate(),
        position: fields[4].truncate(),
        distance: fields[4].w,
    };
    Ok(Some(surface).filter(|_| rt3.w > 0.0))
}
