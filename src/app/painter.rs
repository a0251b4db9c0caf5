//! egui's shapes onto a texture. egui-wgpu's shader can also filter by hand, and a software driver pays for that
//! at every pixel.

use std::collections::HashMap;

use anyhow::Result;
use egui::{
    ClippedPrimitive, ImageData, Rect, TextureId,
    epaint::{ImageDelta, Primitive, Vertex},
};
use glam::{UVec2, Vec2};
use wgpu::BufferUsages;

use super::{picture::Picture, theme};
use crate::gpu::{Attachments, Gpu, GrowingBuffer, Program, Recorder, Texture, VertexStream};

pub struct Painter {
    textures: HashMap<TextureId, Texture>,
    vertices: GrowingBuffer,
    indices: GrowingBuffer,
}

impl Default for Painter {
    fn default() -> Self {
        Self {
            textures: HashMap::new(),
            vertices: GrowingBuffer::new("the interface's vertices", BufferUsages::VERTEX),
            indices: GrowingBuffer::new("the interface's indices", BufferUsages::INDEX),
        }
    }
}

impl Painter {
    /// All are sampled as glyphs are: linear, and clamped.
    pub fn update_texture(&mut self, gpu: &Gpu, id: TextureId, change: &ImageDelta) {
        let ImageData::Color(image) = &change.image;
        let [first, size] =
            [change.pos.unwrap_or_default(), image.resolution()].map(|it| it.map(|it| it as u32).into());
        if change.is_whole() {
            let format = wgpu::TextureFormat::Rgba8Unorm;
            self.textures.insert(id, Texture::from_levels(gpu, "interface", size, format, &[image.as_raw()]));
        } else {
            self.textures[&id].write(gpu, 0, first, size, image.as_raw());
        }
    }

    pub fn free_texture(&mut self, id: TextureId) {
        self.textures.remove(&id);
    }

    pub fn paint(&mut self, gpu: &Gpu, target: &Texture, shapes: &[ClippedPrimitive], scale: f32) -> Result<()> {
        let (mut vertices, mut indices) = (Vec::new(), Vec::new());
        let gather = |shape: &ClippedPrimitive| {
            let first = indices.len() as u32;
            if let Primitive::Mesh(mesh) = &shape.primitive {
                indices.extend(mesh.indices.iter().map(|index| index + vertices.len() as u32));
                vertices.extend_from_slice(&mesh.vertices);
            }
            first..indices.len() as u32
        };
        let ranges: Vec<_> = shapes.iter().map(gather).collect();
        let window = target.size().as_vec2();
        let clip_per_point = gpu.uniform(&(Vec2::new(2.0, -2.0) * scale / window));
        let group = |glyphs: &Texture| {
            gpu.bind(
                "interface",
                &[("clip_per_point", &clip_per_point), ("glyphs", glyphs), ("glyph_sampler", &gpu.sampler)],
            )
        };
        let groups: HashMap<_, _> = self.textures.iter().map(|(id, texture)| (id, group(texture))).collect();

        let mut recorder = Recorder::untimed(gpu);
        let attachments = Attachments { colors: &[target], clear: true, depth: None };
        let mut pass = recorder.render_pass_on(theme::PANEL.to_normalized_gamma_f32(), "interface", attachments);
        pass.raw.set_vertex_buffer(0, self.vertices.write(gpu, &vertices)?.slice(..));
        pass.raw.set_index_buffer(self.indices.write(gpu, &indices)?.slice(..), wgpu::IndexFormat::Uint32);
        let pipeline = pass.pipeline(Self::program());
        for (ClippedPrimitive { clip_rect, primitive }, range) in shapes.iter().zip(ranges) {
            let Some(shown) = pixels_within(*clip_rect * scale, target.size()) else { continue };
            pass.scissor(Some(shown));
            match primitive {
                Primitive::Mesh(mesh) => {
                    pass.bind(&[&groups[&mesh.texture_id]]);
                    pass.raw.set_viewport(0.0, 0.0, window.x, window.y, 0.0, 1.0);
                    pass.draw_indexed(&pipeline, range, 0..1);
                }
                Primitive::Callback(shape) => {
                    let picture: &Picture = shape.callback.downcast_ref().expect("the only callback");
                    picture.draw(gpu, &mut pass, shape.rect * scale);
                }
                Primitive::Clear(_) => unreachable!("the window embeds no other view"),
            }
        }
        drop(pass);
        recorder.submit();
        Ok(())
    }

    fn program() -> Program {
        let attributes = wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Unorm8x4].to_vec();
        Program {
            vertex: "place",
            streams: vec![VertexStream { stride: size_of::<Vertex>() as u64, step: Default::default(), attributes }],
            blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            ..Program::full_screen("interface", "paint", Vec::new())
        }
    }
}

/// The first and the last, if there are any.
fn pixels_within(place: Rect, window: UVec2) -> Option<[UVec2; 2]> {
    let [first, end] = [place.min, place.max].map(|it| Vec2::new(it.x, it.y).round().as_uvec2().min(window));
    first.cmplt(end).all().then(|| [first, end - 1])
}
