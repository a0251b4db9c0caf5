//! Each object lit as it is drawn, by the lights of the grid.

use super::row::{FirstPass, LightSearch, Path, ShadedIn, ShadingPass};
use crate::{
    render::shaders::{shader, switches::MeshShader},
    scene::settings::RenderPath,
};

pub const PATH: Path = Path {
    summary: "Lights each object as it is drawn, from lists of the lights that reach each tile",
    first_pass: FirstPass::Depth { by_default: true },
    lights: LightSearch::Grid,
    shaded_in: ShadedIn::Fragments,
    object_shader: MeshShader { file: shader("forward_plus"), fragment: "light_fragment", varyings: None },
    culls_objects: true,
    pass: ShadingPass { name: "forward", color: [238, 122, 70] },
    additive_pass: None,
    color: [238, 122, 70],
    steps_down_to: Some(RenderPath::Forward),
    loses: |_| None,
};
