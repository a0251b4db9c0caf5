//! Our textures among egui's shapes.
//!
//! The interface is laid out with no renderer at hand, so it paints a marker that holds the texture. Before the shapes
//! are drawn, each marker becomes an image that egui-wgpu knows.

use std::sync::Arc;

use egui::{Color32, PaintCallback, Painter, Rect, Shape, TextureId, emath::GuiRounding, epaint::ClippedShape, pos2};

use crate::gpu::{Gpu, Texture};

/// The texture is sRGB-encoded and premultiplied, as egui's own are.
pub fn paint(painter: &Painter, rect: Rect, texture: Option<&Texture>) {
    if let Some(texture) = texture {
        painter.add(PaintCallback { rect, callback: Arc::new(texture.clone()) });
    }
}

/// The textures that were shown in the last frame.
#[derive(Default)]
pub struct ShownPictures {
    registered: Vec<Registered>,
}

struct Registered {
    texture: Texture,
    id: TextureId,
}

impl ShownPictures {
    /// Replaces the markers, and lets go of the textures that none of them holds.
    pub fn resolve(
        &mut self,
        gpu: &Gpu,
        renderer: &mut egui_wgpu::Renderer,
        shapes: &mut [ClippedShape],
        pixels_per_point: f32,
    ) {
        let mut shown = Vec::new();
        for ClippedShape { shape, .. } in shapes {
            if let Shape::Callback(marker) = shape
                && let Some(texture) = marker.callback.downcast_ref::<Texture>()
            {
                let id = self.id_of(gpu, renderer, texture);
                // On whole pixels, so that a picture of that size is not filtered.
                let corner = marker.rect.min.round_to_pixels(pixels_per_point);
                let rect = Rect::from_min_size(corner, marker.rect.size().round_to_pixels(pixels_per_point));
                *shape = Shape::image(id, rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
                shown.push(id);
            }
        }
        for unused in self.registered.extract_if(.., |picture| !shown.contains(&picture.id)) {
            renderer.free_texture(&unused.id);
        }
    }

    fn id_of(&mut self, gpu: &Gpu, renderer: &mut egui_wgpu::Renderer, texture: &Texture) -> TextureId {
        if let Some(known) = self.registered.iter().find(|picture| picture.texture == *texture) {
            return known.id;
        }
        let id = renderer.register_native_texture(&gpu.device, texture.view(), wgpu::FilterMode::Linear);
        self.registered.push(Registered { texture: texture.clone(), id });
        id
    }
}
