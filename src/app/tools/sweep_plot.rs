//! A sweep's curves in egui_plot. Both axes are logarithmic, so it is given the logarithms.

use egui::Ui;
use egui_plot::{Corner, GridInput, GridMark, Legend, Line, Plot, PlotUi, Points};

use crate::{
    analysis::{
        chart::time_ticks,
        figures::{milliseconds, rounded},
        sweep::{Axis, Curves, Series},
    },
    app::theme,
    render::palette::TEXT,
};

/// In points: what is left under the plot for the findings.
const ROOM_BELOW: f32 = 130.0;

pub fn show(ui: &mut Ui, curves: &Curves) {
    let steps: Vec<f64> = curves.steps.iter().map(|step| step.value.log10()).collect();
    let ticks: Vec<f64> = time_ticks(curves).into_iter().map(f64::log10).collect();
    let step_label = |mark: GridMark, _: &_| {
        let Some(step) = steps.iter().position(|&x| x == mark.value).map(|index| &curves.steps[index]) else {
            return String::new();
        };
        format!("{}\n{}", step.label, step.lights_per_pixel.map_or(String::new(), rounded))
    };
    let axis = if curves.axis == Axis::Lights { "lights" } else { "size" };

    let plot = Plot::new("sweep")
        .height((ui.available_height() - ROOM_BELOW).max(160.0))
        .grid_color(ui.visuals().widgets.noninteractive.bg_stroke.color)
        .legend(Legend::default().position(Corner::LeftTop))
        .x_axis_label(format!("{axis}, and under that lights per pixel"))
        .x_grid_spacer(|input| marks_at(&steps, &input))
        .y_grid_spacer(|input| marks_at(&ticks, &input))
        .x_axis_formatter(step_label)
        .y_axis_formatter(|mark, _| format!("{} ms", rounded(10f64.powf(mark.value))))
        .include_x(steps[0])
        .include_x(steps[steps.len() - 1])
        .include_y(ticks[0])
        .include_y(ticks[ticks.len() - 1])
        .show_x(false)
        .show_y(false)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false);
    let shown = plot.show(ui, |plot| {
        for series in &curves.series {
            add_series(plot, &steps, series);
        }
        let crossovers: Vec<_> =
            curves.crossovers.iter().map(|crossover| [crossover.value.log10(), crossover.frame_ms.log10()]).collect();
        plot.points(Points::new("", crossovers).radius(6.0).filled(false).color(theme::color(TEXT)));
    });
    shown.response.accessible_name(description(curves));
}

/// All are equally strong lines.
fn marks_at(values: &[f64], input: &GridInput) -> Vec<GridMark> {
    let (low, high) = input.bounds;
    values.iter().map(|&value| GridMark { value, step_size: high - low }).collect()
}

/// A line through the medians, and at each a bar from the least time to the 95th percentile.
fn add_series(plot: &mut PlotUi, steps: &[f64], series: &Series) {
    let color = theme::color(series.color);
    let name = if series.left_out { format!("{}: too slow", series.name) } else { series.name.clone() };
    let mut medians = Vec::new();
    for (&x, time) in steps.iter().zip(&series.frame_ms) {
        medians.push([x, time.median.log10()]);
        plot.line(Line::new(&name, vec![[x, time.min.log10()], [x, time.p95.log10()]]).color(color).width(1.0));
    }
    plot.points(Points::new(&name, medians.clone()).radius(3.0).color(color));
    plot.line(Line::new(&name, medians).color(color).width(2.0));
}

/// Where each line ends, for a screen reader.
fn description(curves: &Curves) -> String {
    let ends = curves.series.iter().filter_map(|series| {
        let (time, step) = series.frame_ms.iter().zip(&curves.steps).next_back()?;
        Some(format!(" {} takes {} at {}.", series.name, milliseconds(time.median), step.label))
    });
    format!("Plot.{}", ends.collect::<String>())
}
