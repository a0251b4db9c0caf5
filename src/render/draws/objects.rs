//! A draw list that is on the GPU, and the drawing of it.

use std::{collections::HashMap, hash::Hash};

use anyhow::Result;
use wgpu::BufferUsages;

use super::{
    list::{Draw, DrawList},
    mesh_pass::{MeshPass, Output},
    variant::Variant,
};
use crate::{
    gpu::{BindGroup, Buffer, Recorder, RenderPass, Switches},
    render::view::Frame,
};

/// What an additive draw reads at each pixel, which is depth and RT3, and what it writes.
const ADDED_LIGHT_READS: u64 = 12;
const ADDED_LIGHT_WRITES: u64 = 8;

/// By material: group 1 of the mirrors and monitors, with their pictures.
pub type SubViewGroups = HashMap<usize, BindGroup>;

pub struct Objects {
    pub list: DrawList,
    /// For each instance, its row in the stage's table of objects.
    instances: Buffer,
    screens: SubViewGroups,
}

impl Objects {
    pub fn upload(recorder: &mut Recorder, list: DrawList, screens: SubViewGroups) -> Result<Self> {
        let rows: Vec<_> = list.objects.iter().map(|&object| object as u32).collect();
        Ok(Self { instances: recorder.upload("the visible objects", BufferUsages::VERTEX, &rows)?, list, screens })
    }

    /// `draws` are some of the list's.
    pub fn draw(&self, pass: &mut RenderPass, frame: &Frame, draws: &[Draw], how: MeshPass) {
        self.draw_with(pass, frame, draws, how, |_| ());
    }

    /// For a shader with switches of its own.
    pub fn draw_with<S: Switches + Copy + Eq + Hash>(
        &self,
        pass: &mut RenderPass,
        frame: &Frame,
        draws: &[Draw],
        how: MeshPass<S>,
        switches_of: impl Fn(&Draw) -> S,
    ) {
        if draws.is_empty() {
            return;
        }
        if !matches!(how.output, Output::Shadow) {
            pass.bind(&[&frame.group]);
        }
        if let Some(lighting) = how.lighting() {
            pass.bind(&[&lighting.lights, &lighting.inputs.bind(frame)]);
        }
        pass.set_vertices(0, &self.instances, 0);

        let (stage, meshes) = (frame.stage, &frame.stage.resident.meshes);
        let materials = stage.resident.materials.groups(frame.gpu, frame.settings.anisotropy);
        let mut pipelines = HashMap::new();
        for draw in draws {
            let (variant, switches) = (Variant::new(stage, draw, &how), switches_of(draw));
            let compile = || pass.pipeline(variant.program(frame, pass.name(), &how, switches));
            let pipeline = pipelines.entry((variant, switches)).or_insert_with(compile);
            if variant.shading.is_some() {
                pass.bind(&[self.screens.get(&draw.kind.material).unwrap_or(&materials[draw.kind.material])]);
            }
            if let Some(stencil) = variant.state.stencil {
                pass.set_stencil_reference(stencil.reference);
            }
            pass.scissor(draw.added_light.map(|added| added.scissor));
            if let Some(added) = draw.added_light {
                let pixels = added.scissor.pixel_count();
                pass.count_traffic(pixels * ADDED_LIGHT_READS, pixels * ADDED_LIGHT_WRITES);
            }
            meshes.bind(pass, draw.kind.mesh, variant.input);
            meshes.draw(
                pass,
                pipeline,
                draw.kind.mesh,
                draw.coarse_mesh(frame.gpu, stage).as_ref(),
                draw.instances.clone(),
            );
            pass.describe_draw(self.list.objects(draw), draw.added_light.map(|added| added.light));
        }
    }
}
