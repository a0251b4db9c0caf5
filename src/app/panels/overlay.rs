//! Cards over the picture: the timings, and the legend of a view that counts work.

use egui::{Align, Align2, FontId, Layout, Rect, Sense, Ui, pos2, vec2};

use super::widgets::{card, hint, row, warning};
use crate::{
    analysis::{
        figures::{count, megabytes, milliseconds},
        timing::Spread,
    },
    app::{history::FRAMES_KEPT, pane::Pane, theme, world::World},
    gpu::{FrameRecord, Gpu},
    render::{ShadowCounts, ViewTarget, counters, step_down},
    scene::settings::{Choice, ViewMode},
};

const WIDTH: f32 = 240.0;

/// Each pass's GPU time, their history, CPU time, draws and memory.
pub fn timings(ui: &Ui, picture: Rect, gpu: &Gpu, world: &World, pane: &Pane) {
    card(ui, "timings", picture, Align2::RIGHT_TOP, |ui| {
        ui.set_width(WIDTH);
        let frame = pane.history.typical();
        let (drawn_with, _) = step_down(gpu, &world.settings);
        passes(ui, drawn_with.path.name(), &frame, gpu.has_timestamps());
        graph(ui, &pane.history.frames);
        row(ui, "CPU", milliseconds(frame.cpu_ms));
        row(ui, "Draws", count(frame.draws()));
        row(ui, "Triangles", count(frame.triangles()));
        let ShadowCounts { shadowed, left_out } =
            pane.target.as_ref().map(ViewTarget::shadow_counts).unwrap_or_default();
        if shadowed + left_out > 0 {
            let text =
                if left_out > 0 { format!("{shadowed}; {left_out} past the budget") } else { shadowed.to_string() };
            row(ui, "Shadowed lights", text);
        }
        row(ui, "Scene memory", megabytes(world.stage.bytes()));
        row(ui, "Target memory", megabytes(pane.target.as_ref().map_or(0, ViewTarget::bytes)));
        hint(ui, format!("{}×{} on {}", world.settings.size.x, world.settings.size.y, gpu.name()));
    });
}

pub fn legend(ui: &Ui, picture: Rect, corner: Align2, view: ViewMode) {
    if !view.is_counting() {
        return;
    }
    card(ui, &format!("legend {corner:?}"), picture, corner, |ui| {
        ui.weak(view.name());
        for stop in counters::legend(view) {
            ui.horizontal(|ui| {
                let (swatch, _) = ui.allocate_exact_size(vec2(12.0, 12.0), Sense::hover());
                ui.painter().rect_filled(swatch, 2, theme::color(stop.color));
                ui.label(stop.label);
            });
        }
    });
}

fn passes(ui: &mut Ui, path: &str, frame: &FrameRecord, has_timestamps: bool) {
    let (clock, total) = match frame.gpu_ms() {
        Some(ms) => ("GPU", ms),
        None => ("CPU", frame.cpu_ms),
    };
    ui.horizontal(|ui| {
        ui.heading(path);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.heading(format!("{clock} {}", milliseconds(total)))
        });
    });
    if !has_timestamps {
        warning(ui, "This adapter has no timestamp queries, so only CPU time is shown.");
    }
    ui.add_space(3.0);
    for pass in &frame.passes {
        let (rect, _) = ui.allocate_exact_size(vec2(WIDTH, 15.0), Sense::hover());
        let painter = ui.painter();
        let font = FontId::proportional(12.5);
        painter.text(rect.left_center(), Align2::LEFT_CENTER, pass.name, font.clone(), theme::TEXT);
        let Some(ms) = pass.gpu_ms else { continue };
        let length = 3.0 + 84.0 * (ms / total.max(1e-9)) as f32;
        let bar = Rect::from_min_size(rect.min + vec2(84.0, 3.0), vec2(length, 9.0));
        painter.rect_filled(bar, 1, theme::pass_color(pass.name));
        painter.text(rect.right_center(), Align2::RIGHT_CENTER, milliseconds(ms), font, theme::TEXT);
    }
}

/// A column for each frame, stacked by pass, with the newest on the right.
fn graph(ui: &mut Ui, frames: &[FrameRecord]) {
    ui.add_space(4.0);
    let (rect, _) = ui.allocate_exact_size(vec2(WIDTH, 56.0), Sense::hover());
    ui.add_space(4.0);
    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, 2, theme::PANEL);
    let Some(totals) = Spread::of(frames.iter().map(|frame| frame.gpu_ms().unwrap_or(frame.cpu_ms))) else { return };
    // One frame that compiled a pipeline must not flatten all the others.
    let top = totals.p95.min(4.0 * totals.median).max(1e-6) * 1.35;
    let column = WIDTH / FRAMES_KEPT as f32;
    let mut columns = egui::Mesh::default();
    let size = |ms: f64| vec2(column, (ms / top) as f32 * rect.height());
    for (age, frame) in frames.iter().rev().enumerate() {
        let mut corner = pos2(rect.right() - column * (age + 1) as f32, rect.bottom());
        for pass in &frame.passes {
            if let Some(ms) = pass.gpu_ms {
                stack(&mut columns, &mut corner, size(ms), pass.name);
            }
        }
        if frame.gpu_ms().is_none() {
            stack(&mut columns, &mut corner, size(frame.cpu_ms), "cpu");
        }
    }
    painter.add(columns);
    painter.text(
        rect.min + vec2(4.0, 1.0),
        Align2::LEFT_TOP,
        milliseconds(top),
        FontId::proportional(10.5),
        theme::FAINT,
    );
}

/// Puts a block in a pass's colour on top of a column, and moves the column's top left `corner` up with it.
fn stack(columns: &mut egui::Mesh, corner: &mut egui::Pos2, size: egui::Vec2, pass: &str) {
    corner.y -= size.y;
    columns.add_colored_rect(Rect::from_min_size(*corner, size), theme::pass_color(pass).gamma_multiply(0.85));
}
