//! What a draw runs, as a value.

use super::{library::ShaderVariant, link::UserCode};

/// The file, and its entry point, of the triangle that covers a whole target.
pub(super) const FULL_SCREEN: &str = "full_screen";

/// All of a render pipeline but the formats of the pass that it is in.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Program {
    pub shader: ShaderVariant,
    /// Entry points. With no `vertex`, it draws over the whole target at the far plane.
    pub vertex: Option<&'static str>,
    pub fragment: Option<&'static str>,
    pub user_code: Option<UserCode>,
    pub streams: Vec<VertexStream>,
    pub primitive: wgpu::PrimitiveState,
    /// For the last colour target. The others are overwritten.
    pub blend: Option<wgpu::BlendState>,
    pub color_mask: wgpu::ColorWrites,
    pub depth_test: wgpu::CompareFunction,
    pub depth_write: bool,
    /// Slope-scaled depth bias, in sixteenths of a pixel. Positive is nearer.
    pub slope_bias: i8,
    pub stencil: wgpu::StencilFaceState,
}

/// One slot of vertex buffers.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct VertexStream {
    /// In bytes.
    pub stride: u64,
    pub step: wgpu::VertexStepMode,
    pub attributes: Vec<wgpu::VertexAttribute>,
}

impl Program {
    /// Runs `fragment` at every pixel.
    pub fn full_screen(shader: ShaderVariant, fragment: &'static str) -> Self {
        Self {
            shader,
            vertex: None,
            fragment: Some(fragment),
            user_code: None,
            streams: Vec::new(),
            primitive: Default::default(),
            blend: None,
            color_mask: wgpu::ColorWrites::ALL,
            depth_test: wgpu::CompareFunction::Always,
            depth_write: false,
            slope_bias: 0,
            stencil: wgpu::StencilFaceState::IGNORE,
        }
    }

    /// Overwrites depth alone: with what `fragment` gives, or with the far plane.
    pub fn depth_fill(shader: ShaderVariant, fragment: Option<&'static str>) -> Self {
        Self { fragment, depth_write: true, ..Self::full_screen(shader, "") }
    }
}
