//! Fewer triangles over a geometry's own vertices, for maps whose texels are larger than its detail.

use std::{collections::HashMap, sync::Mutex};

use wgpu::{BufferUsages, util::DeviceExt};

use crate::{gpu::Gpu, scene::geometry::Geometry};

const NOT_WORTH_SIMPLIFYING: usize = 512;

/// An error of two to this power, in the geometry's own units.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Coarseness(i32);

impl Coarseness {
    /// `None` for a geometry that is better drawn whole.
    pub fn within(geometry: &Geometry, error: f32) -> Option<Self> {
        let is_worth_it = geometry.triangle_count() > NOT_WORTH_SIMPLIFYING && !geometry.deforms() && error.is_normal();
        is_worth_it.then(|| Self(error.log2().floor() as i32))
    }
}

/// Each is made when it is first asked for. `None` where nothing would be left.
#[derive(Default)]
pub struct CoarseIndices(Mutex<HashMap<Coarseness, Option<wgpu::Buffer>>>);

impl CoarseIndices {
    pub fn bytes(&self) -> u64 {
        self.0.lock().expect("no panic under the lock").values().flatten().map(wgpu::Buffer::size).sum()
    }

    pub fn get(&self, gpu: &Gpu, geometry: &Geometry, coarseness: Coarseness) -> Option<wgpu::Buffer> {
        let simplified = || {
            let positions = meshopt::VertexDataAdapter::new(bytemuck::cast_slice(&geometry.positions), 12, 0).ok()?;
            let (error, options) = (2f32.powi(coarseness.0), meshopt::SimplifyOptions::ErrorAbsolute);
            let indices = meshopt::simplify(&geometry.indices, &positions, 0, error, options, None);
            let (label, contents) = (Some("a coarse mesh"), bytemuck::cast_slice(&indices));
            let descriptor = wgpu::util::BufferInitDescriptor { label, contents, usage: BufferUsages::INDEX };
            (!indices.is_empty()).then(|| gpu.device.create_buffer_init(&descriptor))
        };
        self.0.lock().expect("no panic under the lock").entry(coarseness).or_insert_with(simplified).clone()
    }
}
