//! Controls for the settings, in sections that the tools put together.

use egui::{Slider, SliderClamping, Ui};

use super::widgets::{choice_menu, hint, menu, section, setting, slider_or, toggle};
use crate::{
    app::{navigation::Mode, playback::Playback, theme, world::World},
    render::Stage,
    render::paths::{self, FirstPass, LightSearch},
    scene::{
        ALL_CLIPS, choose,
        settings::{Background, Choice, Environment, Settings, ViewMode},
    },
};

/// The sliders' upper ends.
const SLIDER_LIGHTS: u32 = 65_536;
const SLIDER_PIXEL_LIGHTS: u32 = 64;

/// The path, and the settings that only it has.
pub fn path(ui: &mut Ui, settings: &mut Settings) {
    toggle(ui, &mut settings.path, |path| paths::row_of(path).summary);
    let path = paths::row_of(settings.path);
    if path.lights == LightSearch::PerObject {
        setting(ui, "Pixel lights", "pixel-lights", |ui| {
            // The step past the slider's end stands for no limit.
            let mut number = settings.pixel_lights.unwrap_or(SLIDER_PIXEL_LIGHTS + 1);
            let text =
                |number, _| if number > SLIDER_PIXEL_LIGHTS.into() { "all".to_owned() } else { format!("{number}") };
            let slider = Slider::new(&mut number, 0..=SLIDER_PIXEL_LIGHTS + 1).logarithmic(true).custom_formatter(text);
            let response = ui.add(slider.clamping(SliderClamping::Edits));
            if response.changed() {
                settings.pixel_lights = (number <= SLIDER_PIXEL_LIGHTS).then_some(number);
            }
            response
        });
    }
    let mut prepass = path.has_prepass(settings);
    if path.first_pass != FirstPass::GBuffer
        && ui.checkbox(&mut prepass, "Depth prepass").on_hover_text(Settings::help("prepass")).changed()
    {
        settings.prepass = Some(prepass);
    }
}

/// A menu with a column for each family of views.
pub fn view(ui: &mut Ui, view: &mut ViewMode) -> egui::Response {
    let menu = egui::ComboBox::from_id_salt("view").selected_text(view.name()).height(600.0);
    let columns = |ui: &mut Ui| {
        let families: Vec<_> = ViewMode::ALL.chunk_by(|a, b| a.family() == b.family()).collect();
        for column in [&families[..3], &families[3..5], &families[5..6], &families[6..]] {
            ui.vertical(|ui| {
                ui.spacing_mut().item_spacing.y = 1.0;
                for family in column {
                    section(ui, family[0].family());
                    for &option in *family {
                        ui.selectable_value(view, option, option.name());
                    }
                }
            });
        }
    };
    menu.show_ui(ui, |ui| ui.horizontal_top(columns)).response.accessible_name("view")
}

/// The choices that the file offers, and the timeline.
pub fn contents(ui: &mut Ui, world: &mut World) {
    let duration = world.duration();
    let has_motion = world.has_motion();
    let scene = &world.stage.scene;
    if has_motion || scene.file_scenes.len() > 1 || !scene.variants.is_empty() {
        section(ui, "Scene");
    }
    if scene.file_scenes.len() > 1 {
        name_menu(ui, "Scene", &scene.file_scenes, None, &mut world.settings.scene);
    }
    if !scene.variants.is_empty() {
        name_menu(ui, "Variant", &scene.variants, None, &mut world.settings.variant);
    }
    if scene.animations.len() > 1 {
        let clips: Vec<_> = scene.animations.iter().map(|animation| animation.name.clone()).collect();
        name_menu(ui, "Animation", &clips, Some(ALL_CLIPS), &mut world.settings.animation);
    }
    if has_motion {
        ui.horizontal(|ui| timeline(ui, &mut world.playback, duration));
    }
}

/// Chooses the default, an `extra` word, or one of `names`. That is stored as its index, since names may repeat.
fn name_menu(ui: &mut Ui, label: &str, names: &[String], extra: Option<&str>, chosen: &mut Option<String>) {
    let text = |index: usize| format!("{index} {}", names[index]);
    let current = match chosen.as_deref() {
        Some(name) => choose(label, name, names.iter()).map_or(name.to_owned(), text),
        None => "default".to_owned(),
    };
    setting(ui, label, &label.to_lowercase(), |ui| {
        menu(ui, label, &current, |ui| {
            ui.selectable_value(chosen, None, "default");
            if let Some(word) = extra {
                ui.selectable_value(chosen, Some(word.to_owned()), word);
            }
            for index in 0..names.len() {
                ui.selectable_value(chosen, Some(index.to_string()), text(index));
            }
        })
    });
}

fn timeline(ui: &mut Ui, playback: &mut Playback, duration: f32) {
    ui.checkbox(&mut playback.playing, "Play")
        .on_hover_text("Plays the animation, the extra lights and the shaders (Space)");
    ui.spacing_mut().slider_width = ui.available_width() - 66.0;
    if duration > 0.0 {
        let mut time = playback.moment(duration).animation.unwrap_or(0.0);
        let slider = Slider::new(&mut time, 0.0..=duration).fixed_decimals(2).clamping(SliderClamping::Edits);
        if ui.add(slider.suffix(" s")).accessible_name("Time").changed() {
            playback.seconds = time.into();
            playback.playing = false;
        }
    }
}

pub fn lights(ui: &mut Ui, world: &mut World) {
    section(ui, "Lights");
    setting(ui, "Extra lights", "lights", |ui| {
        ui.add(
            Slider::new(&mut world.settings.lights, 0..=SLIDER_LIGHTS)
                .logarithmic(true)
                .clamping(SliderClamping::Edits),
        )
    });
    light_range(ui, "Their range", world);
    let settings = &mut world.settings;
    setting(ui, "Environment", "environment", |ui| {
        let mut options = vec![Environment::Studio, Environment::Dusk, Environment::None];
        if let Some(panorama) = &world.panorama {
            options.push(panorama.clone());
        }
        menu(ui, "environment", &settings.environment.name(), |ui| {
            for option in options {
                let name = option.name();
                ui.selectable_value(&mut settings.environment, option, name);
            }
        })
    });
    setting(ui, "Its intensity", "environment-intensity", |ui| {
        ui.add(Slider::new(&mut settings.environment_intensity, 0.0..=4.0).clamping(SliderClamping::Edits))
    });
    let thickest = 4.0 / world.stage.bounds.radius();
    let sliders = [
        ("Its rotation", "environment-rotation", &mut settings.environment_rotation, -180.0..=180.0),
        ("Its blur", "background-blur", &mut settings.background_blur, 0.0..=1.0),
        ("Fog", "fog", &mut settings.fog, 0.0..=thickest),
    ];
    for (label, key, value, range) in sliders {
        setting(ui, label, key, |ui| ui.add(Slider::new(value, range).clamping(SliderClamping::Edits)));
    }
    if !world.stage.scene.probes.is_empty()
        && ui.button("Refresh the probes").on_hover_text("Captures the scene as it now stands").clicked()
    {
        world.probe_revision = None;
    }
    ui.horizontal_wrapped(|ui| {
        let mut sky = settings.background == Background::Environment;
        if ui.checkbox(&mut sky, "Sky").on_hover_text("Whether the environment shows behind the scene").changed() {
            let [red, green, blue, _] = theme::WELL.to_array();
            settings.background = if sky { Background::Environment } else { Background::Color([red, green, blue]) };
        }
        ui.checkbox(&mut settings.scene_lights, "Scene's lights").on_hover_text(Settings::help("scene-lights"));
    });
}

pub fn light_range(ui: &mut Ui, label: &str, world: &mut World) {
    let automatic = world.stage.scatter(&world.settings).range();
    let radius = world.stage.bounds.radius();
    setting(ui, label, "light-range", |ui| {
        slider_or(ui, "auto", &mut world.settings.light_range, automatic, radius * 0.002..=radius * 2.0)
    });
}

pub fn picture(ui: &mut Ui, stage: &Stage, settings: &mut Settings) {
    let automatic = stage.metered_exposure();
    setting(ui, "Exposure", "exposure", |ui| {
        slider_or(ui, "auto", &mut settings.exposure, automatic, automatic / 64.0..=automatic * 64.0)
    });
    setting(ui, "Tone map", "tonemap", |ui| choice_menu(ui, "tonemap", &mut settings.tonemap));
    setting(ui, "Anti-aliasing", "aa", |ui| choice_menu(ui, "aa", &mut settings.aa));
    ui.horizontal_wrapped(|ui| {
        ui.checkbox(&mut settings.shadows, "Shadows").on_hover_text(Settings::help("shadows"));
        ui.checkbox(&mut settings.shadow_mask, "Mask").on_hover_text(Settings::help("shadow-mask"));
        ui.checkbox(&mut settings.ao, "Occlusion").on_hover_text(Settings::help("ao"));
    });
    setting(ui, "Blending", "transparency", |ui| choice_menu(ui, "transparency", &mut settings.transparency));
    setting(ui, "Bloom", "bloom", |ui| {
        ui.add(Slider::new(&mut settings.bloom, 0.0..=0.5).clamping(SliderClamping::Edits))
    });
    setting(ui, "Anisotropy", "anisotropy", |ui| ui.add(Slider::new(&mut settings.anisotropy, 1..=16)));
}

pub fn camera(ui: &mut Ui, world: &mut World) {
    section(ui, "Camera (C)");
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        for (mode, name, help) in [
            (Mode::Orbit, "orbit", "Dragging circles a point"),
            (Mode::Fly, "fly", "Dragging turns the camera where it stands"),
        ] {
            if ui.add(egui::Button::new(name).selected(world.mode == mode)).on_hover_text(help).clicked() {
                world.mode = mode;
            }
        }
        ui.spacing_mut().combo_width = ui.available_width();
        menu(ui, "camera", "Go to…", |ui| {
            if ui.selectable_label(false, "The subject (F)").clicked() {
                world.look_through(None);
            }
            for camera in world.stage.scene.cameras.clone() {
                if ui.selectable_label(false, format!("Camera {} {}", camera.index, camera.name)).clicked() {
                    world.look_through(Some(camera.index.to_string()));
                }
            }
        });
    });
    let (drag, scroll) = if world.mode == Mode::Orbit { ("orbits", "zooms") } else { ("looks", "sets the speed") };
    hint(ui, format!("Drag {drag}, right-drag pans, scroll {scroll}. WASD and QE move; Shift hurries."));
}
