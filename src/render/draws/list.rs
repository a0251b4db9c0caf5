//! Instanced draws, in the queues of a frame.

use std::ops::Range;

use rayon::prelude::*;

use super::transparent_steps::TransparentStep;
use crate::{
    gpu::{Gpu, Rectangle},
    render::stage::{
        Stage,
        coarse::{CoarseMesh, Coarseness},
    },
    scene::material::Material,
};

#[derive(Default)]
pub struct DrawList {
    /// By state, and within that front to back.
    pub opaque: Vec<Draw>,
    /// Further passes over the opaque objects, on a path that adds one light a draw.
    pub additive: Vec<Draw>,
    /// On a path with a G-buffer, the opaque objects that it cannot hold.
    pub opaque_fallback: Vec<Draw>,
    /// What is drawn over the opaque frame: all that blends, refracts or has a state of its own.
    pub transparent: Vec<Draw>,
    pub transparent_steps: Vec<TransparentStep>,
    /// With peeled transparency, the blended objects that it applies to.
    pub peeled: Vec<Draw>,
    pub needs: FrameNeeds,
    /// The object of each instance.
    pub objects: Vec<usize>,
}

/// What the queues after the opaque one need of the frame.
#[derive(Default)]
pub struct FrameNeeds {
    /// A copy of it, to refract.
    pub backdrop: bool,
    /// Its distances, for a user's shader.
    pub distances: bool,
    pub stencil: bool,
    /// Some of them write depth, so a further batch of lights must lay it down again.
    pub depth_writes: bool,
    /// The background colour in RT3, for a blend mode that would not leave it to show through.
    pub background: bool,
}

/// Instances of one mesh in one material.
#[derive(Clone)]
pub struct Draw {
    pub kind: DrawKind,
    pub instances: Range<u32>,
    pub added_light: Option<AddedLight>,
    pub phase: Phase,
    /// In the transparent queue, its place among the steps.
    pub step: usize,
    coarseness: Option<Coarseness>,
}

/// One more light on objects that are already drawn.
#[derive(Clone, Copy)]
pub struct AddedLight {
    pub light: u32,
    /// The pixels that it can change.
    pub scissor: Rectangle,
}

/// What objects must share to be instances of one draw.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct DrawKind {
    pub geometry: usize,
    pub material: usize,
    pub mesh: usize,
    /// Turned inside out by its transform, which reverses its winding.
    pub mirrored: bool,
    pub receives_shadows: bool,
    pub decal_level: u8,
    pub line_pull: u8,
    /// It reaches behind the mirror that the view looks through.
    pub is_clipped: bool,
}

/// Some blended objects take more than one draw.
#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Whole,
    /// Depth alone, so that only the nearest surface blends.
    Prime,
    Backs,
    Fronts,
}

/// An object on its way into a draw.
#[derive(Clone, Copy)]
pub struct Instance {
    pub object: usize,
    pub kind: DrawKind,
}

impl Instance {
    /// As it is in any view.
    pub fn of(stage: &Stage, object: usize) -> Self {
        let placed = &stage.scene.objects[object];
        let kind = DrawKind {
            geometry: placed.geometry,
            material: placed.material,
            mesh: stage.resident.meshes.of_object[object],
            mirrored: stage.pose.world_from_object(object).matrix3.determinant() < 0.0,
            receives_shadows: placed.receives_shadows,
            decal_level: stage.survey.decal_levels[object],
            line_pull: 0,
            is_clipped: false,
        };
        Self { object, kind }
    }
}

impl Draw {
    pub fn material<'a>(&self, stage: &'a Stage) -> &'a Material {
        &stage.scene.materials[self.kind.material]
    }

    pub(super) fn coarse_mesh(&self, gpu: &Gpu, stage: &Stage) -> Option<CoarseMesh> {
        stage.resident.meshes.coarse.get(gpu, &stage.scene.geometries, self.kind.geometry, self.coarseness?)
    }

    pub fn one_by_one(&self) -> impl Iterator<Item = Self> {
        self.instances.clone().map(|instance| Self { instances: instance..instance + 1, ..*self })
    }

    /// The same draw of other instances, which adds one light to them.
    pub fn adding(&self, light: AddedLight, instances: Range<u32>) -> Self {
        Self { instances, added_light: Some(light), ..*self }
    }
}

impl DrawList {
    /// Adds the instances, and returns a draw for each run of one kind.
    pub fn add_in_order(&mut self, instances: &[Instance]) -> Vec<Draw> {
        let mut draws = Vec::new();
        for run in instances.chunk_by(|a, b| a.kind == b.kind) {
            let first = self.objects.len() as u32;
            self.objects.extend(run.iter().map(|instance| instance.object));
            let instances = first..self.objects.len() as u32;
            draws.push(Draw {
                kind: run[0].kind,
                instances,
                added_light: None,
                phase: Phase::Whole,
                step: 0,
                coarseness: None,
            });
        }
        draws
    }

    /// As few draws as will do, for objects whose order does not matter.
    pub fn add_unordered(&mut self, stage: &Stage, objects: &[usize]) -> Vec<Draw> {
        let mut instances: Vec<_> = objects.iter().map(|&object| Instance::of(stage, object)).collect();
        instances.sort_by_key(|instance| instance.kind);
        self.add_in_order(&instances)
    }

    /// Lets solid objects be drawn with fewer triangles, which stray by about `error` in the world.
    pub fn coarsen(&self, gpu: &Gpu, stage: &Stage, draws: &mut [Draw], error: f32) {
        draws.par_iter_mut().for_each(|draw| {
            let material = draw.material(stage);
            if material.lets_light_through() || material.moves_vertices() {
                return;
            }
            let mut scale = 0f32;
            for &object in self.objects(draw) {
                let axes = stage.pose.world_from_object(object).matrix3;
                scale = scale.max(axes.x_axis.length()).max(axes.y_axis.length()).max(axes.z_axis.length());
            }
            draw.coarseness = Coarseness::within(&stage.scene.geometries[draw.kind.geometry], error / scale);
            // Here, so that they are made in parallel.
            draw.coarse_mesh(gpu, stage);
        });
    }

    /// Between them they draw every object, without the lights that are added to the opaque ones.
    pub fn queues(&self) -> [&[Draw]; 4] {
        [&self.opaque, &self.opaque_fallback, &self.transparent, &self.peeled]
    }

    pub fn transparent_step(&self, step: usize) -> &[Draw] {
        let first = self.transparent.partition_point(|draw| draw.step < step);
        &self.transparent[first..self.transparent.partition_point(|draw| draw.step <= step)]
    }

    pub fn objects(&self, draw: &Draw) -> &[usize] {
        &self.objects[draw.instances.start as usize..draw.instances.end as usize]
    }
}

/// One draw of each object, for the passes that do not light.
pub fn without_added_lights(draws: &[Draw]) -> Vec<Draw> {
    draws.iter().filter(|draw| draw.added_light.is_none()).cloned().collect()
}
