//! Skins and morph targets. One compute pass deforms the vertices, and every later pass draws its result.

use std::collections::{HashMap, hash_map::Entry};

use anyhow::Result;
use bytemuck::{Pod, Zeroable};
use glam::{Mat4, UVec4, Vec4};
use wgpu::BufferUsages;

use super::buffers::{GeometryBuffers, STREAM_COUNT};
use crate::{
    gpu::{Gpu, Recorder},
    scene::{Scene, pose::Pose},
};

const WORKGROUP_SIZE: u32 = 256;

pub struct Deformer {
    poses: wgpu::Buffer,
    group: wgpu::BindGroup,
    /// By rig and geometry.
    copies: HashMap<(usize, usize), OwnVertices>,
}

struct OwnVertices {
    vertices: wgpu::Buffer,
    group: wgpu::BindGroup,
    vertex_count: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Job {
    streams: [UVec4; STREAM_COUNT],
    vertex_count: u32,
    is_flat: u32,
    influences: u32,
    influence_sets: u32,
    weights: u32,
    weight_count: u32,
    joints: u32,
    _padding: u32,
}

impl Deformer {
    pub fn new(gpu: &Gpu, scene: &Scene, geometries: &[GeometryBuffers]) -> Result<Self> {
        let lengths =
            scene.rigs.iter().map(|rig| rig.weights.len()).chain(scene.skins.iter().map(|joints| 3 * joints.len()));
        let starts: Vec<_> =
            lengths.chain([0]).scan(0, |end, length| Some(std::mem::replace(end, *end + length) as u32)).collect();
        let poses = gpu.buffer("the joints", BufferUsages::STORAGE, u64::from(starts[starts.len() - 1]) * 16)?;

        let mut copies = HashMap::new();
        for (rig, index) in scene.objects.iter().filter_map(|object| Some((object.rig?, object.geometry))) {
            let Entry::Vacant(entry) = copies.entry((rig, index)) else { continue };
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
                is_flat: geometry.is_flat.into(),
                influences: floats(buffers.influences.start),
                influence_sets: skin.map_or(0, |_| geometry.influences.len() as u32),
                weights: starts[rig],
                weight_count: geometry.morph_targets.len() as u32,
                joints: skin.map_or(0, |skin| starts[scene.rigs.len() + skin]),
                _padding: 0,
            });
            let vertices = gpu.buffer(
                "a deformed mesh",
                BufferUsages::STORAGE | BufferUsages::VERTEX,
                buffers.streams[STREAM_COUNT - 1].end,
            )?;
            let group = gpu.bind("deform", &[("job", &job), ("source", &buffers.buffer), ("deformed", &vertices)]);
            entry.insert(OwnVertices { vertices, group, vertex_count });
        }
        Ok(Self { group: gpu.bind("deform", &[("poses", &poses)]), poses, copies })
    }

    pub fn upload(&self, gpu: &Gpu, scene: &Scene, pose: &Pose) {
        let weights = pose.values.weights.iter().flatten().map(|&weight| Vec4::splat(weight));
        let joints = (0..scene.skins.len()).flat_map(|skin| pose.joints(skin));
        let rows = joints.flat_map(|&joint| [0, 1, 2].map(|row| Mat4::from(joint).row(row)));
        gpu.queue.write_buffer(&self.poses, 0, bytemuck::cast_slice(&weights.chain(rows).collect::<Vec<_>>()));
    }

    pub fn deform(&self, recorder: &mut Recorder) {
        let jobs =
            self.copies.values().map(|it| ([&self.group, &it.group], [it.vertex_count.div_ceil(WORKGROUP_SIZE), 1, 1]));
        if !self.copies.is_empty() {
            let record = recorder.dispatch("deform", ("deform", "deform"), &jobs.collect::<Vec<_>>());
            (record.bytes_read, record.bytes_written) = (self.bytes(), self.bytes());
        }
    }

    pub fn vertices(&self, rig: Option<usize>, geometry: usize) -> Option<&wgpu::Buffer> {
        Some(&self.copies[&(rig?, geometry)].vertices)
    }

    pub fn bytes(&self) -> u64 {
        self.copies.values().map(|copy| copy.vertices.size()).sum()
    }
}

#[test]
fn the_job_matches_the_shader() {
    crate::gpu::assert_layout!(
        "deform",
        "Job",
        Job { streams, vertex_count, is_flat, influences, influence_sets, weights, weight_count, joints }
    );
}
