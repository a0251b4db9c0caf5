//! The objects as they live on the GPU. Every pass draws from the same buffers.

use anyhow::Result;
use glam::{Affine3A, Mat4, Vec4};
use wgpu::BufferUsages;

use super::{deform::Deformer, images, materials::Materials, meshes::Meshes, placeholders::Placeholders};
use crate::{
    gpu::{Gpu, Rows},
    scene::{Scene, pose::Pose},
};

pub struct Resident {
    pub meshes: Meshes,
    pub deformer: Deformer,
    /// For each object, the rows of its transform into the world.
    pub objects: Rows<[Vec4; 3]>,
    pub materials: Materials,
    pub placeholders: Placeholders,
}

impl Resident {
    /// Takes the scene's images, and adds to its warnings.
    pub fn upload(gpu: &Gpu, scene: &mut Scene) -> Result<Self> {
        let textures = images::upload(gpu, std::mem::take(&mut scene.images), &mut scene.warnings)?;
        let placeholders = Placeholders::new(gpu);
        let meshes = Meshes::upload(gpu, scene)?;
        Ok(Self {
            deformer: Deformer::new(gpu, scene, &meshes)?,
            objects: Rows::new(gpu, "the objects", BufferUsages::STORAGE, scene.objects.len())?,
            materials: Materials::new(gpu, &scene.materials, textures, &placeholders)?,
            meshes,
            placeholders,
        })
    }

    /// Takes up a new pose. Unless `checks_all`, it looks only at what the animation moves.
    pub fn update(&mut self, gpu: &Gpu, scene: &Scene, pose: &Pose, checks_all: bool) -> Result<()> {
        let (objects, materials) = if checks_all {
            (&Vec::from_iter(0..scene.objects.len()), &Vec::from_iter(0..scene.materials.len()))
        } else {
            (&pose.moving.objects, &pose.moving.materials)
        };
        for &object in objects {
            self.objects.set(object, transform_rows(pose.world_from_object(object)));
        }
        self.objects.upload_changes(gpu);
        self.materials.update(gpu, &pose.values.materials, materials);
        self.deformer.upload_pose(gpu, scene, pose)
    }

    pub fn bytes(&self) -> u64 {
        self.meshes.bytes() + self.deformer.bytes() + self.objects.buffer.bytes() + self.materials.bytes()
    }
}

/// As a shader's `mat3x4f`, which a point multiplies from the left.
pub fn transform_rows(transform: &Affine3A) -> [Vec4; 3] {
    let matrix = Mat4::from(*transform);
    [0, 1, 2].map(|row| matrix.row(row))
}
