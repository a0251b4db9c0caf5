//! The pixel probe: a click on the picture shows all that is known of that pixel.

use anyhow::Result;
use egui::{Align2, Response, Ui};
use glam::{UVec2, Vec3};

use super::widgets::{card, hint, pixel_under, row};
use crate::{
    app::{
        keys::Command,
        theme,
        world::{Shot, World},
    },
    gpu::Gpu,
    render::{
        View, ViewTarget,
        inspect::{PixelReadout, probe},
    },
};

#[derive(Default)]
pub struct PixelProbe {
    /// The pixel that waits to be read.
    clicked: Option<UVec2>,
    found: Option<Reading>,
}

/// A pixel as it was when it was clicked.
struct Reading {
    pixel: UVec2,
    probe: PixelReadout,
}

impl PixelProbe {
    pub fn show(&mut self, ui: &Ui, picture: &Response) {
        if picture.clicked()
            && let Some(pixel) = pixel_under(picture)
        {
            self.clicked = Some(pixel);
        }
        if Command::Dismiss.pressed(ui) {
            self.found = None;
        }
        let Some(Reading { pixel, probe: PixelReadout { surface, radiance, shown } }) = &self.found else { return };
        let pixel_centre = egui::vec2(pixel.x as f32, pixel.y as f32) + egui::Vec2::splat(0.5);
        let at = picture.rect.min + pixel_centre / ui.pixels_per_point();
        ui.painter().circle_stroke(at, 5.0, (3.0, theme::WELL));
        ui.painter().circle_stroke(at, 5.0, (1.2, egui::Color32::WHITE));
        card(ui, "probe", picture.rect, Align2::LEFT_TOP, |ui| {
            ui.set_width(250.0);
            ui.heading(format!("Pixel {}, {}", pixel.x, pixel.y));
            row(ui, "Shown", format!("{}  {}  {}", shown[0], shown[1], shown[2]));
            row(ui, "Radiance", vector_text(*radiance));
            let Some(surface) = surface else {
                hint(ui, "The G-buffer holds nothing here. Esc closes this.");
                return;
            };
            ui.separator();
            for (index, raw) in surface.raw.iter().enumerate() {
                // RT3 holds floats, and the others integer codes.
                let decimals = if index == 3 { 3 } else { 0 };
                row(ui, &format!("RT{index}"), raw.to_array().map(|code| format!("{code:.decimals$}")).join("  "));
            }
            row(ui, "Depth", format!("{:e}", surface.depth));
            ui.separator();
            row(ui, "Albedo", vector_text(surface.diffuse));
            row(ui, "Specular", vector_text(surface.f0));
            row(ui, "Normal", vector_text(surface.normal));
            row(ui, "Emission", vector_text(surface.emission));
            row(ui, "Position", vector_text(surface.position));
            row(ui, "Roughness", format!("{:.3}", surface.roughness));
            row(ui, "Occlusion", format!("{:.3}", surface.occlusion));
            row(ui, "Distance", format!("{:.3}", surface.distance));
            hint(ui, "Esc closes this.");
        });
    }

    /// Returns whether there is something new to show.
    pub fn read(&mut self, gpu: &Gpu, world: &World, shot: Shot) -> Result<bool> {
        let Some(clicked) = self.clicked.take() else { return Ok(false) };
        let pixel = clicked.min(world.settings.size - 1);
        let target = &mut ViewTarget::new(gpu, world.settings.size)?;
        let view = View { camera: shot.camera, settings: &world.settings, target };
        self.found = Some(Reading { pixel, probe: probe(gpu, &world.stage, view, pixel)? });
        Ok(true)
    }
}

fn vector_text(value: Vec3) -> String {
    format!("{:.3}  {:.3}  {:.3}", value.x, value.y, value.z)
}
