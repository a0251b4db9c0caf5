//! What covers the window until it is answered or closed.

use egui::{Key, Modal, Ui};

use super::widgets::section;
use crate::app::{
    files::{Answer, Files, Intent, name_of},
    keys::{Command, Group},
    theme,
};

/// The help's rows for the input that is no [`Command`]: what to do, and what that does.
const POINTER: [(&str, &str); 7] = [
    ("Drag", "Orbit, or look around"),
    ("Right drag", "Pan"),
    ("Scroll", "Zoom, or set the flying speed"),
    ("Click", "Probe a pixel; in Edit, select"),
    ("W A S D Q E", "Move; faster with Shift"),
    ("1 to 6", "Choose a tab"),
    ("Ctrl + and −", "Scale the interface"),
];

fn modal(name: &str) -> Modal {
    let frame = egui::Frame::new().fill(theme::PANEL).corner_radius(8).inner_margin(18);
    Modal::new(egui::Id::unique(name)).frame(frame).backdrop_color(egui::Color32::from_black_alpha(140))
}

/// Asks what to do with the unsaved edits, if something waits for the answer.
pub fn question(ui: &Ui, files: &mut Files) {
    let (Some(intent), Some(open)) = (&files.question, &files.open) else { return };
    let name = name_of(&open.document.destination());
    let (title, text, keep) = if *intent == Intent::TakeRewritten {
        (
            format!("{name} has changed"),
            "It is about to be reloaded, and you have edits that it lacks.".to_owned(),
            "Keep my edits",
        )
    } else {
        ("Save your edits?".to_owned(), format!("They go into {name}. The model itself is never changed."), "Save")
    };
    let shown = modal("question").show(ui.ctx(), |ui| {
        ui.set_width(360.0);
        ui.heading(title);
        ui.label(text);
        ui.add_space(10.0);
        ui.horizontal(|ui| answer_buttons(ui, keep)).inner
    });
    let answer = if shown.inner.is_none() && shown.should_close() { Some(Answer::Cancel) } else { shown.inner };
    if let Some(answer) = answer {
        files.answer(answer);
        ui.ctx().request_repaint();
    }
}

fn answer_buttons(ui: &mut Ui, keep_label: &str) -> Option<Answer> {
    let keeps = ui.add(egui::Button::new(keep_label).fill(theme::ACCENT)).clicked()
        || ui.input(|input| input.key_pressed(Key::Enter));
    let discards = ui.button("Discard").clicked();
    let cancels = ui.button("Cancel").clicked();
    // Enter also clicks whichever button has the focus, and that one wins.
    if discards {
        Some(Answer::Discard)
    } else if cancels {
        Some(Answer::Cancel)
    } else if keeps {
        Some(Answer::Keep)
    } else {
        None
    }
}

pub fn help(ui: &Ui, is_open: &mut bool) {
    if !*is_open {
        return;
    }
    // The press of F1 that opens it must not close it too.
    let was_open = ui.memory(|memory| memory.top_modal_layer().is_some());
    let shown = modal("help").show(ui.ctx(), |ui| {
        let room = ui.ctx().content_rect().size() - egui::vec2(60.0, 90.0);
        ui.heading(Command::Help.label());
        egui::ScrollArea::both().min_scrolled_width(room.x).min_scrolled_height(room.y).show(ui, |ui| {
            ui.horizontal_top(|ui| {
                ui.vertical(|ui| {
                    key_table(ui, "Mouse and moving", POINTER.map(|(keys, action)| (keys.to_owned(), action)).into());
                    group_table(ui, &Command::GROUPS[0]);
                });
                ui.add_space(24.0);
                ui.vertical(|ui| {
                    for group in &Command::GROUPS[1..] {
                        group_table(ui, group);
                    }
                });
            });
        });
    });
    if shown.should_close() || (was_open && ui.input(|input| input.key_pressed(Key::F1))) {
        *is_open = false;
    }
}

fn group_table(ui: &mut Ui, group: &Group) {
    let rows = group.commands.iter().map(|command| (command.keys(ui), command.label())).collect();
    key_table(ui, group.title, rows);
}

fn key_table(ui: &mut Ui, title: &str, rows: Vec<(String, &str)>) {
    section(ui, title);
    egui::Grid::new(title).min_col_width(92.0).spacing([10.0, 3.0]).show(ui, |ui| {
        for (keys, action) in rows {
            ui.strong(keys);
            ui.label(action.trim_end_matches('…'));
            ui.end_row();
        }
    });
}
