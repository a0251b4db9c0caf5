//! A pass or a path has one colour everywhere: in the window, the report and the `passes` view.

pub use super::paths::Color;
use super::paths::{ShadingPass, row_of};
use crate::scene::settings::{Choice, RenderPath};

const FALLBACK: ShadingPass = ShadingPass { name: "fallback", color: [214, 122, 184] };
/// Those that do not shade. Any that is not listed is neutral.
const OTHER_PASSES: [(&str, Color); 12] = [
    ("gbuffer", [86, 156, 233]),
    ("prepass", [112, 120, 214]),
    ("light-culling", [64, 196, 160]),
    ("shadows", [150, 120, 96]),
    ("shadow-mask", [186, 150, 120]),
    ("occlusion", [96, 150, 150]),
    ("deform", [200, 200, 140]),
    ("backdrop", [170, 110, 150]),
    ("fragment-lists", [150, 96, 170]),
    ("fxaa", [190, 170, 220]),
    ("sky", [150, 206, 230]),
    ("tonemap", [168, 186, 118]),
];
pub const TEXT: Color = [214, 216, 222];
pub const GRID: Color = [48, 50, 58];
pub const NEUTRAL: Color = [130, 134, 144];

/// Those of all the paths, each once, and then the fallback.
pub(super) fn shading_passes() -> Vec<ShadingPass> {
    let mut passes = Vec::new();
    for path in RenderPath::ALL.iter().map(|&path| row_of(path)) {
        for pass in [Some(path.pass), path.additive_pass].into_iter().flatten() {
            if !passes.contains(&pass) {
                passes.push(pass);
            }
        }
    }
    passes.push(FALLBACK);
    passes
}

pub fn of_pass(name: &str) -> Color {
    let shading = shading_passes().into_iter().map(|pass| (pass.name, pass.color));
    shading.chain(OTHER_PASSES).find(|&(pass, _)| pass == name).map_or(NEUTRAL, |(_, color)| color)
}

/// A path that comes again gets a paler colour each time.
pub fn of_sides(paths: impl Iterator<Item = RenderPath>) -> Vec<Color> {
    let mut earlier = Vec::new();
    let mut colors = Vec::new();
    for path in paths {
        let repeats = earlier.iter().filter(|&&other| other == path).count().min(8) as u8;
        colors.push(row_of(path).color.map(|code| 255 - (255 - code) / (1 + repeats)));
        earlier.push(path);
    }
    colors
}
