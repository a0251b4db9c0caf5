//! The bar across the top: the menus, the tabs, the scene, and what the user should know.

use std::path::PathBuf;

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

/// Returns the command that was chosen from a menu.
pub fn show(ui: &mut Ui, files: &mut Files, tab: &mut Tab, preferences: &Preferences, gpu: &Gpu) -> Option<Command> {
    let mut chosen = None;
    egui::Panel::top("header").frame(theme::panel(6)).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.menu_button("File", |ui| chosen = file_menu(ui, files, &preferences.recent));
            ui.menu_button("Examples", |ui| {
                let name = |path: &PathBuf| name_of(path).rsplit(':').next().unwrap_or_default().to_owned();
                scenes(ui, files, &import::examples().map(PathBuf::from).collect::<Vec<_>>(), name);
            });
            ui.separator();
            for (number, &option) in (1..).zip(Tab::ALL) {
                let label = RichText::new(option.name()).size(14.0);
                ui.selectable_value(tab, option, label).on_hover_text(format!("{} ({number})", option.purpose()));
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if ui
                    .button("?")
                    .on_hover_text(format!("{} ({})", Command::Help.label(), Command::Help.keys(ui)))
                    .clicked()
                {
                    chosen = Some(Command::Help);
                }
                scene(ui, files);
            });
        });
        messages(ui, files, gpu);
    });
    chosen
}

fn file_menu(ui: &mut Ui, files: &mut Files, recent: &[PathBuf]) -> Option<Command> {
    let mut chosen = None;
    let mut item = |ui: &mut Ui, command: Command, label: &str, is_enabled| {
        let button = Button::new(label).shortcut_text(command.keys(ui));
        chosen = chosen.or(ui.add_enabled(is_enabled, button).clicked().then_some(command));
    };
    item(ui, Command::Open, Command::Open.label(), true);
    ui.add_enabled_ui(!recent.is_empty(), |ui| {
        ui.menu_button("Recent", |ui| scenes(ui, files, recent, |it| name_of(it)))
    });
    [Command::Previous, Command::Next, Command::Reload].into_iter().for_each(|it| item(ui, it, it.label(), true));
    ui.separator();
    let destination = files.open.as_ref().map(|open| name_of(&open.document.destination()));
    let is_open = destination.is_some();
    item(ui, Command::Save, format!("Save {}", destination.unwrap_or_default()).trim_end(), is_open);
    [Command::SaveAs, Command::Screenshot, Command::CopyRenderLine]
        .into_iter()
        .for_each(|it| item(ui, it, it.label(), is_open));
    ui.separator();
    item(ui, Command::Quit, Command::Quit.label(), true);
    chosen
}

fn scenes(ui: &mut Ui, files: &mut Files, paths: &[PathBuf], name: impl Fn(&PathBuf) -> String) {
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

fn scene(ui: &mut Ui, files: &mut Files) {
    let Some(Open { world, document, .. }) = &files.open else { return };
    let scene = &world.stage.scene;
    let removed = (scene.lights.len() - scene.shining_lights().count()) * usize::from(world.settings.scene_lights);
    let counts =
        [(scene.objects.len(), "object"), ((world.stage.light_count() as usize).saturating_sub(removed), "light")];
    if ui.available_width() > 280.0 {
        ui.weak(counts.map(|(number, noun)| counted(number as u64, noun)).join(", "));
    }
    let name = format!("{}{}", if world.editor.has_unsaved() { "*" } else { "" }, name_of(document.path()));
    let button = ui.add(Button::new(name).truncate()).on_hover_text("The scenes that the arrow keys step through");
    egui::Popup::menu(&button).show(|ui| scenes(ui, files, &files.library.scenes(), |it| name_of(it)));
}

fn messages(ui: &mut Ui, files: &mut Files, gpu: &Gpu) {
    for message in [&mut files.notices.fault, &mut files.notices.problem] {
        let Some(text) = message.clone() else { continue };
        ui.horizontal_top(|ui| {
            message.take_if(|_| ui.small_button("×").accessible_name("Dismiss").clicked());
            ui.add(egui::Label::new(RichText::new(text).color(theme::WARNING)).wrap());
        });
    }
    let Some(Open { world, .. }) = &files.open else { return };
    let (notice, warnings) = (step_down(gpu, &world.settings).1, &world.stage.scene.warnings);
    notice.iter().chain(warnings.iter().take(WARNINGS_SHOWN)).for_each(|message| warning(ui, message));
    if let Some(rest) = warnings.get(WARNINGS_SHOWN..).filter(|rest| !rest.is_empty()) {
        ui.small(format!("and {} more", rest.len()))
            .on_hover_ui(|ui| rest.iter().take(30).for_each(|it| warning(ui, it)));
    }
}
