//! Objects, sorted and gathered into instanced draws.

use std::ops::Range;

use glam::{Affine3A, Mat4, UVec2, Vec3, Vec4};
use rayon::prelude::*;

use super::{
    coarse::Coarseness,
    decals::line_pull,
    late_steps::{LateStep, schedule},
    visibility::{Queue, all_objects, visible_objects},
};
use crate::{
    gpu::Gpu,
    render::{Stage, projection::Projection},
    scene::{
        Object,
        material::{Alpha, Material},
        settings::{RenderPath, Settings, Transparency},
        state::State,
    },
};

#[derive(Default)]
pub struct DrawList {
    /// Front to back, with masked materials last, because they cannot use the early depth test to the full.
    pub opaque: Vec<Draw>,
    /// The forward path's further passes over the opaque objects.
    pub additive: Vec<Draw>,
    /// On the deferred path, the opaque objects that the G-buffer cannot hold.
    pub layered: Vec<Draw>,
    /// What is drawn over the opaque frame, step by step.
    pub late: Vec<Draw>,
    pub late_steps: Vec<LateStep>,
    /// With peeled transparency, the blended objects that it applies to.
    pub peeled: Vec<Draw>,
    /// What those two need of the frame.
    pub refracts: bool,
    pub reads_distances: bool,
    pub writes_depth_late: bool,
    pub uses_stencil: bool,
    pub blends_freely: bool,
    /// The object of each instance.
    pub objects: Vec<usize>,
}

/// Instances of one geometry in one material.
#[derive(Clone)]
pub struct Draw {
    pub kind: DrawKind,
    pub instances: Range<u32>,
    pub addition: Option<Addition>,
    pub phase: Phase,
    /// In the late queue, its place among the steps.
    pub step: usize,
    coarseness: Option<Coarseness>,
    remoteness: f32,
}

/// One more light on objects that are already drawn.
#[derive(Clone, Copy)]
pub struct Addition {
    pub light: u32,
    /// The first and last pixel that it can change.
    pub scissor: [UVec2; 2],
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct DrawKind {
    pub geometry: usize,
    pub material: usize,
    pub rig: Option<usize>,
    /// Turned inside out by its transform, which reverses its winding.
    pub mirrored: bool,
    pub receives_shadows: bool,
    pub decal_level: u8,
    pub line_pull: u8,
    /// It reaches behind the mirror that the view looks through.
    pub is_clipped: bool,
}

/// Some objects take more than one draw.
#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Whole,
    /// Depth alone.
    Prime,
    Backs,
    Fronts,
}

impl Draw {
    pub(super) fn coarse_indices(&self, gpu: &Gpu, stage: &Stage) -> Option<wgpu::Buffer> {
        let geometry = self.kind.geometry;
        stage.geometries[geometry].coarse.get(gpu, &stage.scene.geometries[geometry], self.coarseness?)
    }

    fn one_by_one(&self) -> impl Iterator<Item = Self> {
        self.instances.clone().map(|instance| Self { instances: instance..instance + 1, ..*self })
    }
}

fn in_phases(stage: &Stage, draw: Draw) -> Vec<Draw> {
    let material = &stage.scene.materials[draw.kind.material];
    let phases = match material.alpha {
        _ if stage.scene.geometries[draw.kind.geometry].triangle_count() == 0 => return vec![draw],
        Alpha::Blend if material.state.is_depth_primed => [Phase::Prime, Phase::Whole],
        Alpha::Blend if material.shows_back_faces() && material.state.cull.is_none() => [Phase::Backs, Phase::Fronts],
        _ => return vec![draw],
    };
    draw.one_by_one().flat_map(|one| phases.map(|phase| Draw { phase, ..one.clone() })).collect()
}

struct Visible {
    object: usize,
    kind: DrawKind,
    remoteness: f32,
}

impl Visible {
    fn in_view(stage: &Stage, projection: &Projection, object: usize) -> Self {
        let bounds = &stage.pose.object_bounds()[object];
        let mut visible = Self::new(stage, object, projection.remoteness(bounds.centre()));
        visible.kind.is_clipped = projection.clip_plane.is_some_and(|plane| bounds.reaches_past(-plane));
        visible.kind.line_pull = line_pull(stage, projection, object);
        visible
    }

    fn new(stage: &Stage, object: usize, remoteness: f32) -> Self {
        let Object { geometry, material, rig, receives_shadows, .. } = stage.scene.objects[object];
        let mirrored = stage.pose.world_from_object(object).matrix3.determinant() < 0.0;
        let kind = DrawKind {
            geometry,
            material,
            rig,
            mirrored,
            receives_shadows,
            decal_level: stage.decal_levels[object],
            line_pull: 0,
            is_clipped: false,
        };
        Self { object, kind, remoteness }
    }
}

impl DrawList {
    /// Adds instances for objects whose order does not matter, and returns their draws.
    pub(crate) fn add_unordered(&mut self, stage: &Stage, objects: &[usize]) -> Vec<Draw> {
        let mut all: Vec<_> = objects.iter().map(|&object| Visible::new(stage, object, 0.0)).collect();
        all.sort_by_key(|it| it.kind);
        instanced(&all, &mut self.objects)
    }

    /// Lets solid objects be drawn with fewer triangles, which stray by about `error` in the world.
    pub(crate) fn coarsen(&self, gpu: &Gpu, stage: &Stage, draws: &mut [Draw], error: f32) {
        draws.par_iter_mut().for_each(|draw| {
            let axes = self
                .objects(draw)
                .iter()
                .flat_map(|&object| [0, 1, 2].map(|axis| stage.pose.world_from_object(object).matrix3.col(axis)));
            let scale = axes.map(|axis| axis.length()).fold(0.0, f32::max);
            let material = &stage.scene.materials[draw.kind.material];
            draw.coarseness = Coarseness::within(&stage.scene.geometries[draw.kind.geometry], error / scale)
                .filter(|_| !material.lets_light_through() && !material.moves_vertices());
            // Here, so that they are made in parallel.
            draw.coarse_indices(gpu, stage);
        });
    }

    pub(crate) fn of_view(stage: &Stage, projection: &Projection, settings: &Settings) -> Self {
        let materials = &stage.scene.materials;
        let queue_of: Vec<_> = materials.iter().map(|material| Queue::of(material, settings)).collect();
        let mut queues: [Vec<Visible>; 4] = Default::default();
        let shown = if settings.path == RenderPath::Reference {
            all_objects(stage)
        } else {
            visible_objects(stage, projection)
        };
        for index in shown {
            let visible = Visible::in_view(stage, projection, index);
            queues[queue_of[visible.kind.material] as usize].push(visible);
        }

        let mut objects = Vec::new();
        let [opaque, layered, late, peeled] = queues;
        let [opaque, layered] = [opaque, layered].map(|mut queue| {
            queue.sort_unstable_by(|a, b| a.kind.cmp(&b.kind).then(a.remoteness.total_cmp(&b.remoteness)));
            let (mut draws, masked) =
                (instanced(&queue, &mut objects), |draw: &Draw| materials[draw.kind.material].alpha == Alpha::Mask);
            draws.sort_by(|a, b| masked(a).cmp(&masked(b)).then(a.remoteness.total_cmp(&b.remoteness)));
            draws
        });
        let [late, peeled] = [late, peeled].map(|queue| back_to_front(stage, queue, settings));
        let (late, late_steps) = if settings.transparency == Transparency::Auto {
            in_steps(stage, projection, &late, &mut objects)
        } else {
            (in_order(stage, &late, &mut objects), vec![LateStep::InOrder { takes_backdrop: false }])
        };
        let peeled = in_order(stage, &peeled, &mut objects);
        let any =
            |test: fn(&Material) -> bool| late.iter().chain(&peeled).any(|draw| test(&materials[draw.kind.material]));
        Self {
            refracts: any(Material::reads_backdrop),
            reads_distances: any(|it| it.shader.as_ref().is_some_and(|shader| shader.reads_backdrop())),
            writes_depth_late: !layered.is_empty()
                || late_steps.iter().any(|step| matches!(step, LateStep::Glass { .. }))
                || any(|it| it.state.depth_write.unwrap_or(it.alpha != Alpha::Blend) || it.state.is_depth_primed),
            uses_stencil: any(|it| it.state.stencil.is_some()),
            blends_freely: any(|it| it.state.blend != State::PLAIN.blend),
            opaque,
            additive: Vec::new(),
            layered,
            late,
            late_steps,
            peeled,
            objects,
        }
    }

    /// Takes each instance's additions, with a value for each. Returns the values in the order of the new instances.
    pub(crate) fn add_additive_draws<T: Copy>(&mut self, additions: &[Vec<(Addition, T)>]) -> Vec<T> {
        let mut values = Vec::new();
        let mut additive_draws = |draw: &Draw| {
            let of_instance =
                |instance: u32| additions[instance as usize].iter().map(move |&(it, value)| (instance, it, value));
            let mut all: Vec<_> = draw.instances.clone().flat_map(of_instance).collect();
            all.sort_by_key(|(_, addition, _)| addition.light);
            let of_light = |run: &[(u32, Addition, T)]| {
                let (first, mut whole) = (self.objects.len() as u32, run[0].1);
                for &(instance, Addition { scissor: [low, high], .. }, value) in run {
                    self.objects.push(self.objects[instance as usize]);
                    values.push(value);
                    whole.scissor = [whole.scissor[0].min(low), whole.scissor[1].max(high)];
                }
                Draw { instances: first..self.objects.len() as u32, addition: Some(whole), ..*draw }
            };
            all.chunk_by(|a, b| a.1.light == b.1.light).map(of_light).collect::<Vec<_>>()
        };
        self.additive = self.opaque.iter().flat_map(&mut additive_draws).collect();
        // A blended object must have all of its light before the next one covers it.
        for list in [&mut self.late, &mut self.peeled] {
            for base in std::mem::take(list).iter().flat_map(Draw::one_by_one) {
                let further = if base.phase == Phase::Prime { Vec::new() } else { additive_draws(&base) };
                list.extend([base].into_iter().chain(further));
            }
        }
        values
    }

    /// Between them they draw every object, without the additions to the opaque ones.
    pub fn queues(&self) -> [&[Draw]; 4] {
        [&self.opaque, &self.layered, &self.late, &self.peeled]
    }

    pub(crate) fn late_step(&self, step: usize) -> &[Draw] {
        &self.late[self.late.partition_point(|it| it.step < step)..self.late.partition_point(|it| it.step <= step)]
    }

    pub fn objects(&self, draw: &Draw) -> &[usize] {
        &self.objects[draw.instances.start as usize..draw.instances.end as usize]
    }

    /// The rows of each instance's transform, with `eye` as the origin.
    pub(crate) fn instances(&self, stage: &Stage, eye: Vec3) -> Vec<[Vec4; 3]> {
        self.objects.iter().map(|&object| instance_rows(stage.pose.world_from_object(object), eye)).collect()
    }
}

pub fn instance_rows(world_from_object: &Affine3A, eye: Vec3) -> [Vec4; 3] {
    let mut transform = Mat4::from(*world_from_object);
    transform.w_axis -= eye.extend(0.0);
    [0, 1, 2].map(|row| transform.row(row))
}

fn back_to_front(stage: &Stage, mut queue: Vec<Visible>, settings: &Settings) -> Vec<Visible> {
    let rank = |it: &Visible| {
        let material = &stage.scene.materials[it.kind.material];
        // Only `auto` can show what is behind glass, so elsewhere glass goes before all that blends.
        let sorts_as_blended = settings.transparency == Transparency::Auto && material.reads_backdrop();
        (material.state.order, material.alpha == Alpha::Blend || sorts_as_blended)
    };
    queue.sort_by(|a, b| rank(a).cmp(&rank(b)).then(b.remoteness.total_cmp(&a.remoteness)));
    queue
}

fn in_order(stage: &Stage, sorted: &[Visible], objects: &mut Vec<usize>) -> Vec<Draw> {
    instanced(sorted, objects).into_iter().flat_map(|draw| in_phases(stage, draw)).collect()
}

fn in_steps(
    stage: &Stage,
    projection: &Projection,
    sorted: &[Visible],
    objects: &mut Vec<usize>,
) -> (Vec<Draw>, Vec<LateStep>) {
    let (mut late, mut steps) = (Vec::new(), Vec::new());
    for (step, members) in schedule(stage, projection, &sorted.iter().map(|it| it.object).collect::<Vec<_>>()) {
        let mut members: Vec<_> =
            members.into_iter().map(|object| Visible::in_view(stage, projection, object)).collect();
        let draws = match step {
            LateStep::InOrder { .. } | LateStep::Blended { needs_lists: false, .. } => {
                in_order(stage, &members, objects)
            }
            LateStep::Glass { .. } | LateStep::Blended { needs_lists: true, .. } => {
                members.sort_by_key(|it| it.kind);
                instanced(&members, objects)
            }
        };
        late.extend(draws.into_iter().map(|draw| Draw { step: steps.len(), ..draw }));
        steps.push(step);
    }
    (late, steps)
}

/// One draw for each run of objects of one kind.
fn instanced(sorted: &[Visible], objects: &mut Vec<usize>) -> Vec<Draw> {
    let draw = |run: &[Visible]| {
        let first = objects.len() as u32;
        objects.extend(run.iter().map(|visible| visible.object));
        Draw {
            kind: run[0].kind,
            instances: first..objects.len() as u32,
            addition: None,
            phase: Phase::Whole,
            step: 0,
            coarseness: None,
            remoteness: run[0].remoteness,
        }
    };
    sorted.chunk_by(|a, b| a.kind == b.kind).map(draw).collect()
}
