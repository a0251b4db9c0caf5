//! Settings that take one of a few words.

pub trait Choice: Copy + PartialEq + 'static {
    const ALL: &[Self];

    fn name(self) -> &'static str;
}

macro_rules! choice {
    ($type:ident { $($(#[$doc:meta])* $variant:ident = $name:literal,)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
        pub enum $type {
            $($(#[$doc])* #[serde(rename = $name)] $variant,)*
        }

        impl $crate::scene::settings::Choice for $type {
            const ALL: &[Self] = &[$(Self::$variant,)*];

            fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

pub(crate) use choice;

choice!(RenderPath {
    Deferred = "deferred",
    ForwardPlus = "forward-plus",
    /// A base pass, then a pass for each further pixel light.
    Forward = "forward",
    VertexLit = "vertex-lit",
    /// Forward over every light, with no culling: the oracle for the others.
    Reference = "reference",
});

choice!(AntiAliasing {
    None = "none",
});

choice!(Tonemap {
    Neutral = "neutral",
    None = "none",
});

choice!(ViewMode {
    Final = "final",
    Albedo = "albedo",
    Occlusion = "occlusion",
    Specular = "specular",
    Gloss = "gloss",
    Normal = "normal",
    Emission = "emission",
    Depth = "depth",
    /// Lights evaluated at each pixel.
    Lights = "lights",
    Overdraw = "overdraw",
    /// Which pass shaded each pixel last.
    Passes = "passes",
});

impl ViewMode {
    /// Whether the frame counts its work in place of adding light.
    pub fn is_tally(self) -> bool {
        matches!(self, Self::Lights | Self::Overdraw | Self::Passes)
    }

    pub fn shows_gbuffer(self) -> bool {
        self != Self::Final && !self.is_tally()
    }
}
