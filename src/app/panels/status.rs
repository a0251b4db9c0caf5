//! What is loading, what has just been done, and what a drop would do.

use egui::{Align2, ProgressBar, Rect, Ui};

use super::widgets::{card, card_frame};
use crate::app::{files::Files, keys::Command, theme};

/// In place of a tool. Returns its area.
pub fn blank(ui: &mut Ui, is_busy: bool) -> Rect {
    let panel = egui::CentralPanel::default().frame(egui::Frame::new().fill(theme::WELL));
    let invitation = format!("Drop a model here, or press {} to open one.", Command::Open.keys(ui));
    panel.show(ui, |ui| ui.centered_and_justified(|ui| ui.weak(if is_busy { "" } else { &invitation }))).response.rect
}

pub fn show(ui: &Ui, area: Rect, files: &mut Files) {
    if ui.input(|input| !input.raw.hovered_files.is_empty()) {
        card(ui, "drop", area, Align2::CENTER_CENTER, |ui| {
            ui.heading("Drop a model to open it, or a panorama to light it");
        });
    }
    if let Some((name, share)) = files.progress() {
        let place = egui::Area::new(egui::Id::unique("loading")).pivot(Align2::CENTER_CENTER).fixed_pos(area.center());
        place.show(ui.ctx(), |ui| {
            card_frame().show(ui, |ui| {
                ui.set_width(300.0);
                ui.visuals_mut().extreme_bg_color = ui.visuals().widgets.inactive.bg_fill;
                ui.add(egui::Label::new(format!("Loading {name}")).truncate());
                ui.horizontal(|ui| {
                    ui.add(ProgressBar::new(share.unwrap_or(0.0)).desired_width(228.0).desired_height(6.0));
                    if ui.button("Cancel").on_hover_text(Command::Dismiss.keys(ui)).clicked() {
                        files.cancel();
                    }
                });
            });
        });
    }
    if let Some((news, left)) = files.notices.news() {
        card(ui, "news", area, Align2::CENTER_BOTTOM, |ui| {
            ui.add(egui::Label::new(news).extend());
        });
        ui.ctx().request_repaint_after(left);
    }
}
