//! Runs a sweep a frame at a time, and plots it as it goes.

use std::time::Duration;

use anyhow::Result;
use egui::{Slider, Ui};

use super::{Tool, sweep_plot};
use crate::{
    analysis::{
        comparison::SOFTWARE_WARNING,
        contest::Contender,
        sweep::{Axis, Curves, Sweep},
    },
    app::{
        panels::{
            inspector,
            widgets::{hint, scrolling, section, setting, toggle, warning},
        },
        preferences::Preferences,
        theme,
        world::World,
    },
    gpu::Gpu,
    render::{paths, step_down},
    scene::settings::{Choice, RenderPath, Settings, choice},
};

choice!(Constant {
    Overlap = "constant overlap",
    Range = "constant range",
});

pub struct SweepTool {
    axis: Axis,
    constant: Constant,
    /// For each path, whether it takes part.
    chosen: Vec<bool>,
    is_wanted: bool,
    running: Option<Sweep>,
    curves: Option<Curves>,
}

impl Default for SweepTool {
    fn default() -> Self {
        let chosen = RenderPath::ALL.iter().map(|&path| path != paths::ORACLE).collect();
        Self { axis: Axis::Lights, constant: Constant::Overlap, chosen, is_wanted: false, running: None, curves: None }
    }
}

impl Tool for SweepTool {
    fn panel(&mut self, ui: &mut Ui, world: &mut World, _: &mut Preferences) {
        scrolling(ui, |ui| {
            ui.add_enabled_ui(!self.is_wanted, |ui| self.plan(ui, world));
            ui.add_space(12.0);
            let button = egui::Button::new((
                egui::Atom::grow(),
                if self.is_wanted { "Cancel" } else { "Start" },
                egui::Atom::grow(),
            ))
            .min_size(egui::vec2(ui.available_width(), 26.0));
            self.is_wanted ^= ui.add_enabled(self.chosen.contains(&true), button.fill(theme::ACCENT)).clicked();
            if let Some(sweep) = &self.running {
                ui.add(egui::ProgressBar::new(sweep.progress()).show_percentage().corner_radius(2));
            }
            hint(ui, "It times the camera and settings of the View tab. Going to another tab pauses it.");
        });
    }

    fn picture(&mut self, ui: &mut Ui, world: &mut World, gpu: &Gpu) {
        world.fit_picture(ui, ui.available_size());
        egui::Frame::new().fill(theme::WELL).inner_margin(20).show(ui, |ui| {
            ui.take_available_space();
            let Some(curves) = &self.curves else {
                ui.centered_and_justified(|ui| ui.weak("Choose the paths and press Start."));
                return;
            };
            ui.heading(format!("Frame time: {}", curves.conditions));
            if gpu.is_software() {
                warning(ui, SOFTWARE_WARNING);
            }
            sweep_plot::show(ui, curves);
            scrolling(ui, |ui| {
                for finding in curves.findings() {
                    ui.label(finding);
                }
            });
        });
    }

    fn draw(&mut self, gpu: &Gpu, world: &mut World) -> Result<Option<Duration>> {
        if !self.is_wanted {
            return Ok(self.running.take().map(|_| Duration::ZERO));
        }
        let sweep = match self.running.take() {
            Some(sweep) => sweep,
            None => self.start(gpu, world)?,
        };
        let sweep = self.running.insert(sweep);
        let stepped = sweep.step(gpu, &mut world.stage);
        self.is_wanted = matches!(stepped, Ok(true));
        self.curves = Some(sweep.curves.clone());
        stepped.map(|_| Some(Duration::ZERO))
    }

    fn close(&mut self) {}

    fn forget_scene(&mut self) {
        self.running = None;
    }

    fn holds_time(&self) -> bool {
        true
    }
}

impl SweepTool {
    fn plan(&mut self, ui: &mut Ui, world: &mut World) {
        section(ui, "Paths");
        for (chosen, path) in self.chosen.iter_mut().zip(RenderPath::ALL) {
            ui.checkbox(chosen, path.name()).on_hover_text("Whether this path is timed");
        }
        section(ui, "Against");
        toggle(ui, &mut self.axis, |axis| match axis {
            Axis::Lights => "From 1 to 16,384 extra lights, with the scene's own off",
            Axis::Resolution => "From 320 to 3,840 pixels on the longer side",
        });
        if self.axis != Axis::Lights {
            return;
        }
        section(ui, "Light range");
        toggle(ui, &mut self.constant, |constant| match constant {
            Constant::Overlap => "Lights shrink as they multiply",
            Constant::Range => "Lights keep their size",
        });
        if self.constant == Constant::Range {
            inspector::light_range(ui, "Range", world);
            hint(ui, "Each light stays as large, so more of them reach each pixel.");
        } else {
            setting(ui, "Overlap", "light-overlap", |ui| {
                ui.add(Slider::new(&mut world.settings.light_overlap, 1.0..=256.0).logarithmic(true).integer())
            });
            hint(ui, "Lights shrink as they multiply, so that about this many reach each point.");
        }
    }

    fn start(&self, gpu: &Gpu, world: &mut World) -> Result<Sweep> {
        let light_range = match (self.axis, self.constant) {
            (Axis::Resolution, _) => world.settings.light_range,
            (Axis::Lights, Constant::Overlap) => None,
            (Axis::Lights, Constant::Range) => Some(world.stage.scatter(&world.settings).range()),
        };
        let paths = RenderPath::ALL.iter().zip(&self.chosen).filter(|(_, chosen)| **chosen);
        let settings =
            paths.map(|(&path, _)| step_down(gpu, &Settings { path, light_range, ..world.settings.clone() }).0);
        let contenders = settings.map(Contender::named_after_its_path).collect();
        let (shot, _) = world.shot(gpu)?;
        Ok(Sweep::new(self.axis, contenders, Some(shot.camera)))
    }
}
