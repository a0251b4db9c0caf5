//! Fewer triangles over a geometry's own vertices, for maps whose texels are larger than its detail.

use std::{collections::HashMap, sync::Mutex};

use meshopt::SimplifyOptions;
use rayon::prelude::*;
use wgpu::BufferUsages;

use crate::{
    gpu::{Buffer, Gpu},
    scene::geometry::Geometry,
};

const NOT_WORTH_SIMPLIFYING: usize = 512;
/// A larger mesh is simplified in parts first, which fit the caches and share out among threads.
const PART_TRIANGLES: usize = 1 << 17;

/// The error that is allowed is two to this power, in the geometry's own units.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Coarseness {
    exponent: i32,
}

impl Coarseness {
    /// `None` for a geometry that is better drawn whole.
    pub fn within(geometry: &Geometry, error: f32) -> Option<Self> {
        let is_worth_it = geometry.triangle_count() > NOT_WORTH_SIMPLIFYING && !geometry.deforms() && error.is_normal();
        is_worth_it.then(|| Self { exponent: error.log2().floor() as i32 })
    }
}

#[derive(Clone)]
pub struct CoarseMesh {
    pub indices: Buffer,
    pub index_count: u32,
}

/// Each is made when it is first asked for.
#[derive(Default)]
pub struct CoarseIndices {
    /// By geometry. `None` where nothing would be left.
    made: Mutex<HashMap<(usize, Coarseness), Option<CoarseMesh>>>,
}

impl CoarseIndices {
    pub fn bytes(&self) -> u64 {
        self.made.lock().expect("no panic under the lock").values().flatten().map(|mesh| mesh.indices.bytes()).sum()
    }

    pub fn get(
        &self,
        gpu: &Gpu,
        geometries: &[Geometry],
        geometry: usize,
        coarseness: Coarseness,
    ) -> Option<CoarseMesh> {
        let key = (geometry, coarseness);
        if let Some(known) = self.made.lock().expect("no panic under the lock").get(&key) {
            return known.clone();
        }
        // Not made under the lock: a thread that waits for the parts may take up another draw of this geometry.
        let indices = simplify(&geometries[geometry], 2f32.powi(coarseness.exponent));
        let mesh = (!indices.is_empty()).then(|| {
            let buffer = gpu.unchecked_buffer("a coarse mesh", BufferUsages::INDEX, size_of_val(&indices[..]) as u64);
            buffer.write(gpu, 0, &indices);
            CoarseMesh { indices: buffer, index_count: indices.len() as u32 }
        });
        self.made.lock().expect("no panic under the lock").entry(key).or_insert(mesh).clone()
    }
}

fn simplify(geometry: &Geometry, error: f32) -> Vec<u32> {
    let simplified = |indices: &[u32], error, options| {
        let positions =
            meshopt::VertexDataAdapter::new(bytemuck::cast_slice(&geometry.positions), 12, 0).expect("whole vertices");
        meshopt::simplify(indices, &positions, 0, error, options | SimplifyOptions::ErrorAbsolute, None)
    };
    if geometry.triangle_count() <= PART_TRIANGLES {
        return simplified(&geometry.indices, error, SimplifyOptions::None);
    }
    let parts = geometry.indices.par_chunks(3 * PART_TRIANGLES);
    let joined: Vec<_> = parts
        .flat_map_iter(|part| simplified(part, error / 4.0, SimplifyOptions::Sparse | SimplifyOptions::LockBorder))
        .collect();
    simplified(&joined, error * 0.75, SimplifyOptions::Sparse)
}
