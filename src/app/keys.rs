//! The commands that have a key. The menus and the help take their words from here.

use egui::{Key, KeyboardShortcut, Modifiers, Ui};

const PLAIN: Modifiers = Modifiers::NONE;
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

/// Commands that the help lists under one heading.
pub struct Group {
    pub title: &'static str,
    pub commands: &'static [Command],
}

/// Each row is a command's name, its modifiers, its key and its label.
macro_rules! commands {
    ($($group:literal { $($command:ident $modifiers:ident $key:ident $label:literal,)* })*) => {
        #[derive(Clone, Copy, PartialEq)]
        pub enum Command { $($($command,)*)* }

        impl Command {
            pub const GROUPS: &[Group] = &[$(Group { title: $group, commands: &[$(Self::$command,)*] },)*];

            pub fn label(self) -> &'static str {
                match self { $($(Self::$command => $label,)*)* }
            }

            fn shortcut(self) -> KeyboardShortcut {
                match self { $($(Self::$command => KeyboardShortcut::new($modifiers, Key::$key),)*)* }
            }
        }
    };
}

commands! {
    "Files" {
        Open CTRL O "Open…",
        Previous PLAIN ArrowLeft "Previous model",
        Next PLAIN ArrowRight "Next model",
        Reload PLAIN F5 "Reload",
        Save CTRL S "Save",
        SaveAs CTRL_SHIFT S "Save as…",
        Screenshot PLAIN F12 "Save a screenshot",
        CopyRenderLine CTRL L "Copy the render command",
        Quit CTRL Q "Quit",
    }
    "Anywhere" {
        Help PLAIN F1 "Keys and mouse",
        Play PLAIN Space "Play or pause",
        Frame PLAIN F "Frame the scene or the selection",
        CameraMode PLAIN C "Orbit or fly",
        Undo CTRL Z "Undo",
        Redo CTRL_SHIFT Z "Redo",
        Dismiss PLAIN Escape "Close, cancel or deselect",
    }
    "Edit" {
        Hide PLAIN H "Hide or show",
        Isolate PLAIN I "Isolate",
        RemoveLight PLAIN Delete "Remove the light",
        Wireframe PLAIN Z "Wireframe",
        Bounds PLAIN B "Bounds",
        Grid PLAIN G "Grid",
        Lights PLAIN L "Lights",
    }
    "View, Compare and Debug" {
        SwitchPath PLAIN P "Deferred or forward-plus",
        Timings PLAIN T "Timings",
        Flip PLAIN X "Flip between the sides",
        StepBack PLAIN ArrowUp "Previous step",
        StepOn PLAIN ArrowDown "Next step",
    }
}

impl Command {
    pub fn all() -> impl Iterator<Item = Self> {
        Self::GROUPS.iter().flat_map(|group| group.commands).copied()
    }

    pub fn keys(self, ui: &Ui) -> String {
        ui.ctx().format_shortcut(&self.shortcut())
    }

    /// How often its key went down in this frame.
    /// A field that is being typed in, a menu or a dialog keeps its own keys.
    pub fn presses(self, ui: &Ui) -> usize {
        let KeyboardShortcut { modifiers: wanted, logical_key } = self.shortcut();
        // A text field has an undo of its own, on Z.
        let is_for_text = wanted == PLAIN || logical_key == Key::Z;
        let is_taken = ui.ctx().egui_wants_keyboard_input() || ui.ctx().any_popup_open();
        if (is_for_text && is_taken) || ui.memory(|memory| memory.top_modal_layer().is_some()) {
            return 0;
        }
        let is_press = |event: &&egui::Event| match event {
            egui::Event::Key { key, pressed: true, modifiers, .. } => {
                *key == logical_key && modifiers.matches_exact(wanted)
            }
            _ => false,
        };
        ui.input(|input| input.events.iter().filter(is_press).count())
    }

    pub fn pressed(self, ui: &Ui) -> bool {
        self.presses(ui) > 0
    }
}
