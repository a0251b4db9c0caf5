use anyhow::Result;
use glam::{UVec2, Vec3, Vec4};
use half::f16;

use crate::{
    gpu::{Gpu, Program, Recorder, Shader, Texture},
    render::{
        frame::draw,
        shaders::shader,
        stage::Stage,
        target::{View, ViewTarget},
        view::{Frame, FrameRequest},
    },
    scene::settings::{Settings, ViewMode},
};

const PROBE: Shader = shader("probe");

/// Everything about one pixel.
pub struct PixelReadout {
    /// `None` where no opaque object is, or the adapter cannot hold the G-buffer.
    pub surface: Option<ProbedSurface>,
    /// Exposed, before tone mapping.
    pub radiance: Vec3,
    /// sRGB, as the picture has it.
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
    /// In the world, as the normal is.
    pub position: Vec3,
    /// Along the view.
    pub distance: f32,
}

/// Draws the view's G-buffer and then its lit picture, and waits for both.
pub fn probe(gpu: &Gpu, stage: &Stage, View { camera, settings, target }: View, pixel: UVec2) -> Result<PixelReadout> {
    let draw_view = |view: ViewMode, target: &mut ViewTarget| {
        let mut recorder = Recorder::untimed(gpu);
        draw(&mut recorder, stage, View { camera, settings: &Settings { view, ..settings.clone() }, target })?;
        recorder.submit();
        anyhow::Ok(())
    };
    draw_view(ViewMode::Albedo, target)?;
    let unlit = &Settings { view: ViewMode::Albedo, ..settings.clone() };
    let surface = read_surface(gpu, stage, View { camera, settings: unlit, target }, pixel)?;

    draw_view(ViewMode::Final, target)?;
    let radiance = target.read_radiance(gpu)?[(pixel.y * target.size().x + pixel.x) as usize].truncate();
    Ok(PixelReadout { surface, radiance, shown: target.picture().read_texel(gpu, pixel)? })
}

/// The view has just been drawn, and its RT3 is not lit.
fn read_surface(gpu: &Gpu, stage: &Stage, view: View, pixel: UVec2) -> Result<Option<ProbedSurface>> {
    let (Some(outputs), Some(gbuffer)) = (&view.target.outputs, view.target.gbuffer()) else { return Ok(None) };
    // The shader decodes it, as lighting would.
    let decoded = Texture::target(gpu, "probe", UVec2::new(5, 1), wgpu::TextureFormat::Rgba32Float);
    let mut recorder = Recorder::untimed(gpu);
    let frame =
        Frame::begin(&mut recorder, stage, FrameRequest::single(view.camera, view.settings, view.target.size()))?;
    let inputs = gpu.bind(PROBE, &[("rt3", &outputs.rt3), ("probed", &recorder.uniform(&pixel))]);
    let groups = [&frame.group, &gbuffer.bind(gpu, &outputs.depth), &inputs];
    recorder.fill("probe", &decoded, Program::full_screen(PROBE.variant(&()), "probe"), &groups);
    recorder.submit();

    let codes =
        |texture: &Texture| texture.read_texel::<[u8; 4]>(gpu, pixel).map(|codes| Vec4::from(codes.map(f32::from)));
    let rt2: u32 = gbuffer.normal_flags.read_texel(gpu, pixel)?;
    let rt2 = Vec4::from([0, 10, 20, 30].map(|shift| (rt2 >> shift & 1023) as f32));
    let rt3 = Vec4::from(outputs.rt3.read_texel::<[f16; 4]>(gpu, pixel)?.map(f32::from));
    let fields: Vec<Vec4> = decoded.read(gpu)?;
    let surface = ProbedSurface {
        raw: [codes(&gbuffer.diffuse_occlusion)?, codes(&gbuffer.specular_gloss)?, rt2, rt3],
        depth: outputs.depth.read_texel(gpu, pixel)?,
        diffuse: fields[0].truncate(),
        occlusion: fields[0].w,
        f0: fields[1].truncate(),
        roughness: fields[1].w,
        normal: fields[2].truncate(),
        emission: fields[3].truncate(),
        position: fields[4].truncate(),
        distance: fields[4].w,
    };
    let is_covered = rt3.w > 0.0;
    Ok(is_covered.then_some(surface))
}
