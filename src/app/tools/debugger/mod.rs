//! The frame debugger. It shows a step by drawing the frozen frame again, up to that step.

mod details;
mod steps;

use std::time::Duration;

use anyhow::Result;
use egui::{Align2, DragValue, Rect, Ui};

use super::Tool;
use crate::{
    analysis::timing::Spread,
    app::{
        panels::{
            inspector,
            probe::PixelProbe,
            widgets::{caption, section},
        },
        picture,
        preferences::Preferences,
        theme,
        world::{Shot, World},
    },
    gpu::{Gpu, Texture},
    render::inspect::{Channels, Lookup, Replay, TargetName, show_target},
    scene::settings::{Choice, Settings},
};

pub struct Debugger {
    /// The index of the chosen step. One that is past the end stands for the last.
    step: usize,
    /// The target, the channels and the levels that the user has chosen.
    lookup: Lookup,
    frozen: Option<FrozenFrame>,
    /// What the picture shows.
    shown: Option<Lookup>,
    /// The pass that the lookup was last chosen for.
    pass: &'static str,
    picture: Option<Texture>,
    probe: PixelProbe,
    /// Which of the step's objects the details are of.
    instance: usize,
}

/// A replay, and what it was drawn from.
struct FrozenFrame {
    replay: Replay,
    settings: Settings,
    shot: Shot,
    /// The index of the last step that was drawn.
    step: usize,
}

impl Default for Debugger {
    fn default() -> Self {
        Self {
            step: usize::MAX,
            lookup: Lookup { target: TargetName::Picture, channels: Channels::Rgb, levels: [0.0, 1.0] },
            frozen: None,
            shown: None,
            pass: "",
            picture: None,
            probe: PixelProbe::default(),
            instance: 0,
        }
    }
}

impl Tool for Debugger {
    fn panel(&mut self, ui: &mut Ui, world: &mut World, _: &mut Preferences) {
        section(ui, "Path");
        inspector::path(ui, &mut world.settings);
        section(ui, "Steps (up and down arrows)");
        if let Some(FrozenFrame { replay, .. }) = &self.frozen {
            steps::show(ui, replay, &world.stage.scene, &mut self.step);
        }
    }

    fn picture(&mut self, ui: &mut Ui, world: &mut World, _: &Gpu) {
        let frame = theme::panel(4);
        egui::Panel::bottom("step").frame(frame).exact_size(190.0).show(ui, |ui| {
            if let Some(FrozenFrame { replay, step, .. }) = &self.frozen {
                details::show(ui, &replay.steps[*step], world, &mut self.instance);
            }
        });
        egui::Panel::top("lookup").frame(frame).show(ui, |ui| ui.horizontal_wrapped(|ui| self.choose_lookup(ui)));

        world.fit_picture(ui, ui.available_size());
        let picture = ui.allocate_rect(ui.available_rect_before_wrap(), egui::Sense::click());
        picture::paint(ui.painter(), picture.rect, self.picture.as_ref());
        let Some(FrozenFrame { replay, step, .. }) = &self.frozen else { return };
        if let Some(crate::gpu::Rectangle { first, last }) = replay.steps[*step].scissor {
            let place = |pixel: glam::UVec2| {
                picture.rect.min + egui::vec2(pixel.x as f32, pixel.y as f32) / ui.pixels_per_point()
            };
            let scissor = Rect::from_min_max(place(first), place(last + 1));
            ui.painter().rect_stroke(scissor, 0, (1.0, theme::WARNING), egui::StrokeKind::Inside);
        }
        let text = format!("{} after step {}", self.lookup.target.name(), step + 1);
        caption(ui.painter(), picture.rect, Align2::RIGHT_TOP, text);
        self.probe.show(ui, &picture);
    }

    fn draw(&mut self, gpu: &Gpu, world: &mut World) -> Result<Option<Duration>> {
        let (shot, _) = world.shot(gpu)?;
        let mut has_news = self.probe.read(gpu, world, shot)?;
        let is_up_to_date = self
            .frozen
            .as_ref()
            .is_some_and(|frozen| frozen.settings == world.settings && frozen.shot == shot && frozen.step == self.step);
        if !is_up_to_date {
            let replay = Replay::up_to(self.step, gpu, &world.stage, shot.camera, &world.settings)?;
            self.step = self.step.min(replay.steps.len() - 1);
            let pass = replay.steps[self.step].pass;
            if self.pass != pass || self.lookup.target.of(&replay.target).is_none() {
                self.pass = pass;
                self.look_at(TargetName::drawn_by(pass), &replay, gpu)?;
            }
            self.frozen = Some(FrozenFrame { replay, settings: world.settings.clone(), shot, step: self.step });
            self.shown = None;
        }
        if self.shown != Some(self.lookup)
            && let Some(frozen) = self.frozen.take()
        {
            if self.shown.is_some_and(|shown| shown.target != self.lookup.target) {
                self.look_at(self.lookup.target, &frozen.replay, gpu)?;
            }
            self.picture = show_target(gpu, &frozen.replay.target, self.lookup);
            self.frozen = Some(frozen);
            self.shown = Some(self.lookup);
            has_news = true;
        }
        Ok(has_news.then_some(Duration::ZERO))
    }

    fn close(&mut self) {
        *self = Self::default();
    }

    fn holds_time(&self) -> bool {
        true
    }
}

impl Debugger {
    /// Reversed depth is nearly black as it is, so its levels start from what it holds.
    fn look_at(&mut self, target: TargetName, replay: &Replay, gpu: &Gpu) -> Result<()> {
        let mut white = 1.0;
        if let Some(texture) = target.of(&replay.target)
            && texture.format().is_depth_stencil_format()
        {
            let depths: Vec<f32> = texture.read(gpu)?;
            // A sample of the texels is enough. A depth of 0 is the background.
            let sample = depths.into_iter().step_by(61).filter(|&depth| depth > 0.0).map(f64::from);
            white = Spread::of(sample).map_or(1.0, |spread| spread.p95 as f32);
        }
        self.lookup.target = target;
        self.lookup.levels = [0.0, white];
        Ok(())
    }

    fn choose_lookup(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.x = 3.0;
        for &target in TargetName::ALL {
            let exists = self.frozen.as_ref().is_some_and(|frozen| target.of(&frozen.replay.target).is_some());
            if ui.add_enabled(exists, egui::Button::new(target.name()).selected(self.lookup.target == target)).clicked()
            {
                self.lookup.target = target;
            }
        }
        ui.add_space(14.0);
        for &channels in Channels::ALL {
            ui.selectable_value(&mut self.lookup.channels, channels, channels.name());
        }
        ui.add_space(14.0);
        let speed = (self.lookup.levels[1] - self.lookup.levels[0]).abs().max(1e-9) / 200.0;
        for (level, name) in self.lookup.levels.iter_mut().zip(["black ", "white "]) {
            ui.add(DragValue::new(level).speed(speed).prefix(name).max_decimals(8));
        }
    }
}
