//! glTF's material with its extensions. Colours are linear.

use glam::{UVec2, Vec3, Vec4};

use super::{
    settings::{Choice, choice},
    shader::UserShader,
    state::{Blend, BlendMode, State},
    texture::{Encoding, Sampler, Texture},
};

/// Stands for no limit, and leaves room for arithmetic.
const HUGE: f32 = 1e18;

/// Defines [`Material`] and [`Factor`] from one table. Each row is `Variant field: type = default, range`.
macro_rules! factors {
    ($($factor:ident $field:ident: $type:ty = $default:expr, $range:expr;)*) => {
        #[derive(Clone)]
        pub struct Material {
            pub name: String,
            pub model: Model,
            pub alpha: Alpha,
            pub double_sided: bool,
            /// An outline's or an X-ray's: its texture and its shader only cut the holes that the object itself has.
            pub borrows_holes: bool,
            pub state: State,
            pub shader: Option<Box<UserShader>>,
            /// A view of the scene that takes the place of its emission texture.
            pub screen: Option<Screen>,
            /// Indexed by [`Slot`].
            pub textures: [Option<Texture>; Slot::ALL.len()],
            /// The factors that an animation changes.
            pub animated: Vec<Factor>,
            $(pub $field: $type,)*
        }

        impl Default for Material {
            fn default() -> Self {
                Self {
                    name: String::new(),
                    model: Model::MetallicRoughness,
                    alpha: Alpha::Opaque,
                    double_sided: false,
                    borrows_holes: false,
                    state: State::PLAIN,
                    shader: None,
                    screen: None,
                    textures: [None; Slot::ALL.len()],
                    animated: Vec::new(),
                    $($field: $default,)*
                }
            }
        }

        /// One of a material's numbers or colours.
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Factor {
            $($factor,)*
        }

        impl Choice for Factor {
            const ALL: &[Self] = &[$(Self::$factor,)*];

            fn name(self) -> &'static str {
                match self {
                    $(Self::$factor => stringify!($field),)*
                }
            }
        }

        impl Factor {
            pub fn range(self) -> std::ops::RangeInclusive<f32> {
                match self {
                    $(Self::$factor => $range,)*
                }
            }
        }

        impl Material {
            pub fn factor(&self, factor: Factor) -> &[f32] {
                match factor {
                    $(Factor::$factor => bytemuck::cast_slice(std::slice::from_ref(&self.$field)),)*
                }
            }

            fn factor_mut(&mut self, factor: Factor) -> &mut [f32] {
                match factor {
                    $(Factor::$factor => bytemuck::cast_slice_mut(std::slice::from_mut(&mut self.$field)),)*
                }
            }
        }
    };
}

// In the order of the shader's struct, which they are copied into one after another.
factors! {
    BaseColor base_color: Vec4 = Vec4::ONE, 0.0..=1.0;
    Emission emission: Vec3 = Vec3::ZERO, 0.0..=HUGE;
    EmissionStrength emission_strength: f32 = 1.0, 0.0..=HUGE;
    SpecularColor specular_color: Vec3 = Vec3::ONE, 0.0..=HUGE;
    Specular specular: f32 = 1.0, 0.0..=1.0;
    SheenColor sheen_color: Vec3 = Vec3::ZERO, 0.0..=1.0;
    SheenRoughness sheen_roughness: f32 = 0.0, 0.0..=1.0;
    AttenuationColor attenuation_color: Vec3 = Vec3::ONE, 0.0..=1.0;
    AttenuationDistance attenuation_distance: f32 = HUGE, 1e-12..=HUGE;
    DiffuseTransmissionColor diffuse_transmission_color: Vec3 = Vec3::ONE, 0.0..=1.0;
    DiffuseTransmission diffuse_transmission: f32 = 0.0, 0.0..=1.0;
    RimColor rim_color: Vec3 = Vec3::ZERO, 0.0..=HUGE;
    RimPower rim_power: f32 = 3.0, 0.01..=1e3;
    Metallic metallic: f32 = 1.0, 0.0..=1.0;
    Roughness roughness: f32 = 1.0, 0.0..=1.0;
    Glossiness glossiness: f32 = 1.0, 0.0..=1.0;
    NormalScale normal_scale: f32 = 1.0, -1e6..=1e6;
    OcclusionStrength occlusion_strength: f32 = 1.0, 0.0..=1.0;
    AlphaCutoff alpha_cutoff: f32 = 0.5, 0.0..=HUGE;
    Ior ior: f32 = 1.5, 0.0..=1e6;
    Clearcoat clearcoat: f32 = 0.0, 0.0..=1.0;
    ClearcoatRoughness clearcoat_roughness: f32 = 0.0, 0.0..=1.0;
    ClearcoatNormalScale clearcoat_normal_scale: f32 = 1.0, -1e6..=1e6;
    Anisotropy anisotropy: f32 = 0.0, 0.0..=1.0;
    AnisotropyRotation anisotropy_rotation: f32 = 0.0, -1e6..=1e6;
    Iridescence iridescence: f32 = 0.0, 0.0..=1.0;
    IridescenceIor iridescence_ior: f32 = 1.3, 1.0..=100.0;
    IridescenceThinnest iridescence_thinnest: f32 = 100.0, 0.0..=1e6;
    IridescenceThickest iridescence_thickest: f32 = 400.0, 0.0..=1e6;
    Transmission transmission: f32 = 0.0, 0.0..=1.0;
    Thickness thickness: f32 = 0.0, 0.0..=HUGE;
    Dispersion dispersion: f32 = 0.0, 0.0..=1e3;
    LightMapStrength light_map_strength: f32 = 1.0, 0.0..=HUGE;
    ToonSteps toon_steps: f32 = 2.0, 1.0..=64.0;
    Extrusion extrusion: f32 = 0.0, 0.0..=1e6;
    ExtrusionPixels extrusion_pixels: f32 = 0.0, 0.0..=1e3;
}

choice!(Model {
    MetallicRoughness = "metallic-roughness",
    /// The base colour is the diffuse one, and the specular colour is the reflectance itself.
    SpecularGlossiness = "specular-glossiness",
    Unlit = "unlit",
    Lambert = "lambert",
    HalfLambert = "half-lambert",
    BlinnPhong = "blinn-phong",
    /// A texture gives the light, from facing away at its left to facing the light at its right.
    Ramp = "ramp",
    Toon = "toon",
});

#[derive(Clone, Copy, PartialEq)]
pub enum Screen {
    /// One of the scene's cameras, and the size that it draws at.
    Camera(usize, UVec2),
    /// In the plane of the one flat object that has the material.
    Mirror,
}

choice!(Alpha {
    Opaque = "opaque",
    Mask = "mask",
    Blend = "blend",
});

choice!(Slot {
    BaseColor = "base-color",
    MetallicRoughness = "metallic-roughness",
    Normal = "normal",
    Occlusion = "occlusion",
    Emission = "emission",
    /// With glossiness in alpha, for that model.
    SpecularColor = "specular-color",
    SheenColor = "sheen-color",
    DiffuseTransmissionColor = "diffuse-transmission-color",
    /// Baked irradiance over π.
    Light = "light",
    Specular = "specular",
    Clearcoat = "clearcoat",
    ClearcoatRoughness = "clearcoat-roughness",
    ClearcoatNormal = "clearcoat-normal",
    SheenRoughness = "sheen-roughness",
    Anisotropy = "anisotropy",
    Iridescence = "iridescence",
    IridescenceThickness = "iridescence-thickness",
    Transmission = "transmission",
    Thickness = "thickness",
    DiffuseTransmission = "diffuse-transmission",
    Ramp = "ramp",
    /// A surface shader's own.
    FirstUser = "first-user",
    SecondUser = "second-user",
    ThirdUser = "third-user",
});

impl Slot {
    pub const USER: [Self; 3] = [Self::FirstUser, Self::SecondUser, Self::ThirdUser];

    pub fn encoding(self) -> Encoding {
        use Slot::*;
        let is_color =
            matches!(self, BaseColor | Emission | SpecularColor | SheenColor | DiffuseTransmissionColor | Light | Ramp);
        if is_color { Encoding::Srgb } else { Encoding::Linear }
    }
}

choice!(Layer {
    Transmission = "transmission",
    Dispersion = "dispersion",
    DiffuseTransmission = "diffuse transmission",
    Clearcoat = "clearcoat",
    Sheen = "sheen",
    Anisotropy = "anisotropy",
    Iridescence = "iridescence",
    /// RT1 and one flag hold either of the two, but not both.
    Specular = "specular strength with colour or IOR",
    LightingModel = "lighting model",
});

impl Material {
    pub fn plain(color: Vec3, metallic: f32, roughness: f32) -> Self {
        Self { base_color: color.extend(1.0), metallic, roughness, ..Self::default() }
    }

    pub fn named(self, name: &str) -> Self {
        Self { name: name.to_owned(), ..self }
    }

    /// Keeps each number within the factor's range.
    pub fn set(&mut self, factor: Factor, numbers: &[f32]) {
        let (low, high) = factor.range().into_inner();
        for (own, new) in self.factor_mut(factor).iter_mut().zip(numbers) {
            // Unlike `clamp`, this turns a NaN into `low`.
            *own = new.max(low).min(high);
        }
    }

    /// Whether a factor is ever anything but `value`.
    fn ever_differs(&self, factor: Factor, value: f32) -> bool {
        self.factor(factor).iter().any(|&number| number != value) || self.animated.contains(&factor)
    }

    /// Whether it has this feature, which the G-buffer cannot hold.
    pub fn has(&self, layer: Layer) -> bool {
        let varies = |factor, slot| self.ever_differs(factor, 1.0) || self.texture(slot).is_some();
        if self.model != Model::MetallicRoughness {
            return layer == Layer::LightingModel
                && matches!(self.model, Model::HalfLambert | Model::BlinnPhong | Model::Ramp | Model::Toon);
        }
        match layer {
            Layer::LightingModel => false,
            Layer::Transmission => self.ever_differs(Factor::Transmission, 0.0),
            Layer::Dispersion => self.has(Layer::Transmission) && self.ever_differs(Factor::Dispersion, 0.0),
            Layer::DiffuseTransmission => self.ever_differs(Factor::DiffuseTransmission, 0.0),
            Layer::Clearcoat => self.ever_differs(Factor::Clearcoat, 0.0),
            Layer::Sheen => self.ever_differs(Factor::SheenColor, 0.0),
            Layer::Anisotropy => self.ever_differs(Factor::Anisotropy, 0.0),
            Layer::Iridescence => self.ever_differs(Factor::Iridescence, 0.0),
            Layer::Specular => {
                self.ever_differs(Factor::Specular, 0.0)
                    && varies(Factor::Specular, Slot::Specular)
                    && (varies(Factor::SpecularColor, Slot::SpecularColor) || self.ever_differs(Factor::Ior, 1.5))
            }
        }
    }

    /// Whether nothing shows of its base colour where the alpha is 0.
    pub fn hides_clear_texels(&self) -> bool {
        match self.alpha {
            Alpha::Opaque => false,
            Alpha::Mask => self.alpha_cutoff > 0.0,
            Alpha::Blend => matches!(self.state.blend, Blend::Named(mode) if mode != BlendMode::Premultiplied),
        }
    }

    /// KHR_materials_volume: `doubleSided` has no effect on the boundary of a volume.
    pub fn shows_back_faces(&self) -> bool {
        self.double_sided && !(self.has(Layer::Transmission) && self.ever_differs(Factor::Thickness, 0.0))
    }

    pub fn lets_light_through(&self) -> bool {
        self.alpha != Alpha::Opaque || self.has(Layer::Transmission)
    }

    pub fn reads_backdrop(&self) -> bool {
        self.has(Layer::Transmission) || self.shader.as_ref().is_some_and(|shader| shader.reads_backdrop())
    }

    /// Whether its shader may change its shape or its holes from one frame to the next.
    pub fn is_restless(&self) -> bool {
        self.shader.as_ref().is_some_and(|shader| shader.moves_vertices || self.alpha != Alpha::Opaque)
    }

    pub fn moves_vertices(&self) -> bool {
        self.extrusion + self.extrusion_pixels > 0.0 || self.shader.as_ref().is_some_and(|shader| shader.moves_vertices)
    }

    pub fn layers(&self) -> impl Iterator<Item = Layer> {
        Layer::ALL.iter().copied().filter(|&layer| self.has(layer))
    }

    /// Why the G-buffer cannot hold this material, if it cannot.
    pub fn fallback_reason(&self) -> Option<String> {
        let mut reasons = Vec::new();
        if self.alpha == Alpha::Blend {
            reasons.push("alpha blending");
        }
        if !self.state.is_plain() {
            reasons.push("its own depth, stencil or order");
        }
        if self.shader.as_ref().is_some_and(|shader| shader.reads_backdrop()) {
            reasons.push("reading the frame behind");
        }
        reasons.extend(self.layers().map(Layer::name));
        if reasons.is_empty() { None } else { Some(reasons.join(", ")) }
    }

    /// The coordinate set that its tangents follow, if it needs any.
    pub fn tangent_uv_set(&self) -> Option<usize> {
        for slot in [Slot::Normal, Slot::ClearcoatNormal, Slot::Anisotropy] {
            if let Some(texture) = self.texture(slot) {
                return Some(texture.uv_set);
            }
        }
        let needs_tangents =
            self.has(Layer::Anisotropy) || self.shader.as_ref().is_some_and(|shader| shader.reads_tangents);
        needs_tangents.then_some(0)
    }

    pub fn texture(&self, slot: Slot) -> Option<Texture> {
        self.textures[slot as usize]
    }

    pub fn with_texture(mut self, slot: Slot, image: usize) -> Self {
        self.textures[slot as usize] = Some(Texture { image, sampler: Sampler::default(), uv_set: 0, transform: None });
        self
    }
}
