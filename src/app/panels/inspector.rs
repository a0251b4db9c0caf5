//! The panel of settings.

use egui::{Slider, SliderClamping, Ui};

use super::widgets::{count, menu, rounded, section, setting, toggle};
use crate::{
    app::{navigation::Mode, theme, viewer::Viewer},
    render::THUMBNAIL_VIEWS,
    scene::settings::{Background, Choice, Environment, RenderPath, ViewMode},
};

const SLIDER_LIGHTS: u32 = 65_536;

pub fn show(ui: &mut Ui, viewer: &mut Viewer) {
    let frame = egui::Frame::new().fill(theme::PANEL).inner_margin(12);
    egui::Panel::left("inspector").frame(frame).default_size(284.0).size_range(240.0..=480.0).show(ui, |ui| {
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            scene(ui, viewer);
            path(ui, viewer);
            lights(ui, viewer);
            gbuffer(ui, viewer);
            picture(ui, viewer);
            camera(ui, viewer);
        });
    });
}

fn scene(ui: &mut Ui, viewer: &mut Viewer) {
    let name = viewer.scene_name(viewer.shown);
    if viewer.library.paths.len() == 1 {
        ui.add(egui::Label::new(egui::RichText::new(name).heading()).truncate());
    } else {
        ui.spacing_mut().combo_width = ui.available_width();
        menu(ui, "scene", &name, |ui| {
            for index in 0..viewer.library.paths.len() {
                let name = viewer.scene_name(index);
                ui.selectable_value(&mut viewer.requested, index, name);
            }
        });
    }
    let [objects, lights] = [viewer.stage.scene.objects.len() as u64, viewer.stage.light_count().into()].map(count);
    ui.weak(format!("{objects} objects, {lights} lights"));
    for message in viewer.problem.iter().chain(&viewer.stage.scene.warnings) {
        ui.label(egui::RichText::new(message).small().color(theme::WARNING));
    }
}

fn path(ui: &mut Ui, viewer: &mut Viewer) {
    section(ui, "Path (P)");
    toggle(ui, &mut viewer.settings.path);
    ui.horizontal_wrapped(|ui| {
        ui.checkbox(&mut viewer.shows_overlay, "Timings (T)");
        ui.checkbox(&mut viewer.draws_continuously, "Keep drawing")
            .on_hover_text("Draw even when nothing changes, to time a still view");
        if viewer.settings.path == RenderPath::ForwardPlus {}
    });
}

fn lights(ui: &mut Ui, viewer: &mut Viewer) {
    section(ui, "Lights");
    let settings = &mut viewer.settings;
    setting(ui, "Extra lights", "lights", |ui| {
        ui.add(Slider::new(&mut settings.lights, 0..=SLIDER_LIGHTS).logarithmic(true).clamping(SliderClamping::Edits));
    });
    let (automatic, radius) = (viewer.stage.scatter(settings).range(), viewer.stage.bounds.radius());
    setting(ui, "Their range", "light-range", |ui| {
        slider_with_auto(ui, &mut settings.light_range, automatic, radius * 0.002..=radius * 2.0);
    });
    setting(ui, "Environment", "environment", |ui| {
        let mut options = vec![Environment::Studio, Environment::Dusk, Environment::None];
        options.extend(viewer.panorama.clone());
        menu(ui, "environment", &settings.environment.name(), |ui| {
            for option in options {
                let name = option.name();
                ui.selectable_value(&mut settings.environment, option, name);
            }
        });
    });
    setting(ui, "Its intensity", "environment-intensity", |ui| {
        ui.add(Slider::new(&mut settings.environment_intensity, 0.0..=4.0).clamping(SliderClamping::Edits));
    });
    ui.horizontal(|ui| {
        ui.add_enabled(
            viewer.playback.has_motion(settings),
            egui::Checkbox::new(&mut viewer.playback.playing, "Animate (Space)"),
        );
        let mut sky = settings.background == Background::Environment;
        if ui.checkbox(&mut sky, "Show sky").changed() {
            let [red, green, blue, _] = theme::WELL.to_array();
            settings.background = if sky { Background::Environment } else { Background::Color([red, green, blue]) };
        }
    });
}

/// A logarithmic slider that shows `automatic` until it is moved, and after a right click.
fn slider_with_auto(ui: &mut Ui, value: &mut Option<f32>, automatic: f32, range: std::ops::RangeInclusive<f32>) {
    let mut shown = value.unwrap_or(automatic);
    let is_automatic = value.is_none();
    let text = |number, _| if is_automatic { "auto".to_owned() } else { rounded(number) };
    let slider =
        Slider::new(&mut shown, range).logarithmic(true).clamping(SliderClamping::Edits).custom_formatter(text);
    let response = ui.add(slider).on_hover_text(format!("{}. Right-click for auto.", rounded(shown.into())));
    if response.hovered() && ui.input(|input| input.pointer.secondary_down() || input.pointer.secondary_released()) {
        *value = None;
    } else if response.changed() {
        *value = Some(shown);
    }
}

fn gbuffer(ui: &mut Ui, viewer: &mut Viewer) {
    section(ui, "G-buffer");
    toggle(ui, &mut viewer.settings.view);
    let Some(target) = viewer.pane.target.as_ref().filter(|target| target.gbuffer().is_some()) else {
        ui.weak(format!("{} writes no G-buffer.", viewer.settings.path.name()));
        return;
    };
    let width = (ui.available_width() - ui.spacing().item_spacing.x) / 2.0;
    let picture_size = egui::vec2(target.size().x as f32, target.size().y as f32);
    let size = picture_size * (width / picture_size.max_elem());
    for row in [[0, 1], [2, 3]] {
        ui.horizontal(|ui| {
            for index in row {
                let (mode, response) = (THUMBNAIL_VIEWS[index], ui.allocate_response(size, egui::Sense::click()));
                viewer.pane.thumbnails[index].paint(ui.painter(), response.rect);
                let caption = ui.painter().layout_no_wrap(
                    format!("RT{index} {}", mode.name()),
                    egui::FontId::proportional(11.0),
                    theme::TEXT,
                );
                ui.painter().rect_filled(
                    egui::Rect::from_min_size(response.rect.min, caption.size() + egui::vec2(8.0, 2.0)),
                    0,
                    theme::WELL.gamma_multiply(0.8),
                );
                ui.painter().galley(response.rect.min + egui::vec2(4.0, 1.0), caption, theme::TEXT);
                if response.on_hover_cursor(egui::CursorIcon::PointingHand).clicked() {
                    viewer.settings.view = if viewer.settings.view == mode { ViewMode::Final } else { mode };
                }
            }
        });
    }
}

fn picture(ui: &mut Ui, viewer: &mut Viewer) {
    section(ui, "Picture");
    let settings = &mut viewer.settings;
    let automatic = viewer.stage.metered_exposure();
    setting(ui, "Exposure", "exposure", |ui| {
        slider_with_auto(ui, &mut settings.exposure, automatic, automatic / 64.0..=automatic * 64.0)
    });
    setting(ui, "Tone map", "tonemap", |ui| toggle(ui, &mut settings.tonemap));
    setting(ui, "Anisotropy", "anisotropy", |ui| drop(ui.add(Slider::new(&mut settings.anisotropy, 1..=16))));
}

fn camera(ui: &mut Ui, viewer: &mut Viewer) {
    section(ui, "Camera (C)");
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        for (mode, name) in [(Mode::Orbit, "orbit"), (Mode::Fly, "fly")] {
            if ui.add(egui::Button::new(name).selected(viewer.mode == mode)).clicked() {
                viewer.mode = mode;
            }
        }
        ui.spacing_mut().combo_width = ui.available_width();
        menu(ui, "camera", "Go to…", |ui| {
            if ui.selectable_label(false, "Whole scene (F)").clicked() {
                viewer.look_through(None);
            }
            for camera in viewer.stage.scene.cameras.clone() {
                if ui.selectable_label(false, format!("Camera {} {}", camera.index, camera.name)).clicked() {
                    viewer.look_through(Some(camera.index.to_string()));
                }
            }
        });
    });
    let (drag, scroll) = if viewer.mode == Mode::Orbit { ("orbits", "zooms") } else { ("looks", "sets the speed") };
    ui.label(
        egui::RichText::new(format!("Drag {drag}, right-drag pans, scroll {scroll}. WASD and QE move; Shift hurries."))
            .small()
            .weak(),
    );
}
