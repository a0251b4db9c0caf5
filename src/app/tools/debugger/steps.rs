//! The list of a frame's passes, of which the one with the chosen step is unfolded.

use egui::{RichText, Ui};

use crate::{
    analysis::figures::counted,
    app::{keys::Command, theme},
    gpu::Step,
    render::inspect::Replay,
    scene::Scene,
};

enum Row {
    Pass { last_step: usize, step_count: usize },
    Step(usize),
}

pub fn show(ui: &mut Ui, replay: &Replay, scene: &Scene, chosen: &mut usize) {
    let before = *chosen;
    let last = replay.steps.len() - 1;
    // The slider counts from 1.
    let mut number = (*chosen).min(last) + 1;
    ui.spacing_mut().slider_width = ui.available_width() - 60.0;
    ui.add(egui::Slider::new(&mut number, 1..=last + 1)).accessible_name("Step");
    let moved = Command::StepOn.presses(ui) as isize - Command::StepBack.presses(ui) as isize;
    *chosen = (number - 1).saturating_add_signed(moved).min(last);

    let rows = list_rows(&replay.steps, *chosen);
    ui.spacing_mut().item_spacing.y = 0.0;
    let mut area = egui::ScrollArea::vertical().auto_shrink(false);
    let height = ui.spacing().interact_size.y + 2.0;
    let place = rows.iter().position(|row| matches!(row, Row::Step(step) if step == chosen));
    // egui's memory holds the last frame's number of rows, to tell a list that has changed.
    let rows_before: usize =
        ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(ui.scope_id()), rows.len()));
    if let Some(place) = place
        && (*chosen != before || rows_before != rows.len())
    {
        area = area.vertical_scroll_offset((place as f32 * height - ui.available_height() / 2.0).max(0.0));
    }
    area.show_rows(ui, height, rows.len(), |ui, shown| {
        for row in &rows[shown] {
            let (step, text) = match *row {
                Row::Pass { last_step, step_count } => {
                    let name = replay.steps[last_step].pass;
                    let text = format!("{name}, {}", counted(step_count as u64, "step"));
                    (last_step, RichText::new(text).color(theme::pass_color(name)))
                }
                Row::Step(step) => {
                    (step, RichText::new(format!("    {}  {}", step + 1, title(&replay.steps[step], scene))))
                }
            };
            let button = egui::Button::selectable(matches!(row, Row::Step(_)) && step == *chosen, text).truncate();
            if ui.add(button.min_size(egui::vec2(ui.available_width(), height))).clicked() {
                *chosen = step;
            }
        }
    });
}

/// A row for each pass, and for each step of the pass that holds the chosen one.
fn list_rows(steps: &[Step], chosen: usize) -> Vec<Row> {
    let mut rows = Vec::new();
    let mut first = 0;
    for pass in steps.chunk_by(|a, b| a.pass == b.pass) {
        let end = first + pass.len();
        rows.push(Row::Pass { last_step: end - 1, step_count: pass.len() });
        if (first..end).contains(&chosen) {
            rows.extend((first..end).map(Row::Step));
        }
        first = end;
    }
    rows
}

pub fn title(step: &Step, scene: &Scene) -> String {
    match (&step.objects[..], &step.pipeline) {
        ([], None) => "dispatch".to_owned(),
        ([], Some(_)) => "full screen".to_owned(),
        ([object], _) => scene.object_name(*object),
        (objects, _) => format!("{} ×{}", scene.object_name(objects[0]), objects.len()),
    }
}
