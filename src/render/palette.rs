//! A pass or a path has one colour everywhere: in the window, the report and the `passes` view.

use crate::scene::settings::RenderPath;

/// sRGB.
pub type Color = [u8; 3];

/// The passes that shade come first.
pub(super) const PASSES: [(&str, Color); 18] = [
    ("lighting", [244, 190, 74]),
    ("forward", [238, 122, 70]),
    ("forward-base", [120, 190, 96]),
    ("forward-add", [226, 84, 96]),
    ("vertex-lit", [170, 140, 236]),
    ("fallback", [214, 122, 184]),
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
pub(super) const SHADING_PASSES: usize = 6;
pub const TEXT: Color = [214, 216, 222];
pub const GRID: Color = [48, 50, 58];
pub const NEUTRAL: Color = [130, 134, 144];

pub fn of_pass(name: &str) -> Color {
    PASSES.iter().find(|(pass, _)| *pass == name).map_or(NEUTRAL, |&(_, color)| color)
}

/// A path that comes again gets a paler colour each time.
pub fn of_sides(paths: impl Iterator<Item = RenderPath>) -> Vec<Color> {
    let paths: Vec<_> = paths.collect();
    let color = |(index, path): (usize, &RenderPath)| {
        let earlier = paths[..index].iter().filter(|&other| other == path).count();
        of_path(*path).map(|code| 255 - (255 - code) / (1 + earlier.min(8) as u8))
    };
    paths.iter().enumerate().map(color).collect()
}

fn of_path(path: RenderPath) -> Color {
    of_pass(match path {
        RenderPath::Deferred => "gbuffer",
        RenderPath::ForwardPlus => "forward",
        RenderPath::Forward => "forward-base",
        RenderPath::VertexLit => "vertex-lit",
        RenderPath::Reference => "",
    })
}
