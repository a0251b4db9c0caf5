use bytemuck::{Pod, Zeroable};

use crate::{
    gpu::{Gpu, Program, Recorder, Texture},
    render::{ViewTarget, target::PICTURE_FORMAT},
    scene::settings::{Choice, choice},
};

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
        match self {
            Self::Picture => Some(target.picture().clone()),
            Self::Shadows => target.kept.borrow().shadows.atlas().cloned(),
            _ => target.pool.find(self.name()).filter(|texture| texture.samples() == 1),
        }
    }
}

pub fn show_target(gpu: &Gpu, target: &ViewTarget, lookup: Lookup) -> Option<Texture> {
    let channels = match lookup.channels {
        _ if matches!(lookup.target, TargetName::Depth | TargetName::Shadows) => [0; 3],
        Channels::Rgb => [0, 1, 2],
        single => [single as u32 - 1; 3],
    };
    let holds_light = matches!(lookup.target, TargetName::Rt0 | TargetName::Rt1 | TargetName::Rt3) && channels[0] != 3;
    let [black, white] = lookup.levels;
    let uniform =
        gpu.uniform(&LookupUniform { channels, holds_light: holds_light.into(), black, white, _padding: [0; 2] });
    let inputs = gpu.bind("inspect", &[("inspected", &lookup.target.of(target)?), ("lookup", &uniform)]);
    let shown = Texture::target(gpu, "inspected target", target.size(), PICTURE_FORMAT);
    let mut recorder = Recorder::untimed(gpu);
    recorder.fill("inspect", &shown, Program::full_screen("inspect", "inspect", Vec::new()), &[&inputs]);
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
    crate::gpu::assert_layout!("inspect", "Lookup", LookupUniform { channels, holds_light, black, white });
}
