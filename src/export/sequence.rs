//! The frames of an animation or a turntable.

use std::f32::consts::TAU;

use anyhow::{Result, ensure};
use glam::{Quat, Vec3};

use crate::{
    gpu::Gpu,
    render::{Moment, Stage},
    scene::{
        camera::{Camera, DEFAULT_FOV_DEGREES},
        settings::{Settings, choice},
    },
};

const TURN_SECONDS: f32 = 4.0;
/// Nearly an hour at 30 a second. A longer animation is more likely a stray keyframe.
const MOST_FRAMES_UNASKED: f32 = 100_000.0;

choice!(Sequence {
    Animation = "animation",
    /// The scene turns once about the vertical, under an environment that stands still.
    Turntable = "turntable",
});

impl Sequence {
    /// Enough to loop.
    pub fn natural_length(self, stage: &Stage, settings: &Settings, frames_a_second: f32) -> Result<u32> {
        let is_endless = stage.scene.clips(stage.scene.animation(settings)?).iter().any(|clip| clip.is_endless());
        ensure!(self == Self::Turntable || !is_endless, "its parts loop at different rates, so give --frames");
        let seconds = match self {
            Self::Animation => stage.scene.duration(settings) - settings.time.unwrap_or(0.0),
            Self::Turntable => TURN_SECONDS,
        };
        ensure!(seconds > 0.0, "it has no animation from that time on; give --frames, or use --sequence turntable");
        let frames = (seconds * frames_a_second).round();
        ensure!(
            frames <= MOST_FRAMES_UNASKED,
            "it lasts {seconds:?} s, which is past the limit of {MOST_FRAMES_UNASKED} frames; give --frames"
        );
        Ok((frames as u32).max(1))
    }

    /// Makes the default view hold still, with all of the frames in it.
    pub fn frame(self, stage: &mut Stage, settings: &Settings, frames: u32, frames_a_second: f32) -> Result<()> {
        if self == Self::Turntable {
            return Ok(());
        }
        let start = settings.time.unwrap_or(0.0);
        stage.frame_animation(settings, start..=start + (frames - 1) as f32 / frames_a_second)
    }

    /// Brings the stage to one frame of so many, and returns what to draw it with.
    pub fn go_to(
        self,
        gpu: &Gpu,
        stage: &mut Stage,
        settings: &Settings,
        frame: u32,
        frames: u32,
        frames_a_second: f32,
    ) -> Result<(Camera, Settings)> {
        let mut settings = settings.clone();
        let angle = -TAU * frame as f32 / frames as f32;
        match self {
            Self::Animation => settings.time = Some(settings.time.unwrap_or(0.0) + frame as f32 / frames_a_second),
            // It is the camera that orbits. The environment goes round with it, so that the scene seems to turn.
            Self::Turntable => settings.environment_rotation += angle.to_degrees(),
        }
        stage.update(gpu, &settings, Moment::at(settings.time))?;
        let camera = match self {
            Self::Animation => stage.camera(&settings)?,
            Self::Turntable => orbit_camera(stage, &settings, angle)?,
        };
        Ok((camera, settings))
    }
}

/// The camera once it has gone `angle` radians round the vertical through the target, or the subject's centre.
fn orbit_camera(stage: &Stage, settings: &Settings, angle: f32) -> Result<Camera> {
    let pivot = match settings.target {
        Some(target) => (target - stage.scene.origin).as_vec3(),
        None => stage.subject.centre(),
    };
    let has_viewpoint = settings.camera.is_some() || settings.eye.is_some() || settings.target.is_some();
    let start = if has_viewpoint { stage.camera(settings)? } else { framing_whole_turn(stage, settings, pivot) };
    let turn = Quat::from_rotation_y(angle);
    Ok(Camera { eye: pivot + turn * (start.eye - pivot), rotation: turn * start.rotation, ..start })
}

/// A camera that keeps the subject's box in view however it is turned about the pivot.
fn framing_whole_turn(stage: &Stage, settings: &Settings, pivot: Vec3) -> Camera {
    const ANGLES: u32 = 36;
    let mut points = Vec::new();
    for step in 0..ANGLES {
        let turn = Quat::from_rotation_y(TAU * step as f32 / ANGLES as f32);
        points.extend(stage.subject.corners().map(|corner| pivot + turn * (corner - pivot)));
    }
    let fov = settings.fov.unwrap_or(DEFAULT_FOV_DEGREES).to_radians();
    Camera::framing_points(points, &stage.subject, fov, settings.aspect())
}
