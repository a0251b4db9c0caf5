use bytemuck::{Pod, Zeroable};

use crate::{
    gpu::{Gpu, Program, Recorder, Shader, Texture},
    render::{blit::PICTURE_FORMAT, shaders::shader, target::ViewTarget},
    scene::settings::choice,
};

const INSPECT: Shader = shader("inspect");

choice!(TargetName {
    Rt0 = "RT0",
    Rt1 = "RT1",
    Rt2 = "RT2",
    Rt3 = "RT3",
    Depth = "depth",
    Shadows = "shadows",
    ScreenTerms = "screen terms",
    Picture = "picture",
});

choice!(Channels {
    Rgb = "RGB",
    Red = "R",
    Green = "G",
    Blue = "B",
    Alpha = "A",
});

#[derive(Clone, Copy, PartialEq)]
pub struct Lookup {
    pub target: TargetName,
    pub channels: Channels,
    /// The values that show as black and as white.
    pub levels: [f32; 2],
}

impl TargetName {
    /// The one that best shows what a pass does.
    pub fn drawn_by(pass: &str) -> Self {
        match pass {
            "gbuffer" => Self::Rt0,
            "prepass" | "light-culling" => Self::Depth,
            "shadows" => Self::Shadows,
            "occlusion" | "shadow-mask" => Self::ScreenTerms,
            "tonemap" | "fxaa" | "view" => Self::Picture,
            _ => Self::Rt3,
        }
    }

    /// `None` if the frame has no such target.
    pub fn of(self, target: &ViewTarget) -> Option<Texture> {
        let outputs = target.outputs.as_ref();
        let texture = match self {
            Self::Rt0 => &target.gbuffer()?.diffuse_occlusion,
            Self::Rt1 => &target.gbuffer()?.specular_gloss,
            Self::Rt2 => &target.gbuffer()?.normal_flags,
            Self::Rt3 => &outputs?.rt3,
            Self::Depth => &outputs?.depth,
            Self::Shadows => target.history.shadows.atlas()?,
            Self::ScreenTerms => outputs?.screen_terms.as_ref()?,
            Self::Picture => target.picture(),
        };
        Some(texture.clone())
    }
}

pub fn show_target(gpu: &Gpu, target: &ViewTarget, lookup: Lookup) -> Option<Texture> {
    let channels = match lookup.channels {
        _ if matches!(lookup.target, TargetName::Depth | TargetName::Shadows) => [0; 3],
        Channels::Rgb => [0, 1, 2],
        Channels::Red => [0; 3],
        Channels::Green => [1; 3],
        Channels::Blue => [2; 3],
        Channels::Alpha => [3; 3],
    };
    let holds_light = matches!(lookup.target, TargetName::Rt0 | TargetName::Rt1 | TargetName::Rt3) && channels[0] != 3;
    let [black, white] = lookup.levels;
    let mut recorder = Recorder::untimed(gpu);
    let uniform =
        recorder.uniform(&LookupUniform { channels, holds_light: holds_light.into(), black, white, _padding: [0; 2] });
    let inputs = gpu.bind(INSPECT, &[("inspected", &lookup.target.of(target)?), ("lookup", &uniform)]);
    let shown = Texture::target(gpu, "inspected target", target.size(), PICTURE_FORMAT);
    recorder.fill("inspect", &shown, Program::full_screen(INSPECT.variant(&()), "inspect"), &[&inputs]);
    recorder.submit();
    Some(shown)
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct LookupUniform {
    channels: [u32; 3],
    holds_light: u32,
    black: f32,
    white: f32,
    _padding: [u32; 2],
}

#[test]
fn the_uniform_matches_the_shader() {
    crate::gpu::assert_layout!(INSPECT, "Lookup", LookupUniform { channels, holds_light, black, white });
}
