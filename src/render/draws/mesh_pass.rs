//! How a pass draws objects, as a value. Whatever it leaves open, each object's material decides.

use wgpu::CompareFunction;

use crate::{
    render::{
        lighting_inputs::Lighting,
        shaders::{shader, switches::MeshShader},
        view::Frame,
    },
    scene::state::Cull,
};

/// In sixteenths of a pixel: how far a surface gives way to the lines on it, or in a map of the sky to itself.
pub const PUSH_BACK_SLOPE_BIAS: i8 = -32;

#[derive(Clone, Copy)]
pub struct MeshPass<'a, S = ()> {
    pub shader: MeshShader<S>,
    pub output: Output<'a>,
    pub blend: BlendRule,
    pub cull: CullRule,
    /// `None` leaves it to the material.
    pub depth: Option<DepthRule>,
    /// In sixteenths of a pixel. `None` pulls decals forward, and nothing else.
    pub slope_bias: Option<i8>,
    pub is_wireframe: bool,
}

/// What the pass writes, which decides how much of each mesh and material it reads.
#[derive(Clone, Copy)]
pub enum Output<'a> {
    /// An object with no holes is drawn from its positions alone.
    Depth,
    /// The same from a light, whose view the caller binds.
    Shadow,
    /// Anything that needs the surface, but no light.
    Surface,
    /// The same, and the pass counts in the counting views.
    GBuffer,
    /// Any of a mesh's streams, whether its material reads them or not.
    MeshInputs,
    /// Lit colour, into RT3.
    Radiance(&'a Lighting),
}

#[derive(Clone, Copy, PartialEq)]
pub enum BlendRule {
    Replace,
    /// Premultiplied, whatever the material.
    Over,
    /// As the material says. From here on, its depth, stencil and colour mask apply too.
    Material,
    /// Fragments are being listed, and darken or tint the frame behind them.
    Listing,
    /// Fragments are in the lists, and only add their light.
    Listed,
    /// Even a blended object is drawn as solid: all that is behind it is in its backdrop.
    OverBackdrop,
}

#[derive(Clone, Copy)]
pub enum CullRule {
    Material,
    /// Both sides show, unless the material names a side to cull.
    OnlyIfNamed,
    Always(Cull),
}

#[derive(Clone, Copy)]
pub struct DepthRule {
    /// Depth is reversed, so nearer is greater.
    pub test: CompareFunction,
    pub writes: bool,
}

impl DepthRule {
    /// Just the surfaces that are in the depth buffer.
    pub const EQUAL: Self = Self { test: CompareFunction::Equal, writes: false };
    /// Those, and all that are in front of them.
    pub const UNHIDDEN: Self = Self { test: CompareFunction::GreaterEqual, writes: false };
}

impl<'a, S> MeshPass<'a, S> {
    /// Overwrites its targets where it is nearest.
    pub fn new(shader: MeshShader<S>, output: Output<'a>) -> Self {
        Self {
            shader,
            output,
            blend: BlendRule::Replace,
            cull: CullRule::Material,
            depth: None,
            slope_bias: None,
            is_wireframe: false,
        }
    }

    pub(super) fn lighting(&self) -> Option<&'a Lighting> {
        if let Output::Radiance(lighting) = self.output { Some(lighting) } else { None }
    }
}

impl<'a> MeshPass<'a> {
    pub fn depth_only() -> Self {
        Self::new(MeshShader { file: shader("prepass"), fragment: "alpha_test", varyings: None }, Output::Depth)
    }

    /// Lights each object as it is drawn, in the way of the frame's path.
    pub fn lit(frame: &Frame, lighting: &'a Lighting) -> Self {
        Self { blend: BlendRule::Material, ..Self::new(frame.path().object_shader, Output::Radiance(lighting)) }
    }
}
