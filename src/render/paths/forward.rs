//! Classic forward: a base pass, and then a pass for each further pixel light.

use super::row::{FirstPass, LightSearch, Path, ShadedIn, ShadingPass};
use crate::{
    render::shaders::{
        shader,
        switches::{MeshShader, Varyings},
    },
    scene::settings::Settings,
};

pub const PATH: Path = Path {
    summary: "Draws each object again for each of its few strongest lights, and approximates the rest",
    first_pass: FirstPass::Depth { by_default: false },
    lights: LightSearch::PerObject,
    shaded_in: ShadedIn::Fragments,
    object_shader: MeshShader {
        file: shader("forward"),
        fragment: "light_fragment",
        varyings: Some(Varyings::PixelLight),
    },
    culls_objects: true,
    pass: ShadingPass { name: "forward-base", color: [120, 190, 96] },
    additive_pass: Some(ShadingPass { name: "forward-add", color: [226, 84, 96] }),
    color: [120, 190, 96],
    steps_down_to: None,
    loses,
};

fn loses(settings: &Settings) -> Option<String> {
    let most = settings.pixel_lights?;
    Some(format!(
        "the highlights and detail of all but {most} {} on each object",
        if most == 1 { "light" } else { "lights" }
    ))
}
