//! Lights chosen for each object: its ranking, as additive draws and the table that lib/object_lights.wgsl reads.

use anyhow::Result;
use bytemuck::{Pod, Zeroable, cast_slice};
use glam::{Mat4, UVec4};
use rayon::prelude::*;

use super::{
    harmonics::{self, Harmonics},
    ranking::{RankedLight, Ranking},
};
use crate::{
    gpu::{BindGroup, Recorder, Shader},
    render::{
        draws::list::{AddedLight, Draw, DrawList, Phase},
        shaders::{shader, shared::HARMONIC_TEXELS},
        stage::light_tree::box_around,
        view::Frame,
    },
};

const OBJECT_LIGHTS: Shader = shader("lib/object_lights");
const _: () = assert!(size_of::<Harmonics>() == HARMONIC_TEXELS as usize * size_of::<UVec4>());

/// One texel: `InstanceLights` in the shader. A vertex light's texel has just the first two fields.
#[repr(C, align(16))]
#[derive(Clone, Copy, Pod, Zeroable)]
struct InstanceLights {
    pixel_light: u32,
    pixel_light_share: f32,
    vertex_light_count: u32,
    harmonics: u32,
}

impl InstanceLights {
    fn of(light: &RankedLight, share: f32) -> Self {
        Self { pixel_light: light.place, pixel_light_share: share, ..Self::zeroed() }
    }
}

/// What one object gets.
struct Assignment {
    /// The base pass's pixel light.
    main: InstanceLights,
    harmonics: Harmonics,
    vertex_lights: Vec<InstanceLights>,
    further: Vec<FurtherLight>,
}

/// A pixel light that takes a draw of its own.
#[derive(Clone, Copy)]
struct FurtherLight {
    added: AddedLight,
    texel: InstanceLights,
}

/// Ranks each object's lights, and adds a draw to the list for each further pixel light. Returns group 2.
pub fn assign_lights(recorder: &mut Recorder, frame: &Frame, list: &mut DrawList) -> Result<BindGroup> {
    let assignments: Vec<_> = list.objects.par_iter().map(|&object| assign(frame, object)).collect();
    let mut table: Vec<_> = assignments.iter().map(|assignment| assignment.main).collect();

    let mut add_lights = |draw: &Draw| additive_draws(draw, &assignments, &mut list.objects, &mut table);
    list.additive = list.opaque.iter().flat_map(&mut add_lights).collect();
    // A blended object must have all of its light before the next one covers it.
    for queue in [&mut list.transparent, &mut list.peeled] {
        for base in std::mem::take(queue).iter().flat_map(Draw::one_by_one) {
            queue.push(base.clone());
            if base.phase != Phase::Prime {
                queue.extend(add_lights(&base));
            }
        }
    }

    for (instance, assignment) in assignments.iter().enumerate() {
        table[instance].vertex_light_count = assignment.vertex_lights.len() as u32;
        table[instance].harmonics = table.len() as u32;
        table.extend_from_slice(cast_slice(&assignment.harmonics));
        table.extend_from_slice(&assignment.vertex_lights);
    }
    let table = recorder.upload_table("the objects' lights", &[cast_slice(&table)])?;
    Ok(frame.gpu.bind(OBJECT_LIGHTS, &[("object_lights", &table)]))
}

fn assign(frame: &Frame, object: usize) -> Assignment {
    let (lights, bounds) = (&frame.stage.lights.table, &frame.stage.pose.object_bounds()[object]);
    // Further passes cannot be added under a blend that is not linear.
    let can_add = frame.stage.scene.material_of(object).state.blend.is_linear();
    let ranking = Ranking::new(lights, bounds, if can_add { frame.settings.pixel_lights } else { Some(0) });
    let mut assignment = Assignment {
        main: ranking.main.map_or(InstanceLights::zeroed(), |main| InstanceLights::of(&main, main.pixel)),
        harmonics: [Mat4::ZERO; 3],
        vertex_lights: Vec::new(),
        further: Vec::new(),
    };
    // A light that is fading from one group into the next has a share in both.
    for ranked in &ranking.others {
        if can_add && ranked.pixel > 0.0 {
            let lit = bounds.intersection(box_around(lights.tree.sphere(ranked.place)));
            if frame.projection.sees(&lit) {
                let added = AddedLight { light: ranked.light, scissor: frame.projection.pixel_rectangle(&lit) };
                assignment.further.push(FurtherLight { added, texel: InstanceLights::of(ranked, ranked.pixel) });
            }
        }
        if ranked.vertex > 0.0 {
            assignment.vertex_lights.push(InstanceLights::of(ranked, ranked.vertex));
        }
        if ranked.harmonics() > 0.0 {
            harmonics::add_light(&mut assignment.harmonics, lights.record(ranked.place), ranked.harmonics(), bounds);
        }
    }
    assignment
}

/// One for each light, of those of the draw's instances that it reaches. Each new instance goes into `objects`, and
/// its texel into `table`.
fn additive_draws(
    base: &Draw,
    assignments: &[Assignment],
    objects: &mut Vec<usize>,
    table: &mut Vec<InstanceLights>,
) -> Vec<Draw> {
    struct LitObject {
        object: usize,
        light: FurtherLight,
    }
    let mut all = Vec::new();
    for instance in base.instances.clone().map(|instance| instance as usize) {
        all.extend(assignments[instance].further.iter().map(|&light| LitObject { object: objects[instance], light }));
    }
    all.sort_by_key(|lit| lit.light.added.light);

    let mut draws = Vec::new();
    for run in all.chunk_by(|a, b| a.light.added.light == b.light.added.light) {
        let first = objects.len() as u32;
        let mut added = run[0].light.added;
        for lit in run {
            objects.push(lit.object);
            table.push(lit.light.texel);
            added.scissor = added.scissor.union(lit.light.added.scissor);
        }
        draws.push(base.adding(added, first..objects.len() as u32));
    }
    draws
}
