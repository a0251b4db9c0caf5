use glam::{Vec2, Vec3, Vec4};

use super::bounds::Bounds;

/// Indexed triangles. Each vertex stream but the first two may be empty; the rest have one length.
#[derive(Clone, Default)]
pub struct Geometry {
    pub name: String,
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub tangents: Vec<Vec4>,
    pub uv_sets: [Vec<Vec2>; 2],
    pub colors: Vec<Vec4>,
    pub indices: Vec<u32>,
}

impl Geometry {
    pub fn named(self, name: &str) -> Self {
        Self { name: name.to_owned(), ..self }
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::of_points(self.positions.iter().copied())
    }

    pub fn triangle_count(&self) -> usize {
        self.indices.len() / 3
    }

    /// Rebuilds the vertices so that vertex `i` is a copy of the old vertex `sources[i]`.
    pub fn gather_vertices(&mut self, sources: &[u32]) {
        fn gather<T: Copy>(stream: &mut Vec<T>, sources: &[u32]) {
            if !stream.is_empty() {
                *stream = sources.iter().map(|&source| stream[source as usize]).collect();
            }
        }
        gather(&mut self.positions, sources);
        gather(&mut self.normals, sources);
        gather(&mut self.tangents, sources);
        gather(&mut self.colors, sources);
        self.uv_sets.iter_mut().for_each(|set| gather(set, sources));
    }

    /// Gives each triangle its own vertices, with the normal of its plane.
    pub fn shade_flat(&mut self) {
        let corners = std::mem::take(&mut self.indices);
        self.gather_vertices(&corners);
        self.indices = (0..corners.len() as u32).collect();
        let normal = |&[a, b, c]: &[Vec3; 3]| (b - a).as_dvec3().cross((c - a).as_dvec3()).normalize_or(glam::DVec3::Y);
        self.normals =
            self.positions.as_chunks().0.iter().flat_map(|triangle| [normal(triangle).as_vec3(); 3]).collect();
    }
}
