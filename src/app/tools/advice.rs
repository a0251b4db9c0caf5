//! The list of what to fix, for the view as it stands.

use std::time::Duration;

use anyhow::Result;
use egui::{RichText, Ui};

use super::{Tool, steerable};
use crate::{
    analysis::{
        advice::{Topic, advise},
        figures::count,
    },
    app::{
        pane::Pane,
        panels::widgets::{hint, scrolling, section},
        preferences::Preferences,
        world::World,
    },
    gpu::Gpu,
    render::ViewTarget,
};

pub struct Advice {
    pane: Pane,
    topics: Vec<Topic>,
    /// Whether the view has changed since the topics were found.
    is_stale: bool,
}

impl Default for Advice {
    fn default() -> Self {
        Self { pane: Pane::new(1), topics: Vec::new(), is_stale: true }
    }
}

impl Tool for Advice {
    fn panel(&mut self, ui: &mut Ui, world: &mut World, _: &mut Preferences) {
        scrolling(ui, |ui| {
            if self.topics.is_empty() {
                section(ui, if self.is_stale { "Looking…" } else { "Nothing is in view" });
            }
            for topic in &self.topics {
                section(ui, topic.title);
                hint(ui, topic.remedy);
                for item in &topic.items {
                    ui.horizontal_wrapped(|ui| {
                        ui.spacing_mut().item_spacing.y = 0.0;
                        let name = ui.add(egui::Label::new(&item.name).sense(egui::Sense::click()));
                        if item.node.is_some()
                            && name
                                .on_hover_cursor(egui::CursorIcon::PointingHand)
                                .on_hover_text("Select it in Edit")
                                .clicked()
                        {
                            world.selected = item.node;
                            world.wants_selection_shown = true;
                        }
                        ui.label(RichText::new(&item.finding).weak());
                    });
                }
                if topic.more > 0 {
                    hint(ui, format!("and {} more", count(topic.more as u64)));
                }
            }
        });
    }

    fn picture(&mut self, ui: &mut Ui, world: &mut World, _: &Gpu) {
        let picture = steerable(ui, world);
        self.pane.paint(ui.painter(), picture.rect);
    }

    fn draw(&mut self, gpu: &Gpu, world: &mut World) -> Result<Option<Duration>> {
        let (shot, update_time) = world.shot(gpu)?;
        let pause = self.pane.draw(gpu, &world.stage, &world.settings, shot, update_time)?;
        // The advice waits until the view has come to rest.
        if pause.is_some() {
            self.is_stale = true;
        } else if self.is_stale {
            self.is_stale = false;
            self.topics = advise(gpu, &world.stage, shot.camera, &world.settings)?;
            return Ok(Some(Duration::ZERO));
        }
        Ok(pause)
    }

    fn targets(&self) -> Vec<&ViewTarget> {
        self.pane.target.iter().collect()
    }

    fn close(&mut self) {
        self.pane.close();
    }

    fn forget_scene(&mut self) {
        self.topics.clear();
    }

    fn holds_time(&self) -> bool {
        true
    }
}
