//! What the window shows, and what one of its frames does.

use std::{
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

use egui::{Key, Ui};
use glam::UVec2;

use super::{
    files::{Arrival, Files, Intent, Library, Open, name_of},
    job::POLL,
    keys::Command,
    panels::{dialogs, header, status},
    preferences::Preferences,
    share, theme,
    tools::{Tab, Tools, sooner},
};
use crate::{
    gpu::{Fault, Gpu},
    scene::settings::{Choice, Settings},
};

/// After a long frame or a long rest, time moves on by this at most.
const LONGEST_STEP_SECONDS: f32 = 0.25;
/// A device that fails again within this many frames is not given the same scene once more.
const PROBATION_FRAMES: u32 = 3;
const TAB_KEYS: [Key; 6] = [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6];

pub struct Viewer {
    gpu: Arc<Gpu>,
    files: Files,
    pub preferences: Preferences,
    /// Whether the first scene may set the window's size.
    pub takes_size_of_scene: bool,
    /// The size that the first scene asks for, until the window has taken it.
    wanted_size: Option<UVec2>,
    /// `None` while there is no scene, or it is on a device that is gone.
    tools: Option<Tools>,
    tab: Tab,
    /// The one whose tool holds memory on the GPU.
    drawn_tab: Tab,
    /// To go back to, if new ones cannot be drawn.
    good_settings: Option<Settings>,
    /// Frames left to draw before a new device is trusted. 0 if none has failed lately.
    probation_frames: u32,
    shows_help: bool,
    /// For the file watcher to wake the window with.
    context: egui::Context,
    last_frame: Instant,
}

impl Viewer {
    pub fn new(gpu: Arc<Gpu>, library: Library, preferences: Preferences) -> Self {
        Self {
            files: Files::new(gpu.clone(), library),
            gpu,
            preferences,
            takes_size_of_scene: false,
            wanted_size: None,
            tools: None,
            tab: Tab::View,
            drawn_tab: Tab::View,
            good_settings: None,
            probation_frames: 0,
            shows_help: false,
            context: egui::Context::default(),
            last_frame: Instant::now(),
        }
    }

    pub fn open_first(&mut self) {
        self.files.open_first();
    }

    pub fn title(&self) -> String {
        let Some(Open { world, document, .. }) = &self.files.open else { return "latelight".to_owned() };
        let mark = if world.editor.has_unsaved() { "*" } else { "" };
        format!("{mark}{} - {} - latelight", name_of(document.path()), world.settings.path.name())
    }

    pub fn take_wanted_size(&mut self) -> Option<UVec2> {
        self.wanted_size.take()
    }

    pub fn ask_to_quit(&mut self) {
        self.files.ask(Intent::Quit);
    }

    pub fn has_quit(&self) -> bool {
        self.files.has_quit
    }

    pub fn rescue_edits(&mut self) -> Option<PathBuf> {
        self.files.rescue_edits()
    }

    /// Goes on with a new device, after a fault of the old one.
    pub fn recover(&mut self, gpu: Arc<Gpu>) {
        let fault = self.gpu.fault().cloned();
        self.gpu = gpu.clone();
        let is_first = self.probation_frames == 0;
        self.probation_frames = PROBATION_FRAMES;
        // Any other fault may have been caused by the newest settings.
        if !matches!(fault, Some(Fault::Lost)) {
            self.restore_settings();
        }
        self.tools = None;
        self.files.move_to(gpu, is_first);
        let remedy = if is_first {
            ", so the scene has been loaded again"
        } else {
            ". F5 tries again; any edits are kept, and can be saved"
        };
        self.files.notices.fault = fault.map(|fault| format!("{fault}{remedy}"));
    }

    /// Goes back to the last settings that could be drawn. Returns whether that changed anything.
    fn restore_settings(&mut self) -> bool {
        let (Some(good), Some(Open { world, .. })) = (self.good_settings.clone(), &mut self.files.open) else {
            return false;
        };
        let good = Settings { size: world.settings.size, ..good };
        let has_changed = world.settings != good;
        world.settings = good;
        has_changed
    }

    /// Lays out the interface and acts on the input.
    pub fn show(&mut self, ui: &mut Ui) {
        self.context = ui.ctx().clone();
        self.preferences.zoom = ui.ctx().zoom_factor();
        let dropped = ui.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        self.files.take(dropped);
        if let Some(tab) = tab_chosen_by_key(ui) {
            self.tab = tab;
        }

        let chosen = header::show(ui, &mut self.files, &mut self.tab, &self.preferences, &self.gpu);
        let pressed: Vec<_> = Command::all().filter(|command| command.pressed(ui)).collect();
        for command in chosen.into_iter().chain(pressed) {
            self.run_command(command, ui);
        }
        let area = self.show_tool(ui);
        status::show(ui, area, &mut self.files);
        dialogs::question(ui, &mut self.files);
        dialogs::help(ui, &mut self.shows_help);
    }

    /// Returns where its picture is.
    fn show_tool(&mut self, ui: &mut Ui) -> egui::Rect {
        let seconds = self.last_frame.elapsed().as_secs_f32();
        self.last_frame = Instant::now();
        let (Some(tools), Some(Open { world, .. })) = (&mut self.tools, &mut self.files.open) else {
            return status::blank(ui, self.files.is_busy());
        };
        let tool = tools.get(self.tab);
        world.seconds = seconds.min(LONGEST_STEP_SECONDS);
        if world.playback.playing && world.has_motion() && !tool.holds_time() {
            world.playback.seconds += f64::from(world.seconds);
        }
        let panel = egui::Panel::left("inspector").frame(theme::panel(4)).size_range(240.0..=640.0);
        let panel = panel.default_size(self.preferences.panel_width).show(ui, |ui| {
            // In a child of its own, so that nothing in it can widen the panel.
            tool.panel(&mut ui.new_child(egui::UiBuilder::new().max_rect(ui.max_rect())), world, &mut self.preferences);
            ui.take_available_space();
        });
        self.preferences.panel_width = panel.response.rect.width();
        if std::mem::take(&mut world.wants_selection_shown) {
            self.tab = Tab::Edit;
            ui.ctx().request_repaint();
        }
        let area = ui.available_rect_before_wrap();
        egui::CentralPanel::no_frame().show(ui, |ui| tool.picture(ui, world, &self.gpu));
        if !ui.input(|input| input.pointer.any_down()) && !ui.ctx().egui_wants_keyboard_input() {
            world.editor.end_gesture();
        }
        area
    }

    /// Runs a command that works in every tab. The tools read the keys of their own commands.
    fn run_command(&mut self, command: Command, ui: &Ui) {
        let files = &mut self.files;
        match (command, &mut files.open) {
            (Command::Open, _) => files.choose_file(),
            (Command::Previous, _) => files.step(-1),
            (Command::Next, _) => files.step(1),
            (Command::Reload, _) => files.ask(Intent::Reload),
            (Command::Save, _) => _ = files.save(None),
            (Command::SaveAs, _) => files.choose_destination(),
            (Command::Quit, _) => files.ask(Intent::Quit),
            (Command::Help, _) => self.shows_help = true,
            (Command::Dismiss, _) => files.dismiss(),
            (Command::Screenshot, _) => self.save_screenshots(),
            (Command::CopyRenderLine, Some(Open { world, document, .. })) => {
                let Some(line) = files.notices.ok_or_report(share::render_command(world, document)) else { return };
                let caveat = if world.editor.has_unsaved() { " Save first for it to have your edits." } else { "" };
                files.notices.tell(format!("Copied the render command.{caveat}"));
                ui.ctx().copy_text(line);
            }
            (Command::Play, Some(Open { world, .. })) => world.playback.playing = !world.playback.playing,
            (Command::Frame, Some(Open { world, .. })) => match world.selected {
                Some(node) if self.tab == Tab::Edit => world.focus(node),
                _ => world.look_through(None),
            },
            (Command::CameraMode, Some(Open { world, .. })) => world.mode = world.mode.other(),
            (Command::Undo, Some(Open { world, .. })) => world.editor.undo(&mut world.stage),
            (Command::Redo, Some(Open { world, .. })) => world.editor.redo(&mut world.stage),
            _ => {}
        }
    }

    /// Saves each picture that the open tab shows.
    fn save_screenshots(&mut self) {
        let Some(Open { document, .. }) = &self.files.open else { return };
        let targets = self.tools.as_mut().map_or(Vec::new(), |tools| tools.get(self.tab).targets());
        if targets.is_empty() {
            self.files.notices.tell("This tab has no picture to save.".to_owned());
            return;
        }
        let mut names = Vec::new();
        for target in targets {
            let saved = share::screenshot(&self.gpu, target, document);
            let Some(file) = self.files.notices.ok_or_report(saved) else { return };
            names.push(file.display().to_string());
        }
        self.files.notices.tell(format!("Saved {}", names.join(" and ")));
    }

    /// Draws what has changed, and returns how soon to come back.
    pub fn draw(&mut self) -> Option<Duration> {
        let was_busy = self.files.is_busy();
        let arrival = self.files.update(&self.context);
        if arrival.is_some() || self.drawn_tab != self.tab {
            if let Some(tools) = &mut self.tools {
                tools.get(self.drawn_tab).close();
            }
            self.drawn_tab = self.tab;
        }
        let waiting = (was_busy || self.files.is_busy()).then_some(POLL);
        let Some(Open { world, document, .. }) = &mut self.files.open else { return waiting };
        if let Some(arrival) = arrival {
            if arrival == Arrival::Another {
                self.tools = None;
            }
            self.tools.get_or_insert_with(|| Tools::new(&world.settings)).forget_scene();
            self.preferences.remember(document.path());
            let has_size = world.settings.size != Settings::default().size;
            self.wanted_size = (self.takes_size_of_scene && has_size).then_some(world.settings.size);
            self.takes_size_of_scene = false;
            self.good_settings = None;
            // The panels must be laid out first, to give the picture its size.
            return Some(Duration::ZERO);
        }
        let Some(tools) = &mut self.tools else { return waiting };
        let drawn = tools.get(self.tab).draw(&self.gpu, world).and_then(|pause| self.gpu.check().map(|()| pause));
        let pause = match drawn {
            Ok(pause) => {
                self.good_settings = Some(world.settings.clone());
                self.probation_frames = self.probation_frames.saturating_sub(1);
                pause
            }
            // The window sees the fault, and calls `recover`.
            Err(_) if self.gpu.fault().is_some() => None,
            Err(error) => {
                let is_new = self.files.notices.problem.is_none();
                self.files.notices.problem = Some(format!("{error:#}"));
                (self.restore_settings() || is_new).then_some(Duration::ZERO)
            }
        };
        sooner(pause, waiting)
    }
}

fn tab_chosen_by_key(ui: &Ui) -> Option<Tab> {
    if ui.ctx().egui_wants_keyboard_input() || !ui.input(|input| input.modifiers.is_none()) {
        return None;
    }
    let index = TAB_KEYS.iter().position(|&key| ui.input(|input| input.key_pressed(key)))?;
    Tab::ALL.get(index).copied()
}

/// What the tests drive it with.
#[cfg(feature = "internals")]
impl Viewer {
    /// Shows a scene that was made in memory.
    pub fn adopt(&mut self, name: PathBuf, stage: crate::render::Stage, settings: Settings) {
        self.tools = Some(Tools::new(&settings));
        self.files.adopt(name, stage, settings);
    }

    pub fn world(&mut self) -> Option<&mut super::World> {
        self.files.open.as_mut().map(|open| &mut open.world)
    }

    /// Those whose pictures the open tab shows.
    pub fn targets(&mut self) -> Vec<&crate::render::ViewTarget> {
        self.tools.as_mut().map_or(Vec::new(), |tools| tools.get(self.tab).targets())
    }
}
