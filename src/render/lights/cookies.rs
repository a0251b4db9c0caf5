//! The images that lights shine through or fade by, as the layers of one array.

use anyhow::{Result, ensure};
use glam::{Quat, Vec2};

use crate::{
    gpu::{Gpu, Texture},
    render::{
        geometry::{Materials, images::stack},
        surroundings::{Blanks, Detail},
    },
    scene::{
        light::{Light, LightKind},
        texture::{Sampler, Wrap},
    },
};

pub struct Cookies {
    pub layers: Texture,
    /// Each layer's, in order.
    images: Vec<usize>,
}

impl Cookies {
    pub fn new(gpu: &Gpu, lights: &[Light], materials: &Materials, blank: &Blanks) -> Result<Self> {
        let mut images: Vec<_> = lights.iter().flat_map(|light| [light.cookie, light.falloff]).flatten().collect();
        images.sort_unstable();
        images.dedup();
        let limit = gpu.device.limits().max_texture_array_layers as usize;
        ensure!(images.len() <= limit, "its lights have {} cookies and curves, and the limit is {limit}", images.len());
        let sampler = Sampler { wrap: [Wrap::Clamp; 2], ..Sampler::default() };
        let sources: Vec<_> = images.iter().map(|&image| (materials.image(image), sampler)).collect();
        Ok(Self { layers: if images.is_empty() { blank.layers.clone() } else { stack(gpu, &sources) }, images })
    }

    /// A light's detail but for its shadow. `None` if it has nothing else.
    pub fn detail(&self, light: &Light, orientation: impl FnOnce() -> Quat) -> Option<Detail> {
        let layer = |image: Option<usize>| {
            image.and_then(|image| self.images.binary_search(&image).ok()).map_or(-1, |layer| layer as i32)
        };
        let (cookie_scale, half_size) = match light.emitter.kind {
            LightKind::Directional => (2.0 / light.cookie_size, Vec2::ZERO),
            LightKind::Point => (0.0, Vec2::ZERO),
            LightKind::Spot { outer, .. } => (outer.tan().recip().max(1e-3), Vec2::ZERO),
            LightKind::Area { half_size } => (0.0, half_size),
        };
        let falloff =
            light.falloff.filter(|_| light.emitter.range.is_some() && light.emitter.kind != LightKind::Directional);
        (light.cookie.is_some() || falloff.is_some() || half_size.x > 0.0).then(|| Detail {
            light_from_world: orientation().inverse(),
            cookie: layer(light.cookie),
            falloff: layer(falloff),
            cookie_scale,
            half_size,
            ..Detail::plain()
        })
    }
}
