//! What covers the window until it is answered or closed.

use egui::{Key, Modal, Ui};

use super::widgets::section;
use crate::app::{
    files::{Answer, Files, Intent, name_of},
    keys::Command,
    theme,
};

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
        let buttons = |ui: &mut Ui| {
            let is_kept = ui.add(egui::Button::new(keep).fill(theme::ACCENT)).clicked()
                || ui.input(|it| it.key_pressed(Key::Enter));
            let others = [("Discard", Answer::Discard), ("Cancel", Answer::Cancel)]
                .map(|(label, it)| ui.button(label).clicked().then_some(it));
            others.into_iter().flatten().next().or(is_kept.then_some(Answer::Keep))
        };
        ui.horizontal(buttons).inner
    });
    if let Some(answer) = shown.inner.or(shown.should_close().then_some(Answer::Cancel)) {
        files.answer(answer);
        ui.ctx().request_repaint();
    }
}

pub fn help(ui: &Ui, is_open: &mut bool) {
    if !*is_open {
        return;
    }
    let was_open = ui.memory(|it| it.top_modal_layer().is_some());
    let table = |ui: &mut Ui, title: &str, rows: Vec<(String, &str)>| {
        section(ui, title);
        egui::Grid::new(title).min_col_width(92.0).spacing([10.0, 3.0]).show(ui, |ui| {
            for (keys, action) in rows {
                ui.strong(keys);
                ui.label(action.trim_end_matches('…'));
                ui.end_row();
            }
        });
    };
    let group = |ui: &mut Ui, &(title, commands): &(&str, &[Command])| {
        let rows = commands.iter().map(|command| (command.keys(ui), command.label())).collect();
        table(ui, title, rows);
    };
    let shown = modal("help").show(ui.ctx(), |ui| {
        let room = ui.ctx().content_rect().size() - egui::vec2(60.0, 90.0);
        ui.heading(Command::Help.label());
        egui::ScrollArea::both().min_scrolled_width(room.x).min_scrolled_height(room.y).show(ui, |ui| {
            ui.horizontal_top(|ui| {
                ui.vertical(|ui| {
                    (
                        table(ui, "Mouse and moving", POINTER.map(|(keys, it)| (keys.to_owned(), it)).into()),
                        group(ui, &Command::GROUPS[0]),
                    )
                });
                ui.add_space(24.0);
                ui.vertical(|ui| Command::GROUPS[1..].iter().for_each(|it| group(ui, it)));
            });
        });
    });
    *is_open = !(shown.should_close() || (was_open && ui.input(|it| it.key_pressed(Key::F1))));
}
