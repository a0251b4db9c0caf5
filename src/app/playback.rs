use crate::{render::Moment, scene::settings::Settings};

/// The window's clock. The animation loops.
pub struct Playback {
    pub playing: bool,
    /// It keeps rising as the animation loops.
    pub seconds: f64,
}

impl Playback {
    /// A time in the settings starts it paused there.
    pub fn new(settings: &Settings) -> Self {
        Self { playing: settings.time.is_none(), seconds: settings.time.unwrap_or(0.0).into() }
    }

    pub fn moment(&self, duration: f32) -> Moment {
        let loops = duration > 0.0 && self.seconds > duration.into();
        let looped = if loops { self.seconds % f64::from(duration) } else { self.seconds };
        Moment { animation: Some(looped as f32), clock: self.seconds as f32 }
    }
}
