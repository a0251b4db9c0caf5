//! Sides A and B, on one camera and one clock.

mod bars;
mod heat_map;

use std::time::Duration;

use anyhow::Result;
use egui::{Align2, Rect, Sense, Ui};

use super::{Tool, sooner, steerable};
use crate::{
    analysis::timing::FEWEST_FRAMES,
    app::{
        keys::Command,
        pane::Pane,
        panels::{
            inspector, overlay,
            widgets::{caption, hint, scrolling, section, setting, toggle},
        },
        picture,
        preferences::Preferences,
        theme,
        world::World,
    },
    gpu::Gpu,
    render::paths::rival_of,
    render::{ViewTarget, step_down},
    scene::settings::{Choice, Settings, choice},
};
use heat_map::HeatMap;

const LETTERS: [&str; 2] = ["A", "B"];

choice!(Arrangement {
    SideBySide = "side by side",
    Wipe = "wipe",
    Flip = "flip",
    Difference = "difference",
});

struct Side {
    settings: Settings,
    pane: Pane,
}

pub struct Compare {
    sides: [Side; 2],
    arrangement: Arrangement,
    /// From 0 at the left to 1.
    wipe: f32,
    /// Whether the flip arrangement shows B.
    flipped: bool,
    /// The sides take turns at going first, so that caches favour neither.
    first: usize,
    heat_map: HeatMap,
}

impl Compare {
    pub fn new(settings: &Settings) -> Self {
        let side = |path| Side { settings: Settings { path, ..settings.clone() }, pane: Pane::new(FEWEST_FRAMES + 2) };
        Self {
            sides: [settings.path, rival_of(settings.path)].map(side),
            arrangement: Arrangement::Wipe,
            wipe: 0.5,
            flipped: false,
            first: 0,
            heat_map: HeatMap::default(),
        }
    }

    /// Lays a side's picture over `picture`, and paints the part of it that is inside `shown`.
    fn paint_side(&self, ui: &Ui, gpu: &Gpu, side: usize, picture: Rect, shown: Rect) {
        let Side { settings, pane } = &self.sides[side];
        let painter = ui.painter_at(shown);
        let (top, bottom) =
            if side == 0 { (Align2::LEFT_TOP, Align2::LEFT_BOTTOM) } else { (Align2::RIGHT_TOP, Align2::RIGHT_BOTTOM) };
        pane.paint(&painter, picture);
        let (settings, notice) = step_down(gpu, settings);
        let text = format!("{}: {}", LETTERS[side], notice.as_deref().unwrap_or(settings.path.name()));
        caption(&painter, picture, top, text);
        overlay::legend(ui, picture, bottom, settings.view);
    }

    /// Returns where the line is.
    fn drag_wipe(&mut self, ui: &mut Ui, picture: Rect) -> f32 {
        let x = picture.lerp_inside([self.wipe, 0.0]).x;
        let handle = ui.interact(
            Rect::from_x_y_ranges(x - 8.0..=x + 8.0, picture.y_range()),
            egui::Id::unique("wipe"),
            Sense::drag(),
        );
        handle.widget_info(|| egui::WidgetInfo::slider(true, self.wipe.into(), "Wipe"));
        if let Some(at) = handle.on_hover_and_drag_cursor(egui::CursorIcon::ResizeHorizontal).interact_pointer_pos() {
            self.wipe = egui::remap_clamp(at.x, picture.x_range(), 0.0..=1.0);
        }
        picture.lerp_inside([self.wipe, 0.0]).x.round()
    }
}

impl Tool for Compare {
    fn panel(&mut self, ui: &mut Ui, world: &mut World, _: &mut Preferences) {
        if Command::Flip.pressed(ui) {
            if self.arrangement == Arrangement::Flip {
                self.flipped = !self.flipped;
            }
            self.arrangement = Arrangement::Flip;
        }
        scrolling(ui, |ui| {
            section(ui, "Arrangement");
            toggle(ui, &mut self.arrangement, |arrangement| match arrangement {
                Arrangement::SideBySide => "Each side in its own half",
                Arrangement::Wipe => "One picture, with A to the left of a line that you drag",
                Arrangement::Flip => "One side at a time",
                Arrangement::Difference => "Where the eye would see the sides differ",
            });
            hint(ui, "X flips between the sides.");
            for (Side { settings, .. }, letter) in self.sides.iter_mut().zip(LETTERS) {
                ui.push_id(letter, |ui| {
                    section(ui, &format!("Side {letter}"));
                    inspector::path(ui, settings);
                    setting(ui, "Show", "view", |ui| inspector::view(ui, &mut settings.view));
                    ui.collapsing("Picture", |ui| inspector::picture(ui, &world.stage, settings));
                });
            }
            inspector::contents(ui, world);
            inspector::lights(ui, world);
            inspector::camera(ui, world);
        });
    }

    fn picture(&mut self, ui: &mut Ui, world: &mut World, gpu: &Gpu) {
        bars::show(ui, &self.sides, self.heat_map.figures(), gpu);
        let whole = steerable(ui, world).rect;
        match self.arrangement {
            Arrangement::SideBySide => {
                let half = egui::vec2((whole.width() / 2.0 - 1.0).floor(), whole.height());
                world.fit_picture(ui, half);
                for (side, corner) in [Align2::LEFT_TOP, Align2::RIGHT_TOP].into_iter().enumerate() {
                    let picture = corner.align_size_within_rect(half, whole);
                    self.paint_side(ui, gpu, side, picture, picture);
                }
            }
            Arrangement::Wipe => {
                let x = self.drag_wipe(ui, whole);
                self.paint_side(ui, gpu, 0, whole, whole.with_max_x(x));
                self.paint_side(ui, gpu, 1, whole, whole.with_min_x(x));
                ui.painter().vline(x, whole.y_range(), (1.5, theme::TEXT));
                ui.painter().circle(egui::pos2(x, whole.center().y), 7.0, theme::ACCENT, (1.5, theme::TEXT));
            }
            Arrangement::Flip => self.paint_side(ui, gpu, self.flipped.into(), whole, whole),
            Arrangement::Difference => {
                picture::paint(ui.painter(), whole, self.heat_map.picture.as_ref());
                caption(ui.painter(), whole, Align2::LEFT_TOP, "FLIP error: black is none, yellow the most".to_owned());
            }
        }
    }

    fn draw(&mut self, gpu: &Gpu, world: &mut World) -> Result<Option<Duration>> {
        let (shot, update_time) = world.shot(gpu)?;
        let mut pause = None;
        self.first = 1 - self.first;
        for side in [self.first, 1 - self.first] {
            let side = &mut self.sides[side];
            side.settings = side.settings.in_world_of(&world.settings);
            pause = sooner(pause, side.pane.draw(gpu, &world.stage, &side.settings, shot, update_time)?);
        }
        // Reading the pictures back stalls the GPU, so it waits for a still view unless the map is on show.
        let may_stall = pause.is_none() || self.arrangement == Arrangement::Difference;
        Ok(sooner(pause, self.heat_map.update(gpu, &self.sides, shot, may_stall)?))
    }

    fn targets(&self) -> Vec<&ViewTarget> {
        self.sides.iter().flat_map(|side| &side.pane.target).collect()
    }

    fn close(&mut self) {
        for side in &mut self.sides {
            side.pane.close();
        }
        self.heat_map = HeatMap::default();
    }
}
