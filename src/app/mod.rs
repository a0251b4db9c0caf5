//! The window: the only code that knows winit and egui.

mod display;
mod history;
mod navigation;
mod pane;
mod panels;
mod playback;
mod theme;
mod tools;
mod viewer;
mod watcher;
mod world;

use std::{
    path::PathBuf,
    sync::{Arc, Mutex},
    time::Instant,
};

use anyhow::{Result, anyhow};
use winit::{
    application::ApplicationHandler,
    event::{StartCause, WindowEvent},
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop},
    window::WindowId,
};

use crate::{
    import,
    scene::{Scene, settings::Settings},
};
pub use display::Canvas;
use display::Display;
pub use viewer::Viewer;

type Opened = (Scene, Settings);

/// The scenes that the window offers.
pub struct Library {
    pub paths: Vec<PathBuf>,
    /// What the command line changes in each scene's own settings.
    adjust: Box<dyn Fn(Settings) -> Settings>,
    /// Those that the last opening read, or tried to.
    files: Arc<Mutex<Vec<PathBuf>>>,
}

impl Library {
    pub fn new(paths: Vec<PathBuf>, adjust: impl Fn(Settings) -> Settings + 'static) -> Self {
        Self { paths, adjust: Box::new(adjust), files: Arc::default() }
    }

    fn take_files(&self) -> Vec<PathBuf> {
        std::mem::take(&mut self.files.lock().expect("no panic under the lock"))
    }
    pub fn open(&self, index: usize, choose: impl Fn(Settings) -> Settings) -> Result<Opened> {
        import::open_with(&self.paths[index], &import::Access::Attended(self.files.clone()), &|own| {
            choose((self.adjust)(own))
        })
    }
}

/// Shows the library's first scene until the window is closed.
pub fn run(library: Library) -> Result<()> {
    let first = library.open(0, |settings| settings)?;
    let event_loop = EventLoop::new()
        .map_err(|_| anyhow!("cannot open a window: no display was found; `latelight render` draws without one"))?;
    let mut app = App { waiting: Some((library, first)), running: None, outcome: Ok(()) };
    event_loop.run_app(&mut app)?;
    app.outcome
}

struct App {
    /// winit allows no window before its loop has started.
    waiting: Option<(Library, Opened)>,
    running: Option<(Viewer, Display)>,
    outcome: Result<()>,
}

impl App {
    fn start(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let Some((library, first)) = self.waiting.take() else { return Ok(()) };
        let display = Display::open(event_loop, first.1.size)?;
        self.running = Some((Viewer::new(&display.gpu, library, first)?, display));
        Ok(())
    }

    fn redraw(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let Some((viewer, display)) = &mut self.running else { return Ok(()) };
        let pause = display.frame(viewer)?;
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
        if let (StartCause::ResumeTimeReached { .. }, Some((_, display))) = (cause, &self.running) {
            event_loop.set_control_flow(ControlFlow::Wait);
            display.window.request_redraw();
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested => {
                let drawn = self.redraw(event_loop);
                self.stop_on_error(event_loop, drawn);
            }
            event => self.running.iter_mut().for_each(|(_, display)| display.handle(&event)),
        }
    }

    /// The surface must go while the display connection is still there.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.running = None;
    }
}
