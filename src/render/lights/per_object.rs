//! The forward path's lights: each object's ranking, as buffers and additive draws.

use anyhow::Result;
use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;
use wgpu::BufferUsages;

use super::{
    Lights,
    harmonics::{self, Harmonics},
    ranking::{RankedLight, Ranking, VERTEX_LIGHTS},
    tree::box_around,
};
use crate::{
    gpu::{Gpu, GrowingBuffer},
    render::{
        Stage,
        geometry::{Addition, DrawList},
        projection::Projection,
    },
    scene::bounds::Bounds,
};

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct LightShare {
    light: u32,
    share: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct CheapLights {
    harmonics: Harmonics,
    vertex_lights: [LightShare; VERTEX_LIGHTS + 1],
    vertex_light_count: u32,
    _padding: u32,
}

impl CheapLights {
    fn new(lights: &Lights, ranking: &Ranking, bounds: &Bounds) -> Self {
        let mut cheap = Self::zeroed();
        for ranked in &ranking.others {
            if ranked.vertex > 0.0 {
                cheap.vertex_lights[cheap.vertex_light_count as usize] =
                    LightShare { light: ranked.place, share: ranked.vertex };
                cheap.vertex_light_count += 1;
            }
            if ranked.harmonics() > 0.0 {
                harmonics::add_light(&mut cheap.harmonics, lights.record(ranked.place), ranked.harmonics(), bounds);
            }
        }
        cheap
    }
}

pub struct ObjectLights {
    pixel_lights: GrowingBuffer,
    cheap_lights: GrowingBuffer,
}

impl Default for ObjectLights {
    fn default() -> Self {
        let [pixel_lights, cheap_lights] = ["the additive passes", "the objects' lights"]
            .map(|label| GrowingBuffer::new(label, BufferUsages::STORAGE));
        Self { pixel_lights, cheap_lights }
    }
}

impl ObjectLights {
    /// Ranks each visible object's lights, adds the additive draws to the list, and returns group 2 of forward.wgsl.
    pub fn assign(
        &mut self,
        gpu: &Gpu,
        stage: &Stage,
        projection: &Projection,
        pixel_lights: Option<u32>,
        draws: &mut DrawList,
    ) -> Result<wgpu::BindGroup> {
        let share = |ranked: &RankedLight| LightShare { light: ranked.place, share: ranked.pixel };
        let assign = |&object: &usize| {
            let bounds = &stage.pose.object_bounds()[object];
            // Further passes cannot be added under a blend that is not linear.
            let adds = stage.scene.materials[stage.scene.objects[object].material].state.blend.is_linear();
            let ranking = Ranking::new(&stage.lights, bounds, if adds { pixel_lights } else { Some(0) });
            let addition = |ranked: &RankedLight| {
                let lit = bounds.intersection(box_around(stage.lights.tree.sphere(ranked.place)));
                let addition = || Addition { light: ranked.light, scissor: projection.pixel_rectangle(&lit) };
                projection.sees(&lit).then(|| (addition(), share(ranked)))
            };
            let additions: Vec<_> =
                ranking.others.iter().filter(|it| adds && it.pixel > 0.0).filter_map(addition).collect();
            let main = ranking.main.as_ref().map_or(LightShare::zeroed(), share);
            (main, (CheapLights::new(&stage.lights, &ranking, bounds), additions))
        };
        let (mut shares, (cheap, additions)): (Vec<_>, (Vec<_>, Vec<_>)) = draws.objects.par_iter().map(assign).unzip();
        shares.extend(draws.add_additive_draws(&additions));
        let buffers = (self.pixel_lights.write(gpu, &shares)?, self.cheap_lights.write(gpu, &cheap)?);
        Ok(gpu.bind("forward", &[("pixel_lights", &buffers.0), ("cheap_lights", &buffers.1)]))
    }

    pub fn bytes(&self) -> u64 {
        self.pixel_lights.bytes() + self.cheap_lights.bytes()
    }
}

#[test]
fn the_buffers_match_the_shader() {
    crate::gpu::assert_layout!("forward", "LightShare", LightShare { light, share });
    crate::gpu::assert_layout!("forward", "CheapLights", CheapLights { harmonics, vertex_lights, vertex_light_count });
}
