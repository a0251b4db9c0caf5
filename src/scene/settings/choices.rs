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

// Each has a row in render/paths/, which says what it does.
choice!(RenderPath {
    Deferred = "deferred",
    ForwardPlus = "forward-plus",
    Forward = "forward",
    VertexLit = "vertex-lit",
    Reference = "reference",
});

choice!(AntiAliasing {
    /// FXAA, and then supersampling once the view is still.
    Auto = "auto",
    None = "none",
    Fxaa = "fxaa",
    Taa = "taa",
    Msaa = "msaa",
    Ssaa = "ssaa",
});

choice!(Transparency {
    /// In order at each pixel, and with what is behind glass showing in it.
    Auto = "auto",
    Sorted = "sorted",
    Peeled = "peeled",
});

choice!(Tonemap {
    Neutral = "neutral",
    Agx = "agx",
    Aces = "aces",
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
    Ao = "ao",
    ShadowMask = "shadow-mask",
    Cascades = "cascades",
    ShadowAtlas = "shadow-atlas",
    /// From here on, what the mesh and the material give, before any lighting.
    Faces = "faces",
    MeshNormal = "mesh-normal",
    Tangent = "tangent",
    Bitangent = "bitangent",
    Uv = "uv",
    SecondUv = "second-uv",
    VertexColor = "vertex-color",
    BaseColor = "base-color",
    Alpha = "alpha",
    Metallic = "metallic",
    Roughness = "roughness",
    NormalMap = "normal-map",
    SpecularStrength = "specular-strength",
    SpecularColor = "specular-color",
    Clearcoat = "clearcoat",
    ClearcoatRoughness = "clearcoat-roughness",
    ClearcoatNormal = "clearcoat-normal",
    SheenColor = "sheen-color",
    SheenRoughness = "sheen-roughness",
    Anisotropy = "anisotropy",
    Iridescence = "iridescence",
    IridescenceThickness = "iridescence-thickness",
    Transmission = "transmission",
    Thickness = "thickness",
    DiffuseTransmission = "diffuse-transmission",
    DiffuseTransmissionColor = "diffuse-transmission-color",
});

impl ViewMode {
    /// Whether the frame counts its work in place of adding light.
    pub fn is_counting(self) -> bool {
        matches!(self, Self::Lights | Self::Overdraw | Self::Passes)
    }

    /// Whether it shows how shadows or occlusion are made.
    pub fn shows_shade(self) -> bool {
        matches!(self, Self::Ao | Self::ShadowMask | Self::Cascades | Self::ShadowAtlas)
    }

    pub fn shows_gbuffer(self) -> bool {
        (Self::Albedo as u8..=Self::Depth as u8).contains(&(self as u8))
    }

    pub fn shows_input(self) -> bool {
        self as u8 >= Self::Faces as u8
    }

    pub fn needs_no_light(self) -> bool {
        self.shows_gbuffer() || self.shows_input()
    }

    /// The heading that menus list it under.
    pub fn family(self) -> &'static str {
        match self {
            Self::Final => "Picture",
            _ if self.shows_gbuffer() => "G-buffer",
            _ if self.is_counting() => "Cost",
            _ if self.shows_shade() => "Shade",
            _ if (self as u8) < Self::BaseColor as u8 => "Mesh",
            _ if (self as u8) < Self::Clearcoat as u8 => "Material",
            _ => "Layers",
        }
    }
}
