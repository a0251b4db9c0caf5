//! What there is to say of a path.

use crate::{
    render::shaders::switches::MeshShader,
    scene::settings::{RenderPath, Settings},
};

/// sRGB.
pub type Color = [u8; 3];

pub struct Path {
    /// One line, for a tooltip.
    pub summary: &'static str,
    pub first_pass: FirstPass,
    pub lights: LightSearch,
    pub shaded_in: ShadedIn,
    /// Lights an object as it is drawn. Even a path that shades in a later pass needs one, for the fallback.
    pub object_shader: MeshShader,
    /// Whether it leaves out the objects that cannot be seen.
    pub culls_objects: bool,
    /// The pass that lights the opaque objects.
    pub pass: ShadingPass,
    /// The pass that adds further lights to them, one a draw.
    pub additive_pass: Option<ShadingPass>,
    /// In plots and reports.
    pub color: Color,
    /// On an adapter that lacks what its `first_pass` or its `lights` need.
    pub steps_down_to: Option<RenderPath>,
    /// What its picture lacks under these settings, to follow the word "loses".
    pub loses: fn(&Settings) -> Option<String>,
}

/// What the first pass over the opaque objects writes.
#[derive(Clone, Copy, PartialEq)]
pub enum FirstPass {
    /// RT0 to RT3, and depth.
    GBuffer,
    /// Depth, if the `prepass` setting asks for it, or if that is `auto` and this is true.
    Depth { by_default: bool },
}

/// How a surface finds its lights.
#[derive(Clone, Copy, PartialEq)]
pub enum LightSearch {
    /// From its cell of the light grid, which a compute pass fills.
    Grid,
    /// By a walk through the light tree.
    Tree,
    /// From its object's ranking, made on the CPU.
    PerObject,
    /// By a loop over all of them.
    All,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ShadedIn {
    /// Once for each pixel of the G-buffer.
    FullScreenPass,
    /// The fragment shader of each draw.
    Fragments,
    /// The vertex shader, which can have no shadows or occlusion.
    Vertices,
}

#[derive(Clone, Copy, PartialEq)]
pub struct ShadingPass {
    pub name: &'static str,
    pub color: Color,
}

impl Path {
    pub fn has_prepass(&self, settings: &Settings) -> bool {
        match self.first_pass {
            FirstPass::GBuffer => false,
            FirstPass::Depth { by_default } => settings.prepass.unwrap_or(by_default),
        }
    }

    pub fn is_per_pixel(&self) -> bool {
        self.shaded_in != ShadedIn::Vertices
    }
}
