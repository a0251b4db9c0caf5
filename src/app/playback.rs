use crate::{
    render::Moment,
    scene::{Scene, settings::Settings},
};

/// The window's clock. The first animation loops.
pub struct Playback {
    pub playing: bool,
    seconds: f64,
    duration: f64,
}

impl Playback {
    /// A time in the settings starts it paused there.
    pub fn new(scene: &Scene, settings: &Settings) -> Self {
        Self {
            playing: settings.time.is_none(),
            seconds: settings.time.unwrap_or(0.0).into(),
            duration: scene.animations.first().map_or(0.0, |animation| animation.duration().into()),
        }
    }

    pub fn has_motion(&self, settings: &Settings) -> bool {
        self.duration > 0.0 || settings.lights > 0
    }

    pub fn advance(&mut self, seconds: f32, settings: &Settings) {
        if self.playing && self.has_motion(settings) {
            self.seconds += f64::from(seconds);
        }
    }

    pub fn moment(&self) -> Moment {
        let looped = if self.seconds > self.duration && self.duration > 0.0 {
            self.seconds % self.duration
        } else {
            self.seconds
        };
        Moment { animation: Some(looped as f32), clock: self.seconds as f32 }
    }
}
