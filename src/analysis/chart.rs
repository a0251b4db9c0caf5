//! A sweep's plot as lines, dots and words, which the report writes as SVG.

use glam::{Vec2, vec2};

use super::{
    figures::{count, rounded},
    sweep::{Axis, Curves},
};
use crate::render::palette::{Color, GRID, NEUTRAL, TEXT};

pub const FONT_SIZE: f32 = 12.0;
const TOP_LEFT_MARGIN: Vec2 = vec2(96.0, 12.0);
const BOTTOM_RIGHT_MARGIN: Vec2 = vec2(150.0, 44.0);

pub enum Mark {
    Line {
        points: Vec<Vec2>,
        width: f32,
    },
    Dot {
        at: Vec2,
    },
    Ring {
        at: Vec2,
    },
    /// Centred on `at` from top to bottom.
    Text {
        at: Vec2,
        anchor: Anchor,
        text: String,
    },
}

#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

/// Both axes are logarithmic. The origin is at the top left.
pub fn lay_out(curves: &Curves, size: Vec2) -> Vec<(Mark, Color)> {
    let (first, last) = (TOP_LEFT_MARGIN, size - BOTTOM_RIGHT_MARGIN);
    let ticks = time_ticks(curves);
    let share = |value: f64, low: f64, high: f64| ((value / low).ln() / (high / low).ln()).clamp(0.0, 1.0) as f32;
    let x = |value| {
        first.x + (last.x - first.x) * share(value, curves.steps[0].value, curves.steps[curves.steps.len() - 1].value)
    };
    let y = |ms| last.y + (first.y - last.y) * share(ms, ticks[0], ticks[ticks.len() - 1]);
    let line = |from, to| Mark::Line { points: vec![from, to], width: 1.0 };
    let text = |at, anchor, text| Mark::Text { at, anchor, text };

    let mut marks = Vec::new();
    for &ms in &ticks {
        let label = if ms < 1.0 { ms.to_string() } else { count(ms as u64) };
        marks.push((line(first.with_y(y(ms)), last.with_y(y(ms))), GRID));
        marks.push((text(vec2(first.x - 8.0, y(ms)), Anchor::End, format!("{label} ms")), NEUTRAL));
    }
    let rows = [last.y + 16.0, last.y + 33.0];
    let axis = if curves.axis == Axis::Lights { "lights" } else { "size" };
    for (row, name) in rows.into_iter().zip([axis, "lights per pixel"]) {
        marks.push((text(vec2(last.x + 40.0, row), Anchor::Start, name.to_owned()), NEUTRAL));
    }
    for step in &curves.steps {
        let x = x(step.value);
        marks.push((line(first.with_x(x), last.with_x(x)), GRID));
        marks.push((text(vec2(x, rows[0]), Anchor::Middle, step.label.clone()), TEXT));
        marks.extend(
            step.lights_per_pixel.map(|lights| (text(vec2(x, rows[1]), Anchor::Middle, rounded(lights)), NEUTRAL)),
        );
    }

    let mut names = Vec::new();
    for series in &curves.series {
        let mut points = Vec::new();
        for (step, time) in curves.steps.iter().zip(&series.frame_ms) {
            let at = *points.push_mut(vec2(x(step.value), y(time.median)));
            marks.extend(
                [line(at.with_y(y(time.min)), at.with_y(y(time.p95))), Mark::Dot { at }]
                    .map(|mark| (mark, series.color)),
            );
        }
        let name = if series.left_out { format!("{}: too slow", series.name) } else { series.name.clone() };
        names.extend(points.last().map(|&end| (end + vec2(10.0, 0.0), name, series.color)));
        marks.push((Mark::Line { points, width: 2.0 }, series.color));
    }
    names.sort_by(|a, b| a.0.y.total_cmp(&b.0.y));
    let mut lowest = f32::MIN;
    for (at, name, color) in names {
        lowest = at.y.max(lowest + FONT_SIZE + 2.0);
        marks.push((text(at.with_y(lowest), Anchor::Start, name), color));
    }
    marks.extend(curves.crossovers.iter().map(|it| (Mark::Ring { at: vec2(x(it.value), y(it.frame_ms)) }, TEXT)));
    marks
}

/// Round times, from just under the shortest to just over the longest.
pub fn time_ticks(curves: &Curves) -> Vec<f64> {
    let times = curves.series.iter().flat_map(|series| &series.frame_ms).map(|time| (time.min, time.p95));
    let (low, high) = times.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((1.0, 100.0));
    let round: Vec<f64> =
        (0..10).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10f64.powi(power) / 1e3)).collect();
    let first = round.partition_point(|&ms| ms <= low).clamp(1, round.len() - 1) - 1;
    round[first..=round.partition_point(|&ms| ms < high).clamp(first + 1, round.len() - 1)].to_vec()
}
