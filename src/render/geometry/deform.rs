//! Skins and morph targets. One compute pass deforms the vertices, and every later pass draws its result.

use std::collections::{BTreeMap, HashMap, hash_map::Entry};

use anyhow::Result;
use bytemuck::{Pod, Zeroable};
use glam::{Mat4, UVec4, Vec4};
use wgpu::BufferUsages;

use super::buffers::{GeometryBuffers, STREAM_COUNT};
use crate::{
    gpu::{Gpu, Recorder, Switches, Texture},
    scene::{Scene, pose::Pose},
};

const WORKGROUP_SIZE: u32 = 256;

#[derive(Default)]
pub struct Deformer {
    /// Group 0.
    poses: Option<wgpu::BindGroup>,
    /// By geometry.
    influences: HashMap<usize, Texture>,
    /// Each object's own vertices, by rig and geometry.
    copies: HashMap<(usize, usize), wgpu::Buffer>,
    /// For each variant of the shader, group 1 and the vertices of each copy.
    jobs: BTreeMap<Switches, Vec<(wgpu::BindGroup, u32)>>,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Job {
    streams: [UVec4; STREAM_COUNT],
    vertex_count: u32,
    weights: u32,
    weight_count: u32,
    joints: u32,
}

impl Deformer {
    pub fn new(gpu: &Gpu, scene: &Scene, geometries: &[GeometryBuffers]) -> Result<Self> {
        let lengths =
            scene.rigs.iter().map(|rig| rig.weights.len()).chain(scene.skins.iter().map(|joints| 3 * joints.len()));
        let starts: Vec<_> =
            lengths.scan(0, |end, length| Some(std::mem::replace(end, *end + length) as u32)).collect();
        let mut deformer = Self::default();
        for (rig, index) in scene.objects.iter().filter_map(|object| Some((object.rig?, object.geometry))) {
            let Entry::Vacant(entry) = deformer.copies.entry((rig, index)) else { continue };
            let (geometry, buffers, skin) = (&scene.geometries[index], &geometries[index], scene.rigs[rig].skin);
            let (floats, vertex_count) = (|bytes: u64| (bytes / 4) as u32, geometry.positions.len() as u32);
            let stream = |stream: usize| {
                let (own, targets) = (&buffers.streams[stream], &buffers.morph_targets[stream]);
                let targets = if targets.is_empty() { 0 } else { floats(targets.start) };
                UVec4::new(floats(own.start), floats(own.end - own.start) / vertex_count, targets, 0)
            };
            let job = gpu.uniform(&Job {
                streams: std::array::from_fn(stream),
                vertex_count,
                weights: starts[rig],
                weight_count: geometry.morph_targets.len() as u32,
                joints: skin.map_or(0, |skin| starts[scene.rigs.len() + skin]),
            });
            let influences = match deformer.influences.entry(index) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(gpu.table("a mesh's joints", &geometry.influences.concat())?),
            };
            let (usage, streams) = (BufferUsages::STORAGE | BufferUsages::VERTEX, buffers.deforming_streams());
            let vertices = entry.insert(gpu.buffer("a deformed mesh", usage, buffers.streams[streams - 1].end)?);
            let group = gpu.bind(
                "deform",
                &[("job", &job), ("source", &buffers.buffer), ("deformed", vertices), ("influences", influences)],
            );
            let switches = vec![
                ("INFLUENCE_SETS", skin.map_or(0, |_| geometry.influences.len() as u32)),
                ("DEFORMING_STREAMS", streams as u32),
                ("MORPHS", (!geometry.morph_targets.is_empty()).into()),
                ("FLAT", geometry.is_flat.into()),
                ("SMOOTH", (!geometry.is_flat && !geometry.normals.is_empty()).into()),
                ("TANGENTS", (!geometry.tangents.is_empty()).into()),
            ];
            deformer.jobs.entry(switches).or_default().push((group, vertex_count));
        }
        Ok(deformer)
    }

    pub fn upload(&mut self, gpu: &Gpu, scene: &Scene, pose: &Pose) -> Result<()> {
        if !self.copies.is_empty() {
            let weights = pose.values.weights.iter().flatten().map(|&weight| Vec4::splat(weight));
            let joints = (0..scene.skins.len()).flat_map(|skin| pose.joints(skin));
            let rows = joints.flat_map(|&joint| [0, 1, 2].map(|row| Mat4::from(joint).row(row)));
            let poses = gpu.table("the joints", &weights.chain(rows).collect::<Vec<_>>())?;
            self.poses = Some(gpu.bind("deform", &[("poses", &poses)]));
        }
        Ok(())
    }

    pub fn deform(&self, recorder: &mut Recorder) {
        let Some(poses) = &self.poses else { return };
        for (index, (switches, jobs)) in self.jobs.iter().enumerate() {
            let jobs = jobs.iter().map(|(group, vertices)| ([poses, group], [vertices.div_ceil(WORKGROUP_SIZE), 1, 1]));
            let record = recorder.dispatch("deform", ("deform", "deform"), switches, &jobs.collect::<Vec<_>>());
            if index == 0 {
                (record.bytes_read, record.bytes_written) = (self.bytes(), self.bytes());
            }
        }
    }

    pub fn vertices(&self, rig: Option<usize>, geometry: usize) -> Option<&wgpu::Buffer> {
        Some(&self.copies[&(rig?, geometry)])
    }

    pub fn bytes(&self) -> u64 {
        self.copies.values().map(wgpu::Buffer::size).chain(self.influences.values().map(Texture::bytes)).sum()
    }
}

#[test]
fn the_job_matches_the_shader() {
    crate::gpu::assert_layout!("deform", "Job", Job { streams, vertex_count, weights, weight_count, joints });
}
