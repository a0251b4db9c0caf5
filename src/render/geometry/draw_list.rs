//! Frustum culling, sorting and instancing.

use std::ops::Range;

use glam::{Mat4, UVec2, Vec3, Vec4};

use crate::{
    render::{Stage, projection::Projection},
    scene::material::Alpha,
};

pub struct DrawList {
    /// Front to back, with masked materials last, because they cannot use the early depth test to the full.
    pub opaque: Vec<Draw>,
    /// The forward path's further passes over the opaque objects.
    pub additive: Vec<Draw>,
    /// Back to front.
    pub blended: Vec<Draw>,
    /// The object of each instance.
    pub objects: Vec<usize>,
}

/// Instances of one geometry in one material.
pub struct Draw {
    pub kind: DrawKind,
    pub instances: Range<u32>,
    pub addition: Option<Addition>,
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
    /// Turned inside out by its transform, which reverses its winding.
    pub mirrored: bool,
}

struct Visible {
    object: usize,
    kind: DrawKind,
    remoteness: f32,
}

impl DrawList {
    pub(crate) fn new(stage: &Stage, projection: &Projection, cull: bool) -> Self {
        let scene = &stage.scene;
        let seen = stage.pose.object_bounds().iter().enumerate().filter(|(_, bounds)| !cull || projection.sees(bounds));
        let visible = seen.map(|(index, bounds)| {
            let object = scene.objects[index];
            let mirrored = stage.pose.world_from_node(object.node).matrix3.determinant() < 0.0;
            let kind = DrawKind { geometry: object.geometry, material: object.material, mirrored };
            Visible { object: index, kind, remoteness: projection.remoteness(bounds.centre()) }
        });
        let alpha = |kind: DrawKind| scene.materials[kind.material].alpha;
        let (mut blended, mut opaque): (Vec<_>, Vec<_>) = visible.partition(|it| alpha(it.kind) == Alpha::Blend);
        opaque.sort_unstable_by(|a, b| a.kind.cmp(&b.kind).then(a.remoteness.total_cmp(&b.remoteness)));
        blended.sort_by(|a, b| b.remoteness.total_cmp(&a.remoteness));

        let mut objects = Vec::with_capacity(opaque.len() + blended.len());
        let (mut opaque, blended) = (instanced(&opaque, &mut objects), instanced(&blended, &mut objects));
        let masked = |draw: &Draw| alpha(draw.kind) != Alpha::Opaque;
        opaque.sort_by(|a, b| masked(a).cmp(&masked(b)).then(a.remoteness.total_cmp(&b.remoteness)));
        Self { opaque, additive: Vec::new(), blended, objects }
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
        for draw in std::mem::take(&mut self.blended) {
            for instance in draw.instances.clone() {
                let base = Draw { instances: instance..instance + 1, ..draw };
                let further = additive_draws(&base);
                self.blended.extend([base].into_iter().chain(further));
            }
        }
        values
    }

    /// The draw that holds an instance.
    pub fn draw_of(&self, instance: u32) -> Option<&Draw> {
        [&self.opaque, &self.additive, &self.blended]
            .into_iter()
            .flatten()
            .find(|draw| draw.instances.contains(&instance))
    }

    pub fn objects(&self, draw: &Draw) -> &[usize] {
        &self.objects[draw.instances.start as usize..draw.instances.end as usize]
    }

    /// The rows of each instance's transform, with `eye` as the origin.
    pub(crate) fn instances(&self, stage: &Stage, eye: Vec3) -> Vec<[Vec4; 3]> {
        let rows = |&object: &usize| {
            let mut transform = Mat4::from(*stage.pose.world_from_node(stage.scene.objects[object].node));
            transform.w_axis -= eye.extend(0.0);
            [0, 1, 2].map(|row| transform.row(row))
        };
        self.objects.iter().map(rows).collect()
    }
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
            remoteness: run[0].remoteness,
        }
    };
    sorted.chunk_by(|a, b| a.kind == b.kind).map(draw).collect()
}
