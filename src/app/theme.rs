//! Colours and spacing.

use egui::{Color32, FontId, TextStyle, vec2};

use crate::render::palette;

pub const PANEL: Color32 = Color32::from_rgb(24, 25, 29);
/// Darker than a panel: behind text fields, cards and pictures.
pub const WELL: Color32 = Color32::from_rgb(14, 15, 18);
pub const TEXT: Color32 = color(palette::TEXT);
pub const FAINT: Color32 = Color32::from_rgb(140, 144, 154);
pub const WARNING: Color32 = Color32::from_rgb(240, 180, 90);
pub const SELECTION: Color32 = Color32::from_rgb(255, 158, 38);
pub const ACCENT: Color32 = Color32::from_rgb(52, 92, 148);

pub const fn color([red, green, blue]: palette::Color) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

pub fn pass_color(name: &str) -> Color32 {
    color(palette::of_pass(name))
}

/// It has no fill, because clearing the window to [`PANEL`] costs less. `padding` is above and below.
pub fn panel(padding: i8) -> egui::Frame {
    egui::Frame::new().inner_margin(egui::Margin::symmetric(12, padding))
}

pub(super) fn apply(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    context.all_styles_mut(|style| {
        style.text_styles.insert(TextStyle::Small, FontId::proportional(11.0));
        style.text_styles.insert(TextStyle::Heading, FontId::proportional(16.0));
        style.spacing.item_spacing = vec2(6.0, 5.0);
        style.spacing.button_padding = vec2(7.0, 2.0);
        style.interaction.selectable_labels = false;
        let visuals = &mut style.visuals;
        visuals.panel_fill = PANEL;
        visuals.window_fill = PANEL;
        visuals.extreme_bg_color = WELL;
        visuals.selection.bg_fill = ACCENT;
        visuals.selection.stroke.color = Color32::WHITE;
        visuals.slider_trailing_fill = true;
        visuals.weak_text_color = Some(FAINT);
        visuals.widgets.noninteractive.fg_stroke.color = TEXT;
        visuals.widgets.inactive.fg_stroke.color = TEXT;
        visuals.widgets.inactive.bg_fill = Color32::from_rgb(48, 50, 58);
        visuals.widgets.inactive.weak_bg_fill = Color32::from_rgb(40, 42, 49);
    });
}
