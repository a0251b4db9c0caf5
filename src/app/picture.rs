//! A texture among egui's shapes.

use std::sync::Arc;

use egui::{PaintCallback, Painter, Rect};
use glam::UVec2;

use crate::gpu::{Gpu, Program, RenderPass, Texture};

pub struct Picture {
    texture: Texture,
    /// Premultiplied, over what is there.
    is_blended: bool,
}

pub fn paint(painter: &Painter, place: Rect, texture: Option<&Texture>) {
    add(painter, place, texture, false);
}

pub fn paint_over(painter: &Painter, place: Rect, texture: Option<&Texture>) {
    add(painter, place, texture, true);
}

fn add(painter: &Painter, rect: Rect, texture: Option<&Texture>, is_blended: bool) {
    if let Some(texture) = texture.cloned() {
        painter.add(PaintCallback { rect, callback: Arc::new(Picture { texture, is_blended }) });
    }
}

impl Picture {
    /// `place` is in pixels.
    pub fn draw(&self, gpu: &Gpu, pass: &mut RenderPass, place: Rect) {
        let (corner, size) = (place.min.round(), place.size().round());
        if size.min_elem() < 1.0 {
            return;
        }
        let (inputs, program) = if self.texture.size() == UVec2::new(size.x as u32, size.y as u32) {
            (gpu.bind("load", &[("source", &self.texture)]), Program::full_screen("load", "copy", Vec::new()))
        } else {
            let inputs = gpu.bind("copy", &[("source", &self.texture), ("source_sampler", &gpu.sampler)]);
            (inputs, Program::full_screen("copy", "copy", Vec::new()))
        };
        pass.raw.set_viewport(corner.x, corner.y, size.x, size.y, 0.0, 1.0);
        pass.bind(&[&inputs]);
        let blend = self.is_blended.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        pass.full_screen(Program { blend, color_mask: wgpu::ColorWrites::COLOR, ..program });
    }
}
