//! What only some lights have: shadows, cookies, falloff curves and areas. See lib/light_features.wgsl.

use anyhow::{Result, ensure};
use bytemuck::{Pod, Zeroable};
use glam::{Quat, Vec2, Vec3};

use super::{images::stack, materials::Materials};
use crate::{
    gpu::{Gpu, Texture},
    scene::{
        light::{Light, LightKind},
        texture::{Sampler, Wrap},
    },
};

const NO_LAYER: i32 = -1;

/// `LightFeatures` in lib/lighting_inputs.wgsl, which says what each field is.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LightFeatures {
    pub light_from_world: Quat,
    pub sky_weight: Vec3,
    pub shadow_strength: f32,
    pub first_map: u32,
    pub map_count: u32,
    pub uses_shadow_mask: u32,
    pub cookie_scale: f32,
    pub cookie: i32,
    pub falloff: i32,
    pub half_size: Vec2,
}

impl LightFeatures {
    pub fn none() -> Self {
        Self { light_from_world: Quat::IDENTITY, cookie: NO_LAYER, falloff: NO_LAYER, ..Self::zeroed() }
    }
}

/// The images that lights shine through or fade by, as the layers of one array.
pub struct Cookies {
    pub layers: Option<Texture>,
    /// Each layer's, in order.
    images: Vec<usize>,
}

impl Cookies {
    pub fn new(gpu: &Gpu, lights: &[Light], materials: &Materials) -> Result<Self> {
        let mut images: Vec<_> = lights.iter().flat_map(|light| [light.cookie, light.falloff]).flatten().collect();
        images.sort_unstable();
        images.dedup();
        let limit = gpu.device.limits().max_texture_array_layers as usize;
        ensure!(images.len() <= limit, "its lights have {} cookies and curves, and the limit is {limit}", images.len());
        let sampler = Sampler { wrap: [Wrap::Clamp; 2], ..Sampler::default() };
        let sources: Vec<_> = images.iter().map(|&image| (materials.image(image), sampler)).collect();
        Ok(Self { layers: (!images.is_empty()).then(|| stack(gpu, &sources)), images })
    }

    /// A light's features but for its shadow. `None` if it has no others.
    pub fn features(&self, light: &Light, orientation: impl FnOnce() -> Quat) -> Option<LightFeatures> {
        let (cookie_scale, half_size) = match light.emitter.kind {
            LightKind::Directional => (2.0 / light.cookie_size, Vec2::ZERO),
            LightKind::Point => (0.0, Vec2::ZERO),
            LightKind::Spot { outer, .. } => (outer.tan().recip().max(1e-3), Vec2::ZERO),
            LightKind::Area { half_size } => (0.0, half_size),
        };
        let has_range = light.emitter.range.is_some() && light.emitter.kind != LightKind::Directional;
        let falloff = if has_range { light.falloff } else { None };
        if light.cookie.is_none() && falloff.is_none() && half_size.x <= 0.0 {
            return None;
        }
        Some(LightFeatures {
            light_from_world: orientation().inverse(),
            cookie: self.layer_of(light.cookie),
            falloff: self.layer_of(falloff),
            cookie_scale,
            half_size,
            ..LightFeatures::none()
        })
    }

    fn layer_of(&self, image: Option<usize>) -> i32 {
        image.and_then(|image| self.images.binary_search(&image).ok()).map_or(NO_LAYER, |layer| layer as i32)
    }
}

#[test]
fn the_features_match_the_shader() {
    crate::gpu::assert_layout!(
        crate::render::shaders::shader::<()>("lib/lighting_inputs"),
        "LightFeatures",
        LightFeatures {
            light_from_world,
            sky_weight,
            shadow_strength,
            first_map,
            map_count,
            uses_shadow_mask,
            cookie_scale,
            cookie,
            falloff,
            half_size
        }
    );
}
