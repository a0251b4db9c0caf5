//! The scene's tree, the selection's properties, and a picture to select and drag things in.

mod details;
mod gizmos;
mod lights;
mod overlay;
mod screen;
mod tree;

use std::time::Duration;

use anyhow::Result;
use egui::{Align2, Button, Ui};
use glam::UVec2;

use super::{Tool, steerable};
use crate::{
    app::{
        keys::Command,
        pane::Pane,
        panels::{
            inspector,
            overlay::legend,
            widgets::{caption, pixel_under, scrolling},
        },
        preferences::Preferences,
        theme,
        world::World,
    },
    gpu::Gpu,
    render::{
        ViewTarget,
        inspect::{Guides, pick},
    },
    scene::{
        light::LightType,
        property::{Property, Thing},
        settings::{Choice, Settings},
        value::Value,
    },
};
use details::Details;
use overlay::Overlay;
use screen::Screen;
use tree::Tree;

pub struct EditTool {
    pane: Pane,
    overlay: Overlay,
    guides: Guides,
    /// The node that the guides outline.
    outlined: Option<usize>,
    shows_bounds: bool,
    shows_lights: bool,
    tree: Tree,
    details: Details,
    /// The pixel whose object is to be selected, once the GPU has been asked.
    clicked: Option<UVec2>,
}

impl Default for EditTool {
    fn default() -> Self {
        Self {
            pane: Pane::new(1).converging(),
            overlay: Overlay::default(),
            guides: Guides::default(),
            outlined: None,
            shows_bounds: false,
            shows_lights: true,
            tree: Tree::default(),
            details: Details::default(),
            clicked: None,
        }
    }
}

impl Tool for EditTool {
    fn panel(&mut self, ui: &mut Ui, world: &mut World, preferences: &mut Preferences) {
        let tallest = (ui.available_height() * 0.7).max(80.0);
        let panel = egui::Panel::top("tree").frame(egui::Frame::new().inner_margin(egui::Margin::symmetric(0, 4)));
        let panel = panel.resizable(true).default_size(preferences.tree_height).size_range(80.0..=tallest);
        preferences.tree_height = panel.show(ui, |ui| self.tree.show(ui, world)).response.rect.height();
        scrolling(ui, |ui| self.details.show(ui, world));
        for command in [Command::Hide, Command::Isolate, Command::RemoveLight] {
            if command.pressed(ui) {
                run_command(command, world);
            }
        }
        if Command::Dismiss.pressed(ui) {
            world.selected = None;
        }
    }

    fn picture(&mut self, ui: &mut Ui, world: &mut World, gpu: &Gpu) {
        egui::Panel::top("guides")
            .frame(theme::panel(4))
            .show(ui, |ui| ui.horizontal_wrapped(|ui| self.toolbar(ui, world, gpu)));
        let picture = steerable(ui, world);
        self.pane.paint(ui.painter(), picture.rect);
        self.overlay.paint(ui.painter(), picture.rect);
        legend(ui, picture.rect, Align2::LEFT_BOTTOM, world.settings.view);
        if self.guides.grid {
            let text = format!("squares of {} m", Guides::grid_step(&world.stage));
            caption(ui.painter(), picture.rect, Align2::RIGHT_BOTTOM, text);
        }
        if let Some(node) = world.stage.scene.isolated {
            let text = format!("only {}", world.stage.scene.node_name(node));
            caption(ui.painter(), picture.rect, Align2::LEFT_TOP, text);
        }

        let Ok(camera) = world.camera() else { return };
        let screen = Screen::new(ui, picture.rect, camera, world.settings.size);
        if self.outlined != world.selected {
            self.outlined = world.selected;
            self.guides.outlined = world.selected.map_or(Vec::new(), |node| world.objects_under(node));
        }
        self.guides.line_width = ui.pixels_per_point().max(1.0);
        if self.shows_bounds {
            let bounds =
                if world.selected.is_some() { world.bounds_of(&self.guides.outlined) } else { world.stage.bounds };
            gizmos::bounds(&screen, bounds);
        }
        let light_under_pointer = lights::show(&screen, world, self.shows_lights, picture.hover_pos());
        gizmos::handles(ui, &screen, world);
        if picture.clicked() {
            if light_under_pointer.is_some() {
                world.selected = light_under_pointer;
                self.clicked = None;
            } else {
                self.clicked = pixel_under(&picture);
            }
        }
    }

    fn draw(&mut self, gpu: &Gpu, world: &mut World) -> Result<Option<Duration>> {
        let (shot, update_time) = world.shot(gpu)?;
        if let Some(pixel) = self.clicked.take() {
            let object = pick(gpu, &world.stage, shot.camera, &world.settings, pixel)?.map(|hit| hit.object);
            world.selected = object.map(|object| world.stage.scene.objects[object].node);
            self.details.object = object;
            return Ok(Some(Duration::ZERO));
        }
        let has_new_guides = self.overlay.draw(gpu, world, &self.guides, shot)?;
        let pause = self.pane.draw(gpu, &world.stage, &world.settings, shot, update_time)?;
        Ok(pause.or(has_new_guides.then_some(Duration::ZERO)))
    }

    fn targets(&self) -> Vec<&ViewTarget> {
        self.pane.target.iter().collect()
    }

    fn close(&mut self) {
        self.pane.close();
        self.overlay = Overlay::default();
    }

    fn forget_scene(&mut self) {
        self.outlined = None;
        self.guides.outlined.clear();
        self.details = Details::default();
        self.tree.forget_scene();
    }
}

impl EditTool {
    fn toolbar(&mut self, ui: &mut Ui, world: &mut World, gpu: &Gpu) {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.spacing_mut().combo_width = 130.0;
        inspector::view(ui, &mut world.settings.view).on_hover_text(Settings::help("view"));
        ui.add_space(12.0);
        let switches = [
            (Command::Wireframe, &mut self.guides.wireframe, "The edges of the triangles"),
            (Command::Bounds, &mut self.shows_bounds, "A box round the selection or the scene, with its size"),
            (Command::Grid, &mut self.guides.grid, "Squares on the ground, where Y is 0"),
            (Command::Lights, &mut self.shows_lights, "A dot for each light, to select it by"),
        ];
        for (command, is_on, help) in switches {
            let is_possible = command != Command::Wireframe || gpu.draws_wireframes();
            let button = ui.add_enabled(is_possible, Button::new(command.label()).selected(*is_on));
            let button = button.on_hover_text(format!("{help} ({})", command.keys(ui)));
            if is_possible
                && (button.on_disabled_hover_text("This adapter cannot draw it").clicked() || command.pressed(ui))
            {
                *is_on = !*is_on;
            }
        }
        ui.add_space(12.0);
        ui.menu_button("Add a light", |ui| {
            for &kind in LightType::ALL {
                if ui.button(kind.name()).clicked() {
                    lights::add(world, kind);
                }
            }
        });
        ui.add_space(12.0);
        if command_button(ui, Command::Undo, world.editor.can_undo()) {
            world.editor.undo(&mut world.stage);
        }
        if command_button(ui, Command::Redo, world.editor.can_redo()) {
            world.editor.redo(&mut world.stage);
        }
    }
}

fn command_button(ui: &mut Ui, command: Command, is_enabled: bool) -> bool {
    ui.add_enabled(is_enabled, Button::new(command.label())).on_hover_text(command.keys(ui)).clicked()
}

/// The commands that act on the selection.
fn run_command(command: Command, world: &mut World) {
    let scene = &world.stage.scene;
    match (command, world.selected) {
        (Command::Isolate, node) if node == scene.isolated => world.isolate(None),
        (Command::Isolate, node) => world.isolate(node),
        (Command::Frame, Some(node)) => world.focus(node),
        (Command::Hide, Some(node)) => {
            world.edit(Thing::Node(node), vec![(Property::Visible, Value::Flag(!scene.nodes[node].visible))])
        }
        (Command::RemoveLight, Some(node)) => {
            if let Some(light) = lights::at(scene, node) {
                world.edit(Thing::Light(light), vec![(Property::Removed, Value::Flag(true))]);
                world.selected = None;
            }
        }
        _ => {}
    }
}
