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
        inspect::{Probe, probe},
    },
};

#[derive(Default)]
pub struct PixelProbe {
    clicked: Option<UVec2>,
    /// As the pixel was when it was clicked.
    found: Option<(UVec2, Probe)>,
}

impl PixelProbe {
    pub fn show(&mut self, ui: &Ui, picture: &Response) {
        self.clicked = pixel_under(picture).filter(|_| picture.clicked()).or(self.clicked);
        if Command::Dismiss.pressed(ui) {
            self.found = None;
        }
        let Some((pixel, Probe { surface, radiance, shown })) = &self.found else { return };
        let at = picture.rect.min
            + (egui::vec2(pixel.x as f32, pixel.y as f32) + egui::Vec2::splat(0.5)) / ui.pixels_per_point();
        ui.painter().circle_stroke(at, 5.0, (3.0, theme::WELL));
        ui.painter().circle_stroke(at, 5.0, (1.2, egui::Color32::WHITE));
        card(ui, "probe", picture.rect, Align2::LEFT_TOP, |ui| {
            ui.set_width(250.0);
            ui.heading(format!("Pixel {}, {}", pixel.x, pixel.y));
            let three = |value: Vec3| format!("{:.3}  {:.3}  {:.3}", value.x, value.y, value.z);
            row(ui, "Shown", format!("{}  {}  {}", shown[0], shown[1], shown[2]));
            row(ui, "Radiance", three(*radiance));
            if let Some(it) = surface {
                ui.separator();
                for (index, raw) in it.raw.iter().enumerate() {
                    let decimals = if index == 3 { 3 } else { 0 };
                    row(ui, &format!("RT{index}"), raw.to_array().map(|code| format!("{code:.decimals$}")).join("  "));
                }
                row(ui, "Depth", format!("{:e}", it.depth));
                ui.separator();
                for (label, value) in [
                    ("Albedo", it.diffuse),
                    ("Specular", it.f0),
                    ("Normal", it.normal),
                    ("Emission", it.emission),
                    ("Position", it.position),
                ] {
                    row(ui, label, three(value));
                }
                for (label, value) in
                    [("Roughness", it.roughness), ("Occlusion", it.occlusion), ("Distance", it.distance)]
                {
                    row(ui, label, format!("{value:.3}"));
                }
            }
            hint(
                ui,
                if surface.is_some() {
                    "Esc closes this."
                } else {
                    "The G-buffer holds nothing here. Esc closes this."
                },
            );
        });
    }

    /// Returns whether there is something new to show.
    pub fn read(&mut self, gpu: &Gpu, world: &World, shot: Shot) -> Result<bool> {
        let Some(pixel) = self.clicked.take().map(|pixel| pixel.min(world.settings.size - 1)) else { return Ok(false) };
        let target = &mut ViewTarget::new(gpu, world.settings.size)?;
        self.found = Some((
            pixel,
            probe(gpu, &world.stage, View { camera: shot.camera, settings: &world.settings, target }, pixel)?,
        ));
        Ok(true)
    }
}
