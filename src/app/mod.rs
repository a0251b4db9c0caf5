//! The window: the only code that knows winit and egui.

mod display;
mod editor;
mod files;
mod history;
mod job;
mod keys;
mod navigation;
mod notices;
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
    path::PathBuf,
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
#[cfg(feature = "internals")]
pub use world::World;

/// A driver that has been reset takes some seconds to come back.
const RECOVERY_ATTEMPTS: usize = 10;
const BETWEEN_ATTEMPTS: Duration = Duration::from_secs(1);

/// Shows the library's first scene until the window is closed. With no `size`, it has the one that it had last.
pub fn run(library: Library, adapter: AdapterChoice, size: Option<UVec2>) -> Result<()> {
    let mut builder = EventLoop::with_user_event();
    // The default menu's Quit ends the process unasked. Without it, Cmd+Q is a key like Ctrl+Q.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    let event_loop = builder
        .build()
        .map_err(|_| anyhow!("cannot open a window: no display was found; `latelight render` draws without one"))?;
    let proxy = event_loop.create_proxy();
    ctrlc::set_handler(move || _ = proxy.send_event(Signalled)).context("cannot listen for signals")?;

    let mut app =
        App { library: Some(library), adapter, size, viewer: None, display: None, outcome: Ok(()), rescued: None };
    let ended = std::panic::catch_unwind(AssertUnwindSafe(|| Ok(event_loop.run_app(&mut app)?)));
    // It is left only if the loop broke off, and then its display connection is gone.
    std::mem::forget(app.display.take());
    app.save_work();
    let loop_outcome = ended.unwrap_or_else(|_| Err(anyhow!("an internal error closed the window")));
    let Err(error) = loop_outcome.and(app.outcome) else { return Ok(()) };
    match app.rescued {
        Some(file) => Err(anyhow!("{error:#}; the edits are saved in {}", file.display())),
        None => Err(error),
    }
}

/// The process has had SIGINT, SIGTERM or SIGHUP.
struct Signalled;

struct App {
    /// Waits here until the viewer takes it, because winit allows no window before its loop has started.
    library: Option<Library>,
    adapter: AdapterChoice,
    /// The window's size in points, if the command line gave one.
    size: Option<UVec2>,
    viewer: Option<Viewer>,
    display: Option<Display>,
    /// The error that ended the loop. winit's callbacks cannot return one.
    outcome: Result<()>,
    /// The file that holds the edits that the user could not be asked about.
    rescued: Option<PathBuf>,
}

impl App {
    /// Saves the preferences and rescues unsaved edits, however the window ends. Doing it twice does no harm.
    fn save_work(&mut self) {
        let Some(viewer) = &mut self.viewer else { return };
        if !viewer.has_quit()
            && let Some(file) = viewer.rescue_edits()
        {
            viewer.preferences.remember(&file);
            self.rescued = Some(file);
        }
        viewer.preferences.save();
    }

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
            let display = reopen(event_loop, &window, &self.adapter, viewer.preferences.zoom)?;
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

fn reopen(event_loop: &ActiveEventLoop, window: &Arc<Window>, adapter: &AdapterChoice, zoom: f32) -> Result<Display> {
    for _ in 1..RECOVERY_ATTEMPTS {
        if let Ok(display) = Display::open(event_loop, window.clone(), adapter, zoom) {
            return Ok(display);
        }
        std::thread::sleep(BETWEEN_ATTEMPTS);
    }
    Display::open(event_loop, window.clone(), adapter, zoom)
        .context("the graphics device failed, and no new one can be had")
}

impl ApplicationHandler<Signalled> for App {
    fn user_event(&mut self, event_loop: &ActiveEventLoop, _: Signalled) {
        self.stop_on_error(event_loop, Err(anyhow!("a signal closed the window")));
    }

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
        if id != display.window.id() {
            return;
        }
        match event {
            WindowEvent::Destroyed => self.stop_on_error(event_loop, Err(anyhow!("the window was destroyed"))),
            WindowEvent::CloseRequested => {
                viewer.ask_to_quit();
                if viewer.has_quit() {
                    return event_loop.exit();
                }
                // There is a question about unsaved edits, which the user must be able to see.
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

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // When macOS ends the program, as at a logout, the loop never returns.
        self.save_work();
        // The surface must go while the display connection is still there.
        self.display = None;
    }
}
