//! The forward path's lights: each object's ranking, as additive draws and the table that forward.wgsl reads.

use anyhow::Result;
use glam::UVec4;
use rayon::prelude::*;

use super::{
    Lights,
    harmonics::{self, Harmonics},
    ranking::{RankedLight, Ranking},
    tree::box_around,
};
use crate::{
    gpu::Gpu,
    render::{
        Stage,
        geometry::{Addition, DrawList},
        projection::Projection,
    },
    scene::bounds::Bounds,
};

const HARMONIC_TEXELS: usize = size_of::<Harmonics>() / size_of::<UVec4>();

/// Ranks each visible object's lights, adds the additive draws to the list, and returns group 2 of forward.wgsl.
pub fn assign_to_objects(
    gpu: &Gpu,
    stage: &Stage,
    projection: &Projection,
    pixel_lights: Option<u32>,
    draws: &mut DrawList,
) -> Result<wgpu::BindGroup> {
    let assign = |&object: &usize| {
        let bounds = &stage.pose.object_bounds()[object];
        // Further passes cannot be added under a blend that is not linear.
        let adds = stage.scene.material_of(object).state.blend.is_linear();
        let ranking = Ranking::new(&stage.lights, bounds, if adds { pixel_lights } else { Some(0) });
        let addition = |ranked: &RankedLight| {
            let lit = bounds.intersection(box_around(stage.lights.tree.sphere(ranked.place)));
            let addition = || Addition { light: ranked.light, scissor: projection.pixel_rectangle(&lit) };
            projection.sees(&lit).then(|| (addition(), share_of(ranked, ranked.pixel)))
        };
        let additions: Vec<_> =
            ranking.others.iter().filter(|it| adds && it.pixel > 0.0).filter_map(addition).collect();
        let main = ranking.main.as_ref().map_or(UVec4::ZERO, |main| share_of(main, main.pixel));
        (main, (cheap_lights(&stage.lights, &ranking, bounds), additions))
    };
    let (mut table, (cheap, additions)): (Vec<_>, (Vec<_>, Vec<_>)) = draws.objects.par_iter().map(assign).unzip();
    table.extend(draws.add_additive_draws(&additions));
    for (instance, texels) in cheap.into_iter().enumerate() {
        (table[instance].z, table[instance].w) = ((texels.len() - HARMONIC_TEXELS) as u32, table.len() as u32);
        table.extend(texels);
    }
    Ok(gpu.bind("forward", &[("object_lights", &gpu.table("the objects' lights", &table)?)]))
}

fn share_of(light: &RankedLight, share: f32) -> UVec4 {
    UVec4::new(light.place, share.to_bits(), 0, 0)
}

/// The harmonics, and then the vertex lights.
fn cheap_lights(lights: &Lights, ranking: &Ranking, bounds: &Bounds) -> Vec<UVec4> {
    let mut forms = [glam::Mat4::ZERO; 3];
    for ranked in ranking.others.iter().filter(|it| it.harmonics() > 0.0) {
        harmonics::add_light(&mut forms, lights.record(ranked.place), ranked.harmonics(), bounds);
    }
    let vertex_lights = ranking.others.iter().filter(|it| it.vertex > 0.0).map(|it| share_of(it, it.vertex));
    bytemuck::cast_slice(&forms).iter().copied().chain(vertex_lights).collect()
}
