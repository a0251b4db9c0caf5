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
    /// Its last step, and how many it has.
    Pass(usize, usize),
    Step(usize),
}

pub fn show(ui: &mut Ui, replay: &Replay, scene: &Scene, chosen: &mut usize) {
    let (before, last) = (*chosen, replay.steps.len() - 1);
    let mut number = (*chosen).min(last) + 1;
    ui.spacing_mut().slider_width = ui.available_width() - 60.0;
    ui.add(egui::Slider::new(&mut number, 1..=last + 1)).accessible_name("Step");
    let moved = Command::StepOn.presses(ui) as isize - Command::StepBack.presses(ui) as isize;
    *chosen = (number - 1).saturating_add_signed(moved).min(last);

    let (mut rows, mut first) = (Vec::new(), 0);
    for pass in replay.steps.chunk_by(|a, b| a.pass == b.pass) {
        rows.push(Row::Pass(first + pass.len() - 1, pass.len()));
        rows.extend(
            Some(first..first + pass.len()).filter(|steps| steps.contains(chosen)).into_iter().flatten().map(Row::Step),
        );
        first += pass.len();
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    let (mut area, height) = (egui::ScrollArea::vertical().auto_shrink(false), ui.spacing().interact_size.y + 2.0);
    let place = rows.iter().position(|row| matches!(row, Row::Step(step) if step == chosen));
    let was_shown =
        ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(ui.scope_id()), rows.len())) == rows.len();
    if let Some(place) = place.filter(|_| *chosen != before || !was_shown) {
        area = area.vertical_scroll_offset((place as f32 * height - ui.available_height() / 2.0).max(0.0));
    }
    area.show_rows(ui, height, rows.len(), |ui, shown| {
        for row in &rows[shown] {
            let (step, text) = match *row {
                Row::Pass(step, steps) => {
                    let name = replay.steps[step].pass;
                    (
                        step,
                        RichText::new(format!("{name}, {}", counted(steps as u64, "step")))
                            .color(theme::pass_color(name)),
                    )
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

pub fn title(step: &Step, scene: &Scene) -> String {
    match (&step.objects[..], &step.pipeline) {
        ([], None) => "dispatch".to_owned(),
        ([], Some(_)) => "full screen".to_owned(),
        ([object], _) => scene.object_name(*object),
        (objects, _) => format!("{} ×{}", scene.object_name(objects[0]), objects.len()),
    }
}
