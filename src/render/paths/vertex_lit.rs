//! All lighting at the vertices.

use super::row::{FirstPass, LightSearch, Path, ShadedIn, ShadingPass};
use crate::render::shaders::{
    shader,
    switches::{MeshShader, Varyings},
};

pub const PATH: Path = Path {
    summary: "Lights only the vertices, with no shadows or normal maps",
    first_pass: FirstPass::Depth { by_default: false },
    lights: LightSearch::Tree,
    shaded_in: ShadedIn::Vertices,
    object_shader: MeshShader {
        file: shader("vertex_lit"),
        fragment: "light_fragment",
        varyings: Some(Varyings::Lobes),
    },
    culls_objects: true,
    pass: ShadingPass { name: "vertex-lit", color: [170, 140, 236] },
    additive_pass: None,
    color: [170, 140, 236],
    steps_down_to: None,
    loses: |_| Some("normal maps, shadows and all light that falls between vertices".to_owned()),
};
