//! The window's tabs. Only the open one does any work or holds any targets.

mod advice;
mod compare;
mod debugger;
mod sweep;
mod view;

use std::time::Duration;

use anyhow::Result;
use egui::Ui;

use super::{display::Canvas, world::World};
use crate::{
    gpu::Gpu,
    scene::settings::{Settings, choice},
};

choice!(Tab {
    View = "View",
    Compare = "Compare",
    Sweep = "Sweep",
    Debug = "Debug",
    Advice = "Advice",
});

impl Tab {
    pub fn purpose(self) -> &'static str {
        match self {
            Self::View => "Look at the scene, and at what each pass costs",
            Self::Compare => "Two paths or settings on one camera and one clock",
            Self::Sweep => "Frame time against light count or resolution",
            Self::Debug => "Freeze a frame and step through its draws",
            Self::Advice => "What costs the most in this view",
        }
    }
}

pub trait Tool {
    /// Fills the panel on the left.
    fn panel(&mut self, ui: &mut Ui, world: &mut World);

    /// Fills the rest of the window.
    fn picture(&mut self, ui: &mut Ui, world: &mut World, gpu: &Gpu);

    /// Does its work on the GPU, and returns how soon to come back.
    fn draw(&mut self, canvas: &mut Canvas, world: &mut World) -> Result<Option<Duration>>;

    fn close(&mut self, canvas: &mut Canvas);

    /// Whether the clock stands still for it.
    fn holds_time(&self) -> bool {
        false
    }
}

/// In the order of the tabs.
pub struct Tools([Box<dyn Tool>; 5]);

impl Tools {
    pub fn new(settings: &Settings) -> Self {
        Self([
            Box::new(view::ViewTool::default()),
            Box::new(compare::Compare::new(settings)),
            Box::new(sweep::SweepTool::default()),
            Box::new(debugger::Debugger::default()),
            Box::new(advice::Advice::default()),
        ])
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

fn sooner(a: Option<Duration>, b: Option<Duration>) -> Option<Duration> {
    a.into_iter().chain(b).min()
}
