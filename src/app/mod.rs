//! The window: the only code that knows winit and egui.

mod display;
mod editor;
mod files;
mod history;
mod job;
mod keys;
mod navigation;
mod notices;
mod painter;
mod pane;
mod panels;
mod picture;
mod playback;
mod preferences;
mod share;
mod theme;
mod tools;
mod viewer;
mod world;

use std::{
    panic::AssertUnwindSafe,
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, anyhow};
use glam::UVec2;
use winit::{
    application::ApplicationHandler,
    dpi::LogicalSize,
    event::{StartCause, WindowEvent},
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop},
    window::{Window, WindowId},
};

use crate::gpu::AdapterChoice;

use display::Display;
pub use files::Library;
pub use preferences::Preferences;
pub use viewer::Viewer;
pub use world::World;

/// A driver that has been reset takes some seconds to come back.
const RECOVERY_ATTEMPTS: usize = 10;
const BETWEEN_ATTEMPTS: Duration = Duration::from_secs(1);

/// Shows the library's first scene until the window is closed. With no `size`, it has the one that it had last.
pub fn run(library: Library, adapter: AdapterChoice, size: Option<UVec2>) -> Result<()> {
    let event_loop = EventLoop::new()
        .map_err(|_| anyhow!("cannot open a window: no display was found; `latelight render` draws without one"))?;
    let mut app = App { library: Some(library), adapter, size, viewer: None, display: None, outcome: Ok(()) };
    let ended = std::panic::catch_unwind(AssertUnwindSafe(|| Ok(event_loop.run_app(&mut app)?)));
    let outcome = ended.unwrap_or_else(|_| Err(anyhow!("an internal error closed the window"))).and(app.outcome);
    // It is left only if the loop broke off, and then its display connection is gone.
    std::mem::forget(app.display);
    let Some(mut viewer) = app.viewer else { return outcome };
    viewer.preferences.save();
    outcome.map_err(|error| match viewer.rescue_edits() {
        Some(file) => anyhow!("{error:#}; the edits are saved in {}", file.display()),
        None => error,
    })
}

struct App {
    /// winit allows no window before its loop has started.
    library: Option<Library>,
    adapter: AdapterChoice,
    size: Option<UVec2>,
    viewer: Option<Viewer>,
    display: Option<Display>,
    outcome: Result<()>,
}

impl App {
    fn start(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let Some(library) = self.library.take() else { return Ok(()) };
        let preferences = Preferences::of_user();
        let [width, height] = self.size.map_or(preferences.window_size, Into::into);
        let attributes = Window::default_attributes()
            .with_title("latelight")
            .with_inner_size(LogicalSize::new(width, height))
            .with_maximized(preferences.maximized && self.size.is_none())
            .with_min_inner_size(LogicalSize::new(480, 320));
        #[cfg(target_os = "linux")]
        let attributes = winit::platform::x11::WindowAttributesExtX11::with_name(attributes, "latelight", "latelight");
        let window = Arc::new(event_loop.create_window(attributes).context("cannot open a window")?);
        let display = self.display.insert(Display::open(event_loop, window, &self.adapter, preferences.zoom)?);
        let viewer = self.viewer.insert(Viewer::new(display.gpu.clone(), library, preferences));
        viewer.takes_size_of_scene = self.size.is_none();
        viewer.open_first();
        Ok(())
    }

    fn redraw(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let (Some(viewer), Some(display)) = (&mut self.viewer, &mut self.display) else { return Ok(()) };
        let pause = display.frame(viewer)?;
        if viewer.has_quit() {
            event_loop.exit();
        } else if let Some(broken) = self.display.take_if(|display| display.gpu.fault().is_some()) {
            let window = broken.into_window();
            let open = || Display::open(event_loop, window.clone(), &self.adapter, viewer.preferences.zoom);
            let retry = |opened: Result<_>, _| opened.or_else(|_| (std::thread::sleep(BETWEEN_ATTEMPTS), open()).1);
            let display = (1..RECOVERY_ATTEMPTS)
                .fold(open(), retry)
                .context("the graphics device failed, and no new one can be had")?;
            viewer.recover(self.display.insert(display).gpu.clone());
        }
        let wake = pause.and_then(|pause| Instant::now().checked_add(pause));
        event_loop.set_control_flow(wake.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
        Ok(())
    }

    fn stop_on_error(&mut self, event_loop: &ActiveEventLoop, result: Result<()>) {
        if result.is_err() {
            self.outcome = result;
            event_loop.exit();
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let started = self.start(event_loop);
        self.stop_on_error(event_loop, started);
    }

    fn new_events(&mut self, event_loop: &ActiveEventLoop, cause: StartCause) {
        if let (StartCause::ResumeTimeReached { .. }, Some(display)) = (cause, &self.display) {
            event_loop.set_control_flow(ControlFlow::Wait);
            display.window.request_redraw();
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        let (Some(viewer), Some(display)) = (&mut self.viewer, &mut self.display) else { return };
        match event {
            _ if id != display.window.id() => {}
            WindowEvent::Destroyed => self.stop_on_error(event_loop, Err(anyhow!("the window was destroyed"))),
            WindowEvent::CloseRequested => {
                viewer.ask_to_quit();
                if viewer.has_quit() {
                    return event_loop.exit();
                }
                display.window.set_minimized(false);
                display.window.request_redraw();
            }
            WindowEvent::RedrawRequested => {
                let drawn = self.redraw(event_loop);
                self.stop_on_error(event_loop, drawn);
            }
            event => display.handle(&event),
        }
    }

    /// The surface must go while the display connection is still there.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.display = None;
    }
}
