//! The window's tabs. Only the open one does any work or holds any targets.

mod advice;
mod compare;
mod debugger;
mod edit;
mod sweep;
mod sweep_plot;
mod view;

use std::time::Duration;

use anyhow::Result;
use egui::Ui;

use super::{preferences::Preferences, world::World};
use crate::{
    gpu::Gpu,
    render::ViewTarget,
    scene::settings::{Settings, choice},
};

choice!(Tab {
    View = "View",
    Compare = "Compare",
    Sweep = "Sweep",
    Debug = "Debug",
    Advice = "Advice",
    Edit = "Edit",
});

impl Tab {
    pub fn purpose(self) -> &'static str {
        match self {
            Self::View => "Look at the scene, and at what each pass costs",
            Self::Compare => "Two paths or settings on one camera and one clock",
            Self::Sweep => "Frame time against light count or resolution",
            Self::Debug => "Freeze a frame and step through its draws",
            Self::Advice => "What costs the most in this view",
            Self::Edit => "Find, inspect and change objects, lights and materials",
        }
    }
}

pub trait Tool {
    /// Fills the panel on the left.
    fn panel(&mut self, ui: &mut Ui, world: &mut World, preferences: &mut Preferences);

    /// Fills the rest of the window.
    fn picture(&mut self, ui: &mut Ui, world: &mut World, gpu: &Gpu);

    /// Does its work on the GPU, and returns how soon to come back.
    fn draw(&mut self, gpu: &Gpu, world: &mut World) -> Result<Option<Duration>>;

    /// Gives back its memory on the GPU, because another tab or another scene has been opened.
    fn close(&mut self);

    /// Those whose pictures it shows.
    fn targets(&self) -> Vec<&ViewTarget> {
        Vec::new()
    }

    /// The scene has been read again, so its indices mean other things.
    fn forget_scene(&mut self) {}

    /// Whether the clock stands still for it.
    fn holds_time(&self) -> bool {
        false
    }
}

/// In the order of the tabs.
pub struct Tools([Box<dyn Tool>; 6]);

impl Tools {
    pub fn new(settings: &Settings) -> Self {
        Self([
            Box::new(view::ViewTool::default()),
            Box::new(compare::Compare::new(settings)),
            Box::new(sweep::SweepTool::default()),
            Box::new(debugger::Debugger::default()),
            Box::new(advice::Advice::default()),
            Box::new(edit::EditTool::default()),
        ])
    }

    pub fn forget_scene(&mut self) {
        for tool in &mut self.0 {
            tool.forget_scene();
        }
    }

    pub fn get(&mut self, tab: Tab) -> &mut dyn Tool {
        &mut *self.0[tab as usize]
    }
}

/// The rest of the window as a picture that the user can steer through.
fn steerable(ui: &mut Ui, world: &mut World) -> egui::Response {
    world.fit_picture(ui, ui.available_size());
    let picture = ui.allocate_rect(ui.available_rect_before_wrap(), egui::Sense::click_and_drag());
    world.steer(ui, &picture);
    picture
}

/// The shorter of two pauses, where `None` waits for ever.
pub fn sooner(a: Option<Duration>, b: Option<Duration>) -> Option<Duration> {
    a.into_iter().chain(b).min()
}
