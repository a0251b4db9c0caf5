//! Every mesh of a scene, in a few shared buffers.
//!
//! Meshes with the same streams share a vertex buffer, which holds each stream of all of them in turn. So one base
//! vertex finds a mesh in all of its streams, and draws need no binding in between. All share the index buffer.

use std::{
    collections::{BTreeMap, HashMap},
    ops::Range,
    sync::Arc,
};

use anyhow::Result;
use wgpu::BufferUsages;

use super::{
    coarse::{CoarseIndices, CoarseMesh},
    pages::{Packer, Place, create_page},
    vertex_layout::{STREAMS, VertexInput, VertexLayout},
};
use crate::{
    gpu::{Buffer, Gpu, Pipeline, RenderPass},
    scene::{Scene, geometry::Geometry},
};

const INDEX_BYTES: u64 = size_of::<u32>() as u64;

pub struct Meshes {
    pub all: Vec<Mesh>,
    /// For each object, its place in `all`.
    pub of_object: Vec<usize>,
    pub vertex_pages: Vec<VertexPage>,
    index_pages: Vec<Buffer>,
    pub coarse: CoarseIndices,
}

/// A geometry's vertices. One that deforms has a mesh for each rig, and those share their indices.
pub struct Mesh {
    pub geometry: usize,
    pub rig: Option<usize>,
    /// Counted in vertices.
    pub vertices: Place,
    vertex_count: u64,
    /// Counted in indices.
    indices: Place,
    index_count: u32,
}

pub struct VertexPage {
    pub buffer: Buffer,
    pub layout: VertexLayout,
    /// In bytes.
    stream_starts: [u64; STREAMS],
}

impl VertexPage {
    fn new(gpu: &Gpu, layout: VertexLayout, vertex_count: u64) -> Result<Self> {
        let mut stream_starts = [0; STREAMS];
        for stream in 1..STREAMS {
            stream_starts[stream] = stream_starts[stream - 1] + vertex_count * u64::from(layout.strides[stream - 1]);
        }
        let buffer = create_page(gpu, BufferUsages::VERTEX, vertex_count * layout.vertex_bytes())?;
        Ok(Self { buffer, layout, stream_starts })
    }

    pub fn byte_of(&self, stream: usize, vertex: u64) -> u64 {
        self.stream_starts[stream] + vertex * u64::from(self.layout.strides[stream])
    }
}

/// Meshes that can share a page. Those that the GPU writes are kept apart, so that the rest need no barriers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct PageKind {
    layout: VertexLayout,
    deforms: bool,
}

/// In parts, if the geometry is too large for one buffer.
pub fn split_to_fit(gpu: &Gpu, geometry: &Geometry) -> Option<Vec<Geometry>> {
    let limit = gpu.largest_buffer(if geometry.deforms() { BufferUsages::STORAGE } else { BufferUsages::VERTEX });
    (geometry.bytes() as u64 > limit).then(|| geometry.split(limit as usize))
}

impl Meshes {
    pub fn upload(gpu: &Gpu, scene: &Scene) -> Result<Self> {
        let (index_pages, index_places) = upload_indices(gpu, &scene.geometries)?;
        let mut meshes = Self {
            all: Vec::new(),
            of_object: Vec::with_capacity(scene.objects.len()),
            vertex_pages: Vec::new(),
            index_pages,
            coarse: CoarseIndices::default(),
        };
        let mut known = HashMap::new();
        for object in &scene.objects {
            let mesh = *known.entry((object.geometry, object.rig)).or_insert(meshes.all.len());
            if mesh == meshes.all.len() {
                let geometry = &scene.geometries[object.geometry];
                meshes.all.push(Mesh {
                    geometry: object.geometry,
                    rig: object.rig,
                    vertices: Place { page: 0, start: 0 },
                    vertex_count: geometry.positions.len() as u64,
                    indices: index_places[object.geometry],
                    index_count: geometry.indices.len() as u32,
                });
            }
            meshes.of_object.push(mesh);
        }
        meshes.place_vertices(gpu, scene)?;
        meshes.write_vertices(gpu, scene);
        Ok(meshes)
    }

    /// Makes the pages, and gives each mesh its place in one.
    fn place_vertices(&mut self, gpu: &Gpu, scene: &Scene) -> Result<()> {
        let mut by_kind: BTreeMap<PageKind, Vec<&mut Mesh>> = BTreeMap::new();
        for mesh in &mut self.all {
            let kind =
                PageKind { layout: VertexLayout::of(&scene.geometries[mesh.geometry]), deforms: mesh.rig.is_some() };
            by_kind.entry(kind).or_default().push(mesh);
        }
        for (kind, meshes) in by_kind {
            let mut packer = Packer::new(gpu, kind.layout.vertex_bytes());
            for mesh in meshes {
                mesh.vertices = packer.add(mesh.vertex_count);
                mesh.vertices.page += self.vertex_pages.len();
            }
            for vertex_count in packer.lengths {
                self.vertex_pages.push(VertexPage::new(gpu, kind.layout, vertex_count)?);
            }
        }
        Ok(())
    }

    /// A deforming mesh gets its rest pose, of which the streams that nothing changes stay.
    fn write_vertices(&self, gpu: &Gpu, scene: &Scene) {
        for mesh in &self.all {
            let page = &self.vertex_pages[mesh.vertices.page];
            for stream in 0..STREAMS {
                let bytes = page.layout.stream_bytes(&scene.geometries[mesh.geometry], stream);
                page.buffer.write(gpu, page.byte_of(stream, mesh.vertices.start), &bytes);
            }
        }
    }

    pub fn layout(&self, mesh: usize) -> VertexLayout {
        self.vertex_pages[self.all[mesh].vertices.page].layout
    }

    /// Binds the streams that `input` reads. Within one page, the pass finds them bound already.
    pub fn bind(&self, pass: &mut RenderPass, mesh: usize, input: VertexInput) {
        let mesh = &self.all[mesh];
        let page = &self.vertex_pages[mesh.vertices.page];
        for (slot, stream) in (1..).zip(input.streams()) {
            pass.set_vertices(slot, &page.buffer, page.byte_of(stream, 0));
            pass.count_traffic(mesh.vertex_count * u64::from(page.layout.strides[stream]), 0);
        }
    }

    /// `coarse` stands in for the mesh's own indices.
    pub fn draw(
        &self,
        pass: &mut RenderPass,
        pipeline: &Arc<Pipeline>,
        mesh: usize,
        coarse: Option<&CoarseMesh>,
        instances: Range<u32>,
    ) {
        let mesh = &self.all[mesh];
        let first = mesh.indices.start as u32;
        let (buffer, indices) = match coarse {
            Some(coarse) => (&coarse.indices, 0..coarse.index_count),
            None => (&self.index_pages[mesh.indices.page], first..first + mesh.index_count),
        };
        pass.set_indices(buffer);
        pass.count_traffic(indices.len() as u64 * INDEX_BYTES, 0);
        pass.draw_indexed(pipeline, indices, mesh.vertices.start as u32, instances);
    }

    pub fn bytes(&self) -> u64 {
        let pages = self.vertex_pages.iter().map(|page| &page.buffer).chain(&self.index_pages);
        pages.map(Buffer::bytes).sum::<u64>() + self.coarse.bytes()
    }
}

/// Returns the pages, and each geometry's place in them.
fn upload_indices(gpu: &Gpu, geometries: &[Geometry]) -> Result<(Vec<Buffer>, Vec<Place>)> {
    let mut packer = Packer::new(gpu, INDEX_BYTES);
    let places: Vec<_> = geometries.iter().map(|geometry| packer.add(geometry.indices.len() as u64)).collect();
    let pages = packer.lengths.iter().map(|count| create_page(gpu, BufferUsages::INDEX, count * INDEX_BYTES));
    let pages = pages.collect::<Result<Vec<_>>>()?;
    for (geometry, place) in geometries.iter().zip(&places) {
        pages[place.page].write(gpu, place.start * INDEX_BYTES, &geometry.indices);
    }
    Ok((pages, places))
}
