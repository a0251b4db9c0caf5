//! The one [`Settings`] type. The command line and the inspector both take their names and help from it.

mod choices;
pub mod parse;

use std::path::PathBuf;

use anyhow::{Result, bail};
use glam::{DVec3, UVec2, Vec4};

use super::{
    color::from_codes,
    value::{ToValue, Value},
};
pub(crate) use choices::choice;
pub use choices::{AntiAliasing, Choice, RenderPath, Tonemap, Transparency, ViewMode};

pub const MOST_SCATTERED_LIGHTS: u32 = 1 << 21;

/// A setting as users meet it.
pub struct Key {
    /// Its name in [`Settings`].
    field: &'static str,
    /// What stands for its value in the command line's help.
    pub placeholder: &'static str,
    pub help: &'static str,
}

impl Key {
    pub fn name(&self) -> String {
        user_name(self.field)
    }
}

/// A field's name as it is spelt on the command line and in scene files.
fn user_name(field: &str) -> String {
    field.replace('_', "-")
}

/// Each row is a line of help, then `field: type = default, "PLACEHOLDER" => parser`.
/// An optional setting may end in `or "word"`: the word that stands for `None`.
macro_rules! settings {
    ($(#[doc = $help:literal] $field:ident: $type:ty = $default:expr, $placeholder:literal => $parse:expr $(, or $word:literal)?;)*) => {
        #[derive(Clone, Debug, PartialEq)]
        pub struct Settings {
            $(#[doc = $help] pub $field: $type,)*
        }

        impl Default for Settings {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        impl Settings {
            pub const KEYS: &[Key] =
                &[$(Key { field: stringify!($field), placeholder: $placeholder, help: $help.trim_ascii() },)*];

            /// The names and values that turn `base` into these. One that has no value here is left out.
            pub fn changes_from(&self, base: &Self) -> Vec<(String, Value)> {
                let mut changes = Vec::new();
                $(
                    let value = self.$field.to_value()$(.or(Some(Value::text($word))))?;
                    if self.$field != base.$field && let Some(value) = value {
                        changes.push((user_name(stringify!($field)), value));
                    }
                )*
                changes
            }

            /// Sets one setting from text.
            pub fn set(&mut self, key: &str, text: &str) -> Result<()> {
                match key.trim().replace('-', "_").as_str() {
                    $(stringify!($field) => {
                        let parse = $parse;
                        $(let parse = parse::word_or($word, parse);)?
                        self.$field = parse(text.trim())?;
                    })*
                    _ => {
                        let names: Vec<_> = Self::KEYS.iter().map(Key::name).collect();
                        bail!("there is no setting {key:?}; the settings are {}", names.join(", "))
                    }
                }
                Ok(())
            }
        }
    };
}

settings! {
    /// The rendering path: deferred (the default), forward-plus, forward, vertex-lit or reference
    path: RenderPath = RenderPath::Deferred, "PATH" => parse::choice;
    /// Whether a forward path draws depth first, to shade each pixel once; auto (the default) is on for forward-plus and reference
    prepass: Option<bool> = None, "on|off" => parse::switch, or "auto";
    /// How many lights the forward path shades per pixel on each object: 4 by default, or unlimited
    pixel_lights: Option<u32> = Some(4), "N" => parse::within(0..=u32::MAX), or "unlimited";
    /// The picture's size in pixels; 1280x720 by default
    size: UVec2 = UVec2::new(1280, 720), "WxH" => parse::size;
    /// A camera of the scene, by name or index; by default the subject is framed
    camera: Option<String> = None, "NAME" => parse::some(parse::name);
    /// Where the camera stands
    eye: Option<DVec3> = None, "X,Y,Z" => parse::point, or "auto";
    /// What the camera looks at
    target: Option<DVec3> = None, "X,Y,Z" => parse::point, or "auto";
    /// The vertical field of view; 45 by default
    fov: Option<f32> = None, "DEGREES" => parse::within(0.01..=179.0), or "auto";
    /// Which of the file's scenes to show, by name or index; by default its own choice
    scene: Option<String> = None, "NAME" => parse::some(parse::name);
    /// A material variant of the file, by name or index
    variant: Option<String> = None, "NAME" => parse::some(parse::name);
    /// The animation to play, by name or index, or all; by default all if no two move the same thing, else the first
    animation: Option<String> = None, "NAME" => parse::some(parse::name);
    /// Seconds into the animation; by default the nodes keep their own transforms
    time: Option<f32> = None, "SECONDS" => parse::some(parse::within(0.0..=1e9));
    /// Extra moving lights to scatter through the scene, the same ones each run
    lights: u32 = 0, "N" => parse::within(0..=MOST_SCATTERED_LIGHTS);
    /// The mean range of the extra lights, or auto (the default), which follows from their overlap
    light_range: Option<f32> = None, "METRES" => parse::within(1e-9..=1e9), or "auto";
    /// How many extra lights reach each point when their range is auto; 8 by default
    light_overlap: f32 = 8.0, "N" => parse::within(0.01..=1e6);
    /// Whether the scene's own lights shine: on (the default) or off
    scene_lights: bool = true, "on|off" => parse::switch;
    /// Image-based light: studio (the default), dusk, none, a panorama, cross, strip or KTX2 cube map, or a folder of six faces
    environment: Environment = Environment::Studio, "FILE" => parse::environment;
    /// A multiplier for the environment's light; 1 by default
    environment_intensity: f32 = 1.0, "X" => parse::within(0.0..=1e9);
    /// What shows behind the scene: environment (the default), transparent or a colour as RRGGBB
    background: Background = Background::Environment, "RRGGBB" => parse::background;
    /// Turns the environment about the vertical; 0 by default
    environment_rotation: f32 = 0.0, "DEGREES" => parse::within(-360.0..=360.0);
    /// Blurs the environment behind the scene, from 0 (the default) to 1
    background_blur: f32 = 0.0, "X" => parse::within(0.0..=1.0);
    /// Shadows from the scene's lights and the environment's sun: on (the default) or off
    shadows: bool = true, "on|off" => parse::switch;
    /// How many lights may cast shadows, of which one that moves counts as 16; 256 by default
    shadow_budget: u32 = 256, "N" => parse::within(0..=1024);
    /// Whether the main light's shadow is resolved into a screen-space mask first: off (the default) or on
    shadow_mask: bool = false, "on|off" => parse::switch;
    /// Ambient occlusion: on (the default) or off
    ao: bool = true, "on|off" => parse::switch;
    /// Anti-aliasing: auto (the default: fxaa, then supersampling when still), none, fxaa, taa, msaa or ssaa
    aa: AntiAliasing = AntiAliasing::Auto, "NAME" => parse::choice;
    /// The frames that a still view averages: 16 by default, or 1 for a single frame
    samples: u32 = 16, "N" => parse::within(1..=256);
    /// Blended objects: auto (the default), which is in order at each pixel; sorted, by whole objects; or peeled
    transparency: Transparency = Transparency::Auto, "NAME" => parse::choice;
    /// How many reflections deep mirrors and monitors go; 2 by default
    mirror_depth: u32 = 2, "N" => parse::within(0..=6);
    /// The share of light that spreads into a glow, from 0 (the default) to 1
    bloom: f32 = 0.0, "X" => parse::within(0.0..=1.0);
    /// The fog's density at a height of 0, per metre; 0 (none) by default
    fog: f32 = 0.0, "X" => parse::within(0.0..=1e6);
    /// The rise over which the fog thins to 37%, or even (the default)
    fog_height: Option<f32> = None, "METRES" => parse::within(1e-6..=1e9), or "even";
    /// The fog's colour; a0a8b4 by default
    fog_color: [u8; 3] = [0xa0, 0xa8, 0xb4], "RRGGBB" => parse::color;
    /// Texture filtering, from 1 (trilinear) to 16; 8 by default
    anisotropy: u16 = 8, "N" => parse::within(1..=16);
    /// How radiance becomes a displayable colour: neutral (Khronos PBR Neutral, the default), agx, aces or none (clamp)
    tonemap: Tonemap = Tonemap::Neutral, "NAME" => parse::choice;
    /// A multiplier for radiance, or auto (the default), which is chosen once, when the scene opens
    exposure: Option<f32> = None, "X" => parse::within(1e-12..=1e12), or "auto";
    /// What auto exposure stands for, or meter (the default), which reads it from the scene
    auto_exposure: Option<f32> = None, "X" => parse::within(1e-18..=1e18), or "meter";
    /// What to show: final (the default), a field of the G-buffer such as albedo, normal or depth, a cost such as lights or overdraw, or an input such as uv, tangent or roughness
    view: ViewMode = ViewMode::Final, "NAME" => parse::choice;
}

macro_rules! own_to_each_side {
    ($($field:ident),*) => {
        impl Settings {
            /// The settings in which two sides of a comparison may differ.
            pub const OWN_KEYS: &[&str] = &[$(stringify!($field)),*];

            /// These settings with `other`'s camera, time, size and light: all that the sides share.
            pub fn in_world_of(&self, other: &Self) -> Self {
                Self { $($field: self.$field,)* ..other.clone() }
            }
        }
    };
}

own_to_each_side!(
    path,
    prepass,
    pixel_lights,
    shadows,
    shadow_budget,
    shadow_mask,
    ao,
    aa,
    transparency,
    mirror_depth,
    bloom,
    anisotropy,
    tonemap,
    exposure,
    view
);

impl Settings {
    pub fn aspect(&self) -> f32 {
        self.size.x as f32 / self.size.y as f32
    }

    /// The help of the setting with this name, which must exist.
    pub fn help(name: &str) -> &'static str {
        Self::KEYS.iter().find(|key| key.name() == name).expect("a setting's name").help
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Environment {
    None,
    Studio,
    Dusk,
    File(PathBuf),
}

impl Environment {
    pub fn name(&self) -> String {
        match self {
            Self::None => "none".to_owned(),
            Self::Studio => "studio".to_owned(),
            Self::Dusk => "dusk".to_owned(),
            Self::File(path) => path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Background {
    Environment,
    Transparent,
    /// sRGB, shown as it is: neither exposed nor tone-mapped.
    Color([u8; 3]),
}

impl Background {
    /// What is behind everything that is drawn, the sky included: linear, premultiplied.
    pub fn color(self) -> Vec4 {
        match self {
            Self::Environment => Vec4::W,
            Self::Transparent => Vec4::ZERO,
            Self::Color(srgb) => from_codes(srgb).extend(1.0),
        }
    }
}
