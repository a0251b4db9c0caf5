//! The window's interface with no window: driven and read through its accessibility tree.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use egui::{Key, Modifiers};
use egui_kittest::{
    Harness,
    kittest::{NodeT, Queryable},
};
use latelight::{
    app::{Library, Preferences, Viewer, World},
    gpu::Gpu,
    render::Stage,
    scene::{Scene, settings::Settings},
};

use super::GPU;

pub struct Interface {
    pub harness: Harness<'static, Viewer>,
    pub gpu: Arc<Gpu>,
    pub clipboard: String,
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

impl Interface {
    pub fn of(scene: Scene, settings: Settings) -> Self {
        let mut viewer =
            Viewer::new(GPU.clone(), Library::new(vec!["demo".into()], |it| it).unwrap(), Preferences::default());
        viewer.adopt("test".into(), Stage::open(&GPU, scene, &settings).unwrap(), settings);
        Self::new(GPU.clone(), viewer).settled()
    }

    pub fn of_file(path: PathBuf) -> Self {
        Self::loading(GPU.clone(), path).settled()
    }

    pub fn loading(gpu: Arc<Gpu>, path: PathBuf) -> Self {
        let library = Library::new(vec![path], |own| Settings { time: Some(0.0), samples: 1, ..own }).unwrap();
        let mut viewer = Viewer::new(gpu.clone(), library, Preferences::default());
        viewer.open_first();
        Self::new(gpu, viewer)
    }

    fn new(gpu: Arc<Gpu>, viewer: Viewer) -> Self {
        let builder = Harness::builder().with_size([900.0, 1100.0]).with_pixels_per_point(0.25);
        let harness = builder.build_ui_state(|ui, viewer| viewer.show(ui), viewer);
        Self { harness, gpu, clipboard: String::new() }
    }

    /// One frame. Returns whether another is due.
    pub fn step(&mut self) -> bool {
        self.harness.step();
        for command in &self.harness.output().platform_output.commands {
            if let egui::OutputCommand::CopyText(text) = command {
                self.clipboard.clone_from(text);
            }
        }
        let pause = self.harness.state_mut().draw();
        _ = self.gpu.wait_until_idle();
        pause.inspect(|&pause| std::thread::sleep(pause)).is_some()
    }

    /// As the window does after a fault.
    pub fn replace_device(&mut self) {
        self.gpu = Gpu::headless().unwrap().into();
        self.harness.state_mut().recover(self.gpu.clone());
        self.settle();
    }

    pub fn world(&mut self) -> &mut World {
        self.harness.state_mut().world().expect("a scene is open")
    }

    pub fn title(&self) -> String {
        self.harness.state().title()
    }

    /// What the window has drawn, read back.
    pub fn picture(&mut self) -> Vec<[u8; 4]> {
        self.settle();
        self.harness.state_mut().targets()[0].read_picture(&self.gpu).unwrap()
    }

    /// For what happens some time after a file is saved.
    #[track_caller]
    pub fn wait_until(&mut self, condition: impl Fn(&mut Self) -> bool) {
        let is_met = |_| (std::thread::sleep(Duration::from_millis(50)), self.step(), condition(self)).2;
        assert!((0..1200).any(is_met), "it never happened in {:#?}", self.harness.root());
        self.settle();
    }

    pub fn drop_file(&mut self, path: &Path) {
        self.harness.input_mut().dropped_files.push(Arc::new(Dropped(path.to_owned())));
        self.settle();
    }

    /// Without waiting for what it starts.
    pub fn begin_press(&mut self, modifiers: Modifiers, key: Key) {
        let event = |pressed| egui::Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        self.harness.input_mut().events.extend([event(true), event(false)]);
        self.step();
    }

    pub fn press_with(&mut self, modifiers: Modifiers, key: Key) {
        self.begin_press(modifiers, key);
        self.settle();
    }

    /// Into the first field with this label.
    pub fn type_into(&mut self, label: &str, text: &str) {
        let is_field = |node: &egui_kittest::Node| {
            matches!(node.accesskit_node().role(), egui::Role::SpinButton | egui::Role::TextInput)
        };
        self.harness.get_all_by_label(label).find(is_field).expect(label).focus();
        self.settle();
        self.harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.harness.event(egui::Event::Text(text.to_owned()));
        self.press(Key::Enter);
    }

    /// Drags the first control with this label.
    pub fn drag_by(&mut self, label: &str, by: egui::Vec2) {
        let from = self.harness.get_by_label(label).rect().center();
        self.drag(from, from + by);
    }

    fn settled(mut self) -> Self {
        self.settle();
        self
    }

    /// Runs until the window would go idle.
    pub fn settle(&mut self) {
        let idle = (0..4000).filter(|_| !self.step()).take(3).count();
        assert_eq!(idle, 3, "the window never rests");
        self.gpu.check().unwrap();
    }

    /// The first control with this label.
    pub fn click(&mut self, label: &str) {
        self.harness.get_all_by_label(label).next().unwrap().click();
        self.settle();
    }

    pub fn click_containing(&mut self, text: &str) {
        self.harness.get_by_label_contains(text).click();
        self.settle();
    }

    pub fn press(&mut self, key: egui::Key) {
        self.harness.key_press(key);
        self.settle();
    }

    pub fn drag(&mut self, from: egui::Pos2, to: egui::Pos2) {
        self.harness.hover_at(from);
        self.harness.drag_at(from);
        self.harness.hover_at(to);
        self.harness.drop_at(to);
        self.settle();
    }

    pub fn says(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    #[track_caller]
    pub fn assert_says(&self, text: &str) {
        assert!(self.says(text), "{text:?} is not in {:#?}", self.harness.root());
    }
}
