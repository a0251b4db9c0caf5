//! A material's state in wgpu's terms.

use wgpu::{BlendComponent, BlendState, ColorWrites, CompareFunction, StencilFaceState, StencilOperation};

use crate::scene::state::{
    Blend, BlendFactor, BlendMode, BlendOperation, DepthTest, State, Stencil, StencilTest, StencilWrite,
};

/// `blend_source` in lib/lit_object.wgsl gives each named mode the colour that these factors need.
pub fn blend(blend: Blend) -> BlendState {
    use wgpu::{BlendFactor::*, BlendOperation::*};
    let (src_factor, dst_factor, operation) = match blend {
        Blend::Named(BlendMode::Alpha | BlendMode::Premultiplied) => (One, OneMinusSrcAlpha, Add),
        Blend::Named(BlendMode::Additive) => (One, One, Add),
        Blend::Named(BlendMode::SoftAdditive | BlendMode::Screen) => (One, OneMinusSrc, Add),
        Blend::Named(BlendMode::Multiply | BlendMode::DoubleMultiply) => (Dst, Zero, Add),
        Blend::Named(BlendMode::Darken) => (One, One, Min),
        Blend::Named(BlendMode::Lighten) => (One, One, Max),
        Blend::Explicit { source, destination, operation } => match operation {
            BlendOperation::Add => (factor(source), factor(destination), Add),
            BlendOperation::Subtract => (factor(source), factor(destination), Subtract),
            BlendOperation::ReverseSubtract => (factor(source), factor(destination), ReverseSubtract),
            // These take no factors.
            BlendOperation::Min => (One, One, Min),
            BlendOperation::Max => (One, One, Max),
        },
    };
    BlendState { color: BlendComponent { src_factor, dst_factor, operation }, alpha: BlendComponent::OVER }
}

fn factor(factor: BlendFactor) -> wgpu::BlendFactor {
    match factor {
        BlendFactor::Zero => wgpu::BlendFactor::Zero,
        BlendFactor::One => wgpu::BlendFactor::One,
        BlendFactor::Source => wgpu::BlendFactor::Src,
        BlendFactor::OneMinusSource => wgpu::BlendFactor::OneMinusSrc,
        BlendFactor::SourceAlpha => wgpu::BlendFactor::SrcAlpha,
        BlendFactor::OneMinusSourceAlpha => wgpu::BlendFactor::OneMinusSrcAlpha,
        BlendFactor::Destination => wgpu::BlendFactor::Dst,
        BlendFactor::OneMinusDestination => wgpu::BlendFactor::OneMinusDst,
        BlendFactor::DestinationAlpha => wgpu::BlendFactor::DstAlpha,
        BlendFactor::OneMinusDestinationAlpha => wgpu::BlendFactor::OneMinusDstAlpha,
    }
}

/// Depth is reversed, so nearer is greater.
pub fn depth_test(test: DepthTest) -> CompareFunction {
    match test {
        DepthTest::NearerOrEqual => CompareFunction::GreaterEqual,
        DepthTest::Nearer => CompareFunction::Greater,
        DepthTest::Equal => CompareFunction::Equal,
        DepthTest::Farther => CompareFunction::Less,
        DepthTest::Always => CompareFunction::Always,
    }
}

pub fn stencil(stencil: Option<Stencil>) -> StencilFaceState {
    let Some(stencil) = stencil else { return StencilFaceState::IGNORE };
    let compare = match stencil.test {
        StencilTest::Always => CompareFunction::Always,
        StencilTest::Equal => CompareFunction::Equal,
        StencilTest::NotEqual => CompareFunction::NotEqual,
        StencilTest::Less => CompareFunction::Less,
        StencilTest::Greater => CompareFunction::Greater,
    };
    let pass_op = match stencil.write {
        StencilWrite::Keep => StencilOperation::Keep,
        StencilWrite::Replace => StencilOperation::Replace,
        StencilWrite::Zero => StencilOperation::Zero,
        StencilWrite::Increment => StencilOperation::IncrementClamp,
        StencilWrite::Decrement => StencilOperation::DecrementClamp,
        StencilWrite::Invert => StencilOperation::Invert,
    };
    StencilFaceState { compare, pass_op, ..StencilFaceState::IGNORE }
}

/// Coverage is written with any colour.
pub fn color_mask(state: &State) -> ColorWrites {
    let mut mask = ColorWrites::empty();
    for (channel, is_written) in
        [ColorWrites::RED, ColorWrites::GREEN, ColorWrites::BLUE].into_iter().zip(state.color_mask)
    {
        if is_written {
            mask |= channel | ColorWrites::ALPHA;
        }
    }
    mask
}
