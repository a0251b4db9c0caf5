//! Each side's costs, as bars on one scale.

use egui::{Align2, Color32, FontId, Rect, Sense, Ui, vec2};

use super::{LETTERS, Side};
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

pub fn show(ui: &mut Ui, sides: &[Side; 2], difference: Option<(f64, f64)>, gpu: &Gpu) {
    let frame = theme::panel(8);
    egui::Panel::bottom("bars").frame(frame).exact_size(HEIGHT).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.heading(lead(sides));
            ui.weak(difference.map_or("Hold the view still to measure the difference.".to_owned(), |(psnr, flip)| {
                format!("PSNR: {}, mean FLIP: {flip:.4}", decibels(psnr))
            }));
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

fn lead(sides: &[Side; 2]) -> String {
    let [a, b] =
        sides.each_ref().map(|side| side.pane.history.recent().iter().map(FrameRecord::total_ms).collect::<Vec<_>>());
    match median(a.iter().copied()).zip(median(b.iter().copied())).map(|(a, b)| b / a) {
        Some(_) if a.len().min(b.len()) < FEWEST_FRAMES => "Timing…".to_owned(),
        Some(ratio) if !is_tie(&a, &b) => {
            format!("{} is {:.2}× as fast", LETTERS[usize::from(ratio < 1.0)], ratio.max(1.0 / ratio))
        }
        Some(_) => "A tie".to_owned(),
        None => "Timing…".to_owned(),
    }
}

fn times(ui: &mut Ui, frames: &[FrameRecord; 2]) {
    let totals = frames.each_ref().map(FrameRecord::total_ms);
    let full = totals[0].max(totals[1]);
    headings(ui);
    row(ui, "Frame", totals.map(Some), full, theme::TEXT, milliseconds);
    row(ui, "CPU", frames.each_ref().map(|frame| Some(frame.cpu_ms)), full, theme::FAINT, milliseconds);
    let mut names: Vec<_> = frames[0].passes.iter().map(|pass| pass.name).collect();
    for (place, pass) in frames[1].passes.iter().enumerate().filter(|(_, pass)| frames[0].pass(pass.name).is_none()) {
        let follows = place
            .checked_sub(1)
            .and_then(|before| names.iter().position(|&name| name == frames[1].passes[before].name));
        names.insert(follows.map_or(0, |index| index + 1), pass.name);
    }
    for name in names {
        row(
            ui,
            name,
            frames.each_ref().map(|frame| frame.pass(name)?.gpu_ms),
            full,
            theme::pass_color(name),
            milliseconds,
        );
    }
}

fn work(ui: &mut Ui, sides: &[Side; 2], frames: &[FrameRecord; 2]) {
    let of_frames = |figure: fn(&FrameRecord) -> u64| frames.each_ref().map(figure);
    let rows = [
        ("Draws", of_frames(FrameRecord::draws), count as fn(u64) -> String),
        ("Triangles", of_frames(FrameRecord::triangles), count),
        (
            "Target memory",
            sides.each_ref().map(|side| side.pane.target.as_ref().map_or(0, ViewTarget::bytes)),
            megabytes,
        ),
        ("Read, about", of_frames(FrameRecord::bytes_read), megabytes),
        ("Written, about", of_frames(FrameRecord::bytes_written), megabytes),
    ];
    headings(ui);
    for (label, [a, b], text) in rows {
        row(ui, label, [Some(a as f64), Some(b as f64)], a.max(b) as f64, theme::FAINT, |value| text(value as u64));
    }
}

/// A row's place, and each side's part of it.
fn cells(ui: &mut Ui) -> (egui::Response, [Rect; 2]) {
    let row = ui.allocate_response(vec2(ui.available_width(), ROW_HEIGHT), Sense::hover());
    let halves = row.rect.with_min_x(row.rect.left() + LABEL_WIDTH).split_left_right_at_fraction(0.5);
    (row, halves.into())
}

fn headings(ui: &mut Ui) {
    for (cell, letter) in cells(ui).1.into_iter().zip(LETTERS) {
        ui.painter().text(
            cell.left_center() + vec2(VALUE_WIDTH, 0.0),
            Align2::RIGHT_CENTER,
            letter,
            FontId::proportional(12.0),
            theme::FAINT,
        );
    }
}

fn row(ui: &mut Ui, label: &str, values: [Option<f64>; 2], full: f64, color: Color32, text: impl Fn(f64) -> String) {
    let ((row, cells), painter, font) = (cells(ui), ui.painter(), FontId::proportional(12.0));
    let texts = values.map(|value| value.map_or("-".to_owned(), &text));
    row.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, format!("{label}: {}", texts.join(" and "))));
    painter.text(row.rect.left_center(), Align2::LEFT_CENTER, label, font.clone(), theme::FAINT);
    for ((cell, value), text) in cells.into_iter().zip(values).zip(texts) {
        let start = cell.left_center() + vec2(VALUE_WIDTH, 0.0);
        painter.text(start, Align2::RIGHT_CENTER, text, font.clone(), theme::TEXT);
        let length = value
            .map_or(0.0, |value| 1.0 + (cell.width() - VALUE_WIDTH - 8.0).max(0.0) * (value / full.max(1e-9)) as f32);
        painter.rect_filled(Rect::from_min_size(start + vec2(6.0, -4.5), vec2(length, 9.0)), 1, color);
    }
}
