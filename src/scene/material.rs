use glam::{UVec2, Vec3, Vec4};

/// glTF's metallic-roughness material. Colours are linear.
#[derive(Clone)]
pub struct Material {
    pub name: String,
    pub base_color: Vec4,
    pub metallic: f32,
    pub roughness: f32,
    pub emission: Vec3,
    pub normal_scale: f32,
    pub occlusion_strength: f32,
    pub alpha: Alpha,
    pub double_sided: bool,
    /// Indexed by [`Slot`].
    pub textures: [Option<Texture>; Slot::ALL.len()],
}

impl Default for Material {
    fn default() -> Self {
        Self {
            name: String::new(),
            base_color: Vec4::ONE,
            metallic: 1.0,
            roughness: 1.0,
            emission: Vec3::ZERO,
            normal_scale: 1.0,
            occlusion_strength: 1.0,
            alpha: Alpha::Opaque,
            double_sided: false,
            textures: [None; _],
        }
    }
}

impl Material {
    pub fn plain(color: Vec3, metallic: f32, roughness: f32) -> Self {
        Self { base_color: color.extend(1.0), metallic, roughness, ..Self::default() }
    }

    pub fn named(self, name: &str) -> Self {
        Self { name: name.to_owned(), ..self }
    }

    /// Why the G-buffer cannot hold this material, if it cannot.
    pub fn fallback_reason(&self) -> Option<&'static str> {
        (self.alpha == Alpha::Blend).then_some("alpha blending")
    }

    pub fn texture(&self, slot: Slot) -> Option<Texture> {
        self.textures[slot as usize]
    }

    pub fn with_texture(mut self, slot: Slot, image: usize) -> Self {
        self.textures[slot as usize] = Some(Texture { image, sampler: Sampler::default(), uv_set: 0 });
        self
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Alpha {
    Opaque,
    Mask { cutoff: f32 },
    Blend,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Slot {
    BaseColor,
    MetallicRoughness,
    Normal,
    Occlusion,
    Emission,
}

impl Slot {
    pub const ALL: [Self; 5] =
        [Self::BaseColor, Self::MetallicRoughness, Self::Normal, Self::Occlusion, Self::Emission];

    pub fn encoding(self) -> Encoding {
        match self {
            Self::BaseColor | Self::Emission => Encoding::Srgb,
            Self::MetallicRoughness | Self::Normal | Self::Occlusion => Encoding::Linear,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Texture {
    pub image: usize,
    pub sampler: Sampler,
    /// 0 or 1.
    pub uv_set: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Sampler {
    pub magnify: Filter,
    pub minify: Filter,
    /// `None` reads the first level only.
    pub mipmaps: Option<Filter>,
    pub wrap: [Wrap; 2],
}

impl Default for Sampler {
    fn default() -> Self {
        Self { magnify: Filter::Linear, minify: Filter::Linear, mipmaps: Some(Filter::Linear), wrap: [Wrap::Repeat; 2] }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Filter {
    Nearest,
    Linear,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Wrap {
    Repeat,
    Mirror,
    Clamp,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Encoding {
    Srgb,
    Linear,
}

/// 8-bit RGBA with its whole mipmap chain, largest level first.
#[derive(Clone)]
pub struct Image {
    pub encoding: Encoding,
    pub levels: Vec<ImageLevel>,
}

#[derive(Clone)]
pub struct ImageLevel {
    pub size: UVec2,
    pub texels: Vec<[u8; 4]>,
}
