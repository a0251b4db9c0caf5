//! The scene as it looks all round a point, for reflection probes and for `latelight probe`.

use anyhow::Result;
use glam::{Mat3, Quat, UVec2, Vec3};

use super::{
    frame::draw,
    stage::Stage,
    target::{View, ViewTarget},
};
use crate::{
    gpu::{Gpu, Recorder},
    scene::{
        camera::{Camera, Lens},
        panorama::CUBE_FACES,
        settings::{AntiAliasing, Background, Settings, ViewMode},
    },
};

/// The radiance all round a point: the [`CUBE_FACES`], one under another.
pub fn capture_faces(gpu: &Gpu, stage: &Stage, eye: Vec3, side: u32, settings: &Settings) -> Result<Vec<Vec3>> {
    let settings = &Settings {
        path: Settings::default().path,
        view: ViewMode::Final,
        aa: AntiAliasing::None,
        ao: false,
        background: Background::Environment,
        ..settings.clone()
    };
    let target = &mut ViewTarget::new(gpu, UVec2::splat(side))?;
    let mut texels = Vec::new();
    for [ahead, right, down] in CUBE_FACES {
        // A cube map's faces are mirror images of what a camera sees.
        let rotation = Quat::from_mat3(&Mat3::from_cols(-right, -down, -ahead));
        let camera = Camera::new(eye, rotation, Lens::free(std::f32::consts::FRAC_PI_2, &stage.bounds));
        let mut recorder = Recorder::untimed(gpu);
        draw(&mut recorder, stage, View { camera, settings, target })?;
        recorder.submit();
        let seen = target.read_radiance(gpu)?;
        for row in seen.chunks(side as usize) {
            texels.extend(row.iter().rev().map(|texel| texel.truncate() / stage.exposure(settings)));
        }
    }
    Ok(texels)
}
