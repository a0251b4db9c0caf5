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
    world::World,
};
use crate::{
    gpu::{Fault, Gpu},
    render::{Stage, ViewTarget},
    scene::settings::{Choice, Settings},
};

/// After a long frame or a long rest, time moves on by this at most.
const LONGEST_STEP_SECONDS: f32 = 0.25;
/// A device that fails again within this many frames is not given the same scene once more.
const FRAMES_OF_PROOF: u32 = 3;
const TAB_KEYS: [Key; 6] = [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6];

pub struct Viewer {
    gpu: Arc<Gpu>,
    files: Files,
    pub preferences: Preferences,
    /// Whether the first scene may set the window's size.
    pub takes_size_of_scene: bool,
    wanted_size: Option<UVec2>,
    /// `None` while there is no scene, or it is on a device that is gone.
    tools: Option<Tools>,
    tab: Tab,
    /// The one whose tool holds memory on the GPU.
    drawn_tab: Tab,
    /// To go back to, if new ones cannot be drawn.
    good_settings: Option<Settings>,
    frames_owed_as_proof: u32,
    shows_help: bool,
    context: egui::Context,
    last_frame: Instant,
}

impl Viewer {
    pub fn new(gpu: Arc<Gpu>, library: Library, preferences: Preferences) -> Self {
        let (takes_size_of_scene, wanted_size, tools, good_settings, frames_owed_as_proof, shows_help, context) =
            Default::default();
        Self {
            files: Files::new(gpu.clone(), library),
            tab: Tab::View,
            drawn_tab: Tab::View,
            last_frame: Instant::now(),
            gpu,
            preferences,
            takes_size_of_scene,
            wanted_size,
            tools,
            good_settings,
            frames_owed_as_proof,
            shows_help,
            context,
        }
    }

    pub fn open_first(&mut self) {
        self.files.open_first();
    }

    /// Shows a scene that was made in memory.
    pub fn adopt(&mut self, name: PathBuf, stage: Stage, settings: Settings) {
        self.tools = Some(Tools::new(&settings));
        self.files.adopt(name, stage, settings);
    }

    pub fn world(&mut self) -> Option<&mut World> {
        self.files.open.as_mut().map(|open| &mut open.world)
    }

    /// Those whose pictures the open tab shows.
    pub fn targets(&mut self) -> Vec<&ViewTarget> {
        self.tools.as_mut().map_or(Vec::new(), |tools| tools.get(self.tab).targets())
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
        let fault = std::mem::replace(&mut self.gpu, gpu.clone()).fault().cloned();
        let is_first = std::mem::replace(&mut self.frames_owed_as_proof, FRAMES_OF_PROOF) == 0;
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

    /// Returns whether they were others.
    fn restore_settings(&mut self) -> bool {
        let (Some(good), Some(Open { world, .. })) = (self.good_settings.clone(), &mut self.files.open) else {
            return false;
        };
        let good = Settings { size: world.settings.size, ..good };
        std::mem::replace(&mut world.settings, good.clone()) != good
    }

    /// Lays out the interface and acts on the input.
    pub fn show(&mut self, ui: &mut Ui) {
        (self.context, self.preferences.zoom) = (ui.ctx().clone(), ui.ctx().zoom_factor());
        self.files.take(ui.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect()));
        let is_plain = !ui.ctx().egui_wants_keyboard_input() && ui.input(|input| input.modifiers.is_none());
        let mut tabs =
            Tab::ALL.iter().zip(TAB_KEYS).filter(|&(_, key)| is_plain && ui.input(|input| input.key_pressed(key)));
        self.tab = tabs.next().map_or(self.tab, |(&tab, _)| tab);

        let chosen = header::show(ui, &mut self.files, &mut self.tab, &self.preferences, &self.gpu);
        let commands = Command::GROUPS.iter().flat_map(|group| group.1).copied();
        let pressed: Vec<_> = commands.filter(|command| command.pressed(ui)).collect();
        chosen.into_iter().chain(pressed).for_each(|command| self.obey(command, ui));
        let area = self.show_tool(ui);
        status::show(ui, area, &mut self.files);
        dialogs::question(ui, &mut self.files);
        dialogs::help(ui, &mut self.shows_help);
    }

    /// Returns where its picture is.
    fn show_tool(&mut self, ui: &mut Ui) -> egui::Rect {
        let seconds = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed().as_secs_f32();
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

    /// The tools see to their own.
    fn obey(&mut self, command: Command, ui: &Ui) {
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
            (Command::Screenshot, Some(Open { document, .. })) => {
                let targets = self.tools.as_mut().map_or(Vec::new(), |tools| tools.get(self.tab).targets());
                let saved =
                    targets.iter().map(|it| Ok(share::screenshot(&self.gpu, it, document)?.display().to_string()));
                match files.notices.or_complain(saved.collect::<anyhow::Result<Vec<_>>>()) {
                    Some(saved) if saved.is_empty() => {
                        files.notices.tell("This tab has no picture to save.".to_owned())
                    }
                    saved => {
                        saved.into_iter().for_each(|saved| files.notices.tell(format!("Saved {}", saved.join(" and "))))
                    }
                }
            }
            (Command::CopyRenderLine, Some(Open { world, document, .. })) => {
                let Some(line) = files.notices.or_complain(share::render_command(world, document)) else { return };
                let caveat = if world.editor.has_unsaved() { " Save first for it to have your edits." } else { "" };
                files.notices.tell(format!("Copied the render command.{caveat}"));
                ui.ctx().copy_text(line);
            }
            (Command::Play, Some(Open { world, .. })) => world.playback.playing ^= true,
            (Command::Frame, Some(Open { world, .. })) => match world.selected.filter(|_| self.tab == Tab::Edit) {
                Some(node) => world.focus(node),
                None => world.look_through(None),
            },
            (Command::CameraMode, Some(Open { world, .. })) => world.mode = world.mode.other(),
            (Command::Undo, Some(Open { world, .. })) => world.editor.undo(&mut world.stage),
            (Command::Redo, Some(Open { world, .. })) => world.editor.redo(&mut world.stage),
            _ => {}
        }
    }

    /// Draws what has changed, and returns how soon to come back.
    pub fn draw(&mut self) -> Option<Duration> {
        let was_busy = self.files.is_busy();
        let arrival = self.files.update(&self.context);
        if arrival.is_some() || self.drawn_tab != self.tab {
            let drawn = std::mem::replace(&mut self.drawn_tab, self.tab);
            self.tools.iter_mut().for_each(|tools| tools.get(drawn).close());
        }
        let waiting = (was_busy || self.files.is_busy()).then_some(POLL);
        let Some(Open { world, document, .. }) = &mut self.files.open else { return waiting };
        if let Some(arrival) = arrival {
            self.tools.take_if(|_| arrival == Arrival::Another);
            self.tools.get_or_insert_with(|| Tools::new(&world.settings)).forget_scene();
            self.preferences.remember(document.path());
            let has_size = world.settings.size != Settings::default().size;
            self.wanted_size =
                Some(world.settings.size).filter(|_| std::mem::take(&mut self.takes_size_of_scene) && has_size);
            self.good_settings = None;
            // The panels must be laid out first, to give the picture its size.
            return Some(Duration::ZERO);
        }
        let Some(tools) = &mut self.tools else { return waiting };
        let drawn = tools.get(self.tab).draw(&self.gpu, world).and_then(|pause| self.gpu.check().map(|()| pause));
        let pause = match drawn {
            Ok(pause) => {
                self.good_settings = Some(world.settings.clone());
                self.frames_owed_as_proof = self.frames_owed_as_proof.saturating_sub(1);
                pause
            }
            Err(_) if self.gpu.fault().is_some() => None,
            Err(error) => {
                let is_new = self.files.notices.problem.replace(format!("{error:#}")).is_none();
                (self.restore_settings() || is_new).then_some(Duration::ZERO)
            }
        };
        sooner(pause, waiting)
    }
}
