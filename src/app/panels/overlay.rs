//! The timing overlay: each pass's GPU time, their history, CPU time, draws and memory.

use egui::{Align, Align2, FontId, Layout, Rect, RichText, Sense, Ui, pos2, vec2};

use super::widgets::{count, megabytes, milliseconds};
use crate::{
    analysis::timing::Spread,
    app::{history::FRAMES_KEPT, theme, viewer::Viewer},
    gpu::{FrameRecord, Gpu},
    render::ViewTarget,
    scene::settings::Choice,
};

const WIDTH: f32 = 240.0;
const MARGIN: f32 = 10.0;

pub fn show(context: &egui::Context, picture: Rect, gpu: &Gpu, viewer: &Viewer) {
    let area = egui::Area::new(egui::Id::unique("timings")).pivot(Align2::RIGHT_TOP).interactable(false).fade_in(false);
    area.fixed_pos(picture.right_top() + vec2(-MARGIN, MARGIN)).show(context, |ui| {
        egui::Frame::new().fill(theme::WELL.gamma_multiply(0.9)).corner_radius(6).inner_margin(MARGIN).show(ui, |ui| {
            ui.set_width(WIDTH);
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.spacing_mut().interact_size.y = 15.0;
            let frame = viewer.pane.history.typical();
            passes(ui, viewer.settings.path.name(), &frame, gpu.has_timestamps());
            graph(ui, &viewer.pane.history.frames);
            row(ui, "CPU", format!("{} ms", milliseconds(frame.cpu_ms)));
            row(ui, "Draws", count(frame.draws()));
            row(ui, "Triangles", count(frame.triangles()));
            row(ui, "Scene memory", megabytes(viewer.stage.bytes()));
            row(ui, "Target memory", megabytes(viewer.pane.target.as_ref().map_or(0, ViewTarget::bytes)));
            let size = viewer.settings.size;
            ui.label(RichText::new(format!("{}×{} on {}", size.x, size.y, gpu.name())).small().weak());
        });
    });
}

fn passes(ui: &mut Ui, path: &str, frame: &FrameRecord, has_timestamps: bool) {
    let (clock, total) = frame.gpu_ms().map_or(("CPU", frame.cpu_ms), |ms| ("GPU", ms));
    ui.horizontal(|ui| {
        ui.heading(path);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.heading(format!("{clock} {} ms", milliseconds(total)))
        });
    });
    if !has_timestamps {
        ui.label(
            RichText::new("This adapter has no timestamp queries, so only CPU time is shown.")
                .small()
                .color(theme::WARNING),
        );
    }
    ui.add_space(3.0);
    for pass in &frame.passes {
        let (rect, _) = ui.allocate_exact_size(vec2(WIDTH, 15.0), Sense::hover());
        let (painter, font) = (ui.painter(), FontId::proportional(12.5));
        painter.text(rect.left_center(), Align2::LEFT_CENTER, pass.name, font.clone(), theme::TEXT);
        let Some(ms) = pass.gpu_ms else { continue };
        let length = 3.0 + 104.0 * (ms / total.max(1e-9)) as f32;
        painter.rect_filled(
            Rect::from_min_size(rect.min + vec2(84.0, 3.0), vec2(length, 9.0)),
            1,
            theme::pass_color(pass.name),
        );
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
    for (age, frame) in frames.iter().rev().enumerate() {
        let mut corner = pos2(rect.right() - column * (age + 1) as f32, rect.bottom());
        let timed = frame.passes.iter().filter_map(|pass| Some((pass.name, pass.gpu_ms?)));
        for (name, ms) in timed.chain(frame.gpu_ms().is_none().then_some(("cpu", frame.cpu_ms))) {
            let height = (ms / top) as f32 * rect.height();
            corner.y -= height;
            columns.add_colored_rect(
                Rect::from_min_size(corner, vec2(column, height)),
                theme::pass_color(name).gamma_multiply(0.85),
            );
        }
    }
    painter.add(columns);
    painter.text(
        rect.min + vec2(4.0, 1.0),
        Align2::LEFT_TOP,
        format!("{} ms", milliseconds(top)),
        FontId::proportional(10.5),
        theme::FAINT,
    );
}

fn row(ui: &mut Ui, label: &str, value: String) {
    ui.horizontal(|ui| {
        ui.weak(label);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.label(value));
    });
}
