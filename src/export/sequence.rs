//! The frames of an animation or a turntable.

use std::f32::consts::TAU;

use anyhow::{Result, ensure};
use glam::Quat;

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
        (frame, frames): (u32, u32),
        frames_a_second: f32,
    ) -> Result<(Camera, Settings)> {
        let (mut settings, turn) = (settings.clone(), -TAU * frame as f32 / frames as f32);
        match self {
            Self::Animation => settings.time = Some(settings.time.unwrap_or(0.0) + frame as f32 / frames_a_second),
            Self::Turntable => settings.environment_rotation += turn.to_degrees(),
        }
        stage.update(gpu, &settings, Moment::at(settings.time))?;
        let camera =
            if self == Self::Turntable { circling(stage, &settings, turn)? } else { stage.camera(&settings)? };
        Ok((camera, settings))
    }
}

fn circling(stage: &Stage, settings: &Settings, turn: f32) -> Result<Camera> {
    const ANGLES: u32 = 36;
    let (bounds, turn) = (stage.subject, Quat::from_rotation_y(turn));
    let pivot = settings.target.map_or(bounds.centre(), |it| (it - stage.scene.origin).as_vec3());
    let start = if settings.camera.is_some() || settings.eye.is_some() || settings.target.is_some() {
        stage.camera(settings)?
    } else {
        let turned = |step| {
            bounds.corners().map(|it| pivot + Quat::from_rotation_y(TAU * step as f32 / ANGLES as f32) * (it - pivot))
        };
        let fov = settings.fov.unwrap_or(DEFAULT_FOV_DEGREES).to_radians();
        Camera::framing_points((0..ANGLES).flat_map(turned), &bounds, fov, settings.aspect())
    };
    Ok(Camera { eye: pivot + turn * (start.eye - pivot), rotation: turn * start.rotation, ..start })
}
