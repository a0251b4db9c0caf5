//! The bar across the top: the menus, the tabs, the scene, and what the user should know.

use std::path::{Path, PathBuf};

use egui::{Align, Button, Layout, RichText, Ui};

use super::widgets::warning;
use crate::{
    analysis::figures::counted,
    app::{
        files::{Files, Intent, Open, name_of},
        keys::Command,
        preferences::Preferences,
        theme,
        tools::Tab,
    },
    gpu::Gpu,
    import,
    render::step_down,
    scene::settings::Choice,
};

const WARNINGS_SHOWN: usize = 3;
const WARNINGS_IN_TOOLTIP: usize = 30;

/// Returns the command that was chosen from a menu.
pub fn show(ui: &mut Ui, files: &mut Files, tab: &mut Tab, preferences: &Preferences, gpu: &Gpu) -> Option<Command> {
    let mut chosen = None;
    egui::Panel::top("header").frame(theme::panel(6)).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.menu_button("File", |ui| chosen = file_menu(ui, files, &preferences.recent));
            ui.menu_button("Examples", |ui| {
                let examples: Vec<_> = import::examples().map(PathBuf::from).collect();
                scenes(ui, files, &examples, example_name);
            });
            ui.separator();
            for (number, &option) in (1..).zip(Tab::ALL) {
                let label = RichText::new(option.name()).size(14.0);
                ui.selectable_value(tab, option, label).on_hover_text(format!("{} ({number})", option.purpose()));
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let button = ui.button("?");
                if button.on_hover_text(format!("{} ({})", Command::Help.label(), Command::Help.keys(ui))).clicked() {
                    chosen = Some(Command::Help);
                }
                scene(ui, files);
            });
        });
        messages(ui, files, gpu);
    });
    chosen
}

/// Without the prefix that marks it as built in.
fn example_name(path: &Path) -> String {
    name_of(path).rsplit(':').next().unwrap_or_default().to_owned()
}

fn file_menu(ui: &mut Ui, files: &mut Files, recent: &[PathBuf]) -> Option<Command> {
    let mut chosen = None;
    menu_item(ui, &mut chosen, Command::Open, Command::Open.label(), true);
    ui.add_enabled_ui(!recent.is_empty(), |ui| ui.menu_button("Recent", |ui| scenes(ui, files, recent, name_of)));
    for command in [Command::Previous, Command::Next, Command::Reload] {
        menu_item(ui, &mut chosen, command, command.label(), true);
    }
    ui.separator();
    let destination = files.open.as_ref().map(|open| name_of(&open.document.destination()));
    let is_open = destination.is_some();
    let save_label = format!("Save {}", destination.unwrap_or_default());
    menu_item(ui, &mut chosen, Command::Save, save_label.trim_end(), is_open);
    for command in [Command::SaveAs, Command::Screenshot, Command::CopyRenderLine] {
        menu_item(ui, &mut chosen, command, command.label(), is_open);
    }
    ui.separator();
    menu_item(ui, &mut chosen, Command::Quit, Command::Quit.label(), true);
    chosen
}

fn menu_item(ui: &mut Ui, chosen: &mut Option<Command>, command: Command, label: &str, is_enabled: bool) {
    let button = Button::new(label).shortcut_text(command.keys(ui));
    if ui.add_enabled(is_enabled, button).clicked() && chosen.is_none() {
        *chosen = Some(command);
    }
}

/// A list of scenes, each of which opens with a click.
fn scenes(ui: &mut Ui, files: &mut Files, paths: &[PathBuf], name: fn(&Path) -> String) {
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    egui::ScrollArea::vertical().max_height(480.0).show_rows(
        ui,
        ui.spacing().interact_size.y,
        paths.len(),
        |ui, shown| {
            for path in &paths[shown] {
                if ui.button(name(path)).on_hover_text(path.display().to_string()).clicked() {
                    files.ask(Intent::Open(path.clone()));
                }
            }
        },
    );
}

/// The open scene's name and size.
fn scene(ui: &mut Ui, files: &mut Files) {
    let Some(Open { world, document, .. }) = &files.open else { return };
    let scene = &world.stage.scene;
    let removed = if world.settings.scene_lights { scene.lights.len() - scene.shining_lights().count() } else { 0 };
    let lights = (world.stage.light_count() as usize).saturating_sub(removed);
    if ui.available_width() > 280.0 {
        ui.weak(format!("{}, {}", counted(scene.objects.len() as u64, "object"), counted(lights as u64, "light")));
    }
    let name = format!("{}{}", if world.editor.has_unsaved() { "*" } else { "" }, name_of(document.path()));
    let button = ui.add(Button::new(name).truncate()).on_hover_text("The scenes that the arrow keys step through");
    egui::Popup::menu(&button).show(|ui| scenes(ui, files, &files.library.scenes(), name_of));
}

fn messages(ui: &mut Ui, files: &mut Files, gpu: &Gpu) {
    for message in [&mut files.notices.fault, &mut files.notices.problem] {
        let Some(text) = message.clone() else { continue };
        ui.horizontal_top(|ui| {
            if ui.small_button("×").accessible_name("Dismiss").clicked() {
                *message = None;
            }
            ui.add(egui::Label::new(RichText::new(text).color(theme::WARNING)).wrap());
        });
    }
    let Some(Open { world, .. }) = &files.open else { return };
    let (_, notice) = step_down(gpu, &world.settings);
    if let Some(notice) = notice {
        warning(ui, &notice);
    }
    let warnings = &world.stage.scene.warnings;
    let (shown, rest) = warnings.split_at(warnings.len().min(WARNINGS_SHOWN));
    for message in shown {
        warning(ui, message);
    }
    if !rest.is_empty() {
        ui.small(format!("and {} more", rest.len())).on_hover_ui(|ui| {
            for message in rest.iter().take(WARNINGS_IN_TOOLTIP) {
                warning(ui, message);
            }
        });
    }
}
