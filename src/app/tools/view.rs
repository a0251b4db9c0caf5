//! One picture, under the timing overlay.

use std::time::Duration;

use anyhow::Result;
use egui::{Align2, Ui};

use super::{Tool, steerable};
use crate::{
    app::{
        keys::Command,
        pane::Pane,
        panels::{
            inspector, overlay, parameters,
            probe::PixelProbe,
            widgets::{caption, hint, scrolling, section, setting},
        },
        picture,
        preferences::Preferences,
        world::World,
    },
    gpu::Gpu,
    render::paths::rival_of,
    render::{THUMBNAIL_VIEWS, ViewTarget},
    scene::settings::{Choice, Settings, ViewMode},
};

pub struct ViewTool {
    pane: Pane,
    probe: PixelProbe,
    /// A copy of the preference, which [`Tool::picture`] is not given.
    shows_timings: bool,
    keeps_drawing: bool,
}

impl Default for ViewTool {
    fn default() -> Self {
        Self {
            pane: Pane::new(3).converging(),
            probe: PixelProbe::default(),
            shows_timings: true,
            keeps_drawing: false,
        }
    }
}

impl Tool for ViewTool {
    fn panel(&mut self, ui: &mut Ui, world: &mut World, preferences: &mut Preferences) {
        if Command::SwitchPath.pressed(ui) {
            world.settings.path = rival_of(world.settings.path);
        }
        if Command::Timings.pressed(ui) {
            preferences.shows_timings = !preferences.shows_timings;
        }
        self.shows_timings = preferences.shows_timings;
        scrolling(ui, |ui| {
            section(ui, "Path (P)");
            inspector::path(ui, &mut world.settings);
            ui.horizontal_wrapped(|ui| {
                ui.checkbox(&mut preferences.shows_timings, "Timings (T)")
                    .on_hover_text("Shows what each pass costs, over the picture");
                ui.checkbox(&mut self.keeps_drawing, "Keep drawing")
                    .on_hover_text("Draw even when nothing changes, to time a still view");
            });
            inspector::contents(ui, world);
            parameters::show(ui, world);
            inspector::lights(ui, world);
            section(ui, "Show");
            setting(ui, "View", "view", |ui| inspector::view(ui, &mut world.settings.view));
            self.thumbnails(ui, &mut world.settings);
            hint(ui, "Click the picture to probe a pixel.");
            section(ui, "Picture");
            inspector::picture(ui, &world.stage, &mut world.settings);
            inspector::camera(ui, world);
        });
    }

    fn picture(&mut self, ui: &mut Ui, world: &mut World, gpu: &Gpu) {
        let picture = steerable(ui, world);
        self.pane.paint(ui.painter(), picture.rect);
        self.probe.show(ui, &picture);
        overlay::legend(ui, picture.rect, Align2::LEFT_BOTTOM, world.settings.view);
        if self.shows_timings {
            overlay::timings(ui, picture.rect, gpu, world, &self.pane);
        }
    }

    fn draw(&mut self, gpu: &Gpu, world: &mut World) -> Result<Option<Duration>> {
        if self.keeps_drawing {
            self.pane.request_frame();
        }
        let (shot, update_time) = world.shot(gpu)?;
        let has_probed = self.probe.read(gpu, world, shot)?;
        let pause = self.pane.draw(gpu, &world.stage, &world.settings, shot, update_time)?;
        Ok(if has_probed { Some(Duration::ZERO) } else { pause })
    }

    fn targets(&self) -> Vec<&ViewTarget> {
        self.pane.target.iter().collect()
    }

    fn close(&mut self) {
        self.pane.close();
    }
}

impl ViewTool {
    /// RT0 to RT3, two to a row. A click on one shows it in the picture.
    fn thumbnails(&mut self, ui: &mut Ui, settings: &mut Settings) {
        let width = ((ui.available_width() - ui.spacing().item_spacing.x) / 2.0 * ui.pixels_per_point()).floor();
        self.pane.thumbnail_side = Some(width as u32);
        let Some(target) = &self.pane.target else { return };
        let (Some(_), Some(thumbnails)) = (target.gbuffer(), target.thumbnails()) else { return };

        let shape = egui::Vec2::from(thumbnails[0].size().as_vec2().to_array());
        let size = shape * (width / shape.max_elem() / ui.pixels_per_point());
        for row in [[0, 1], [2, 3]] {
            ui.horizontal(|ui| {
                for index in row {
                    let mode = THUMBNAIL_VIEWS[index];
                    let response = ui.allocate_response(size, egui::Sense::click());
                    picture::paint(ui.painter(), response.rect, Some(&thumbnails[index]));
                    caption(ui.painter(), response.rect, Align2::LEFT_TOP, format!("RT{index} {}", mode.name()));
                    if response.on_hover_cursor(egui::CursorIcon::PointingHand).clicked() {
                        settings.view = if settings.view == mode { ViewMode::Final } else { mode };
                    }
                }
            });
        }
    }
}
