//! A material's fixed-function render state: blending, culling, depth and stencil.

use super::settings::choice;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct State {
    /// For a material whose alpha mode is `Blend`.
    pub blend: Blend,
    /// `None` culls back faces, unless the material is double-sided.
    pub cull: Option<Cull>,
    pub depth_test: DepthTest,
    /// `None` writes unless the material is blended.
    pub depth_write: Option<bool>,
    pub stencil: Option<Stencil>,
    /// Red, green and blue.
    pub color_mask: [bool; 3],
    /// Among the objects that are drawn after the lighting, lower numbers go first.
    pub order: i32,
    /// Its depth is drawn first, so that only its nearest surface blends.
    pub is_depth_primed: bool,
}

impl State {
    pub const PLAIN: Self = Self {
        blend: Blend::Named(BlendMode::Alpha),
        cull: None,
        depth_test: DepthTest::NearerOrEqual,
        depth_write: None,
        stencil: None,
        color_mask: [true; 3],
        order: 0,
        is_depth_primed: false,
    };

    /// Whether the G-buffer's one depth test, in any order, does for it.
    pub fn is_plain(&self) -> bool {
        Self { cull: None, blend: Self::PLAIN.blend, ..*self } == Self::PLAIN
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Blend {
    Named(BlendMode),
    Explicit { source: BlendFactor, destination: BlendFactor, operation: BlendOperation },
}

impl Blend {
    /// Whether blending two lights' shares one after the other gives what blending their sum does.
    pub fn is_linear(self) -> bool {
        matches!(self, Self::Named(BlendMode::Alpha | BlendMode::Premultiplied | BlendMode::Additive))
    }
}

choice!(BlendMode {
    Alpha = "alpha",
    Premultiplied = "premultiplied",
    Additive = "additive",
    SoftAdditive = "soft-additive",
    Screen = "screen",
    Multiply = "multiply",
    DoubleMultiply = "double-multiply",
    Darken = "darken",
    Lighten = "lighten",
});

choice!(BlendFactor {
    Zero = "zero",
    One = "one",
    Source = "source",
    OneMinusSource = "one-minus-source",
    SourceAlpha = "source-alpha",
    OneMinusSourceAlpha = "one-minus-source-alpha",
    Destination = "destination",
    OneMinusDestination = "one-minus-destination",
    DestinationAlpha = "destination-alpha",
    OneMinusDestinationAlpha = "one-minus-destination-alpha",
});

choice!(BlendOperation {
    Add = "add",
    Subtract = "subtract",
    ReverseSubtract = "reverse-subtract",
    Min = "min",
    Max = "max",
});

choice!(Cull {
    Back = "back",
    Front = "front",
    None = "none",
});

choice!(DepthTest {
    NearerOrEqual = "nearer-or-equal",
    Nearer = "nearer",
    Equal = "equal",
    Farther = "farther",
    Always = "always",
});

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Stencil {
    pub reference: u8,
    pub test: StencilTest,
    /// What happens where both tests pass.
    pub write: StencilWrite,
}

choice!(StencilTest {
    Always = "always",
    Equal = "equal",
    NotEqual = "not-equal",
    Less = "less",
    Greater = "greater",
});

choice!(StencilWrite {
    Keep = "keep",
    Replace = "replace",
    Zero = "zero",
    Increment = "increment",
    Decrement = "decrement",
    Invert = "invert",
});
