//! Skins and morph targets. One compute pass deforms the vertices, and every later pass draws its result.

use std::collections::HashMap;

use anyhow::Result;
use bytemuck::{Pod, Zeroable, cast_slice};
use glam::{Mat4, UVec4, Vec4};
use wgpu::BufferUsages;

use super::{
    meshes::Meshes,
    pages::Packer,
    vertex_layout::{COLOR, STREAMS, VertexLayout},
};
use crate::{
    gpu::{BindGroup, Buffer, Dispatch, Gpu, Recorder, Rows, Shader, Table, switches},
    render::shaders::{shader, shared::DEFORM_WORKGROUP_SIZE},
    scene::{Scene, geometry::Geometry, pose::Pose},
};

const DEFORM: Shader<DeformSwitches> = shader("deform");
const FLOAT_BYTES: u64 = size_of::<f32>() as u64;

switches! {
    struct DeformSwitches {
        /// Each is four joints for every vertex.
        influence_sets: u32,
        morphs: bool,
        morphs_colors_or_uvs: bool,
        /// Its normals are those of its triangles.
        flat: bool,
        /// Its normals are deformed.
        smooth: bool,
        tangents: bool,
    }
}

pub struct Deformer {
    /// The rest poses and morph targets.
    source_pages: Vec<Buffer>,
    influences: Table,
    /// Each rig's weights, and then each skin's joints.
    poses: Table,
    /// One for each variant of the shader.
    batches: Vec<Batch>,
    /// Of the vertices that a frame writes.
    deformed_bytes: u64,
}

struct Batch {
    switches: DeformSwitches,
    meshes: Vec<DeformedMesh>,
}

struct DeformedMesh {
    /// Group 1.
    group: BindGroup,
    vertex_count: u32,
}

/// See deform.wgsl for these two.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Stream {
    start: u32,
    width: u32,
    targets: u32,
    destination: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Job {
    streams: [Stream; STREAMS],
    vertex_count: u32,
    first_weight: u32,
    weight_count: u32,
    first_joint: u32,
    first_influence: u32,
}

/// Each is bound as a uniform, and so starts at a multiple of 256 bytes.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct JobRow {
    job: Job,
    padding: [u8; 256 - size_of::<Job>()],
}

/// Where one geometry's data are.
struct Source {
    page: usize,
    /// With no destinations.
    streams: [Stream; STREAMS],
    first_influence: u32,
}

impl Deformer {
    pub fn new(gpu: &Gpu, scene: &Scene, meshes: &Meshes) -> Result<Self> {
        let mut deformer = Self {
            source_pages: Vec::new(),
            influences: Table::new(gpu, "the meshes' joints"),
            poses: Table::new(gpu, "the joints"),
            batches: Vec::new(),
            deformed_bytes: 0,
        };
        let sources = deformer.upload_sources(gpu, scene)?;
        let (first_weights, first_joints) = places_in_poses(scene);
        let rigged: Vec<_> = meshes.all.iter().filter_map(|mesh| Some((mesh, mesh.rig?))).collect();
        let mut jobs = Rows::new(gpu, "the deformed meshes", BufferUsages::UNIFORM, rigged.len())?;
        for (row, (mesh, rig)) in rigged.into_iter().enumerate() {
            let (geometry, skin) = (&scene.geometries[mesh.geometry], scene.rigs[rig].skin);
            let Some(source) = sources.get(&mesh.geometry) else { continue };
            let page = &meshes.vertex_pages[mesh.vertices.page];
            let destination = |stream| (page.byte_of(stream, mesh.vertices.start) / FLOAT_BYTES) as u32;
            let job = Job {
                streams: std::array::from_fn(|stream| Stream {
                    destination: destination(stream),
                    ..source.streams[stream]
                }),
                vertex_count: geometry.positions.len() as u32,
                first_weight: first_weights[rig],
                weight_count: geometry.morph_targets.len() as u32,
                first_joint: skin.map_or(0, |skin| first_joints[skin]),
                first_influence: source.first_influence,
            };
            jobs.set(row, JobRow { job, ..Zeroable::zeroed() });
            let group = gpu.bind(
                DEFORM,
                &[
                    ("job", &jobs.as_uniform(row)),
                    ("source", &deformer.source_pages[source.page]),
                    ("deformed", &page.buffer),
                ],
            );
            let switches = DeformSwitches {
                influence_sets: if skin.is_some() { geometry.influences.len() as u32 } else { 0 },
                morphs: !geometry.morph_targets.is_empty(),
                morphs_colors_or_uvs: source.streams[COLOR..].iter().any(|stream| stream.targets > 0),
                flat: geometry.is_flat,
                smooth: !geometry.is_flat && !geometry.normals.is_empty(),
                tangents: !geometry.tangents.is_empty(),
            };
            deformer.add(switches, DeformedMesh { group, vertex_count: job.vertex_count });
            deformer.deformed_bytes += u64::from(job.vertex_count) * page.layout.vertex_bytes();
        }
        jobs.upload_changes(gpu);
        Ok(deformer)
    }

    fn add(&mut self, switches: DeformSwitches, mesh: DeformedMesh) {
        match self.batches.iter_mut().find(|batch| batch.switches == switches) {
            Some(batch) => batch.meshes.push(mesh),
            None => self.batches.push(Batch { switches, meshes: vec![mesh] }),
        }
    }

    /// Returns them by geometry.
    fn upload_sources(&mut self, gpu: &Gpu, scene: &Scene) -> Result<HashMap<usize, Source>> {
        let mut packer = Packer::new(gpu, FLOAT_BYTES);
        let mut influences: Vec<UVec4> = Vec::new();
        let mut sources = HashMap::new();
        for (index, geometry) in scene.geometries.iter().enumerate().filter(|(_, geometry)| geometry.deforms()) {
            let (mut streams, floats) = lay_out_source(geometry);
            let place = packer.add(floats.into());
            for stream in &mut streams {
                stream.start += place.start as u32;
                stream.targets += if stream.targets > 0 { place.start as u32 } else { 0 };
            }
            sources.insert(index, Source { page: place.page, streams, first_influence: influences.len() as u32 });
            for set in &geometry.influences {
                influences.extend_from_slice(cast_slice(set));
            }
        }
        self.influences.write(gpu, &[&influences])?;
        for floats in packer.lengths {
            self.source_pages.push(gpu.buffer("a mesh", BufferUsages::STORAGE, floats * FLOAT_BYTES)?);
        }
        for (&index, source) in &sources {
            write_source(gpu, &self.source_pages[source.page], &scene.geometries[index], &source.streams);
        }
        Ok(sources)
    }

    pub fn upload_pose(&mut self, gpu: &Gpu, scene: &Scene, pose: &Pose) -> Result<()> {
        if self.batches.is_empty() {
            return Ok(());
        }
        let mut texels: Vec<_> = pose.values.weights.iter().flatten().map(|&weight| Vec4::splat(weight)).collect();
        for joint in (0..scene.skins.len()).flat_map(|skin| pose.joints(skin)) {
            texels.extend([0, 1, 2].map(|row| Mat4::from(*joint).row(row)));
        }
        self.poses.write(gpu, &[cast_slice(&texels)])
    }

    pub fn deform(&self, recorder: &mut Recorder) {
        for (index, batch) in self.batches.iter().enumerate() {
            let tables =
                recorder.gpu.bind(DEFORM, &[("poses", &self.poses.texture), ("influences", &self.influences.texture)]);
            let mut dispatches = Vec::new();
            for mesh in &batch.meshes {
                let workgroups = [mesh.vertex_count.div_ceil(DEFORM_WORKGROUP_SIZE), 1, 1];
                dispatches.push(Dispatch { groups: [&tables, &mesh.group], workgroups });
            }
            let record = recorder.compute_pass("deform", &DEFORM.variant(&batch.switches), "deform", &dispatches);
            // Passes of one name are summed.
            if index == 0 {
                record.bytes_read = self.deformed_bytes;
                record.bytes_written = self.deformed_bytes;
            }
        }
    }

    pub fn bytes(&self) -> u64 {
        self.source_pages.iter().map(Buffer::bytes).sum::<u64>() + self.influences.texture.bytes()
    }
}

/// The texel in `poses` of each rig's first weight, and of each skin's first joint.
fn places_in_poses(scene: &Scene) -> (Vec<u32>, Vec<u32>) {
    let (mut first_weights, mut first_joints) = (Vec::new(), Vec::new());
    let mut texel = 0;
    for rig in &scene.rigs {
        first_weights.push(texel);
        texel += rig.weights.len() as u32;
    }
    for joints in &scene.skins {
        first_joints.push(texel);
        texel += 3 * joints.len() as u32;
    }
    (first_weights, first_joints)
}

/// Each stream, followed by every target's if any of them changes it. Also returns the floats in all.
fn lay_out_source(geometry: &Geometry) -> ([Stream; STREAMS], u32) {
    let layout = VertexLayout::of(geometry);
    let mut streams = [Stream::zeroed(); STREAMS];
    let mut end = 0;
    for (index, stream) in streams.iter_mut().enumerate() {
        stream.width = u32::from(layout.strides[index]) / FLOAT_BYTES as u32;
        let floats = stream.width * geometry.positions.len() as u32;
        stream.start = end;
        end += floats;
        if floats > 0 && geometry.morph_targets.iter().any(|target| !layout.stream_bytes(target, index).is_empty()) {
            stream.targets = end;
            end += floats * geometry.morph_targets.len() as u32;
        }
    }
    // The shader reads three floats at a time, even at the very end.
    (streams, end + 2)
}

/// A new buffer holds zeros, which stand for the streams that a target lacks.
fn write_source(gpu: &Gpu, page: &Buffer, geometry: &Geometry, streams: &[Stream; STREAMS]) {
    let layout = VertexLayout::of(geometry);
    for (index, stream) in streams.iter().enumerate() {
        page.write(gpu, u64::from(stream.start) * FLOAT_BYTES, &layout.stream_bytes(geometry, index));
        if stream.targets > 0 {
            let floats = u64::from(stream.width) * geometry.positions.len() as u64;
            for (number, target) in (0..).zip(&geometry.morph_targets) {
                let start = u64::from(stream.targets) + number * floats;
                page.write(gpu, start * FLOAT_BYTES, &layout.stream_bytes(target, index));
            }
        }
    }
}

#[test]
fn the_job_matches_the_shader() {
    crate::gpu::assert_layout!(DEFORM, "Stream", Stream { start, width, targets, destination });
    crate::gpu::assert_layout!(
        DEFORM,
        "Job",
        Job { streams, vertex_count, first_weight, weight_count, first_joint, first_influence }
    );
}
