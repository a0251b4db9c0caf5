//! Small pieces that the panels share.

use std::ops::RangeInclusive;

use egui::{Align, Align2, Layout, Rect, Response, RichText, Slider, SliderClamping, Ui};

use crate::{
    analysis::figures::rounded,
    app::theme,
    scene::settings::{Choice, Settings},
};

const LABEL_WIDTH: f32 = 78.0;
const MARGIN: f32 = 10.0;

pub fn section(ui: &mut Ui, title: &str) {
    ui.add_space(9.0);
    ui.label(RichText::new(title.to_uppercase()).small().weak().extra_letter_spacing(1.0));
}

/// A labelled control, with the help of the setting that it edits as a tooltip.
pub fn setting(ui: &mut Ui, label: &str, key: &str, control: impl FnOnce(&mut Ui) -> Response) {
    labelled(ui, label, Settings::help(key), control);
}

pub fn labelled(ui: &mut Ui, label: &str, help: &str, control: impl FnOnce(&mut Ui) -> Response) {
    ui.horizontal(|ui| {
        let size = egui::vec2(LABEL_WIDTH, ui.spacing().interact_size.y);
        let label = ui.allocate_ui_with_layout(size, *ui.layout(), |ui| {
            ui.set_min_size(size);
            ui.add(egui::Label::new(label).truncate().show_tooltip_when_elided(false)).on_hover_text(help)
        });
        ui.spacing_mut().slider_width = (ui.available_width() - 66.0).max(40.0);
        ui.spacing_mut().combo_width = ui.available_width();
        control(ui).labelled_by(label.inner.id).on_hover_text(help);
    });
}

/// One button for each option, with a tooltip.
pub fn toggle<T: Choice>(ui: &mut Ui, value: &mut T, help: impl Fn(T) -> &'static str) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = egui::vec2(3.0, 3.0);
        for &option in T::ALL {
            if ui.add(egui::Button::new(option.name()).selected(*value == option)).on_hover_text(help(option)).clicked()
            {
                *value = option;
            }
        }
    });
}

pub fn menu(ui: &mut Ui, name: &str, current: &str, options: impl FnOnce(&mut Ui)) -> Response {
    egui::ComboBox::from_id_salt(name)
        .selected_text(current)
        .truncate()
        .show_ui(ui, options)
        .response
        .accessible_name(name)
}

pub fn choice_menu<T: Choice>(ui: &mut Ui, name: &str, value: &mut T) -> Response {
    menu(ui, name, value.name(), |ui| {
        for &option in T::ALL {
            ui.selectable_value(value, option, option.name());
        }
    })
}

/// A logarithmic slider that shows `word` and stands at `unset` until it is moved, and after a right click.
pub fn slider_or(ui: &mut Ui, word: &str, value: &mut Option<f32>, unset: f32, range: RangeInclusive<f32>) -> Response {
    let mut shown = value.unwrap_or(unset);
    let is_unset = value.is_none();
    let text = |number, _| if is_unset { word.to_owned() } else { rounded(number) };
    let slider =
        Slider::new(&mut shown, range).logarithmic(true).clamping(SliderClamping::Edits).custom_formatter(text);
    let response = ui.add(slider).on_hover_text(format!("{}. Right-click for {word}.", rounded(shown.into())));
    if response.hovered() && ui.input(|input| input.pointer.secondary_down() || input.pointer.secondary_released()) {
        *value = None;
    } else if response.changed() {
        *value = Some(shown);
    }
    response
}

pub fn scrolling(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, contents);
}

/// A label on the left and a value on the right.
pub fn row(ui: &mut Ui, label: &str, value: impl Into<egui::WidgetText>) {
    ui.horizontal(|ui| {
        ui.weak(label);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.add(egui::Label::new(value).truncate()));
    });
}

pub fn hint(ui: &mut Ui, text: impl Into<String>) {
    ui.label(RichText::new(text).small().weak());
}

pub fn warning(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).small().color(theme::WARNING));
}

pub fn card_frame() -> egui::Frame {
    egui::Frame::new().fill(theme::WELL.gamma_multiply(0.9)).corner_radius(6).inner_margin(MARGIN)
}

/// A dark card over one corner of the picture.
pub fn card(ui: &Ui, id: &str, picture: Rect, corner: Align2, contents: impl FnOnce(&mut Ui)) {
    let area = egui::Area::new(egui::Id::unique(id)).pivot(corner).interactable(false).fade_in(false);
    area.fixed_pos(corner.pos_in_rect(&picture.shrink(MARGIN))).show(ui.ctx(), |ui| {
        card_frame().show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.spacing_mut().interact_size.y = 15.0;
            contents(ui);
        });
    });
}

/// A few words on one corner of a picture.
pub fn caption(painter: &egui::Painter, picture: Rect, corner: Align2, text: String) {
    let words = painter.layout_no_wrap(text, egui::FontId::proportional(12.0), theme::TEXT);
    let padding = egui::vec2(5.0, 1.0);
    let place = corner.align_size_within_rect(words.size() + 2.0 * padding, picture);
    painter.rect_filled(place, 0, theme::WELL.gamma_multiply(0.8));
    painter.galley(place.min + padding, words, theme::TEXT);
}

/// The picture's pixel that the pointer is pressing on.
pub fn pixel_under(picture: &Response) -> Option<glam::UVec2> {
    let at = (picture.interact_pointer_pos()? - picture.rect.min) * picture.ctx.pixels_per_point();
    Some(glam::UVec2::new(at.x as u32, at.y as u32))
}
