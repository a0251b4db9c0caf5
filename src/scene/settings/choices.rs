//! Settings that take one of a few words.

pub trait Choice: Copy + PartialEq + 'static {
    const ALL: &[Self];

    fn name(self) -> &'static str;
}

macro_rules! choice {
    ($type:ident { $($(#[$doc:meta])* $variant:ident = $name:literal,)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $type {
            $($(#[$doc])* $variant,)*
        }

        impl Choice for $type {
            const ALL: &[Self] = &[$(Self::$variant,)*];

            fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

choice!(RenderPath {
    Deferred = "deferred",
    ForwardPlus = "forward-plus",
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
});
