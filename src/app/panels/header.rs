//! The bar across the top: the scene, the tools, and what the user should know.

use egui::{Align, Layout, RichText, Ui};

use super::widgets::{menu, warning};
use crate::{
    analysis::figures::counted,
    app::{theme, tools::Tab, world::World},
    gpu::Gpu,
    import,
    render::step_down,
    scene::settings::Choice,
};

pub fn show(ui: &mut Ui, world: &mut World, tab: &mut Tab, gpu: &Gpu) {
    let frame = egui::Frame::new().fill(theme::PANEL).inner_margin(egui::Margin::symmetric(12, 6));
    egui::Panel::top("header").frame(frame).show(ui, |ui| {
        ui.horizontal(|ui| {
            for (number, &option) in (1..).zip(Tab::ALL) {
                let label = RichText::new(option.name()).size(14.0);
                ui.selectable_value(tab, option, label).on_hover_text(format!("{} ({number})", option.purpose()));
            }
            ui.separator();
            ui.menu_button("Examples", |ui| examples(ui, world));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| scene(ui, world));
        });
        let notice = step_down(gpu, &world.settings).1;
        for message in world.problem.iter().chain(&notice).chain(&world.stage.scene.warnings) {
            warning(ui, message);
        }
    });
}

fn scene(ui: &mut Ui, world: &mut World) {
    let counts = [(world.stage.scene.objects.len() as u64, "object"), (world.stage.light_count().into(), "light")];
    ui.weak(counts.map(|(number, noun)| counted(number, noun)).join(", "));
    let name = world.scene_name(world.shown);
    if world.library.paths.len() == 1 {
        ui.add(egui::Label::new(name).truncate());
        return;
    }
    ui.spacing_mut().combo_width = 220.0;
    menu(ui, "scene", &name, |ui| {
        for index in 0..world.library.paths.len() {
            let name = world.scene_name(index);
            ui.selectable_value(&mut world.requested, index, name);
        }
    });
}

fn examples(ui: &mut Ui, world: &mut World) {
    for name in [import::DEMO.to_owned()].into_iter().chain(import::examples()) {
        if ui.button(name.rsplit(':').next().unwrap_or_default()).clicked() {
            let paths = &mut world.library.paths;
            world.requested = paths.iter().position(|path| *path == name).unwrap_or(paths.len());
            paths.extend((world.requested == paths.len()).then(|| name.into()));
        }
    }
}
