//! The window's interface with no window: driven and read through its accessibility tree.

use egui_kittest::{Harness, kittest::Queryable};
use latelight::{
    app::{Canvas, Library, Viewer},
    scene::{Scene, settings::Settings},
};

use super::GPU;

pub struct Interface {
    pub harness: Harness<'static, Viewer>,
    painter: egui_wgpu::Renderer,
}

impl Interface {
    pub fn of(scene: Scene, settings: Settings) -> Self {
        Self::new(Library::new(vec!["test".into()], |settings| settings), (scene, settings))
    }

    pub fn of_file(path: std::path::PathBuf) -> Self {
        let library = Library::new(vec![path], |own| Settings { time: Some(0.0), samples: 1, ..own });
        let opened = library.open(0, |settings| settings).unwrap();
        Self::new(library, opened)
    }

    fn new(library: Library, opened: (Scene, Settings)) -> Self {
        let viewer = Viewer::new(&GPU, library, opened).unwrap();
        let builder = Harness::builder().with_size([900.0, 900.0]).with_pixels_per_point(0.25);
        let harness = builder.build_ui_state(|ui, viewer| viewer.show(ui, &GPU), viewer);
        let painter = egui_wgpu::Renderer::new(&GPU.device, wgpu::TextureFormat::Rgba8Unorm, Default::default());
        Self { harness, painter }.settled()
    }

    /// One frame. Returns whether another is due.
    pub fn step(&mut self) -> bool {
        self.harness.step();
        let pause = self.harness.state_mut().draw(&mut Canvas { gpu: &GPU, painter: &mut self.painter }).unwrap();
        GPU.wait_until_idle().unwrap();
        pause.inspect(|&pause| std::thread::sleep(pause)).is_some()
    }

    fn settled(mut self) -> Self {
        self.settle();
        self
    }

    /// Runs until the window would go idle.
    pub fn settle(&mut self) {
        let idle = (0..2000).filter(|_| !self.step()).take(3).count();
        assert_eq!(idle, 3, "the window never rests");
    }

    /// The first control with this label.
    pub fn click(&mut self, label: &str) {
        self.harness.get_all_by_label(label).next().unwrap().click();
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
