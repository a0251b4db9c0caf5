//! Pictures in the window. They are drawn under the interface, with a shader that costs a fraction of egui's.

use egui::{Id, Painter, Rect};
use glam::UVec2;

use crate::gpu::{Gpu, Program, RenderPass, Texture};

#[derive(Clone)]
pub struct Underlay {
    texture: Texture,
    place: Rect,
    clip: Rect,
    /// Premultiplied, over the pictures before it.
    is_blended: bool,
}

pub fn paint(painter: &Painter, place: Rect, texture: Option<&Texture>) {
    add(painter, place, texture, false);
}

pub fn paint_over(painter: &Painter, place: Rect, texture: Option<&Texture>) {
    add(painter, place, texture, true);
}

fn add(painter: &Painter, place: Rect, texture: Option<&Texture>, is_blended: bool) {
    let underlay = texture.map(|it| Underlay { texture: it.clone(), place, clip: painter.clip_rect(), is_blended });
    painter.ctx().data_mut(|data| data.get_temp_mut_or_default::<Vec<Underlay>>(Id::NULL).extend(underlay));
}

/// Those that have been painted since the last call.
pub fn take(context: &egui::Context) -> Vec<Underlay> {
    context.data_mut(|data| data.remove_temp(Id::NULL)).unwrap_or_default()
}

impl Underlay {
    pub fn draw(&self, gpu: &Gpu, pass: &mut RenderPass, window: UVec2, pixels_per_point: f32) {
        let (corner, size) =
            ((self.place.min * pixels_per_point).round(), (self.place.size() * pixels_per_point).round());
        let shown = Rect::from_min_size(corner, size).intersect(self.clip * pixels_per_point);
        let [first, end] =
            [shown.min, shown.max].map(|it| UVec2::new(it.x.round() as u32, it.y.round() as u32).min(window));
        if first.cmpge(end).any() {
            return;
        }
        let (inputs, program) = if self.texture.size() == UVec2::new(size.x as u32, size.y as u32) {
            (gpu.bind("load", &[("source", &self.texture)]), Program::full_screen("load", "copy", Vec::new()))
        } else {
            let inputs = gpu.bind("copy", &[("source", &self.texture), ("source_sampler", &gpu.sampler)]);
            (inputs, Program::full_screen("copy", "copy", Vec::new()))
        };
        pass.raw.set_viewport(corner.x, corner.y, size.x, size.y, 0.0, 1.0);
        pass.scissor(Some([first, end - 1]));
        pass.bind(&[&inputs]);
        let blend = self.is_blended.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        pass.full_screen(Program { blend, color_mask: wgpu::ColorWrites::COLOR, ..program });
    }
}
