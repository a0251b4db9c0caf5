//! A material's state in wgpu's terms.

use wgpu::{BlendComponent, BlendState, ColorWrites, CompareFunction, StencilFaceState, StencilOperation};

use crate::scene::state::{Blend, BlendMode, DepthTest, State, Stencil};

/// The number that lib/lit_object.wgsl knows it by.
pub fn blend_switch(blend: Blend) -> u32 {
    if let Blend::Named(mode) = blend { mode as u32 } else { u32::MAX }
}

pub fn blend(blend: Blend) -> BlendState {
    use wgpu::{BlendFactor::*, BlendOperation::*};
    let (src_factor, dst_factor, operation) = match blend {
        Blend::Named(BlendMode::Alpha | BlendMode::Premultiplied) => (One, OneMinusSrcAlpha, Add),
        Blend::Named(BlendMode::Additive) => (One, One, Add),
        Blend::Named(BlendMode::SoftAdditive | BlendMode::Screen) => (One, OneMinusSrc, Add),
        Blend::Named(BlendMode::Multiply | BlendMode::DoubleMultiply) => (Dst, Zero, Add),
        Blend::Named(BlendMode::Darken) => (One, One, Min),
        Blend::Named(BlendMode::Lighten) => (One, One, Max),
        Blend::Explicit { source, destination, operation } => {
            let factors =
                [Zero, One, Src, OneMinusSrc, SrcAlpha, OneMinusSrcAlpha, Dst, OneMinusDst, DstAlpha, OneMinusDstAlpha];
            match [Add, Subtract, ReverseSubtract, Min, Max][operation as usize] {
                extreme @ (Min | Max) => (One, One, extreme),
                operation => (factors[source as usize], factors[destination as usize], operation),
            }
        }
    };
    BlendState { color: BlendComponent { src_factor, dst_factor, operation }, alpha: BlendComponent::OVER }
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
    use {CompareFunction::*, StencilOperation::*};
    stencil.map_or(StencilFaceState::IGNORE, |it| StencilFaceState {
        compare: [Always, Equal, NotEqual, Less, Greater][it.test as usize],
        pass_op: [Keep, Replace, Zero, IncrementClamp, DecrementClamp, Invert][it.write as usize],
        ..StencilFaceState::IGNORE
    })
}

/// Coverage is written with any colour.
pub fn color_mask(state: &State) -> ColorWrites {
    let channels = [ColorWrites::RED, ColorWrites::GREEN, ColorWrites::BLUE].into_iter().zip(state.color_mask);
    channels.filter(|&(_, is_written)| is_written).map(|(channel, _)| channel | ColorWrites::ALPHA).collect()
}
