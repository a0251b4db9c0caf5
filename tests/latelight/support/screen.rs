//! The program's window on a private Xvfb.

use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

use x11rb::{
    connection::Connection,
    protocol::{
        xproto::{self, AtomEnum, ConfigureWindowAux, ConnectionExt, ImageFormat, InputFocus, MapState},
        xtest::ConnectionExt as _,
    },
    rust_connection::RustConnection,
};

use super::program::latelight;

/// Only a hung program takes this long.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Screen {
    x: RustConnection,
    window: xproto::Window,
    /// The program, and then the server.
    processes: [Running; 2],
}

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(began.elapsed() < PATIENCE, "the window never showed {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

impl Screen {
    /// Preferences go below `home`.
    pub fn with(arguments: &str, home: &std::path::Path) -> Self {
        let mut xvfb = Command::new("Xvfb");
        xvfb.args("-displayfd 1 -screen 0 1280x800x24 -nolisten tcp -noreset".split(' '));
        let mut server = Running(xvfb.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb is installed"));
        let number = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        let display = format!(":{number}");
        let (x, _) = x11rb::connect(Some(&display)).unwrap();

        let mut program = latelight(&std::env::temp_dir(), arguments);
        let program = Running(
            program
                .env("XDG_CONFIG_HOME", home)
                .env("DISPLAY", display)
                .env("WINIT_X11_SCALE_FACTOR", "1")
                .spawn()
                .unwrap(),
        );
        let is_shown =
            |&window: &u32| x.get_window_attributes(window).unwrap().reply().unwrap().map_state == MapState::VIEWABLE;
        let windows = || x.query_tree(x.setup().roots[0].root).unwrap().reply().unwrap().children;
        let window = eventually("itself", || windows().into_iter().find(is_shown));
        Self { x, window, processes: [program, server] }
    }

    pub fn wait_for(&self, what: &str, condition: impl Fn() -> bool) {
        eventually(what, || condition().then_some(()));
    }

    pub fn size(&self) -> (u16, u16) {
        let geometry = self.x.get_geometry(self.window).unwrap().reply().unwrap();
        (geometry.width, geometry.height)
    }

    pub fn pixels(&self) -> Vec<[u8; 3]> {
        let (width, height) = self.size();
        let image = self.x.get_image(ImageFormat::Z_PIXMAP, self.window, 0, 0, width, height, !0).unwrap();
        image.reply().unwrap().data.as_chunks().0.iter().map(|&[blue, green, red, _]| [red, green, blue]).collect()
    }

    pub fn title(&self) -> String {
        let name = self.x.get_property(false, self.window, AtomEnum::WM_NAME, AtomEnum::ANY, 0, 256).unwrap();
        String::from_utf8(name.reply().unwrap().value).unwrap()
    }

    /// A lower-case letter, a digit or a space, whose key symbols are their character codes.
    pub fn press(&self, key: char) {
        let (first, last) = (self.x.setup().min_keycode, self.x.setup().max_keycode);
        let map = self.x.get_keyboard_mapping(first, last - first).unwrap().reply().unwrap();
        let place = map.keysyms.chunks(map.keysyms_per_keycode.into()).position(|symbols| symbols[0] == key as u32);
        self.x.set_input_focus(InputFocus::PARENT, self.window, x11rb::CURRENT_TIME).unwrap().check().unwrap();
        for event in [xproto::KEY_PRESS_EVENT, xproto::KEY_RELEASE_EVENT] {
            self.x
                .xtest_fake_input(event, first + place.unwrap() as u8, 0, x11rb::NONE, 0, 0, 0)
                .unwrap()
                .check()
                .unwrap();
        }
    }

    /// What a window manager does for the close button. Returns the program's exit status.
    pub fn close(mut self) -> Option<i32> {
        let atom = |name: &str| self.x.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom;
        let event = xproto::ClientMessageEvent::new(
            32,
            self.window,
            atom("WM_PROTOCOLS"),
            [atom("WM_DELETE_WINDOW"), 0, 0, 0, 0],
        );
        self.x.send_event(false, self.window, xproto::EventMask::NO_EVENT, event).unwrap().check().unwrap();
        eventually("its end", || self.processes[0].0.try_wait().unwrap()).code()
    }

    /// Returns the program's exit status.
    pub fn signal(mut self, signal: i32) -> Option<i32> {
        // SAFETY: it takes plain numbers, and the process is this test's own child.
        assert_eq!(unsafe { libc::kill(self.processes[0].0.id() as i32, signal) }, 0);
        eventually("its end", || self.processes[0].0.try_wait().unwrap()).code()
    }

    pub fn click(&self, x: i16, y: i16) {
        self.x.warp_pointer(x11rb::NONE, self.window, 0, 0, 0, 0, x, y).unwrap().check().unwrap();
        for event in [xproto::BUTTON_PRESS_EVENT, xproto::BUTTON_RELEASE_EVENT] {
            self.x.xtest_fake_input(event, 1, 0, x11rb::NONE, 0, 0, 0).unwrap().check().unwrap();
        }
    }

    pub fn resize(&self, width: u32, height: u32) {
        let size = ConfigureWindowAux::new().width(width).height(height);
        self.x.configure_window(self.window, &size).unwrap().check().unwrap();
    }

    /// What a window manager does to minimise and restore.
    pub fn hide_and_show(&self) {
        self.x.unmap_window(self.window).unwrap().check().unwrap();
        self.x.map_window(self.window).unwrap().check().unwrap();
    }
}
