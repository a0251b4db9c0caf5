//! Each side's costs, as bars on one scale.

use egui::{Align2, Color32, FontId, Rect, Sense, Ui, vec2};

use super::{LETTERS, Side, heat_map::Figures};
use crate::{
    analysis::{
        comparison::SOFTWARE_WARNING,
        figures::{count, decibels, megabytes, milliseconds},
        timing::{FEWEST_FRAMES, is_tie, median},
    },
    app::{
        panels::widgets::{scrolling, warning},
        theme,
    },
    gpu::{FrameRecord, Gpu},
    render::ViewTarget,
};

/// Fixed, because a panel that grew with its rows would resize the pictures that it measures.
const HEIGHT: f32 = 216.0;
const ROW_HEIGHT: f32 = 14.0;
const LABEL_WIDTH: f32 = 88.0;
const VALUE_WIDTH: f32 = 66.0;

pub fn show(ui: &mut Ui, sides: &[Side; 2], difference: Option<Figures>, gpu: &Gpu) {
    let frame = theme::panel(8);
    egui::Panel::bottom("bars").frame(frame).exact_size(HEIGHT).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.heading(verdict(sides));
            ui.weak(match difference {
                Some(Figures { psnr, flip }) => format!("PSNR: {}, mean FLIP: {flip:.4}", decibels(psnr)),
                None => "Hold the view still to measure the difference.".to_owned(),
            });
        });
        let frames = sides.each_ref().map(|side| side.pane.history.typical());
        scrolling(ui, |ui| {
            ui.spacing_mut().item_spacing = vec2(24.0, 1.0);
            ui.columns_const(|[left, right]| {
                times(left, &frames);
                work(right, sides, &frames);
                if gpu.is_software() {
                    right.add_space(6.0);
                    warning(right, SOFTWARE_WARNING);
                }
            });
        });
    });
}

/// Which side is faster, and by how much.
fn verdict(sides: &[Side; 2]) -> String {
    let [a, b] =
        sides.each_ref().map(|side| side.pane.history.recent().iter().map(FrameRecord::total_ms).collect::<Vec<_>>());
    let has_enough_frames = a.len().min(b.len()) >= FEWEST_FRAMES;
    let ratio = match (median(a.iter().copied()), median(b.iter().copied())) {
        (Some(a_ms), Some(b_ms)) if has_enough_frames => b_ms / a_ms,
        _ => return "Timing…".to_owned(),
    };
    if is_tie(&a, &b) {
        return "A tie".to_owned();
    }
    let faster = if ratio < 1.0 { LETTERS[1] } else { LETTERS[0] };
    format!("{faster} is {:.2}× as fast", ratio.max(1.0 / ratio))
}

fn times(ui: &mut Ui, frames: &[FrameRecord; 2]) {
    let totals = frames.each_ref().map(FrameRecord::total_ms);
    let full = totals[0].max(totals[1]);
    headings(ui);
    row(ui, "Frame", totals.map(Some), full, theme::TEXT, milliseconds);
    row(ui, "CPU", frames.each_ref().map(|frame| Some(frame.cpu_ms)), full, theme::FAINT, milliseconds);
    for name in pass_names(frames) {
        let times = frames.each_ref().map(|frame| frame.pass(name)?.gpu_ms);
        row(ui, name, times, full, theme::pass_color(name), milliseconds);
    }
}

/// The passes of both sides: A's in their order, and each that only B has after the one that it follows in B.
fn pass_names([a, b]: &[FrameRecord; 2]) -> Vec<&'static str> {
    let mut names: Vec<_> = a.passes.iter().map(|pass| pass.name).collect();
    let mut previous = None;
    for pass in &b.passes {
        if a.pass(pass.name).is_none() {
            let follows = names.iter().position(|&name| Some(name) == previous);
            names.insert(follows.map_or(0, |index| index + 1), pass.name);
        }
        previous = Some(pass.name);
    }
    names
}

fn work(ui: &mut Ui, sides: &[Side; 2], frames: &[FrameRecord; 2]) {
    let target_bytes = sides.each_ref().map(|side| side.pane.target.as_ref().map_or(0, ViewTarget::bytes));
    headings(ui);
    work_row(ui, "Draws", frames.each_ref().map(FrameRecord::draws), count);
    work_row(ui, "Triangles", frames.each_ref().map(FrameRecord::triangles), count);
    work_row(ui, "Target memory", target_bytes, megabytes);
    work_row(ui, "Read, about", frames.each_ref().map(FrameRecord::bytes_read), megabytes);
    work_row(ui, "Written, about", frames.each_ref().map(FrameRecord::bytes_written), megabytes);
}

/// A row on a scale of its own.
fn work_row(ui: &mut Ui, label: &str, [a, b]: [u64; 2], text: fn(u64) -> String) {
    row(ui, label, [Some(a as f64), Some(b as f64)], a.max(b) as f64, theme::FAINT, |value| text(value as u64));
}

/// A row's place, and each side's part of it.
fn cells(ui: &mut Ui) -> (egui::Response, [Rect; 2]) {
    let row = ui.allocate_response(vec2(ui.available_width(), ROW_HEIGHT), Sense::hover());
    let halves = row.rect.with_min_x(row.rect.left() + LABEL_WIDTH).split_left_right_at_fraction(0.5);
    (row, halves.into())
}

fn headings(ui: &mut Ui) {
    let (_, cells) = cells(ui);
    for (cell, letter) in cells.into_iter().zip(LETTERS) {
        ui.painter().text(
            cell.left_center() + vec2(VALUE_WIDTH, 0.0),
            Align2::RIGHT_CENTER,
            letter,
            FontId::proportional(12.0),
            theme::FAINT,
        );
    }
}

/// A value and a bar for each side. `full` is the value whose bar fills its cell.
fn row(ui: &mut Ui, label: &str, values: [Option<f64>; 2], full: f64, color: Color32, text: impl Fn(f64) -> String) {
    let (row, cells) = cells(ui);
    let painter = ui.painter();
    let font = FontId::proportional(12.0);
    let texts = values.map(|value| value.map_or("-".to_owned(), &text));
    row.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, format!("{label}: {}", texts.join(" and "))));
    painter.text(row.rect.left_center(), Align2::LEFT_CENTER, label, font.clone(), theme::FAINT);
    for ((cell, value), text) in cells.into_iter().zip(values).zip(texts) {
        let start = cell.left_center() + vec2(VALUE_WIDTH, 0.0);
        painter.text(start, Align2::RIGHT_CENTER, text, font.clone(), theme::TEXT);
        let room = (cell.width() - VALUE_WIDTH - 8.0).max(0.0);
        let length = value.map_or(0.0, |value| 1.0 + room * (value / full.max(1e-9)) as f32);
        painter.rect_filled(Rect::from_min_size(start + vec2(6.0, -4.5), vec2(length, 9.0)), 1, color);
    }
}
