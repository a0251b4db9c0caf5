//! Small pieces that the panels share.

use egui::{RichText, Ui};

use crate::scene::settings::{Choice, Settings};

const LABEL_WIDTH: f32 = 72.0;

pub fn section(ui: &mut Ui, title: &str) {
    ui.add_space(9.0);
    ui.label(RichText::new(title.to_uppercase()).small().weak().extra_letter_spacing(1.0));
}

/// A labelled control, with the help of the setting that it edits as a tooltip.
pub fn setting(ui: &mut Ui, label: &str, key: &str, control: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        let size = egui::vec2(LABEL_WIDTH, ui.spacing().interact_size.y);
        ui.allocate_ui_with_layout(size, *ui.layout(), |ui| {
            ui.set_min_size(size);
            ui.label(label).on_hover_text(Settings::help(key));
        });
        ui.spacing_mut().slider_width = (ui.available_width() - 66.0).max(40.0);
        ui.spacing_mut().combo_width = ui.available_width();
        control(ui);
    });
}

/// One button for each option.
pub fn toggle<T: Choice>(ui: &mut Ui, value: &mut T) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = egui::vec2(3.0, 3.0);
        for &option in T::ALL {
            if ui.add(egui::Button::new(option.name()).selected(*value == option)).clicked() {
                *value = option;
            }
        }
    });
}

pub fn menu(ui: &mut Ui, id: &str, current: &str, options: impl FnOnce(&mut Ui)) {
    egui::ComboBox::from_id_salt(id).selected_text(current).truncate().show_ui(ui, options);
}

/// Three significant digits or so.
pub fn rounded(value: f64) -> String {
    let decimals = (2.0 - value.abs().log10().floor()).clamp(0.0, 12.0);
    if value == 0.0 { "0".to_owned() } else { format!("{value:.*}", decimals as usize) }
}

pub fn milliseconds(ms: f64) -> String {
    format!("{ms:.*}", if ms < 100.0 { 2 } else { 1 })
}

/// With commas between the thousands.
pub fn count(number: u64) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", count(number / 1000), number % 1000) }
}

pub fn megabytes(bytes: u64) -> String {
    format!("{:.1} MB", bytes as f64 / 1e6)
}
