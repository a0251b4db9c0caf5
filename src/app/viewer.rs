//! What the window shows, and what one of its frames does.

use std::time::{Duration, Instant};

use anyhow::Result;
use egui::Key;

use super::{
    Library, Opened,
    display::Canvas,
    navigation::Mode,
    panels::{header, widgets::pressed},
    theme,
    tools::{Tab, Tools},
    world::World,
};
use crate::{gpu::Gpu, scene::settings::Choice};

/// After a long frame or a long rest, time moves on by this at most.
const LONGEST_STEP_SECONDS: f32 = 0.25;
const TAB_KEYS: [Key; 5] = [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5];

pub struct Viewer {
    pub world: World,
    tools: Tools,
    tab: Tab,
    /// The one whose tool holds memory on the GPU.
    drawn_tab: Tab,
    last_frame: Instant,
}

impl Viewer {
    pub fn new(gpu: &Gpu, library: Library, opened: Opened) -> Result<Self> {
        let world = World::new(gpu, library, opened)?;
        let tools = Tools::new(&world.settings);
        Ok(Self { world, tools, tab: Tab::View, drawn_tab: Tab::View, last_frame: Instant::now() })
    }

    pub fn title(&self) -> String {
        format!("{} - {} - latelight", self.world.scene_name(self.world.shown), self.world.settings.path.name())
    }

    /// Lays out the interface and acts on the input.
    pub fn show(&mut self, ui: &mut egui::Ui, gpu: &Gpu) {
        let since = std::mem::replace(&mut self.last_frame, Instant::now());
        self.world.seconds = since.elapsed().as_secs_f32().min(LONGEST_STEP_SECONDS);
        self.world.watch(ui.ctx());
        self.shortcuts(ui);
        header::show(ui, &mut self.world, &mut self.tab, gpu);
        let (world, tool) = (&mut self.world, self.tools.get(self.tab));
        if world.playback.playing && world.has_motion() && !tool.holds_time() {
            world.playback.seconds += f64::from(world.seconds);
        }
        let frame = egui::Frame::new().fill(theme::PANEL).inner_margin(egui::Margin::symmetric(12, 4));
        let panel = egui::Panel::left("inspector").frame(frame).default_size(292.0).size_range(240.0..=480.0);
        panel.show(ui, |ui| tool.panel(ui, world));
        egui::CentralPanel::no_frame().show(ui, |ui| tool.picture(ui, world, gpu));
    }

    fn shortcuts(&mut self, ui: &egui::Ui) {
        let world = &mut self.world;
        if pressed(ui, Key::C) {
            world.mode = if world.mode == Mode::Orbit { Mode::Fly } else { Mode::Orbit };
        }
        if pressed(ui, Key::F) {
            world.look_through(None);
        }
        world.playback.playing ^= pressed(ui, Key::Space);
        if let Some((&tab, _)) = Tab::ALL.iter().zip(TAB_KEYS).find(|&(_, key)| pressed(ui, key)) {
            self.tab = tab;
        }
    }

    /// Draws what has changed, and returns how soon to come back.
    pub fn draw(&mut self, canvas: &mut Canvas) -> Result<Option<Duration>> {
        let shown = self.world.shown;
        let attempt = self.world.open_requested(canvas.gpu);
        let has_new_scene = attempt == Some(true);
        if has_new_scene || self.drawn_tab != self.tab {
            self.tools.get(std::mem::replace(&mut self.drawn_tab, self.tab)).close(canvas);
        }
        if has_new_scene && self.world.shown != shown {
            self.tools = Tools::new(&self.world.settings);
        }
        let pause = self.tools.get(self.tab).draw(canvas, &mut self.world)?;
        Ok(attempt.map(|_| Duration::ZERO).or(pause))
    }
}
